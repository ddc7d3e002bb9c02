//! Which label map belongs to which image.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::{Error, Listing};

const IMAGE_FOLDERS: [&str; 7] =
    ["images", "image", "imgs", "img", "pictures", "photos", "jpegimages"];
const LABEL_FOLDERS: [&str; 7] =
    ["labels", "label", "masks", "mask", "annotations", "gt", "segmentationclass"];
/// What a map's name may add to its image's, after a separator.
const SUFFIXES: [&str; 8] = ["l", "label", "labels", "mask", "masks", "gt", "seg", "segmentation"];

/// An image and its label map.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Pair {
    pub image: PathBuf,
    pub labels: PathBuf,
}

/// What a folder of labelled scenes holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Examples {
    /// In the order of the images' names.
    pub pairs: Vec<Pair>,
    /// Images with no map, and maps with no image.
    pub unpaired: Vec<PathBuf>,
    /// Files that are neither.
    pub strays: Vec<PathBuf>,
}

impl Examples {
    /// Pairs each image with the map of the same name, but for its case, its extension and a
    /// suffix such as `_mask`. With no folder of `labels`, `folder` has subfolders such as `images`
    /// and `labels`, or holds both kinds of file side by side.
    pub fn find(folder: impl AsRef<Path>, labels: Option<&Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let image_folder = subfolder(folder, &IMAGE_FOLDERS)?;
        let label_folder = labels.map_or_else(|| subfolder(folder, &LABEL_FOLDERS), real)?;
        let (images, mut maps) = (Listing::of(&image_folder)?, Listing::of(&label_folder)?);
        let mut strays = BTreeSet::from_iter(images.strays);
        strays.append(&mut maps.strays.into_iter().collect());

        if image_folder == label_folder {
            let is_png =
                |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
            let others = images.images.iter().filter(|path| !is_png(path));
            let others: BTreeSet<_> = others.map(|path| key(path, &label_folder)).collect();
            maps.images.retain(|path| {
                let key = key(path, &label_folder);
                without_suffix(&key).is_some() || is_png(path) && others.contains(&key)
            });
        }
        let maps = BTreeSet::from_iter(maps.images);
        let mut named = BTreeMap::<_, [Vec<PathBuf>; 2]>::new();
        for image in images.images.into_iter().filter(|path| !maps.contains(path)) {
            named.entry(key(&image, &image_folder)).or_default()[0].push(image);
        }
        let mut found = Self { strays: strays.into_iter().collect(), ..Self::default() };
        for map in maps {
            let own = key(&map, &label_folder);
            let bare = without_suffix(&own).unwrap_or(&own);
            let keys = [&own[..], bare, &key(Path::new(bare), Path::new(""))];
            let key = keys.into_iter().find(|&key| named.contains_key(key));
            match key.and_then(|key| named.get_mut(key)) {
                Some([_, maps]) => maps.push(map),
                None => found.unpaired.push(map),
            }
        }
        for [images, maps] in named.into_values() {
            match (&images[..], &maps[..]) {
                (_, []) => found.unpaired.extend(images),
                ([image], [labels]) => {
                    found.pairs.push(Pair { image: image.clone(), labels: labels.clone() })
                }
                ([one, other, ..], _) | (_, [one, other, ..]) => {
                    let other = other.display();
                    let cause =
                        format!("{other} has the same name, so it is unclear which to pair");
                    return Err(Error::in_file(one, cause));
                }
                ([], _) => {}
            }
        }
        if found.pairs.is_empty() {
            let cause = "no image has a label map of the same name; put them in subfolders called \
                         `images` and `labels`, or name the folder of the maps";
            return Err(Error::in_file(folder, cause));
        }
        Ok(found)
    }
}

/// One spelling of a folder, so that one inside another can be told.
fn real(folder: &Path) -> Result<PathBuf, Error> {
    folder.canonicalize().map_err(|cause| Error::in_file(folder, cause))
}

/// The subfolder that has one of these names, or else the folder itself.
fn subfolder(folder: &Path, names: &[&str]) -> Result<PathBuf, Error> {
    let entries = folder.read_dir().map_err(|cause| Error::in_file(folder, cause))?.flatten();
    let named = entries
        .filter(|entry| names.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name)));
    match &named.map(|entry| entry.path()).filter(|path| path.is_dir()).collect::<Vec<_>>()[..] {
        [] => real(folder),
        [only] => real(only),
        [one, other, ..] => {
            let other = other.display();
            let cause =
                format!("{other} may be meant as well; name the images' folder and the maps'");
            Err(Error::in_file(one, cause))
        }
    }
}

/// The path below `folder`, in lower case and with no image's extension.
fn key(path: &Path, folder: &Path) -> String {
    let below = path.strip_prefix(folder).unwrap_or(path);
    let has_extension = image::ImageFormat::from_path(below).is_ok();
    let bare = if has_extension { below.with_extension("") } else { below.into() };
    bare.to_string_lossy().to_lowercase()
}

fn without_suffix(key: &str) -> Option<&str> {
    let (bare, suffix) = key.rsplit_once(['_', '-', '.', ' '])?;
    SUFFIXES.contains(&suffix).then_some(bare)
}
