//! Outside Unix, a file takes its permissions from its folder.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

#[derive(Clone, Debug)]
pub(crate) enum Access {}

impl Access {
    pub(crate) fn of(_: &Path) -> Option<Self> {
        None
    }

    pub(crate) fn common_to(_: &[&Path], _: &Path) -> Option<Self> {
        None
    }

    pub(crate) fn within(&self, _: &Metadata) -> Self {
        match *self {}
    }

    pub(crate) fn create(&self, _: &Path) -> io::Result<File> {
        match *self {}
    }
}
