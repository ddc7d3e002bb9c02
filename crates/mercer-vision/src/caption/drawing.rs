//! An attention map for each word.

use base64::prelude::{BASE64_STANDARD, Engine};
use png::ColorType;

use super::Caption;
use crate::drawing::{encode_png, escaped, svg};
use crate::{Error, Filter, Picture};

/// A tile's longer side, and the room around it and for its word.
const SIDE: usize = 192;
const GAP: usize = 10;
const HEADING: usize = 24;
const COLUMNS: usize = 5;

impl Caption {
    /// An SVG with the image, and then a copy under each word, which glows where that
    /// word looked. It needs no other file.
    pub fn draw(&self, image: &Picture) -> Result<String, Error> {
        let longer = image.size()[0].max(image.size()[1]);
        let tile = image.size().map(|side| (side * SIDE).div_ceil(longer));
        // A narrow image still leaves room for its word.
        let pitch = [tile[0] + HEADING + GAP, tile[1].max(SIDE * 2 / 3) + GAP];
        let embedded = |png: Vec<u8>, id: &str| {
            let ([height, width], data) = (tile, BASE64_STANDARD.encode(png));
            format!(
                "<image{id} width='{width}' height='{height}' preserveAspectRatio='none' \
                 xlink:href='data:image/png;base64,{data}'/>"
            )
        };
        let placed = |number: usize, word: &str, content: &str| {
            let (left, top) =
                (GAP + number % COLUMNS * pitch[1], GAP + HEADING + number / COLUMNS * pitch[0]);
            let word = escaped(word);
            format!(
                "<g transform='translate({left} {top})'><text y='-6' font-size='17'>{word}</text>{content}</g>\n"
            )
        };

        let small = image.resized(tile, Filter::Bicubic);
        let kind = if small.channels() == 1 { ColorType::Grayscale } else { ColorType::Rgb };
        let mut page = format!("<title>{}</title>\n", escaped(&self.to_string()));
        let whole = encode_png(tile, kind, small.pixels(), |_| {})?;
        page += &placed(0, "", &embedded(whole, " id='image'"));
        for (number, (word, weights)) in (1..).zip(self.words.iter().zip(&self.attention)) {
            let overlay = embedded(heat_map(weights)?, "");
            page += &placed(number, word, &format!("<use xlink:href='#image'/>{overlay}"));
        }
        let tiles = self.words.len() + 1;
        let [rows, columns] = [tiles.div_ceil(COLUMNS), tiles.min(COLUMNS)];
        Ok(svg([GAP + rows * pitch[0], GAP + columns * pitch[1]], &page))
    }
}

/// Half clear, and from black at the least weight through red to yellow at the greatest. Darkness
/// alone would not show on a dark image.
fn heat_map(weights: &[f32]) -> Result<Vec<u8>, Error> {
    const SMOOTH: [usize; 2] = [48; 2];
    let [least, greatest] =
        [f32::min, f32::max].map(|pick| weights.iter().copied().fold(f32::NAN, pick));
    let heat = weights.iter().map(|weight| (255.0 * (weight - least) / (greatest - least)) as u8);
    let heat = Picture::new([weights.len().isqrt(); 2], 1, heat.collect())?
        .resized(SMOOTH, Filter::Bicubic);
    let colour =
        |&heat: &u8| [heat.saturating_add(heat / 2), (u32::from(heat).pow(2) / 270) as u8, 0, 140];
    let pixels: Vec<_> = heat.pixels().iter().flat_map(colour).collect();
    encode_png(SMOOTH, ColorType::Rgba, &pixels, |_| {})
}
