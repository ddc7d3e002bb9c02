//! Reads the items' names from a second table.

use std::collections::BTreeMap;
use std::path::Path;

use mercer_io::name_of;
use mercer_io::table::{Dialect, Expected};
use mercer_recommend::Ids;
use mercer_table::Table;
use mercer_table::cell::name_key;

use super::columns::Names;
use super::table::{gather, open};
use crate::args::recommend::TrainArgs;
use crate::console::Console;
use crate::error::Error;
use crate::input::tell_skipped;

/// The name of each of the `items` that has one. Of two for one ID, the first stands.
pub(super) fn read(
    path: &Path,
    args: &TrainArgs,
    columns: &Names,
    items: &Ids,
    console: &Console,
) -> Result<BTreeMap<String, String>, Error> {
    let item = columns[1].as_deref().unwrap_or_default();
    let usual = [item, "id", "title", "name"].map(String::from);
    let expected = Expected::Names([&usual, &args.names_columns[..]].concat());
    // The other flags describe the layout of the main table.
    let Dialect { encoding, quote, expected, .. } = args.columns.format.dialect(expected);
    let sheet = args.names_sheet.clone();
    let dialect = Dialect { encoding, quote, sheet, expected, ..Dialect::default() };
    let mut reader = open(path, &dialect, console)?;
    let heading = reader.read_batch(0)?;
    let [id, name] = match &args.names_columns[..] {
        [id, name] => {
            [id, name].map(|it| heading.find(it).map_err(|why| Error::in_file(path, why)))
        }
        _ if reader.width() < 2 => {
            return Err(Error::in_file(path, "it needs a column of IDs and one of names"));
        }
        _ => usual_columns(&heading, item).map(Ok),
    };
    let (id, name) = (id?, name?);
    let ([ids, texts], _) = gather(&mut reader, [Some(id), Some(name)])?;
    tell_skipped(&reader, &name_of(path), console);

    let mut names = BTreeMap::new();
    for (id, name) in ids.iter().zip(texts.iter()) {
        if !name.is_empty() && items.find(id).is_some() {
            names.entry(id.into()).or_insert_with(|| name.into());
        }
    }
    if names.is_empty() {
        let cause = format!(
            "column {:?} has none of the items' IDs; choose with --names-columns ID NAME",
            heading.names()[id]
        );
        return Err(Error::in_file(path, cause));
    }
    Ok(names)
}

/// Of a table with at least two columns.
fn usual_columns(table: &Table, item: &str) -> [usize; 2] {
    let (keys, item) =
        (Vec::from_iter(table.names().iter().map(|it| name_key(it))), name_key(item));
    let named = |wanted: &str| keys.iter().position(|key| key == wanted);
    let id = named(&item).filter(|_| table.has_header()).or(named("id")).unwrap_or(0);
    // Beside a `track_id`, a `track_name` comes before an `artist_name`.
    let stem = item.trim_end_matches("id");
    let usual = [&format!("{stem}name"), &format!("{stem}title"), "title", "name", stem];
    let name = usual.into_iter().filter_map(named).find(|&at| at != id);
    [id, name.unwrap_or(usize::from(id == 0))]
}
