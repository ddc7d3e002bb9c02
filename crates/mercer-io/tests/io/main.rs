//! The readers, as a caller sees them.

mod arrays;
mod compression;
mod mps;
#[cfg(feature = "parquet")]
mod parquet;
mod properties;
mod tables;
mod text;
#[cfg(feature = "xlsx")]
mod workbooks;

use std::path::PathBuf;

use mercer_io::Dataset;

fn file(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/io/files", name].iter().collect()
}

fn read(bytes: impl AsRef<[u8]>) -> Dataset {
    mercer_io::read_from(bytes.as_ref(), "data").unwrap()
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    mercer_io::read_from(bytes.as_ref(), "data").unwrap_err().to_string()
}

fn entries(data: &Dataset) -> Vec<Vec<(usize, f64)>> {
    let view = data.features.view();
    (0..view.rows()).map(|row| view.row(row).entries().collect()).collect()
}
