//! A data frame's columns, as typed values for a model that was trained on a table.

use std::ops::Range;

use mercer_data::Place;
use mercer_pipeline::{Error, Pipeline};
use mercer_table::{Origin, Schema, Table, TimeUnit, Value};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyString, PyTuple};
use rayon::prelude::*;

use crate::error::invalid;
use crate::output::Output;
use crate::pool::Cancellation;

/// The most cells that are copied at once.
const BATCH_CELLS: usize = 1 << 17;

/// `_frame.Column`.
#[derive(FromPyObject)]
pub(crate) struct Column<'py> {
    origin: String,
    values: Values<'py>,
}

#[derive(FromPyObject)]
enum Values<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Times(TimeType, PyReadonlyArray1<'py, i64>),
    Mixed(Vec<Option<Cell>>),
}

/// What a count stands for, from a NumPy type such as `datetime64[ns]`, or `time64[ns]`.
#[derive(Clone, Copy)]
pub(crate) struct TimeType(fn(i64, TimeUnit) -> Value<'static>, TimeUnit);

impl FromPyObject<'_, '_> for TimeType {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let name: String = name.extract()?;
        let unknown = || invalid(format_args!("cannot read times of the type {name}"));
        let (kind, unit) = name.split_once("64").ok_or_else(unknown)?;
        let kind = match kind {
            "datetime" => Value::Instant,
            "timedelta" => Value::Duration,
            _ => Value::Time,
        };
        let unit = match unit {
            "[D]" => TimeUnit::Day,
            "[s]" => TimeUnit::Second,
            "[ms]" => TimeUnit::Millisecond,
            "[us]" => TimeUnit::Microsecond,
            "[ns]" => TimeUnit::Nanosecond,
            _ => return Err(unknown()),
        };
        Ok(Self(kind, unit))
    }
}

impl TimeType {
    /// The least count is NumPy's NaT.
    fn value(self, count: i64) -> Value<'static> {
        if count == i64::MIN { Value::Null } else { self.0(count, self.1) }
    }
}

pub(crate) enum Cell {
    Text(String),
    Other(Value<'static>),
}

impl FromPyObject<'_, '_> for Cell {
    type Error = PyErr;

    fn extract(cell: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self::Other(if cell.is_instance_of::<PyString>() {
            return cell.extract().map(Self::Text);
        } else if cell.is_instance_of::<PyBool>() {
            Value::Boolean(cell.extract()?)
        } else if cell.is_instance_of::<PyFloat>() {
            Value::Number(cell.extract()?)
        } else if cell.is_instance_of::<PyTuple>() {
            cell.extract().map(|(time_type, count)| TimeType::value(time_type, count))?
        } else {
            let unsigned = |_| cell.extract().map(Value::Unsigned);
            let rounded = |_| cell.extract().map(Value::Number);
            cell.extract().map(Value::Integer).or_else(unsigned).or_else(rounded)?
        }))
    }
}

/// A [`Column`] that needs no GIL.
pub(crate) struct Cells<'a> {
    origin: Origin,
    values: Slice<'a>,
}

enum Slice<'a> {
    Numbers(&'a [f64]),
    Times(TimeType, &'a [i64]),
    Mixed(&'a [Option<Cell>]),
}

impl Column<'_> {
    fn cells(&self) -> PyResult<Cells<'_>> {
        let origin = match &*self.origin {
            "index" => Origin::Index,
            "element" => Origin::Element,
            "categorical" => Origin::Categorical,
            "nested" => Origin::Nested,
            _ => Origin::Plain,
        };
        let values = match &self.values {
            Values::Numbers(numbers) => Slice::Numbers(numbers.as_slice()?),
            Values::Times(time_type, counts) => Slice::Times(*time_type, counts.as_slice()?),
            Values::Mixed(cells) => Slice::Mixed(cells),
        };
        Ok(Cells { origin, values })
    }
}

impl Cells<'_> {
    fn len(&self) -> usize {
        match self.values {
            Slice::Numbers(numbers) => numbers.len(),
            Slice::Times(_, counts) => counts.len(),
            Slice::Mixed(cells) => cells.len(),
        }
    }

    fn value(&self, row: usize) -> Value<'_> {
        match self.values {
            Slice::Numbers(numbers) => Value::Number(numbers[row]),
            Slice::Times(time_type, counts) => time_type.value(counts[row]),
            Slice::Mixed(cells) => match &cells[row] {
                Some(Cell::Text(text)) => Value::Text(text.trim()),
                Some(Cell::Other(value)) => *value,
                None => Value::Null,
            },
        }
    }

    fn column(&self, rows: Range<usize>) -> mercer_table::Column {
        let rows = rows.start..rows.end.min(self.len());
        let mut column = mercer_table::Column::from_iter(rows.map(|row| self.value(row)));
        column.origin = self.origin;
        column
    }
}

pub(crate) fn cells<'a>(columns: &'a [Column<'_>]) -> PyResult<Vec<Cells<'a>>> {
    columns.iter().map(Column::cells).collect()
}

pub(crate) fn copy(columns: &[Cells<'_>], rows: Range<usize>) -> Vec<mercer_table::Column> {
    columns.par_iter().map(|cells| cells.column(rows.clone())).collect()
}

/// Its rows are numbered from `first`, and so from 0 as Python counts.
pub(crate) fn of(
    header: Option<&[String]>,
    columns: Vec<mercer_table::Column>,
    first: usize,
) -> Result<Table, Error> {
    let mut table = Table::from_columns(header, columns)?;
    table.places.record(0, Place::Row(first));
    Ok(table)
}

/// With any warnings.
pub(crate) fn predict(
    pipeline: &Pipeline,
    output: Output,
    header: Option<&[String]>,
    columns: &[Cells<'_>],
    cancellation: &Cancellation,
) -> Result<(Vec<f64>, Vec<String>), Error> {
    let (encoder, rows) = (pipeline.encoder(), columns.first().map_or(0, Cells::len));
    let batch = |rows: Range<usize>| of(header, copy(columns, rows.clone()), rows.start);
    let step = (BATCH_CELLS / columns.len().max(1)).max(1024);
    let encoding = encoder.columns().ok_or(Error::NeedsMatrix)?;
    let mut schema = Schema::new(encoding, &batch(0..rows.min(step))?, &Default::default())?;
    let mut outputs = Vec::new();
    for first in (0..rows).step_by(step).take_while(|_| !cancellation.is_requested()) {
        let table = batch(first..rows.min(first + step))?;
        let features = encoder.encode(schema.features(&table)?.into())?;
        outputs.extend(output.of(pipeline, &features)?);
    }
    let conflated = schema.warnings().conflated.iter().map(|(name, word)| {
        format!(
            "column {name:?}: pandas reads its category {word:?} as missing, and training had both; \
             give read_csv keep_default_na=False"
        )
    });
    Ok((outputs, schema.warnings().messages().into_iter().chain(conflated).collect()))
}
