//! Reads rows with their labels, to train on or to score.

use std::iter::repeat_n;

use mercer_io::table::Expected;
use mercer_io::{Dataset, Labels, Opened, name_of};
use mercer_pipeline::{self as pipeline, EncodedExamples, Encoder, Examples, Task};
use mercer_table::{Choices, TableBuilder, Typed};

use super::files::SideFiles;
use super::{DataFiles, open, table};
use crate::args::ColumnArgs;
use crate::console::Console;
use crate::error::Error;

impl DataFiles<'_> {
    pub(crate) fn read_training(
        &mut self,
        columns: &ColumnArgs,
        keeps_time: bool,
        task: Option<Task>,
        console: &Console,
    ) -> Result<Examples, Error> {
        self.is_training = true;
        let (side, name) = (self.read_side_files()?, name_of(self.data));
        let is_for_table = *columns != ColumnArgs::default();
        let names = Expected::Names(columns.target.iter().cloned().collect());
        let dialect = self.format.dialect(if is_for_table { names } else { Expected::Anything });
        let mut reader = match open(self.data, &dialect, console)? {
            Opened::Table(reader) => reader,
            Opened::Matrix(dataset) if !is_for_table => return self.examples(dataset, side, task),
            Opened::Matrix(_) => {
                let cause = format!("{name} is no table, so it has no columns to name");
                return Err(Error::Usage(cause));
            }
        };
        let (progress, heading) =
            (console.progress(format!("reading {name}")), reader.read_batch(0)?);
        let target = table::target(&heading, columns, task, side.0.is_some(), &name)?;
        let choices = Choices { keeps_time, ..columns.choices(target, self.format.conventions()) };
        let mut builder =
            TableBuilder::new(&heading, &choices).map_err(|error| self.explain(error))?;
        builder.keep_unlabelled(task == Some(Task::OneClass));
        builder.expect_numeric_target(task == Some(Task::Regress));
        reader.read_into(&mut builder)?;
        let typed = builder.finish();
        drop(progress);
        table::tell_skipped(&reader, &name, console);
        let typed = typed.map_err(|error| self.explain(error))?;
        self.table_examples(typed, side, task, console)
    }

    pub(crate) fn encode_examples(
        &mut self,
        encoder: &Encoder,
        console: &Console,
    ) -> Result<EncodedExamples, Error> {
        let (side, name, task) =
            (self.read_side_files()?, name_of(self.data), Some(encoder.task()));
        let dialect = table::dialect_for(encoder, self.format);
        let examples = match open(self.data, &dialect, console)? {
            Opened::Matrix(dataset) => self.examples(dataset, side, task)?,
            Opened::Table(mut reader) => {
                let progress = console.progress(format!("reading {name}"));
                let table = reader.read_all()?;
                drop(progress);
                table::tell_skipped(&reader, &name, console);
                let read = || {
                    let mut schema =
                        table::schema(encoder, &table, &self.format.conventions(), &name, console)?;
                    let is_unlabelled =
                        side.0.is_some() || (task == Some(Task::OneClass) && !schema.has_target());
                    let typed = match is_unlabelled {
                        true => schema.features(&table)?,
                        false => schema.examples(table, self.has_weight_column)?,
                    };
                    table::warn_of_new_values(&schema, &name, console);
                    Ok::<_, pipeline::Error>(typed)
                };
                let typed = read().map_err(|error| self.explain(error))?;
                self.table_examples(typed, side, task, console)?
            }
        };
        let encoder = self.aligning(encoder, &examples.features, console);
        encoder.encode_examples(examples).map_err(|error| self.explain(error))
    }

    fn table_examples(
        &mut self,
        mut typed: Typed,
        side: SideFiles,
        task: Option<Task>,
        console: &Console,
    ) -> Result<Examples, Error> {
        if typed.skipped > 0 {
            let rows = if typed.skipped == 1 { "row" } else { "rows" };
            let (file, count) = (name_of(self.data), typed.skipped);
            console.warn(format_args!("{file}: skipped {count} {rows} with no target"));
        }
        (self.places, self.skipped) = (typed.places.clone(), Some(typed.skipped));
        let labels = side.0.or(typed.labels.take());
        typed.labels = Some(self.require_labels(labels, typed.rows(), task)?);
        typed.weights = side.1.or(typed.weights);
        Ok(typed.into())
    }

    fn examples(
        &mut self,
        dataset: Dataset,
        side: SideFiles,
        task: Option<Task>,
    ) -> Result<Examples, Error> {
        let (features, own_labels) = self.features(dataset);
        let labels = self.require_labels(side.0.or(own_labels), features.rows(), task)?;
        Ok(Examples { weights: side.1, ..Examples::new(features, labels) })
    }

    /// For one class, rows with no labels are all taken to be inliers.
    fn require_labels(
        &self,
        labels: Option<Labels>,
        rows: usize,
        task: Option<Task>,
    ) -> Result<Labels, Error> {
        let all_inliers = || (task == Some(Task::OneClass)).then(|| repeat_n("1", rows).collect());
        labels.or_else(all_inliers).ok_or_else(|| {
            let cause = format!("it has no labels; give them with {} FILE", self.labels_flag);
            Error::in_file(self.data, cause)
        })
    }
}
