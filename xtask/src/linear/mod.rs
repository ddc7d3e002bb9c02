//! The suites for linear models, and for `liblinear-train` and `liblinear-predict`.

pub(crate) mod bench;
pub(crate) mod conformance;
mod generated;
mod judge;
mod race;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::rows::Rows;

/// LIBLINEAR reads no compressed file.
fn write_text(rows: &Rows, path: &Path) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for (row, label) in rows.y.iter().enumerate() {
        write!(file, "{label}")?;
        rows.x
            .view()
            .row(row)
            .entries()
            .try_for_each(|(at, value)| write!(file, " {at}:{value}"))?;
        writeln!(file)?;
    }
    file.flush()
}
