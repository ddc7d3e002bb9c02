use mercer_data::NotANumber;
use mercer_data::input::InputError;

use crate::{Metric, Task};

/// Why data and settings do not fit together. Its text is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{option} does not apply to {to}")]
    Inapplicable { option: &'static str, to: String },
    #[error("the {model} model cannot do {task}")]
    NoSuchTask { model: &'static str, task: Task },
    #[error("that loss is not for {0}")]
    OtherLoss(Task),
    #[error("the metric {metric} is not for {task}")]
    OtherMetric { metric: Metric, task: Task },
    #[error("there are no hyperparameters to tune for {0}")]
    NothingToTune(String),
    #[error("scores need classes, and this model is a regression")]
    NoScores,
    #[error("this model was trained without probabilities")]
    NoProbabilities,
    #[error("{0} needs two classes")]
    NeedsTwoClasses(&'static str),
    #[error("intervals need a regression with out-of-fold residuals, which this model is not")]
    NoIntervals,
    #[error("the model has {0} out-of-fold residuals, which are too few for so sure an interval")]
    FewResiduals(usize),
    #[error("a model from another program's file has no record of its training")]
    Foreign,

    #[error("the weight {weight} is not a finite number of at least 0")]
    Weight { row: usize, weight: f64 },
    #[error(
        "a perceptron repeats a row by its weight, so that must be a whole number, with at most \
         100,000,000 repeats in all, and cannot be {weight}"
    )]
    Repeats { row: usize, weight: f64 },
    #[error("no row has a weight above 0")]
    NoRows,
    #[error("column {column} is not a finite number")]
    NotFinite { row: usize, column: usize },
    #[error("its values are too large for the network, which computes in f32")]
    Overflow { row: usize },

    #[error("the labels are {distinct} different whole numbers, which could be classes or amounts")]
    UnclearTask { distinct: usize },
    #[error("the label {label:?} is not a number, though the others are")]
    StrayText { row: usize, label: String },
    #[error("regression needs numbers, and the label {0}")]
    Target(#[from] NotANumber),
    #[error("the target {target} is below zero, so it has no root or logarithm")]
    NegativeTarget { row: usize, target: f64 },
    #[error("the classes need distinct names in sorted order, and each row one of them")]
    ClassNames,
    #[error("a model file holds one prediction for each row, and this network makes several")]
    ManyOutputs,
    #[error(
        "the labels {:?} and {:?} are equally common, so either could mean an outlier: write -1 for \
         an outlier and 1 for the rest, here or in a file for --labels",
        .0[0], .0[1]
    )]
    UnclearOutliers([String; 2]),
    #[error("there is no class {0:?}")]
    UnknownClass(String),
    #[error("the share of rows held out comes to none of the {0} rows, or leaves none")]
    EmptyHoldout(usize),
    #[error("it has too few rows, classes, groups or times to cross-validate")]
    NoFolds,
    #[error("its {0} is not defined, so it cannot choose among hyperparameters")]
    NoScore(Metric),

    #[error("the model was trained on a table, and this is LIBSVM text or an array")]
    NeedsTable,
    #[error("the model was trained on LIBSVM text or an array, and this is a table")]
    NeedsMatrix,
    #[error("it has {found} columns, and the model was trained on {expected}")]
    Width { found: usize, expected: usize },
    #[error("it has the index 0, and the model's first column was taken to be index 1")]
    IndexZero,

    #[error("a precomputed kernel cannot be scaled")]
    ScaledKernel,
    #[error("a precomputed kernel must be square, not {rows} rows of {cols} columns")]
    NotSquare { rows: usize, cols: usize },
    #[error("a row of a precomputed kernel must start with 0:N, its number from 1 to {largest}")]
    Serial { row: usize, largest: usize },
    #[error("it has {found} kernel values a row, and the model needs {expected}")]
    KernelWidth { found: usize, expected: usize },
    #[error("almost every value of the precomputed kernel is missing")]
    SparseKernel,

    #[error("this is not the data that the model was trained on: {0}")]
    OtherData(&'static str),
    #[error(transparent)]
    Table(#[from] mercer_table::Error),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Network(mercer_nn::Error),
    #[error(transparent)]
    Blend(mercer_blend::Error),
    #[error(transparent)]
    Svm(#[from] mercer_svm::Error),
    #[error(transparent)]
    Nystrom(#[from] mercer_nystrom::Error),
    #[error(transparent)]
    Linear(#[from] mercer_linear::Error),
    #[error(transparent)]
    Perceptron(#[from] mercer_perceptron::Error),
    #[error(transparent)]
    Libsvm(#[from] mercer_libsvm::Error),
}

impl From<mercer_nn::Error> for Error {
    fn from(error: mercer_nn::Error) -> Self {
        match error {
            mercer_nn::Error::Input(error) => Self::Input(error),
            mercer_nn::Error::Overflow { row } => Self::Overflow { row },
            mercer_nn::Error::ManyOutputs => Self::ManyOutputs,
            mercer_nn::Error::OtherClasses => Self::OtherData("it has other labels"),
            other => Self::Network(other),
        }
    }
}

impl From<mercer_blend::Error> for Error {
    fn from(error: mercer_blend::Error) -> Self {
        match error {
            mercer_blend::Error::Input(error) => Self::Input(error),
            mercer_blend::Error::Network(error) => error.into(),
            other => Self::Blend(other),
        }
    }
}

impl Error {
    /// Whether the fault is in what was asked for, and not in the data.
    pub fn is_misuse(&self) -> bool {
        use InputError::Setting;
        use mercer_linear::Error::{Combination, Input};
        matches!(
            self,
            Self::Inapplicable { .. }
                | Self::NoSuchTask { .. }
                | Self::OtherLoss(_)
                | Self::OtherMetric { .. }
                | Self::NothingToTune(_)
                | Self::NoScores
                | Self::NoProbabilities
                | Self::NeedsTwoClasses(_)
                | Self::NoIntervals
                | Self::FewResiduals(_)
                | Self::Foreign
                | Self::Input(Setting { .. })
                | Self::Network(mercer_nn::Error::Setting(_) | mercer_nn::Error::Rule(_))
                | Self::Linear(Combination { .. } | Input(Setting { .. }))
                | Self::Nystrom(mercer_nystrom::Error::Input(Setting { .. }))
                | Self::Svm(mercer_svm::Error::Input(Setting { .. }))
                | Self::Perceptron(mercer_perceptron::Error::Input(Setting { .. }))
        )
    }

    /// The row at fault, from 0. The message leaves it out, so that a caller can name its line.
    pub fn row(&self) -> Option<usize> {
        match *self {
            Self::Weight { row, .. }
            | Self::Repeats { row, .. }
            | Self::NotFinite { row, .. }
            | Self::Overflow { row }
            | Self::NegativeTarget { row, .. }
            | Self::StrayText { row, .. }
            | Self::Target(NotANumber { row, .. })
            | Self::Serial { row, .. } => Some(row),
            _ => None,
        }
    }
}
