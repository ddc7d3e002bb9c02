//! Reads rows with their labels, to train on or to score.

use std::iter::repeat_n;

use mercer_io::table::{Expected, TableReader};
use mercer_io::{Dataset, Labels, Opened, name_of};
use mercer_pipeline::{self as pipeline, Data, EncodedExamples, Encoder, Examples, Task};
use mercer_table::{Gathering, Table, Typed};

use super::files::Apart;
use super::{DataFiles, table};
use crate::args::ColumnArgs;
use crate::console::Console;
use crate::error::Error;

impl DataFiles<'_> {
    pub(crate) fn read_training(
        &mut self,
        columns: &ColumnArgs,
        task: Option<Task>,
        console: &Console,
    ) -> Result<Data, Error> {
        self.is_training = true;
        let (apart, name) = (self.read_apart()?, name_of(self.data));
        let is_for_table = *columns != ColumnArgs::default();
        let names = Expected::Names(columns.target.iter().cloned().collect());
        let mut reader =
            match self.open(if is_for_table { names } else { Expected::Anything }, console)? {
                Opened::Table(reader) => reader,
                Opened::Matrix(dataset) if !is_for_table => {
                    return Ok(self.examples(dataset, apart, task)?.into());
                }
                Opened::Matrix(_) => {
                    return Err(Error::Usage(format!(
                        "{name} is no table, so it has no columns to name"
                    )));
                }
            };
        let (progress, heading) =
            (console.progress(format!("reading {name}")), reader.read_batch(0)?);
        let target = table::target(&heading, columns, task, apart.0.is_some(), &name)?;
        let choices = columns.choices(target, self.format.conventions());
        let mut gathering =
            Gathering::new(&heading, &choices).map_err(|error| self.explain(error))?;
        gathering.keep_unlabelled(task == Some(Task::OneClass));
        gathering.expect_amounts(task == Some(Task::Regress));
        reader.gather(&mut gathering)?;
        let typed = gathering.finish();
        drop(progress);
        table::tell_skipped(&reader, &name, console);
        let typed = typed.map_err(|error| self.explain(error))?;
        self.table_data(typed, apart, task, console)
    }

    pub(crate) fn encode_examples(
        &mut self,
        encoder: &Encoder,
        console: &Console,
    ) -> Result<EncodedExamples, Error> {
        let (apart, name, task) = (self.read_apart()?, name_of(self.data), Some(encoder.task()));
        let data = match self.open(table::expected_by(encoder), console)? {
            Opened::Matrix(dataset) => {
                let mut examples = self.examples(dataset, apart, task)?;
                self.number(&mut examples.features, encoder, console);
                examples.into()
            }
            Opened::Table(mut reader) => {
                let table = self.read_table(&mut reader, console)?;
                let read = || {
                    let mut intake =
                        table::intake(encoder, &table, &self.format.conventions(), &name, console)?;
                    let is_unlabelled =
                        apart.0.is_some() || (task == Some(Task::OneClass) && !intake.has_target());
                    let typed = match is_unlabelled {
                        true => intake.features(&table)?,
                        false => intake.examples(table, self.has_weight_column)?,
                    };
                    table::tell_surprises(&intake, &name, console);
                    Ok::<_, pipeline::Error>(typed)
                };
                let typed = read().map_err(|error| self.explain(error))?;
                self.table_data(typed, apart, task, console)?
            }
        };
        encoder.encode_examples(data).map_err(|error| self.explain(error))
    }

    fn read_table(&self, reader: &mut TableReader<'_>, console: &Console) -> Result<Table, Error> {
        let progress = console.progress(format!("reading {}", name_of(self.data)));
        let table = reader.read_all()?;
        drop(progress);
        table::tell_skipped(reader, &name_of(self.data), console);
        Ok(table)
    }

    fn table_data(
        &mut self,
        mut typed: Typed,
        apart: Apart,
        task: Option<Task>,
        console: &Console,
    ) -> Result<Data, Error> {
        if typed.skipped > 0 {
            let rows = table::rows(typed.skipped);
            console.warn(format_args!("{}: skipped {rows} with no target", name_of(self.data)));
        }
        (self.places, self.skipped) = (typed.places.clone(), Some(typed.skipped));
        let labels = apart.0.or(typed.labels.take());
        typed.labels = Some(self.require_labels(labels, typed.rows(), task)?);
        typed.weights = apart.1.or(typed.weights);
        Ok(typed.into())
    }

    fn examples(
        &mut self,
        dataset: Dataset,
        apart: Apart,
        task: Option<Task>,
    ) -> Result<Examples, Error> {
        let (features, own_labels) = self.features(dataset);
        let labels =
            self.require_labels(apart.0.or(own_labels), features.matrix.view().rows(), task)?;
        Ok(Examples { features, labels, weights: apart.1 })
    }

    /// For one class, rows with no labels are all taken to be inside.
    fn require_labels(
        &self,
        labels: Option<Labels>,
        rows: usize,
        task: Option<Task>,
    ) -> Result<Labels, Error> {
        let all_inside = || (task == Some(Task::OneClass)).then(|| repeat_n("1", rows).collect());
        labels.or_else(all_inside).ok_or_else(|| {
            let cause = format!("it has no labels; give them with {} FILE", self.labels_flag);
            Error::in_file(self.data, cause)
        })
    }
}
