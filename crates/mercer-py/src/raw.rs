//! Labelled rows as the user has them, which the pipeline types, encodes and scales itself.

use mercer_data::{Labels, SplitConstraints};
use mercer_linalg::{CowMatrix, MatrixView};
use mercer_pipeline::{Encoder, Error, Examples, Features};
use mercer_table::{Choices, Origin, Schema, TableBuilder, Value};
use numpy::{PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::Matrix;
use crate::table::{self, Cells, Column};

#[derive(FromPyObject)]
enum Input<'py> {
    Table(Option<Vec<String>>, Vec<Column<'py>>),
    Matrix(Matrix<'py>),
}

/// `_raw.RawExamples`.
#[derive(FromPyObject)]
pub(crate) struct RawExamples<'py> {
    x: Input<'py>,
    target: String,
    labels: Vec<String>,
    has_text_labels: bool,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    groups: Option<PyReadonlyArray1<'py, u32>>,
    times: Option<PyReadonlyArray1<'py, f64>>,
}

enum Rows<'a> {
    Table(Option<&'a [String]>, Vec<Cells<'a>>),
    Matrix(MatrixView<'a>),
}

/// [`RawExamples`] that need no GIL.
pub(crate) struct Borrowed<'a> {
    x: Rows<'a>,
    target: &'a str,
    labels: Labels,
    has_text_labels: bool,
    weights: Option<Vec<f64>>,
    constraints: SplitConstraints,
}

impl RawExamples<'_> {
    pub(crate) fn borrow(&self) -> PyResult<Borrowed<'_>> {
        let x = match &self.x {
            Input::Table(header, columns) => Rows::Table(header.as_deref(), table::cells(columns)?),
            Input::Matrix(matrix) => Rows::Matrix(matrix.view()?),
        };
        Ok(Borrowed {
            x,
            target: &self.target,
            labels: self.labels.iter().collect(),
            has_text_labels: self.has_text_labels,
            weights: self.weights.as_ref().map(|it| it.to_vec()).transpose()?,
            constraints: SplitConstraints {
                groups: self.groups.as_ref().map(|it| it.to_vec()).transpose()?,
                times: self.times.as_ref().map(|it| it.to_vec()).transpose()?,
            },
        })
    }
}

impl Borrowed<'_> {
    /// Infers a table's types as the command does.
    pub(crate) fn for_training(
        self,
        is_regression: bool,
        choices: Choices,
    ) -> Result<Examples, Error> {
        let features = match &self.x {
            Rows::Matrix(x) => Features::array(CowMatrix::Borrowed(*x).into_owned()),
            Rows::Table(header, cells) => {
                // The target is a column too, so that the command finds it in a later file.
                let value = if self.has_text_labels { Value::Text } else { Value::Untyped };
                let mut target = mercer_table::Column::from_iter(self.labels.iter().map(value));
                if self.has_text_labels {
                    target.origin = Origin::Categorical;
                }
                let header = header.map(|names| [names, &[self.target.into()]].concat());
                let mut columns = table::copy(cells, 0..self.labels.len());
                columns.push(target);
                let table = table::of(header.as_deref(), columns, 0)?;
                let choices = Choices { target: table.names().last().cloned(), ..choices };
                let mut builder = TableBuilder::new(&table, &choices)?;
                // Python has checked the labels, so one that is spelled "NA" is a class.
                builder.keep_unlabelled(true);
                builder.expect_numeric_target(is_regression);
                builder.add(&table)?;
                builder.finish()?.into()
            }
        };
        Ok(self.with(features))
    }

    /// Reads a table by the types that training gave its columns.
    pub(crate) fn for_model(self, encoder: &Encoder) -> Result<Examples, Error> {
        let features = match &self.x {
            Rows::Matrix(x) => Features::array(CowMatrix::Borrowed(*x).into_owned()),
            Rows::Table(header, cells) => {
                let table = table::of(*header, table::copy(cells, 0..self.labels.len()), 0)?;
                let encoding = encoder.columns().ok_or(Error::NeedsMatrix)?;
                Schema::new(encoding, &table, &Default::default())?.features(&table)?.into()
            }
        };
        Ok(self.with(features))
    }

    fn with(self, features: Features) -> Examples {
        let Self { labels, weights, constraints, .. } = self;
        Examples { features, labels, weights, constraints }
    }
}
