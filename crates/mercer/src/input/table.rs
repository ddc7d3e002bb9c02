//! The steps of reading a table that may warn the user.

use mercer_io::table::{Dialect, Expected, Skipped, TableReader, USUAL_TARGETS};
use mercer_pipeline::{Encoder, Error, Task};
use mercer_table::{Conventions, Origin, Schema, Table};

use crate::args::{ColumnArgs, FormatArgs};
use crate::console::Console;

/// The target that a flag names or, unless the labels are in a file of their own, that the table suggests.
/// One class needs none, but a column of labels is still no feature.
pub(super) fn target(
    table: &Table,
    columns: &ColumnArgs,
    task: Option<Task>,
    has_labels: bool,
    file: &str,
) -> Result<Option<String>, crate::error::Error> {
    let is_needed = !has_labels && task != Some(Task::OneClass);
    match columns.target.clone().or_else(|| usual_target(table, is_needed).filter(|_| !has_labels))
    {
        None if is_needed => Err(crate::error::Error::Usage(format!(
            "{file}: name the column to predict with --target; it has {}",
            table.listing()
        ))),
        target => Ok(target),
    }
}

fn usual_target(table: &Table, is_needed: bool) -> Option<String> {
    let is =
        |name: &String, usual: &[&str]| usual.iter().any(|usual| usual.eq_ignore_ascii_case(name));
    let named = table.names().iter().filter(|name| is(name, &USUAL_TARGETS));
    match named.collect::<Vec<_>>()[..] {
        [only] => Some(only.clone()),
        // Before the end, y is as likely a coordinate.
        _ => {
            let mut columns = table.names().iter().zip(table.columns());
            let (last, _) = columns.rfind(|(_, column)| column.origin != Origin::Index)?;
            let has_x = table.names().iter().any(|it| is(it, &["x"]));
            let is_y = is(last, &["y"]) && (is_needed || !has_x);
            let is_likely = if table.has_header() { is_y } else { is_needed };
            is_likely.then(|| last.clone())
        }
    }
}

/// What a file for this model is likely to be.
pub(super) fn dialect_for(encoder: &Encoder, format: &FormatArgs) -> Dialect {
    let Some(columns) = encoder.columns() else { return format.dialect(Expected::Anything) };
    let expected = columns.header().map_or(Expected::NoHeader, |it| Expected::Names(it.to_vec()));
    let (given, (separator, quote)) = (format.dialect(expected), columns.syntax());
    let likely_separator = separator.filter(char::is_ascii).map(|separator| separator as u8);
    Dialect { likely_separator, quote: given.quote.or(quote), ..given }
}

pub(super) fn schema<'a>(
    encoder: &'a Encoder,
    table: &Table,
    conventions: &Conventions,
    file: &str,
    console: &Console,
) -> Result<Schema<'a>, Error> {
    let columns = encoder.columns().ok_or(Error::NeedsMatrix)?;
    let schema = Schema::new(columns, table, conventions)?;
    if table.has_header() != columns.header().is_some() {
        let which = if table.has_header() { "the training data had" } else { "it has" };
        console.warn(format_args!("{file}: {which} no header, so the columns are taken in order"));
    }
    Ok(schema)
}

pub(crate) fn tell_skipped(reader: &TableReader<'_>, file: &str, console: &Console) {
    let line = if reader.sheets().is_empty() { "line" } else { "row" };
    for skipped in reader.skipped() {
        let message = format!("{file}: {}", skipped.describe(line));
        match skipped {
            Skipped::Above(_) => console.note(format_args!("{message} (--skip overrides)")),
            Skipped::EmptyEnd(_) | Skipped::Among(_) => console.note(message),
            _ => console.warn(message),
        }
    }
}

pub(super) fn warn_of_new_values(schema: &Schema<'_>, file: &str, console: &Console) {
    for message in schema.warnings().messages() {
        console.warn(format_args!("{file}, {message}"));
    }
}
