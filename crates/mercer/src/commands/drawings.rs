//! Files that are drawn for each of several images, into one folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use mercer_nn::try_par_map;
use mercer_vision::Picture;

use crate::error::Error;
use crate::output;

/// A file is named as its image is, with the image's extension and then an ending. So no two
/// share a name, and none has that of a user's own label map.
pub(super) struct Drawings<'a> {
    folder: &'a Path,
    /// The deepest folder that holds all the images. Those below it are made again.
    root: PathBuf,
}

impl<'a> Drawings<'a> {
    pub(super) fn new(folder: &'a Path, images: &[&Path]) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(|cause| output::cannot_write(folder, cause))?;
        let mut root = None;
        for image in images {
            let (home, _) = locate(image)?;
            let root = root.get_or_insert_with(|| home.clone());
            while !home.starts_with(&root) && root.pop() {}
        }
        Ok(Self { folder, root: root.unwrap_or_default() })
    }

    /// Writes one, whole or not at all, and returns where.
    pub(super) fn write(
        &self,
        image: &Path,
        ending: &str,
        content: &[u8],
    ) -> Result<PathBuf, Error> {
        let (home, name) = locate(image)?;
        let below = home
            .strip_prefix(&self.root)
            .map_err(|_| Error::in_file(image, "it is on another drive"))?;
        let folder = self.folder.join(below);
        fs::create_dir_all(&folder).map_err(|cause| output::cannot_write(&folder, cause))?;
        let mut path = folder.join(name);
        path.as_mut_os_string().push(ending);
        write(&path, &[image], content).map(|()| path)
    }
}

/// An image's folder, in its one true spelling, and its name.
fn locate(image: &Path) -> Result<(PathBuf, &OsStr), Error> {
    let home = image.with_file_name(".").canonicalize();
    let home = home.map_err(|cause| Error::in_file(image, cause))?;
    Ok((home, image.file_name().unwrap_or_default()))
}

pub(super) fn write(path: &Path, inputs: &[&Path], content: &[u8]) -> Result<(), Error> {
    output::open(path, inputs)?
        .write(|sink| sink.write_all(content))
        .map_err(|cause| output::cannot_write(path, cause))
}

/// Reads each image and runs `work` on it, side by side.
pub(super) fn for_each<T: Send>(
    images: &[&Path],
    bar: ProgressBar,
    work: impl Fn(&Path, &Picture) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let one = |path: &&Path| {
        bar.set_message(format!(": {} of {} images", bar.position(), images.len()));
        work(path, &Picture::read(path)?).inspect(|_| bar.inc(1))
    };
    try_par_map(images, one)
}
