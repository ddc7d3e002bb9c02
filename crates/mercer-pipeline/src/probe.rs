//! What it takes to study a model from outside: its scaled rows, altered rows, and its epochs.

use std::ops::Range;

use mercer_linalg::{Matrix, MatrixView};

use crate::encoder::Inputs;
use crate::{Encoded, EncodedExamples, Encoder, Epoch, Pipeline};

impl Encoder {
    /// The columns of the encoded training rows that hold features. A precomputed kernel has none.
    pub fn features(&self) -> Option<Range<usize>> {
        let Inputs::Features(numbering, _) = &self.inputs else { return None };
        Some(numbering.cols - self.feature_count()?..numbering.cols)
    }
}

impl Encoded {
    /// Takes features that are already lined up and scaled.
    pub fn from_scaled(matrix: Matrix) -> Self {
        Self(matrix)
    }

    /// The features as the model sees them.
    pub fn view(&self) -> MatrixView<'_> {
        self.0.view()
    }
}

impl EncodedExamples {
    /// One point a row.
    pub fn features(&self) -> &Encoded {
        &self.features
    }

    /// The same labels with other features. Panics unless they have as many rows.
    pub fn with_features(&self, features: Encoded) -> Self {
        assert_eq!(features.rows(), self.features.rows(), "a row for each label");
        let (truth, weights) = (self.truth.clone(), self.weights.clone());
        Self { features, truth, weights, outlier_label: self.outlier_label.clone() }
    }

    /// The rows that are neither held out nor of weight 0.
    pub fn present_rows(&self) -> Vec<usize> {
        let counts = |&row: &usize| self.weights.as_ref().is_none_or(|weights| weights[row] > 0.0);
        (0..self.features.rows()).filter(counts).collect()
    }
}

impl Pipeline {
    /// A network's losses, epoch by epoch. Other models have none.
    pub fn epochs(&self) -> &[Epoch] {
        self.model.epochs()
    }
}
