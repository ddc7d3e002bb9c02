//! A folder of parts, as Spark, Dask, DuckDB, Polars and pyarrow write one table.

use std::path::Path;

use percent_encoding::percent_decode_str;

use super::part::Location;
use crate::{Cause, Error, list_folder};

/// Its parts in the order of their names, with `part-2` before `part-10`.
pub(super) fn parts(folder: &Path, name: &str) -> Result<Vec<Location>, Error> {
    let refuse = |why: &str| Err(Cause::Parts(why.into()).in_file(name));
    if ["_delta_log", ".hoodie"].iter().any(|log| folder.join(log).is_dir()) {
        return refuse(
            "it is a Delta Lake or Hudi table, whose parts include deleted rows; export it as Parquet",
        );
    }
    let steps = |path: &Path| -> Vec<String> {
        let steps = path.strip_prefix(folder).unwrap_or(path).iter();
        steps.map(|step| step.to_string_lossy().into()).collect()
    };
    // Such as _SUCCESS, _metadata and _temporary/.
    let is_note = |step: &String| step.starts_with('_') && !step.contains('=');
    let mut paths = list_folder(folder, |path| !steps(path).iter().any(is_note))?.0;
    if paths.is_empty() {
        return refuse("it is a folder with no Parquet files");
    }
    paths.sort_by_cached_key(|path| numbered(&path.to_string_lossy()));
    let location = |path: std::path::PathBuf| {
        let steps = steps(&path);
        let partition =
            steps[..steps.len() - 1].iter().filter_map(|step| key_and_cell(step)).collect();
        Location { path, memory: None, name: Some(steps.join("/")), partition }
    };
    Ok(paths.into_iter().map(location).collect())
}

/// A key that sorts runs of digits by their values.
fn numbered(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.into())).collect()
}

/// Of a folder named as Hive names its partitions.
fn key_and_cell(folder: &str) -> Option<(String, String)> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().trim().to_owned();
    let (key, cell) = folder.split_once('=')?;
    Some((decoded(key), decoded(if cell == "__HIVE_DEFAULT_PARTITION__" { "" } else { cell })))
}
