//! A line for each picture, on standard output or in a file.

use std::path::Path;

use mercer_vision::Pictures;

use crate::destination::Destination;
use crate::error::Error;
use crate::file_format::FileFormat;
use crate::spreadsheet::as_text;

/// A [`Destination`] whose inputs include the `pictures`.
pub(crate) fn destination(
    path: Option<&Path>,
    pictures: &Pictures,
    inputs: &[&Path],
    formats: &[FileFormat],
) -> Result<Destination, Error> {
    Destination::of(path, &Vec::from_iter(pictures.files().chain(inputs.iter().copied())), formats)
}

/// Each picture's name, its text if there are any, and its share of `numbers`.
pub(crate) fn rows(
    pictures: &Pictures,
    texts: &[impl ToString],
    numbers: &[f32],
) -> impl Iterator<Item: Iterator<Item = String>> {
    let width = numbers.len() / pictures.len();
    pictures.names().enumerate().map(move |(row, name)| {
        // A spreadsheet would run such a name as a formula. This one is still the file's.
        let guard = if as_text(&name) == name { "" } else { "./" };
        let numbers = numbers[row * width..][..width].iter().map(f32::to_string);
        let text = texts.get(row).map(ToString::to_string);
        [format!("{guard}{name}")].into_iter().chain(text).chain(numbers)
    })
}
