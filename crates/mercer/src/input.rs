//! Reads the user's files, and traces an error in their content back to its file and line.

use std::iter::repeat_n;
use std::path::Path;

use mercer_io::{Format, Labels, Place, Places, name_of};
use mercer_monitor::Status;
use mercer_pipeline::{
    self as pipeline, Encoded, EncodedExamples, Encoder, Examples, Features, Origin, Pipeline, Task,
};

use crate::args::Numbering;
use crate::console::Console;
use crate::error::Error;

pub(crate) fn load_model(path: &Path, console: &Console) -> Result<Pipeline, Error> {
    let pipeline = Pipeline::load(path).map_err(|error| Error::in_file(path, error))?;
    // On most data, running out of passes is how a perceptron ends.
    if let Some(status) = pipeline.training().map(|training| training.status)
        && !status.is_success()
        && (pipeline.kind(), status) != ("perceptron", Status::IterationLimit)
    {
        console.warn(format_args!("{}: its training did not finish ({status})", path.display()));
    }
    Ok(pipeline)
}

/// Fails if more than one of `paths` is standard input.
pub(crate) fn check_one_stdin(paths: &[&Path]) -> Result<(), Error> {
    match paths.iter().filter(|&&path| path == Path::new("-")).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::Usage("only one file can come from standard input".into())),
    }
}

/// The files that make up one data set.
pub(crate) struct DataFiles<'a> {
    data: &'a Path,
    labels: Option<&'a Path>,
    labels_flag: &'static str,
    weights: Option<&'a Path>,
    places: Places,
}

impl<'a> DataFiles<'a> {
    pub(crate) fn new(data: &'a Path) -> Self {
        Self {
            data,
            labels: None,
            labels_flag: "--labels",
            weights: None,
            places: Places::default(),
        }
    }

    pub(crate) fn labels(self, labels_flag: &'static str, labels: Option<&'a Path>) -> Self {
        Self { labels, labels_flag, ..self }
    }

    pub(crate) fn weights(self, weights: Option<&'a Path>) -> Self {
        Self { weights, ..self }
    }

    pub(crate) fn paths(&self) -> Vec<&'a Path> {
        [Some(self.data), self.labels, self.weights].into_iter().flatten().collect()
    }

    /// For one class, rows with no labels are all taken to be inside.
    pub(crate) fn read_examples(
        &mut self,
        task: Option<Task>,
        console: &Console,
    ) -> Result<Examples, Error> {
        check_one_stdin(&self.paths())?;
        // The small files first, so that a mistake in one is found at once.
        let labels = self.labels.map(mercer_io::read_labels).transpose()?;
        let weights = self.weights.map(read_weights).transpose()?;
        let (features, own_labels) = self.read_features(console)?;
        let rows = features.matrix.view().rows();
        let all_inside = || (task == Some(Task::OneClass)).then(|| repeat_n("1", rows).collect());
        let labels = labels.or(own_labels).or_else(all_inside).ok_or_else(|| {
            Error::in_file(
                self.data,
                format!("it has no labels; give them with {} FILE", self.labels_flag),
            )
        })?;
        Ok(Examples { features, labels, weights })
    }

    pub(crate) fn encode_examples(
        &mut self,
        encoder: &Encoder,
        numbering: Numbering,
        console: &Console,
    ) -> Result<EncodedExamples, Error> {
        let mut examples = self.read_examples(Some(encoder.task()), console)?;
        self.number(&mut examples.features, encoder, numbering, console);
        encoder.encode_examples(examples).map_err(|error| self.explain(error))
    }

    pub(crate) fn encode_features(
        &mut self,
        encoder: &Encoder,
        numbering: Numbering,
        console: &Console,
    ) -> Result<Encoded, Error> {
        let (mut features, _) = self.read_features(console)?;
        self.number(&mut features, encoder, numbering, console);
        encoder.encode(features).map_err(|error| self.explain(error))
    }

    /// Adds the file, the line, and the flag that would help.
    pub(crate) fn explain(&self, error: pipeline::Error) -> Error {
        use pipeline::Error::*;
        if error.is_misuse() {
            return error.into();
        }
        let apart = match error {
            Weight { .. } | Repeats { .. } | NoRows | Count { what: "weights", .. } => self.weights,
            Count { .. } | UnclearTask { .. } | StrayText { .. } | Target(_) => self.labels,
            _ => None,
        };
        let file = name_of(apart.unwrap_or(self.data));
        let place = match error.row() {
            Some(row) if apart.is_some() => format!("{file}, {}", Place::Row(row + 1)),
            Some(row) => format!("{file}, {}", self.places.of(row)),
            None => file,
        };
        let advice = match error {
            UnclearTask { .. } => "; say which with --task classify or --task regress",
            StrayText { .. } => "; correct it, or make it a class with --task classify",
            IndexZero => "; if the file counts from 0, give --first-index 0",
            _ => "",
        };
        Error::At { place, cause: format!("{error}{advice}") }
    }

    fn read_features(&mut self, console: &Console) -> Result<(Features, Option<Labels>), Error> {
        let _progress = console.progress(format!("reading {}", name_of(self.data)));
        let dataset = mercer_io::read(self.data)?;
        let origin = match dataset.format {
            Format::Libsvm { has_index_zero } => Origin::Indexed { has_index_zero },
            _ => Origin::Array,
        };
        self.places = dataset.places;
        Ok((Features { matrix: dataset.features, origin, zero_based: None }, dataset.labels))
    }

    fn number(
        &self,
        features: &mut Features,
        encoder: &Encoder,
        numbering: Numbering,
        console: &Console,
    ) {
        features.zero_based = numbering.first_index.map(|index| index == 0);
        if let (None, Some(index)) = (numbering.first_index, encoder.first_index(features)) {
            console.warn(format_args!(
                "{}: text meets an array here, whose first column is taken as index {index}; \
                 --first-index settles it",
                name_of(self.data)
            ));
        }
    }
}

fn read_weights(path: &Path) -> Result<Vec<f64>, Error> {
    mercer_io::read_labels(path)?.numbers().map_err(|error| Error::At {
        place: format!("{}, {}", name_of(path), Place::Row(error.row + 1)),
        cause: error.to_string(),
    })
}
