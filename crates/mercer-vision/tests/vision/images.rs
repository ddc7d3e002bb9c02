use std::fs;
use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageBuffer, ImageEncoder, ImageFormat, Luma, Rgb, RgbImage, Rgba};
use mercer_vision::{Error, Filter, Normalisation, Picture, Preprocessing};

use crate::assert_fails;

pub(crate) fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The name is wrong for most of them, on purpose.
fn read(bytes: &[u8]) -> Result<Picture, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("photo.png"), bytes).unwrap();
    Picture::read(folder.path().join("photo.png"))
}

fn noise() -> RgbImage {
    RgbImage::from_fn(64, 48, |x, y| {
        Rgb([x * x * 7 + y * 31, x * y, x * 13 + y * y].map(|it| it as u8))
    })
}

#[test]
fn every_lossless_format_gives_the_same_pixels() {
    let stripes = RgbImage::from_fn(5, 3, |x, y| Rgb([50 * x as u8, 100 * y as u8, 7]));
    use ImageFormat::*;
    for format in [Png, WebP, Gif, Bmp, Tiff] {
        let image = read(&encoded(stripes.clone(), format)).unwrap();
        assert_eq!(image, Picture::new([3, 5], 3, stripes.to_vec()).unwrap(), "{format:?}");
    }
}

#[test]
fn grey_deep_and_transparent_images_look_as_on_a_white_page() {
    let pixel =
        |image: DynamicImage, format| read(&encoded(image, format)).unwrap().pixels()[..3].to_vec();
    let grey = ImageBuffer::from_pixel(8, 8, Luma([90_u8]));
    assert_eq!(pixel(grey.clone().into(), ImageFormat::Png), [90; 3]);
    assert_eq!(pixel(grey.into(), ImageFormat::Jpeg), [90; 3]);
    let deep = ImageBuffer::from_pixel(1, 1, Luma([0x8080_u16]));
    assert_eq!(pixel(deep.into(), ImageFormat::Png), [128; 3]);
    let deep = ImageBuffer::from_pixel(1, 1, Rgb([0xffff_u16, 0x4040, 0]));
    assert_eq!(pixel(deep.into(), ImageFormat::Tiff), [255, 64, 0]);
    for (alpha, expected) in [(0, [255; 3]), (51, [224, 204, 255]), (255, [100, 0, 255])] {
        let translucent = ImageBuffer::from_pixel(1, 1, Rgba([100_u8, 0, 255, alpha]));
        assert_eq!(pixel(translucent.into(), ImageFormat::Png), expected);
    }
}

#[test]
fn a_tiff_says_whether_its_colours_are_multiplied_by_alpha() {
    let pixel = |kind: u16, samples: [u8; 4]| {
        let mut bytes = Cursor::new(Vec::new());
        let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
        let mut image = encoder.new_image::<tiff::encoder::colortype::RGBA8>(1, 1).unwrap();
        image.encoder().write_tag(tiff::tags::Tag::ExtraSamples, kind).unwrap();
        image.write_data(&samples).unwrap();
        read(bytes.get_ref()).unwrap().pixels().to_vec()
    };
    // A fifth of the colour, and four fifths of white.
    assert_eq!(pixel(2, [100, 0, 255, 51]), [224, 204, 255]);
    assert_eq!(pixel(1, [20, 0, 51, 51]), [224, 204, 255]);
    assert_eq!(pixel(1, [200, 0, 0, 100]), [255, 155, 155]);
}

#[test]
fn bigtiff_is_read() {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new_big(&mut bytes).unwrap();
    encoder.write_image::<tiff::encoder::colortype::RGB8>(1, 1, &[1, 2, 3]).unwrap();
    assert_eq!(read(bytes.get_ref()).unwrap().pixels(), [1, 2, 3]);
}

#[test]
fn exif_turns_an_image() {
    // Only the stored top left corner is bright.
    let stored = RgbImage::from_fn(32, 16, |x, y| Rgb([if x < 8 && y < 8 { 255 } else { 0 }; 3]));
    for (orientation, size, corner) in [
        (1, [16, 32], [0, 0]),
        (2, [16, 32], [0, 31]),
        (3, [16, 32], [15, 31]),
        (6, [32, 16], [0, 15]),
        (8, [32, 16], [31, 0]),
    ] {
        let tag = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new(&mut bytes);
        encoder.set_exif_metadata([tag, &[orientation][..], &[0; 6]].concat()).unwrap();
        stored.write_with_encoder(encoder).unwrap();
        let image = read(&bytes).unwrap();
        assert_eq!(image.size(), size);
        assert!(image.pixels()[3 * (corner[0] * size[1] + corner[1])] > 200, "{orientation}");
    }
}

#[test]
fn an_image_that_is_cut_short_is_named_and_refused() {
    use ImageFormat::*;
    for format in [Jpeg, Png, WebP, Gif, Bmp, Tiff] {
        let bytes = encoded(noise(), format);
        for kept in [0, 20, bytes.len() / 2, bytes.len() * 9 / 10] {
            assert_fails(read(&bytes[..kept]), "photo.png: cannot read the image");
        }
    }
    assert!(read(b"<html>Not found</html>").unwrap_err().to_string().contains("is not JPEG, PNG"));
}

#[test]
fn padding_in_a_jpeg_and_a_video_after_it_change_nothing() {
    let bytes = encoded(noise(), ImageFormat::Jpeg);
    // The first header ends at byte 20.
    let padded =
        [&bytes[..20], &[0; 9], &bytes[20..], b"\0\0\0\x18ftypmp42\xff\xda\xff\xc4"].concat();
    assert_eq!(read(&padded).unwrap(), read(&bytes).unwrap());
}

#[test]
fn an_enormous_image_is_refused_by_its_header() {
    let mut bytes = encoded(noise(), ImageFormat::Jpeg);
    let frame = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    bytes[frame + 5..][..4].copy_from_slice(&[0xea, 0x60, 0xea, 0x60]);
    assert_fails(read(&bytes), "60000 × 60000 is past the limit of 250 megapixels");
}

#[test]
fn resizing_gives_pillows_bytes() {
    let image =
        Picture::new([5, 7], 1, (0..35_u32).map(|at| (at * at * 37) as u8).collect()).unwrap();
    assert_eq!(image.resized([5, 7], Filter::Bicubic), image);
    assert_eq!(image.resized([2, 3], Filter::Bilinear).pixels(), [74, 123, 134, 133, 115, 107]);
    assert_eq!(
        image.resized([2, 9], Filter::Bicubic).pixels(),
        [31, 57, 101, 130, 117, 129, 149, 143, 113, 124, 174, 127, 66, 154, 98, 105, 116, 96]
    );
}

#[test]
fn a_crop_is_the_centre_of_the_resized_image() {
    let image = Picture::new([48, 64], 3, noise().into_raw()).unwrap();
    let preprocessing = Preprocessing { shorter_side: 21, side: 16, ..Preprocessing::TORCHVISION };
    // 21 × 28, whose margins of 2½ and 6 round to 2 and 6.
    let resized = image.resized([21, 28], Filter::Bilinear);
    let rows = resized.pixels().chunks(28 * 3).skip(2).take(16);
    let expected: Vec<_> = rows.flat_map(|row| &row[6 * 3..22 * 3]).copied().collect();
    assert_eq!(preprocessing.crop(&image).pixels(), expected);

    let sliver = Picture::new([1, 1_000_000], 1, vec![9; 1_000_000]).unwrap();
    assert_eq!(preprocessing.crop(&sliver).pixels(), [9; 256]);
}

#[test]
fn normalising_gives_the_network_its_own_channels() {
    let red = Picture::new([1, 1], 3, vec![255, 0, 0]).unwrap();
    let grey = Picture::new([1, 1], 1, vec![255]).unwrap();
    let is_near = |normalisation: Normalisation, expected: &[f32]| {
        let found = normalisation.tensor(&[red.clone(), grey.clone()]).unwrap();
        assert_eq!(found.values().len(), expected.len());
        found.values().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3)
    };
    assert!(is_near(Normalisation::IMAGENET, &[2.249, -2.036, -1.804, 2.249, 2.429, 2.64]));
    assert!(is_near(Preprocessing::plain(1, 1).normalisation, &[-0.804, 2.0]));
    let unequal = [red, grey.resized([2, 2], Filter::Bilinear)];
    assert_fails(Normalisation::IMAGENET.tensor(&unequal), "differ in size");
}
