//! Files in and out. An output is written whole or not at all.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use mercer_store::{Output, Refusal, Standard};
use rayon::prelude::*;

use super::program::Console;
use crate::{Error, Malformed};

/// About how much text one thread formats at a time.
const PIECE_BYTES: usize = 128 << 10;
/// Pieces held in memory at once.
const PIECES: usize = 32;

/// Reads a model file, or another that is small beside the data.
pub(crate) fn read_file<T>(
    path: &Path,
    parse: fn(&[u8]) -> Result<T, Malformed>,
) -> Result<T, Error> {
    let text = fs::read(path).map_err(|error| error_in(path, error))?;
    parse(&text).map_err(|error| Error::Failed(format!("{}, {error}", mercer_io::name_of(path))))
}

pub(crate) fn error_in(path: &Path, cause: impl Display) -> Error {
    Error::Failed(format!("{}: {cause}", mercer_io::name_of(path)))
}

/// Fails now, and not after the work, if [`write_file`] would, or if it would replace an input.
pub(crate) fn check(path: &Path, inputs: &[&Path]) -> Result<Output, Error> {
    Output::new(path, inputs).map_err(|refusal| error_in(path, refusal))
}

pub(crate) fn write_file(
    output: &Output,
    console: &mut Console<'_>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let mut stream = BufWriter::new(match Standard::behind(output.path()) {
        Some(Standard::Output) => &mut console.out,
        Some(Standard::Error) => &mut console.err,
        None => {
            let fault = |error| error_in(output.path(), Refusal::Unwritable(error));
            return output.write(write).map_err(fault);
        }
    });
    write(&mut stream)?;
    Ok(stream.flush()?)
}

/// Writes what `push_line` appends for each of `0..count`, in order, with every thread formatting.
pub(crate) fn write_lines(
    sink: &mut dyn Write,
    count: usize,
    push_line: impl Fn(usize, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let (mut pieces, mut first, mut lines) = (vec![Vec::new(); PIECES], 0, 1);
    while first < count {
        pieces.par_iter_mut().enumerate().for_each(|(number, piece)| {
            // Neighbours in `pieces` share a cache line, which every push would write to.
            let mut text = std::mem::take(piece);
            text.clear();
            (first + number * lines..count).take(lines).for_each(|line| push_line(line, &mut text));
            *piece = text;
        });
        pieces.iter().try_for_each(|text| sink.write_all(text))?;
        first += PIECES * lines;
        // A line may be two bytes long or a million.
        let longest = pieces.iter().map(Vec::len).fold(1, usize::max);
        lines = (lines * PIECE_BYTES / longest).clamp(1, 16 * lines);
    }
    Ok(())
}
