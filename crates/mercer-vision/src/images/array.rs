//! Images in IDX or npy.

use std::path::Path;

use crate::{Error, Picture};

/// None if the file is no array.
pub(super) fn read(path: &Path) -> Result<Option<Vec<Picture>>, Error> {
    let Some((shape, matrix)) = mercer_io::read_array(path)? else { return Ok(None) };
    let (size, channels) = match shape[..] {
        [_, rows, columns] => ([rows, columns], 1),
        [_, rows, columns, channels @ (1 | 3)] => ([rows, columns], channels),
        _ => {
            let wanted = "[images, rows, columns], with 1 or 3 channels after them if any";
            return Err(Error::in_file(path, format!("its shape is {shape:?}, not {wanted}")));
        }
    };
    let view = matrix.view();
    let levels = |row| view.row(row).entries().map(|(_, level)| level);
    let are_all_within =
        |most| (0..view.rows()).flat_map(levels).all(|level| (0.0..=most).contains(&level));
    let Some(white) = [1.0, 255.0].into_iter().find(|&most| are_all_within(most)) else {
        return Err(Error::in_file(path, "its levels are not from 0 to 255, or from 0 to 1"));
    };
    let bytes = |row| levels(row).map(|level| (level * (255.0 / white) + 0.5) as u8).collect();
    (0..view.rows()).map(|row| Picture::new(size, channels, bytes(row)).map(Some)).collect()
}
