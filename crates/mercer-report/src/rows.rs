use mercer_pipeline::{EncodedExamples, Evaluation};

use crate::words::{count, counted, name};

/// Which rows some scores are from, and so how far they can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rows {
    /// Those of the test file with this name.
    Test(String),
    /// A share of the training data that the fit left out.
    HeldOut,
    /// The training rows, each predicted by a model that was fitted without its fold.
    CrossValidated {
        /// The number of folds.
        folds: usize,
    },
    /// Those of the file with this name, which the model may or may not have been trained on.
    Given(String),
    /// Rows that the model was trained on.
    Training,
}

/// Scores, with their examples where the model itself predicted them.
#[derive(Clone)]
pub(crate) struct Scored<'a> {
    pub(crate) rows: Rows,
    pub(crate) evaluation: &'a Evaluation,
    pub(crate) examples: Option<&'a EncodedExamples>,
}

impl Rows {
    /// So many of them, as a noun phrase.
    pub(crate) fn counted(&self, rows: usize) -> String {
        match self {
            Self::Test(_) => counted(rows, "test row"),
            Self::HeldOut => counted(rows, "held-out row"),
            Self::CrossValidated { .. } => counted(rows, "cross-validated row"),
            Self::Given(file) => format!("{} of {}", counted(rows, "row"), name(file)),
            Self::Training => counted(rows, "training row"),
        }
    }

    pub(crate) fn heading(&self) -> &'static str {
        match self {
            Self::Test(_) => "Test",
            Self::HeldOut => "Held out",
            Self::CrossValidated { .. } => "Cross-validated",
            Self::Given(_) => "Model",
            Self::Training => "Training",
        }
    }

    pub(crate) fn explanation(&self) -> String {
        match self {
            Self::Test(file) => format!(
                "Test rows come from {}, and are a fair trial if they were not trained on too.",
                name(file)
            ),
            Self::HeldOut => "Held-out rows were set aside before training, so the model \
                              never saw them."
                .into(),
            Self::CrossValidated { folds } => format!(
                "Cross-validation predicted each of {} parts of the rows with a model that had not \
                 seen it. The saved model draws on all the rows.",
                count(*folds)
            ),
            Self::Given(file) => format!(
                "These scores are fair only if the model was not trained on the rows of {}.",
                name(file)
            ),
            Self::Training => "The model learnt from these very rows, so the scores flatter it. \
                               Only rows that it has not seen can tell how well it will do."
                .into(),
        }
    }
}
