#![doc = include_str!("../README.md")]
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
