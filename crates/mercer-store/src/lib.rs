#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[cfg_attr(not(unix), path = "access/other.rs")]
mod access;
mod draft;
mod error;
mod header;
mod output;
mod paths;
mod reader;
mod section;
#[cfg(feature = "signals")]
mod signals;
mod single;
mod standard;
mod terminal;
mod writer;

pub use draft::discard_drafts;
pub use error::Error;
pub use output::{Output, Refusal, check_writable, write_atomically};
pub use paths::{is_among, resolve};
pub use reader::Reader;
pub use section::Section;
#[cfg(feature = "signals")]
pub use signals::{CtrlC, discard_drafts_on_signals};
pub use standard::Standard;
pub use terminal::{Escaping, printable};
pub use writer::Writer;

/// The version of the envelope that this crate writes, and the latest that it reads.
pub const FORMAT_VERSION: u32 = 1;

/// The most bytes that a file's sections may hold together.
pub const MAX_BYTES: u64 = 64 << 30;

const ENCODING: bincode::config::Configuration<
    bincode::config::LittleEndian,
    bincode::config::Fixint,
> = bincode::config::standard().with_fixed_int_encoding();
