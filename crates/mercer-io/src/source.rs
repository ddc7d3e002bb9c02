//! Streams of bytes, and their decoding into UTF-8.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Fault};

pub(crate) type Source<'a> = Box<dyn Read + Send + 'a>;

/// What messages call `path`.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// Gives the file, or standard input, to `read`, and names it in any error.
pub(crate) fn with_file<T>(
    path: &Path,
    read: impl FnOnce(Source<'static>) -> Result<T, Fault>,
) -> Result<T, Error> {
    let result = match path == Path::new("-") {
        true => read(Box::new(io::stdin())),
        false => File::open(path).map_err(Fault::from).and_then(|file| read(Box::new(file))),
    };
    result.map_err(|fault| fault.in_file(&name_of(path)))
}

/// The first bytes of `source`, and a source that still yields them.
pub(crate) fn peek(mut source: Source<'_>, bytes: usize) -> io::Result<(Vec<u8>, Source<'_>)> {
    let mut head = Vec::new();
    source.by_ref().take(bytes as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}

pub(crate) fn decoded<'a>(source: Source<'a>, encoding: Option<&'static Encoding>) -> Source<'a> {
    // Decoding UTF-8 would hide its faults, which the readers name.
    let encoding = encoding.filter(|&encoding| encoding != UTF_8);
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(encoding).utf8_passthru(true).strip_bom(true);
    Box::new(builder.build(source))
}
