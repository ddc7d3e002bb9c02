//! A labelling as files: a label map, an overlay, and the key to its colours.

use png::{BitDepth, ColorType};

use super::classes::Coding;
use super::{Classes, Label, Labelling};
use crate::drawing::{encode_png, escaped, svg};
use crate::{Error, Picture};

/// Far apart from each other. Further classes get the same, darker.
const COLOURS: [u32; 16] = [
    0x38a8ff, 0xe03030, 0xffe020, 0x7030b0, 0xff80d0, 0x20b040, 0xff8800, 0x804810, 0x1838f0,
    0xc0ff60, 0x00f0e0, 0xffffff, 0x008080, 0xb0a0ff, 0x900050, 0xffc898,
];

impl Classes {
    /// The colour that stands for a class in an overlay: its own, if the label maps had colours.
    pub fn colour(&self, class: u8) -> [u8; 3] {
        let (place, [_, listed @ ..]) =
            (usize::from(class), COLOURS[usize::from(class % 16)].to_be_bytes());
        match self.all().get(place).map(|class| class.colour.rgba()) {
            Some([own @ .., _]) if self.coding != Coding::Grey => own,
            _ => listed.map(|level| (usize::from(level) * 3 / (3 + place / 16)) as u8),
        }
    }

    /// A PNG of the same kind as the training maps, with the same labels.
    pub fn label_map(&self, labelling: &Labelling) -> Result<Vec<u8>, Error> {
        self.require_own(labelling)?;
        let number =
            |label| if let Label::Number(number) = label { number.to_be_bytes() } else { [0; 2] };
        let is_wide = self.all().iter().any(|class| number(class.label)[0] > 0);
        let is_clear = self.all().iter().any(|class| class.colour == Label::Transparent);
        let (kind, depth, bytes) = match self.coding {
            Coding::Grey if is_wide => (ColorType::Grayscale, BitDepth::Sixteen, 0..2),
            Coding::Grey => (ColorType::Grayscale, BitDepth::Eight, 1..2),
            Coding::Palette => (ColorType::Indexed, BitDepth::Eight, 1..2),
            Coding::Colour if is_clear => (ColorType::Rgba, BitDepth::Eight, 2..6),
            Coding::Colour => (ColorType::Rgb, BitDepth::Eight, 2..5),
        };
        // Each class's number and then its colour, of which the file takes some bytes.
        let code = |it: &super::Class| [&number(it.label)[..], &it.colour.rgba()].concat();
        let codes: Vec<_> = self.all().iter().map(code).collect();
        let pixels =
            labelling.classes().iter().flat_map(|&class| &codes[usize::from(class)][bytes.clone()]);
        encode_png(labelling.size(), kind, &pixels.copied().collect::<Vec<_>>(), |encoder| {
            encoder.set_depth(depth);
            if kind == ColorType::Indexed {
                let mut palette = [[0, 0, 0, 255]; 256];
                for code in &codes {
                    palette[usize::from(code[1])].copy_from_slice(&code[2..]);
                }
                encoder.set_palette(palette.map(|[colour @ .., _]| colour).concat());
                if is_clear {
                    encoder.set_trns(palette.map(|[.., opacity]| opacity).to_vec());
                }
            }
        })
    }

    /// A PNG of the image in grey, tinted with the colour of each pixel's class.
    pub fn overlay(&self, image: &Picture, labelling: &Labelling) -> Result<Vec<u8>, Error> {
        self.require_own(labelling)?;
        let colours: Vec<_> = (0..self.all().len()).map(|class| self.colour(class as u8)).collect();
        let (pixels, classes) =
            (image.pixels().chunks(image.channels()), labelling.resized(image.size()));
        let blend = |(pixel, &class): (&[u8], &u8)| {
            let grey = pixel.iter().map(|&level| usize::from(level)).sum::<usize>() / pixel.len();
            colours[usize::from(class)].map(|tint| ((grey + usize::from(tint)) / 2) as u8)
        };
        let blended: Vec<_> = pixels.zip(classes.classes()).map(blend).collect();
        encode_png(image.size(), ColorType::Rgb, blended.as_flattened(), |_| {})
    }

    /// An SVG with each class's name beside its colour.
    pub fn legend(&self) -> String {
        let longest = self.all().iter().map(|class| class.name.chars().count()).max().unwrap_or(0);
        let (width, height) = (52 + 14 * longest, 24 * self.all().len() + 10);
        let row = |(class, place): (&super::Class, u8)| {
            let ([red, green, blue], top) = (self.colour(place), 8 + 24 * usize::from(place));
            format!(
                "<rect x='8' y='{top}' width='26' height='18' stroke='#888' fill='rgb({red},{green},{blue})'/>\
                 <text x='42' y='{}'>{}</text>\n",
                top + 14,
                escaped(&class.name)
            )
        };
        svg([height, width], &self.all().iter().zip(0..).map(row).collect::<String>())
    }

    fn require_own(&self, labelling: &Labelling) -> Result<(), Error> {
        let is_own = labelling.classes().iter().all(|&class| usize::from(class) < self.all().len());
        is_own.then_some(()).ok_or_else(|| Error::Data("the labelling is another model's".into()))
    }
}
