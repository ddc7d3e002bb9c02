use std::io::{self, BufWriter, Write};
use std::path::Path;

use bincode::error::EncodeError;
use serde::Serialize;

use crate::{ENCODING, Error, MAX_BYTES, Section, header, write_atomically};

type Encode<'a> = Box<dyn Fn(&mut BufWriter<Tally<'_>>) -> Result<usize, EncodeError> + 'a>;

/// Collects sections and writes them as one file. It borrows the values and never copies them.
#[derive(Default)]
pub struct Writer<'a> {
    sections: Vec<(Section<'a>, Encode<'a>)>,
}

impl<'a> Writer<'a> {
    /// A file with no sections yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a section that holds `value`.
    pub fn add(&mut self, section: Section<'a>, value: &'a impl Serialize) -> &mut Self {
        let encode: Encode =
            Box::new(move |sink| bincode::serde::encode_into_std_write(value, sink, ENCODING));
        self.sections.push((section, encode));
        self
    }

    /// Writes the file at `path`. Whatever fails, a file that was there is whole: old or new.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_atomically(path.as_ref(), |sink| self.write_to(sink))
    }

    /// Writes the file to `sink`.
    pub fn write_to(&self, mut sink: impl Write) -> Result<(), Error> {
        // A dry run finds the lengths, which come before the bytes that they count.
        let (mut headings, mut body_bytes) = (Vec::new(), 0);
        for (section, encode) in &self.sections {
            let length = encode(&mut Tally::over(&mut io::sink())).map_err(encoding_error)? as u64;
            let heading = bincode::serde::encode_to_vec((section, length), ENCODING)
                .map_err(encoding_error)?;
            body_bytes += heading.len() as u64 + length;
            headings.push(heading);
        }
        if body_bytes > MAX_BYTES {
            return Err(Error::TooLarge);
        }

        sink.write_all(&header::encode(body_bytes))?;
        let mut body = Tally::over(&mut sink);
        for (heading, (_, encode)) in headings.iter().zip(&self.sections) {
            body.write_all(heading)?;
            encode(&mut body).map_err(encoding_error)?;
        }
        let checksum = body.into_inner().map_err(io::Error::from)?.checksum.finalize();
        Ok(sink.write_all(&checksum.to_le_bytes())?)
    }
}

fn encoding_error(error: EncodeError) -> Error {
    match error {
        EncodeError::Io { inner, .. } => Error::Io(inner),
        other => Error::malformed(other),
    }
}

/// Passes bytes on, and keeps their checksum.
struct Tally<'a> {
    sink: &'a mut dyn Write,
    checksum: crc32fast::Hasher,
}

impl<'a> Tally<'a> {
    fn over(sink: &'a mut dyn Write) -> BufWriter<Self> {
        BufWriter::with_capacity(1 << 16, Self { sink, checksum: crc32fast::Hasher::new() })
    }
}

impl Write for Tally<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.sink.write(bytes)?;
        self.checksum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}
