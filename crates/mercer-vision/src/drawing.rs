//! PNG and SVG, for the images that scenes and captions draw.

use png::{ColorType, Compression, Encoder};

use crate::Error;

/// A PNG of so many rows and columns, with 8 bits in a sample unless `adjust` says otherwise.
pub(crate) fn encode_png(
    [rows, columns]: [usize; 2],
    kind: ColorType,
    pixels: &[u8],
    adjust: impl FnOnce(&mut Encoder<'_, &mut Vec<u8>>),
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, columns as u32, rows as u32);
    encoder.set_color(kind);
    encoder.set_compression(Compression::Fast);
    adjust(&mut encoder);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.map_err(|cause| Error::Data(format!("cannot make the PNG: {cause}")))?;
    Ok(bytes)
}

/// A white page of this height and width.
pub(crate) fn svg([height, width]: [usize; 2], content: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' \
         width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
         font-family='sans-serif' font-size='14'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{content}</svg>\n"
    )
}

/// Text that stays text inside an element. XML has no way to write most control characters.
pub(crate) fn escaped(text: &str) -> String {
    let is_illegal = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_illegal, "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
