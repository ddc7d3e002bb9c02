//! Fitted MLPs.

use mercer_data::input::{check_features, check_width, rows};
use mercer_data::{checked_serde, most_probable};
use mercer_estimator::{IntoMatrix, MatrixView, file_methods, impl_predictor};
use mercer_linalg::Values;

use super::architecture::{Architecture, Link};
use crate::error::require;
use crate::{Activation, Error, Float, Tensor, on_threads};

/// Runs one expression on [`Values`] of either precision.
macro_rules! either {
    ($values:expr, $inner:ident => $body:expr) => {
        match $values {
            Values::F32($inner) => $body,
            Values::F64($inner) => $body,
        }
    };
}
pub(super) use either;

checked_serde! {
    /// Dense layers and their weights, in `f32` or `f64`. It is the model of a regression.
    #[derive(Clone, Debug, PartialEq)]
    pub struct MlpNetwork {
        pub(super) architecture: Architecture,
        pub(super) weights: Values,
    }
}

impl MlpNetwork {
    /// A network of given weights: each layer's matrix, with a row for each of its inputs, and then
    /// its biases. `widths` run from the input to the output.
    pub fn new(
        widths: Vec<usize>,
        activation: Activation,
        link: Link,
        weights: Values,
    ) -> Result<Self, Error> {
        let dense_width = widths.first().copied();
        let architecture = Architecture { dense_width, columns: None, widths, activation, link };
        Self { architecture, weights }.checked()
    }

    /// Has it read only these columns, rising, from rows of any width.
    pub fn on_columns(mut self, columns: Vec<usize>) -> Result<Self, Error> {
        (self.architecture.dense_width, self.architecture.columns) = (None, Some(columns));
        self.checked()
    }

    pub(super) fn checked(self) -> Result<Self, Error> {
        require(self.is_consistent(), "the weights must be finite, and fit the layers")?;
        Ok(self)
    }

    fn is_consistent(&self) -> bool {
        let Architecture { columns, widths, .. } = &self.architecture;
        let count = self.weight_count();
        widths.len() >= 2
            && !widths.contains(&0)
            && columns.iter().all(|it| it.len() == widths[0] && it.is_sorted_by(|a, b| a < b))
            && either!(&self.weights, it => it.len() == count && it.iter().all(|w| w.is_finite()))
    }

    /// From the input to the output. Columns that were 0 throughout training are no inputs.
    pub fn widths(&self) -> &[usize] {
        &self.architecture.widths
    }

    /// That of the hidden layers.
    pub fn activation(&self) -> Activation {
        self.architecture.activation
    }

    /// That of the last layer.
    pub fn link(&self) -> Link {
        self.architecture.link
    }

    /// The number of weights and biases.
    pub fn weight_count(&self) -> usize {
        self.architecture.weight_count()
    }

    /// As [`new`](Self::new) takes them.
    #[doc(alias("coefs_", "intercepts_"))]
    pub fn weights(&self) -> Values {
        self.weights.clone()
    }

    /// The last layer's scores before the link, row after row.
    #[doc(alias("decision_function", "logits"))]
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.through(Link::Identity, rows(x)?.view())
    }

    /// The same after the link.
    pub fn outputs<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.through(self.link(), rows(x)?.view())
    }

    /// Each row's output, if the network has just one.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        let is_single = self.architecture.output_count() == 1;
        if is_single { self.outputs(x) } else { Err(Error::ManyOutputs) }
    }

    fn through(&self, link: Link, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let (architecture, width) = (&self.architecture, self.architecture.output_count());
        check_width(architecture.dense_width, x)?;
        check_features(x)?;
        let mut all = Vec::with_capacity(x.rows() * width);
        on_threads(|| {
            either!(&self.weights, weights => {
                let tensors = architecture.tensors(weights)?;
                for rows in Vec::from_iter(0..x.rows()).chunks(architecture.batch_size()) {
                    let scores = architecture.scores(&tensors, x, rows)?;
                    let scores = Tensor::new(scores.shape(), &widened(scores.values()))?;
                    let outputs = match link {
                        Link::Identity => scores,
                        Link::Exp => scores.exp()?,
                        Link::Logistic => scores.activate(Activation::Sigmoid)?,
                        Link::Softmax => scores.softmax()?,
                    };
                    all.extend(outputs.values());
                }
            });
            Ok::<_, Error>(())
        })?;
        let overflow = all.iter().position(|output: &f64| !output.is_finite());
        overflow.map_or(Ok(all), |place| Err(Error::Overflow { row: place / width }))
    }

    file_methods!();
}

pub(super) fn widened<T: Float>(values: &[T]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

impl_predictor!([] MlpNetwork => f64, Error);

checked_serde! {
    /// A classifier: a network, and the labels that its outputs stand for.
    #[derive(Clone, Debug, PartialEq)]
    pub struct MlpModel<L> {
        classes: Vec<L>,
        network: MlpNetwork,
    }
}

impl<L> MlpModel<L> {
    /// Two classes share one logistic output, that of the later. More have a softmax output each.
    pub fn new(classes: Vec<L>, network: MlpNetwork) -> Result<Self, Error> {
        Some(Self { classes, network }).filter(Self::is_consistent).ok_or(Error::ManyOutputs)
    }

    fn is_consistent(&self) -> bool {
        match (self.classes.len(), self.network.link(), self.network.architecture.output_count()) {
            (count @ 3.., Link::Softmax, outputs) => outputs == count,
            other => other == (2, Link::Logistic, 1),
        }
    }

    /// The labels, sorted.
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// The layers and their weights.
    pub fn network(&self) -> &MlpNetwork {
        &self.network
    }

    /// Row after row, a score for each class. Of two classes, only the later has one.
    #[doc(alias = "decision_function")]
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.network.scores(x)
    }

    /// Row after row, the probability of each class.
    #[doc(alias = "predict_proba")]
    pub fn probabilities<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        if self.classes.len() > 2 {
            return self.network.outputs(x);
        }
        // 1 − p would round a small probability to 0.
        let both = |z: f64| [z, -z].map(|z| 1.0 / (1.0 + z.exp()));
        Ok(self.scores(x)?.into_iter().flat_map(both).collect())
    }

    /// The most probable class of each row.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<L>, Error>
    where
        L: Clone,
    {
        let label = |row| self.classes[most_probable(row, |_| 1.0)].clone();
        Ok(self.probabilities(x)?.chunks(self.classes.len()).map(label).collect())
    }

    file_methods!();
}

impl_predictor!([L: Clone] MlpModel<L> => L, Error);
