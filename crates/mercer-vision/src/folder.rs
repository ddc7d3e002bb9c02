//! The images in a folder.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use image::ImageFormat;

use crate::Error;

/// The images in a folder and all below it, in the order of their names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// Files that are named as images, or begin as one does.
    pub images: Vec<PathBuf>,
    /// Other files, and hidden files and folders.
    pub strays: Vec<PathBuf>,
}

impl Listing {
    /// Lists a folder, following links. A file is its own listing, whatever its name. It is an error
    /// to find no image.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Error> {
        let listed = mercer_io::list_folder(path.as_ref(), is_image);
        let (images, strays) = listed.map_err(|error| Error::in_file(error.file, error.cause))?;
        if images.is_empty() {
            return Err(Error::in_file(path, "it holds no JPEG, PNG, WebP, GIF, BMP or TIFF file"));
        }
        Ok(Self { images, strays })
    }
}

fn is_image(path: &Path) -> bool {
    use ImageFormat::*;
    let begins_as_one = || {
        let mut head = [0; 12];
        // Text can begin as a BMP or a GIF does, and a camera's raw file as a TIFF.
        File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
            && matches!(image::guess_format(&head), Ok(Jpeg | Png | WebP))
    };
    let is_named = matches!(ImageFormat::from_path(path), Ok(Jpeg | Png | WebP | Gif | Bmp | Tiff));
    is_named || begins_as_one()
}
