//! A data frame's columns, read by a model as the cells of a file would be.

use std::ops::Range;

use mercer_data::{Labels, Place};
use mercer_pipeline::bare::Answer;
use mercer_pipeline::{Error, Pipeline};
use mercer_table::{Intake, Surprises, Table};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::pool::Alarm;

/// The most cells that are text at once.
const BATCH_CELLS: usize = 1 << 17;

/// `_file.Column`.
#[derive(FromPyObject)]
pub(crate) enum Column<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Mixed(Vec<Cell>),
}

#[derive(FromPyObject)]
pub(crate) enum Cell {
    Text(String),
    Number(f64),
}

/// A [`Column`] that needs no GIL.
pub(crate) enum Cells<'a> {
    Numbers(&'a [f64]),
    Mixed(&'a [Cell]),
}

impl Column<'_> {
    pub(crate) fn cells(&self) -> PyResult<Cells<'_>> {
        Ok(match self {
            Self::Numbers(numbers) => Cells::Numbers(numbers.as_slice()?),
            Self::Mixed(cells) => Cells::Mixed(cells),
        })
    }
}

impl Cells<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Mixed(cells) => cells.len(),
        }
    }

    fn text(&self, rows: Range<usize>) -> Labels {
        let text = |cell: &Cell| match cell {
            Cell::Text(text) => text.trim().to_owned(),
            &Cell::Number(number) => spelled(number),
        };
        match self {
            Self::Numbers(all) => {
                all.get(rows).into_iter().flatten().copied().map(spelled).collect()
            }
            Self::Mixed(all) => all.get(rows).into_iter().flatten().map(text).collect(),
        }
    }
}

fn spelled(number: f64) -> String {
    let text = if number.is_nan() { String::new() } else { number.to_string() };
    // In a file, 1.234 could mean over a thousand.
    if text.split_once('.').is_some_and(|(_, places)| places.len() == 3) {
        text + "0"
    } else {
        text
    }
}

pub(crate) fn answer(
    pipeline: &Pipeline,
    answer: Answer,
    header: Option<&[String]>,
    columns: &[Cells<'_>],
    alarm: &Alarm,
) -> Result<(Vec<f64>, Surprises), Error> {
    let (encoder, rows) = (pipeline.encoder(), columns.first().map_or(0, Cells::len));
    let batch = |rows: Range<usize>| {
        Table::new(header, columns.par_iter().map(|cells| cells.text(rows.clone())).collect())
    };
    let step = (BATCH_CELLS / columns.len().max(1)).max(1024);
    let encoding = encoder.columns().ok_or(Error::NeedsMatrix)?;
    let mut intake = Intake::new(encoding, &batch(0..rows.min(step))?, &Default::default())?;
    let mut answers = Vec::new();
    for first in (0..rows).step_by(step).take_while(|_| !alarm.has_rung()) {
        let mut table = batch(first..rows.min(first + step))?;
        // From 0, as Python counts.
        table.places.record(0, Place::Row(first));
        let features = encoder.encode_table(&intake.features(&table)?)?;
        answers.extend(pipeline.answer_encoded(answer, &features)?);
    }
    Ok((answers, intake.surprises().clone()))
}
