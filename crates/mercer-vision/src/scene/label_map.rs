//! A label map as its PNG file has it, before it is known what the classes are.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use png::{BitDepth, ColorType, Decoder, Transformations};

use super::{Label, Labelling};
use crate::{Error, MAX_PIXELS};

pub(super) const SMOOTHED: &str =
    "smoothed edges mix the labels, so draw and resize label maps with no anti-aliasing";

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// One kind of pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PixelValue {
    /// Its place in a palette, if that has colours.
    pub(super) index: Option<u8>,
    pub(super) colour: Label,
}

pub(super) struct LabelMap {
    pub(super) values: Vec<PixelValue>,
    /// Each pixel's place in `values`.
    pub(super) pixels: Labelling,
}

impl LabelMap {
    /// Reads the map of an image of this size. It may be larger or smaller, in the same shape.
    pub(super) fn read(path: &Path, image: [usize; 2]) -> Result<Self, Error> {
        let map = decode(path)
            .map_err(|cause| Error::in_file(path, format!("cannot read the label map: {cause}")))?;
        let ([rows, columns], [down, across]) = (map.pixels.size(), image);
        // Resizing rounds each side to a whole pixel.
        if (rows * across).abs_diff(columns * down) > rows.max(columns).max(down).max(across) {
            let cause =
                format!("it is {columns} × {rows}, but its image, upright, is {across} × {down}");
            return Err(Error::in_file(path, cause));
        }
        Ok(map)
    }

    /// The values that fill a square of four pixels somewhere, as the blends at a smoothed edge do not.
    pub(super) fn solid_values(&self) -> Vec<PixelValue> {
        let (rows, mut is_solid) =
            (self.pixels.classes().chunks(self.pixels.size()[1]), [false; 256]);
        for (upper, lower) in rows.clone().zip(rows.skip(1)) {
            for (upper, lower) in upper.windows(2).zip(lower.windows(2)) {
                is_solid[usize::from(upper[0])] |= [upper[1], lower[0], lower[1]] == [upper[0]; 3];
            }
        }
        let values = self.values.iter().zip(is_solid);
        values.filter_map(|(&value, is_solid)| is_solid.then_some(value)).collect()
    }

    /// With each value replaced by its class.
    pub(super) fn translated(self, class_of: impl FnMut(PixelValue) -> u8) -> Labelling {
        let classes: Vec<_> = self.values.into_iter().map(class_of).collect();
        self.pixels.mapped(|place| classes[usize::from(place)])
    }
}

fn decode(path: &Path) -> Outcome<LabelMap> {
    let mut file = BufReader::new(File::open(path)?);
    if !file.fill_buf()?.starts_with(b"\x89PNG") {
        return Err("it is not a PNG; JPEG in particular does not keep labels exact".into());
    }
    let mut decoder = Decoder::new(file);
    let header = decoder.read_header_info()?;
    if u64::from(header.width) * u64::from(header.height) > MAX_PIXELS {
        return Err(format!("it is past the limit of {} megapixels", MAX_PIXELS / 1_000_000).into());
    } else if header.color_type != ColorType::Indexed {
        decoder.set_transformations(Transformations::EXPAND);
    }
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    let (rows, size) =
        (bytes.chunks(frame.line_size), [frame.height, frame.width].map(|it| it as usize));

    if frame.color_type == ColorType::Indexed {
        let (palette, bits) = (palette(reader.info()), frame.bit_depth as usize);
        let unpack = move |row: &[u8], bit: usize| (row[bit / 8] << (bit % 8)) >> (8 - bits);
        let indices = rows.flat_map(|row| (0..size[1]).map(move |place| unpack(row, place * bits)));
        return collect(size, indices.map(|index| palette.get(usize::from(index)).copied()));
    }
    let sample = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let pixels = rows.flat_map(|row| row.chunks(sample * frame.color_type.samples()));
    let value = |pixel| Some(PixelValue { index: None, colour: colour(pixel, sample) });
    collect(size, pixels.map(value))
}

/// Of a pixel with so many bytes in each sample.
fn colour(pixel: &[u8], bytes: usize) -> Label {
    let sample = |place: usize| match bytes {
        1 => u16::from(pixel[place]),
        _ => u16::from_be_bytes([pixel[2 * place], pixel[2 * place + 1]]),
    };
    match pixel.len() / bytes {
        count @ (2 | 4) if sample(count - 1) == 0 => Label::Transparent,
        3 | 4 if [sample(1), sample(2)] != [sample(0); 2] => {
            Label::of_colour([0, 1, 2].map(|place| pixel[place * bytes]))
        }
        _ => Label::Number(sample(0)),
    }
}

fn palette(info: &png::Info<'_>) -> Vec<PixelValue> {
    let entries = info.palette.as_deref().unwrap_or_default().as_chunks::<3>().0;
    let opacities = info.trns.as_deref().unwrap_or_default();
    let colours =
        (0..=255).zip(entries).map(|(index, &rgb)| match opacities.get(usize::from(index)) {
            Some(0) => (index, Label::Transparent),
            _ => (index, Label::of_colour(rgb)),
        });
    // A palette of greys is how an optimiser saves a grey map. One of a single colour says nothing.
    let has_colour = colours.clone().any(|(_, colour)| !matches!(colour, Label::Number(_)));
    let is_blank = entries.len() > 1 && entries.iter().all(|rgb| rgb == &entries[0]);
    let value = |(index, colour): (u8, Label)| match is_blank && !has_colour {
        true => PixelValue { index: None, colour: Label::Number(index.into()) },
        false => PixelValue { index: has_colour.then_some(index), colour },
    };
    colours.map(value).collect()
}

fn collect(size: [usize; 2], all: impl Iterator<Item = Option<PixelValue>>) -> Outcome<LabelMap> {
    let (mut values, mut known, mut places) = (Vec::new(), BTreeMap::new(), Vec::new());
    for value in all {
        let value = value.ok_or("a pixel is not in its palette")?;
        let repeated = places.last().copied().filter(|&last| values[usize::from(last)] == value);
        places.push(match repeated.or_else(|| known.get(&value).copied()) {
            Some(place) => place,
            None => {
                let place = u8::try_from(values.len())
                    .map_err(|_| format!("it has over 256 labels; {SMOOTHED}"))?;
                values.push(value);
                known.insert(value, place);
                place
            }
        });
    }
    Ok(LabelMap { values, pixels: Labelling::new(size, places) })
}
