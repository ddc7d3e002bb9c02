//! The files that make up one data set, and how an error in their content is traced back to them.

use std::borrow::Cow;
use std::path::Path;

use mercer_data::input::InputError::Count;
use mercer_io::{Dataset, Format, Labels, Place, Places, name_of};
use mercer_pipeline::{self as pipeline, Encoder, Features, Origin};

use super::check_one_stdin;
use crate::advice::advice;
use crate::args::FormatArgs;
use crate::console::Console;
use crate::error::Error;

pub(crate) struct DataFiles<'a> {
    pub(super) data: &'a Path,
    pub(super) format: &'a FormatArgs,
    pub(super) labels: Option<&'a Path>,
    pub(super) labels_flag: &'static str,
    pub(crate) weights: Option<&'a Path>,
    /// Whether to read the column of weights too, if training had one.
    pub(crate) has_weight_column: bool,
    pub(super) is_training: bool,
    /// Of the rows last read.
    pub(super) places: Places,
    /// For a table, how many rows had no target.
    pub(crate) skipped: Option<usize>,
}

/// Labels and weights from files of their own.
pub(super) type SideFiles = (Option<Labels>, Option<Vec<f64>>);

impl<'a> DataFiles<'a> {
    pub(crate) fn new(data: &'a Path, format: &'a FormatArgs) -> Self {
        Self {
            data,
            format,
            labels: None,
            labels_flag: "--labels",
            weights: None,
            has_weight_column: false,
            is_training: false,
            places: Places::default(),
            skipped: None,
        }
    }

    pub(crate) fn labels(self, labels_flag: &'static str, labels: Option<&'a Path>) -> Self {
        Self { labels, labels_flag, ..self }
    }

    pub(crate) fn paths(&self) -> Vec<&'a Path> {
        [Some(self.data), self.labels, self.weights].into_iter().flatten().collect()
    }

    /// Adds the file, the line, and the flag that would help.
    pub(crate) fn explain(&self, error: impl Into<pipeline::Error>) -> Error {
        use pipeline::Error::*;
        let error = error.into();
        if error.is_misuse() {
            return error.into();
        }
        let side_file = match error {
            Weight { .. } | Repeats { .. } | NoRows | Input(Count { what: "weights", .. }) => {
                self.weights
            }
            Input(Count { .. })
            | UnclearTask { .. }
            | StrayText { .. }
            | NegativeTarget { .. }
            | Target(_) => self.labels,
            _ => None,
        };
        let file = name_of(side_file.unwrap_or(self.data));
        let cause = format!("{error}{}", advice(&error, self.is_training));
        let place = match (&error, error.row()) {
            (Table(mercer_table::Error::Cell { place, .. }), _) => {
                return Error::Cell { place: format!("{file}, {place}"), cause };
            }
            (_, Some(row)) if side_file.is_some() => format!("{file}, {}", Place::Row(row + 1)),
            (_, Some(row)) => format!("{file}, {}", self.places.of(row)),
            (_, None) => file,
        };
        Error::At { place, cause }
    }

    /// The small files come first, so that a mistake in one is found at once.
    pub(super) fn read_side_files(&self) -> Result<SideFiles, Error> {
        check_one_stdin(&self.paths())?;
        let labels = self.labels.map(mercer_io::read_labels).transpose()?;
        Ok((labels, self.weights.map(read_weights).transpose()?))
    }

    pub(super) fn features(&mut self, dataset: Dataset) -> (Features, Option<Labels>) {
        let origin = match dataset.format {
            Format::Libsvm { has_index_zero } => Origin::Indexed { has_index_zero },
            _ => Origin::Array,
        };
        self.places = dataset.places;
        (Features::Matrix(dataset.features, origin), dataset.labels)
    }

    /// `encoder`, as `--first-index` has it align these `features`.
    pub(super) fn aligning<'e>(
        &self,
        encoder: &'e Encoder,
        features: &Features,
        console: &Console,
    ) -> Cow<'e, Encoder> {
        if let Some(index) = self.format.first_index {
            return Cow::Owned(encoder.with_first_index(index == 0));
        } else if let (None, &Features::Matrix(_, origin)) = (encoder.columns(), features)
            && let Some(index) = encoder.first_index(origin)
        {
            console.warn(format_args!(
                "{}: text meets an array here, whose first column is taken as index {index}; \
                 --first-index settles it",
                name_of(self.data)
            ));
        }
        Cow::Borrowed(encoder)
    }
}

fn read_weights(path: &Path) -> Result<Vec<f64>, Error> {
    mercer_io::read_labels(path)?.numbers().map_err(|error| Error::At {
        place: format!("{}, {}", name_of(path), Place::Row(error.row + 1)),
        cause: error.to_string(),
    })
}
