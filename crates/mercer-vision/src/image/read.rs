//! Decoding. The content decides the format, never the file's name.

use std::fs;
use std::io::BufReader;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbImage};
use tiff::tags::{ExtraSamples, Tag};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Picture;
use crate::Error;

/// The most pixels in an image. The largest phone cameras make 200 million.
pub const MAX_PIXELS: u64 = 250_000_000;

/// The most bytes in its file, and in its decoded form.
const MAX_BYTES: u64 = 8 * MAX_PIXELS;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

impl Picture {
    /// Reads JPEG, PNG, WebP, GIF, BMP or TIFF as it looks on a white page: turned as its EXIF
    /// says, with 8 bits in each of 3 channels. An animation gives its first frame.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let image = decode(path).map_err(|cause| unreadable(path, cause))?;
        let size = [image.height(), image.width()].map(|len| len as usize);
        Self::new(size, 3, image.into_raw()).map_err(|cause| unreadable(path, cause))
    }

    /// Fails if the file's header shows that [`read`](Self::read) would.
    pub fn check_header(path: impl AsRef<Path>) -> Result<(), Error> {
        open(path.as_ref()).map(drop).map_err(|cause| unreadable(path.as_ref(), cause))
    }
}

fn unreadable(path: &Path, cause: impl ToString) -> Error {
    Error::in_file(path, format!("cannot read the image: {}", cause.to_string().trim()))
}

/// A file whose header has been read.
enum Opened {
    /// The `image` crate would fill in what is missing or damaged with grey.
    Jpeg(Box<JpegDecoder<ZCursor<Vec<u8>>>>),
    Other(ImageFormat, Box<dyn ImageDecoder>),
}

fn open(path: &Path) -> Outcome<Opened> {
    let metadata = fs::metadata(path)?;
    match metadata.len() {
        _ if !metadata.is_file() => return Err("it is not a regular file".into()),
        0 => return Err("the file is empty".into()),
        MAX_BYTES.. => {
            return Err(format!("the file is past the limit of {MAX_BYTES} bytes").into());
        }
        _ => {}
    }
    let mut reader = ImageReader::open(path)?;
    reader.clear_format();
    let mut reader = reader.with_guessed_format()?;
    // The guess does not know BigTIFF.
    if reader.format().is_none() && open_tiff(path).is_ok() {
        reader.set_format(ImageFormat::Tiff);
    }
    if reader.format() == Some(ImageFormat::Jpeg) {
        return open_jpeg(fs::read(path)?);
    }
    let format = reader.format().filter(ImageFormat::reading_enabled);
    let format = format.ok_or("it is not JPEG, PNG, WebP, GIF, BMP or TIFF")?;
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * MAX_BYTES);
    reader.limits(limits);
    let decoder = reader.into_decoder()?;
    check_size(decoder.dimensions(), decoder.total_bytes())?;
    Ok(Opened::Other(format, Box::new(decoder)))
}

fn open_jpeg(bytes: Vec<u8>) -> Outcome<Opened> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    // Padding between headers is common, and harmless.
    let options = options.jpeg_set_out_colorspace(ColorSpace::RGB).set_strict_mode(false);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size((width as u32, height as u32), 0)?;
    decoder.set_options(decoder.options().set_strict_mode(true));
    Ok(Opened::Jpeg(decoder.into()))
}

fn check_size((width, height): (u32, u32), bytes: u64) -> Outcome<()> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS || bytes > MAX_BYTES {
        let millions = MAX_PIXELS / 1_000_000;
        return Err(format!("{width} × {height} is past the limit of {millions} megapixels").into());
    }
    Ok(())
}

fn decode(path: &Path) -> Outcome<RgbImage> {
    let (orientation, mut image, is_tiff) = match open(path)? {
        Opened::Jpeg(mut decoder) => {
            let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
            (orientation, decode_jpeg(&mut decoder)?.into(), false)
        }
        Opened::Other(format, mut decoder) => {
            let orientation = Some(decoder.orientation()?);
            (orientation, DynamicImage::from_decoder(decoder)?, format == ImageFormat::Tiff)
        }
    };
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(on_white(image, is_tiff && is_premultiplied(path)?))
}

fn open_tiff(path: &Path) -> Outcome<tiff::decoder::Decoder<BufReader<fs::File>>> {
    Ok(tiff::decoder::Decoder::new(BufReader::new(fs::File::open(path)?))?)
}

/// Whether a TIFF's colours are already multiplied by its alpha. The `image` crate does not say.
fn is_premultiplied(path: &Path) -> Outcome<bool> {
    let kinds =
        open_tiff(path)?.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
    Ok(kinds.first() == Some(&ExtraSamples::AssociatedAlpha.to_u16()))
}

fn decode_jpeg(decoder: &mut JpegDecoder<ZCursor<Vec<u8>>>) -> Outcome<RgbImage> {
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let pixels = decoder
        .decode()
        .map_err(|cause| format!("it is cut short or damaged ({})", cause.to_string().trim()))?;
    let image = RgbImage::from_raw(width as u32, height as u32, pixels);
    Ok(image.ok_or("its colours are not grey, RGB or CMYK")?)
}

fn on_white(image: DynamicImage, is_premultiplied: bool) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        let weight = if is_premultiplied { 255 } else { alpha };
        let blend =
            |level: u32| ((level * weight + 255 * (255 - alpha) + 127) / 255).min(255) as u8;
        [red, green, blue].map(blend).into()
    })
}
