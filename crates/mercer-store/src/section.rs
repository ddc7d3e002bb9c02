use serde::{Deserialize, Serialize};

/// The name and version of one part of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section<'a> {
    pub(crate) name: &'a str,
    pub(crate) version: u32,
    pub(crate) is_required: bool,
}

impl<'a> Section<'a> {
    /// A section that changes the answers: a reader that does not know it refuses the file.
    pub const fn required(name: &'a str, version: u32) -> Self {
        Self { name, version, is_required: true }
    }

    /// A section that only informs: a reader that does not know it passes over it.
    pub const fn optional(name: &'a str, version: u32) -> Self {
        Self { name, version, is_required: false }
    }
}
