//! Data that an [`Encoder`](crate::Encoder) has made ready for its model.

use mercer_linalg::{CowMatrix, Matrix, MatrixView};

use crate::Targets;

/// Features as a model takes them: aligned, imputed, one-hot encoded and scaled.
#[derive(Clone, Debug)]
pub struct Encoded<'a>(pub(crate) CowMatrix<'a>);

impl Encoded<'_> {
    /// Takes features that are already aligned and scaled.
    pub fn from_scaled(matrix: Matrix) -> Self {
        Self(CowMatrix::Owned(matrix))
    }

    /// The features as the model sees them.
    pub fn view(&self) -> MatrixView<'_> {
        self.0.view()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.view().rows()
    }

    /// Copies the given rows. Panics past the last row, as a slice does.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self::from_scaled(self.view().select_rows(rows))
    }
}

/// Encoded features with their targets.
#[derive(Clone, Debug)]
pub struct EncodedExamples {
    pub(crate) x: Matrix,
    pub(crate) targets: Targets,
    pub(crate) weights: Option<Vec<f64>>,
    /// For one class, the label that was taken to mean an outlier, unless that is -1.
    pub(crate) outlier_label: Option<String>,
}

impl EncodedExamples {
    /// One point a row.
    pub fn features(&self) -> Encoded<'_> {
        Encoded(CowMatrix::Borrowed(self.x.view()))
    }

    /// The features as the model sees them.
    pub fn view(&self) -> MatrixView<'_> {
        self.x.view()
    }

    /// Copies the given rows, without their weights. Panics past the last row, as a slice does.
    pub fn select(&self, rows: &[usize]) -> Self {
        let (x, targets) = (self.view().select_rows(rows), self.targets.select(rows));
        Self { x, targets, weights: None, outlier_label: self.outlier_label.clone() }
    }

    /// The same targets with other scaled features. Panics unless they have as many rows.
    pub fn with_features(&self, x: Matrix) -> Self {
        assert_eq!(x.view().rows(), self.view().rows(), "a row for each target");
        let (targets, weights) = (self.targets.clone(), self.weights.clone());
        Self { x, targets, weights, outlier_label: self.outlier_label.clone() }
    }

    /// The rows that are neither held out nor of weight 0.
    pub fn present_rows(&self) -> Vec<usize> {
        present_rows(self.view().rows(), self.weights.as_deref())
    }
}

/// Those of weight above 0.
pub(crate) fn present_rows(rows: usize, weights: Option<&[f64]>) -> Vec<usize> {
    (0..rows).filter(|&row| weights.is_none_or(|weights| weights[row] > 0.0)).collect()
}

/// Gives `absent` rows the weight 0. They stay in the matrix, so every row keeps its number.
pub(crate) fn leave_out(weights: &mut Option<Vec<f64>>, absent: &[usize], rows: usize) {
    for &row in absent {
        if let Some(weight) = weights.get_or_insert_with(|| vec![1.0; rows]).get_mut(row) {
            *weight = 0.0;
        }
    }
}
