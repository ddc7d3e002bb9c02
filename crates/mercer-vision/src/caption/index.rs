//! From a name in a file of captions to the image that it means.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use image::ImageFormat;

use crate::{Error, Listing};

/// The images in a folder and all below it, by name.
pub struct ImageIndex {
    pub(super) folder: PathBuf,
    /// By the path below the folder, and by the file's name alone.
    by_path: HashMap<String, Vec<PathBuf>>,
    by_name: HashMap<String, Vec<PathBuf>>,
}

impl ImageIndex {
    /// Lists a folder.
    pub fn of(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (folder, mut by_path, mut by_name) = (folder.as_ref(), HashMap::new(), HashMap::new());
        for image in Listing::of(folder)?.images {
            let below = image.strip_prefix(folder).unwrap_or(&image);
            let name = Path::new(image.file_name().unwrap_or_default());
            for (index, path) in [(&mut by_path, below), (&mut by_name, name)] {
                for path in [path, &path.with_extension("")] {
                    let same: &mut Vec<_> = index.entry(key(&path.to_string_lossy())).or_default();
                    same.extend((same.last() != Some(&image)).then(|| image.clone()));
                }
            }
        }
        Ok(Self { folder: folder.into(), by_path, by_name })
    }

    /// The images that a name may mean. Its case and extension may be missing, and it may start
    /// with folders above this one.
    pub(super) fn find(&self, name: &str) -> &[PathBuf] {
        let found = [name, Self::without_number(name)].into_iter().find_map(|name| {
            let key = key(name);
            let mut endings = key.match_indices('/').map(|(slash, _)| &key[slash + 1..]);
            let by_ending = || endings.find_map(|ending| self.by_path.get(ending));
            self.by_path.get(&key).or_else(by_ending).or_else(|| self.by_name.get(&key))
        });
        found.map_or(&[], Vec::as_slice)
    }

    /// Flickr8k calls an image's captions `name.jpg#0` to `name.jpg#4`.
    pub(super) fn without_number(name: &str) -> &str {
        let numbered = name.rsplit_once('#').filter(|(_, number)| number.parse::<u32>().is_ok());
        numbered.map_or(name, |(name, _)| name)
    }

    pub(super) fn is_like_a_name(text: &str) -> bool {
        ImageFormat::from_path(Self::without_number(text)).is_ok()
    }
}

fn key(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}
