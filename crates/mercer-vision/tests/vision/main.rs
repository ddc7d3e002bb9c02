//! The crate as a user sees it. Nothing here needs a network beyond this machine's own loopback.

mod captions;
mod classifier;
mod folders;
#[cfg(feature = "hub")]
mod hub;
mod images;
mod networks;
mod pretrained;
mod scenes;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/vision/files").join(name)
}

/// Gives each of these files the same content.
fn write_all<'a>(folder: &TempDir, names: impl IntoIterator<Item = &'a str>, content: &[u8]) {
    for path in names.into_iter().map(|name| folder.path().join(name)) {
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
    }
}

#[track_caller]
fn assert_fails<T>(result: Result<T, impl ToString>, cause: &str) {
    let message = result.err().expect(cause).to_string();
    assert!(message.contains(cause), "{message}");
}
