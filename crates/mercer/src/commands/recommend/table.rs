//! Reads a table of user-item interactions.

use std::path::Path;

use mercer_io::table::{Dialect, TableReader};
use mercer_io::{Opened, Places, name_of};
use mercer_recommend::{Interactions, Log};
use mercer_table::{Column, Fault, Table, Value};

use super::columns::{self, Columns, Names, ROLES};
use crate::args::recommend::TableArgs;
use crate::console::Console;
use crate::error::Error;
use crate::input::{self, tell_skipped};

pub(super) fn open(
    path: &Path,
    dialect: &Dialect,
    console: &Console,
) -> Result<TableReader<'static>, Error> {
    match input::open(path, dialect, console)? {
        Opened::Table(reader) => Ok(reader),
        Opened::Matrix(_) => Err(Error::in_file(path, "it is not a table")),
    }
}

/// Reads the file, and says which columns it took. Where no flag names one, it is `like` that of an
/// earlier table if it can be.
pub(super) fn read(
    path: &Path,
    args: &TableArgs,
    like: Option<&Names>,
    console: &Console,
) -> Result<(Interactions, Names), Error> {
    let mut reader = open(path, &args.format.dialect(columns::expected(args, like)), console)?;
    let (file, progress) = (name_of(path), console.progress(format!("reading {}", name_of(path))));
    let heading = reader.read_batch(0)?;
    let found = Columns::find(&heading, args, like)
        .map_err(|why| Error::Usage(format!("{file}: {why}")))?;
    let wanted = [Some(found.user), Some(found.item), found.amount, found.time];
    let ([users, items, amounts, times], places) = gather(&mut reader, wanted)?;

    let name = |at: usize| &heading.names()[at];
    let fault = |row: usize, at: usize, cause: &dyn std::fmt::Display| Error::Cell {
        place: format!("{file}, {}", places.of(row)),
        cause: format!("column {:?}: {cause}", name(at)),
    };
    let numbers = |at: Option<usize>, cells: Column, flag: &str| {
        let Some(at) = at else { return Ok(None) };
        let mut column =
            Table::from_columns(Some(&[name(at).clone()]), vec![cells]).expect("one column");
        (column.separator, column.places) = (heading.separator, places.clone());
        let read = column.numbers(0, &args.format.conventions());
        read.map(Some).map_err(|error| explain(error, path, flag))
    };
    let (amounts, times) =
        (numbers(found.amount, amounts, "--amount")?, numbers(found.time, times, "--time")?);

    let mut log = Log::default();
    for (row, (user, item)) in users.iter().zip(items.iter()).enumerate() {
        if user.is_empty() || item.is_empty() {
            let at = if user.is_empty() { found.user } else { found.item };
            return Err(fault(row, at, &"the cell is empty, and every row needs an ID"));
        }
        let amount = amounts.as_ref().map_or(1.0, |amounts| amounts[row]);
        log.add(user, item, amount, times.as_ref().map(|times| times[row]))
            .map_err(|error| fault(row, found.amount.unwrap_or(found.item), &error))?;
    }
    let repeats = args.repeats().unwrap_or(found.repeats(&heading));
    let interactions = log.finish(repeats).map_err(|error| Error::in_file(path, error))?;
    drop(progress);

    tell_skipped(&reader, &file, console);
    let uses = ROLES.into_iter().zip(wanted).map(|(role, at)| {
        at.map_or_else(|| format!("no {role}"), |at| format!("{role} {:?}", name(at)))
    });
    console.note(format_args!("{file}: {}", uses.collect::<Vec<_>>().join(", ")));
    Ok((interactions, wanted.map(|at| at.map(|at| name(at).clone()))))
}

/// The cells of the wanted columns, in the rows that are not blank. The rest, which may be whole
/// reviews, is never all in memory.
pub(super) fn gather<const N: usize>(
    reader: &mut TableReader<'_>,
    wanted: [Option<usize>; N],
) -> Result<([Column; N], Places), Error> {
    let (mut cells, mut places) = (wanted.map(|_| Column::default()), Places::default());
    loop {
        let batch = reader.read_batch((1 << 18) / reader.width() + 1)?;
        if batch.rows() == 0 {
            return Ok((cells, places));
        }
        let is_filled =
            |&row: &usize| batch.columns().iter().any(|it| it.value(row) != Value::Null);
        for row in (0..batch.rows()).filter(is_filled) {
            places.record(cells[0].len(), batch.places.of(row));
            for (cells, at) in cells.iter_mut().zip(wanted) {
                at.into_iter().for_each(|at| cells.push_value(batch.columns()[at].value(row)));
            }
        }
    }
}

fn explain(error: mercer_table::Error, path: &Path, flag: &str) -> Error {
    let mercer_table::Error::Cell { place, fault, .. } = &error else {
        return Error::in_file(path, error);
    };
    let advice = match fault {
        Fault::UnclearDecimal => {
            "say which mark is the decimal with --decimal comma or point".into()
        }
        Fault::UnclearOrder => "say which with --date-order dmy or --date-order mdy".into(),
        _ => format!("correct it, or leave the column out with {flag} none"),
    };
    let place = format!("{}, {place}", name_of(path));
    Error::Cell { place, cause: format!("{error}; {advice}") }
}
