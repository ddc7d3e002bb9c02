//! The envelope of a model file: named, versioned sections behind a magic number and a checksum.
//!
//! ```
//! use mercer_store::{Reader, Section, Writer};
//!
//! const WEIGHTS: Section = Section::required("weights", 1);
//!
//! let (weights, mut bytes) = (vec![0.5, -2.0], Vec::new());
//! Writer::new().add(WEIGHTS, &weights).write_to(&mut bytes)?; // or .save(path)
//!
//! let mut file = Reader::read_from(&bytes[..])?; // or Reader::open(path)
//! assert_eq!(file.take::<Vec<f64>>(WEIGHTS)?, Some(weights));
//! file.finish()?;
//! # Ok::<(), mercer_store::Error>(())
//! ```
//!
//! A section's bytes do not describe themselves, so its type must never change within a version.
//! New data goes in a new section, or in a new version of one.
#![forbid(unsafe_code)]

mod atomic;
mod error;
mod header;
mod reader;
mod section;
mod standard;
mod writer;

pub use atomic::{check_writable, write_atomically};
pub use error::Error;
pub use reader::Reader;
pub use section::Section;
pub use standard::Standard;
pub use writer::Writer;

/// The version of the envelope that this crate writes, and the latest that it reads.
pub const FORMAT_VERSION: u32 = 1;

/// The most bytes that a file's sections may hold together.
pub const MAX_BYTES: u64 = 64 << 30;

const ENCODING: bincode::config::Configuration<
    bincode::config::LittleEndian,
    bincode::config::Fixint,
> = bincode::config::standard().with_fixed_int_encoding();
