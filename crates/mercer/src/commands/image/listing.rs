//! A line for each image, on standard output or in a file.

use std::path::Path;

use mercer_vision::Pictures;

use crate::destination::Destination;
use crate::error::Error;
use crate::file_format::FileFormat;
use crate::spreadsheet::as_text;

/// A [`Destination`] whose inputs include the `images`.
pub(crate) fn destination(
    path: Option<&Path>,
    images: &Pictures,
    inputs: &[&Path],
    formats: &[FileFormat],
) -> Result<Destination, Error> {
    Destination::of(path, &Vec::from_iter(images.files().chain(inputs.iter().copied())), formats)
}

/// Each image's name, its text if there are any, and its share of `numbers`.
pub(crate) fn rows(
    images: &Pictures,
    texts: &[impl ToString],
    numbers: &[f32],
) -> impl Iterator<Item: Iterator<Item = String>> {
    let width = numbers.len() / images.len();
    images.names().enumerate().map(move |(row, name)| {
        // A spreadsheet would run such a name as a formula. This one is still the file's.
        let guard = if as_text(&name) == name { "" } else { "./" };
        let numbers = numbers[row * width..][..width].iter().map(f32::to_string);
        let text = texts.get(row).map(ToString::to_string);
        [format!("{guard}{name}")].into_iter().chain(text).chain(numbers)
    })
}
