//! Text with one label or number on each line, as a script or a spreadsheet saves a column.

use mercer_data::{Labels, parse_number};

use super::{BATCH_BYTES, line};
use crate::blocks::{BLOCK_BYTES, Blocks, lines};
use crate::{Cause, Place, Result, Source};

pub(crate) fn read(source: Source<'_>) -> Result<Labels> {
    let (mut blocks, mut labels, mut numbers) =
        (Blocks::new(source, BLOCK_BYTES), Labels::default(), 1..);
    while let batch @ [_, ..] = &blocks.next_batch(BATCH_BYTES)?[..] {
        for (text, number) in batch.iter().flat_map(|block| lines(block)).zip(&mut numbers) {
            labels.extend(value(text).map_err(|cause| cause.at(Place::Line(number)))?);
        }
    }
    if labels.is_empty() { Err(Cause::Empty.into()) } else { Ok(labels) }
}

/// The value on a line, unless it is blank or a comment.
fn value(text: &[u8]) -> Result<Option<&str>, Cause> {
    if text.len() > crate::MAX_LINE_BYTES {
        return Err(Cause::LongLine);
    }
    // Only a # that stands alone starts a comment: `#N/A` and `C#` are values.
    let is_gap =
        |at: Option<usize>| at.and_then(|at| text.get(at)).is_none_or(u8::is_ascii_whitespace);
    let is_comment =
        |&at: &usize| text[at] == b'#' && is_gap(at.checked_sub(1)) && is_gap(Some(at + 1));
    let text = &text[..(0..text.len()).find(is_comment).unwrap_or(text.len())];
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
    let text = match text {
        b"\"\"" => return Err(Cause::EmptyCell),
        [b'"', inside @ .., b'"'] => inside,
        [] => return Ok(None),
        _ => text,
    };
    if text.contains(&b'\t') {
        return Err(Cause::NotAVector);
    }
    // Words may follow one another, but a number after a number, or a feature, is a second column.
    let label = line::label(text)?;
    let is_number = |word: &str| parse_number(word).is_some();
    let is_feature = |word: &str| word.split_once(':').is_some_and(|(index, _)| is_number(index));
    let has_columns = label.contains(' ') && label.split_whitespace().all(is_number);
    let is_row = has_columns || label.split(' ').any(is_feature);
    if is_row { Err(Cause::NotAVector) } else { Ok(Some(label)) }
}
