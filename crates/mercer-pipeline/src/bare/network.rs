//! Dense layers whose weights are one flat list, in either precision.

use std::sync::Arc;

use mercer_data::Affine;
use mercer_data::input::{check_features, check_width, require};
use mercer_linalg::{MatrixView, Values};
use mercer_nn::{Activation, Float, Tensor, on_threads};
use serde::{Deserialize, Serialize};

use super::{array_of, classes_named};
use crate::encoder::Target;
use crate::kinds::mlp::given::Given;
use crate::{Encoder, Epoch, Error, Pipeline, Training};

/// The most numbers in a layer at once, outside a step.
const BATCH_VALUES: usize = 1 << 20;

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

/// What turns the last layer's scores z into outputs, and the loss that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// z itself, with half the squared error.
    Identity,
    /// eᶻ, with half of Poisson's deviance.
    Exp,
    /// σ(z) for each output, with the logistic loss.
    Logistic,
    /// Shares that sum to 1, with the cross-entropy.
    Softmax,
}

mercer_data::checked_serde! {
    /// A network that the caller starts, and trains for as long as it sees fit.
    #[derive(Clone, Debug)]
    pub struct Network {
        pub(super) shape: Shape,
        pub(super) weights: Values,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Shape {
    pub(super) widths: Vec<usize>,
    activation: Activation,
    pub(super) link: Link,
}

impl Network {
    /// `widths` run from the input to the output. `weights` has each layer's matrix, with a row for
    /// each of its inputs, and then its biases.
    pub fn new(
        widths: Vec<usize>,
        activation: Activation,
        link: Link,
        weights: Values,
    ) -> Result<Self, Error> {
        let network = Self { shape: Shape { widths, activation, link }, weights };
        let (wanted, count) = ("what the layers hold", network.weight_count() as f64);
        require(network.is_consistent(), "the number of weights", wanted, count)?;
        Ok(network)
    }

    fn is_consistent(&self) -> bool {
        let widths = self.widths();
        let sizes = widths.windows(2).map(|ends| ends[0].saturating_add(1).saturating_mul(ends[1]));
        widths.len() >= 2
            && !widths.contains(&0)
            && sizes.fold(0, usize::saturating_add) == self.weight_count()
    }

    /// From the input to the output.
    pub fn widths(&self) -> &[usize] {
        &self.shape.widths
    }

    /// That of the hidden layers, and the link.
    pub fn activations(&self) -> (Activation, Link) {
        (self.shape.activation, self.shape.link)
    }

    pub(crate) fn weight_count(&self) -> usize {
        either!(&self.weights, weights => weights.len())
    }

    /// As [`new`](Self::new) takes them.
    pub fn into_weights(self) -> Values {
        self.weights
    }

    /// The outputs, row after row.
    pub fn outputs(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        self.through(self.shape.link, x)
    }

    /// The same with another link.
    pub(crate) fn through(&self, link: Link, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        check_width(Some(self.widths()[0]), x)?;
        check_features(x)?;
        let outputs =
            either!(&self.weights, weights => on_threads(|| self.shape.outputs(weights, link, x)))?;
        let overflow = outputs.iter().position(|output| !output.is_finite());
        let row = overflow.map(|place| place / self.shape.output_count());
        row.map_or(Ok(outputs), |row| Err(Error::Overflow { row }))
    }

    /// A classifier of these sorted `classes`, or with none a regression, that took these `epochs`.
    pub fn into_pipeline(
        self,
        classes: &[String],
        training: Training,
        epochs: Vec<Epoch>,
    ) -> Result<Pipeline, Error> {
        let target = match classes {
            [] => Target::Number(Affine::IDENTITY),
            names => classes_named(names)?,
        };
        let encoder = Encoder { columns: None, inputs: array_of(self.widths()[0]), target };
        let model = Given::new(self, classes.len(), training.status, epochs)?;
        Ok(Pipeline::new(encoder, Arc::new(model), Some(training)))
    }
}

impl Shape {
    pub(super) fn output_count(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    pub(super) fn batch_size(&self) -> usize {
        (BATCH_VALUES / self.widths.iter().max().unwrap_or(&1)).max(1)
    }

    /// Each layer's matrix and biases.
    pub(super) fn layers<T: Float>(
        &self,
        mut weights: &[T],
    ) -> Result<Vec<[Tensor<T>; 2]>, mercer_nn::Error> {
        let mut next = |shape: &[usize]| {
            Tensor::new(shape, weights.split_off(..shape.iter().product()).unwrap_or_default())
        };
        self.widths.windows(2).map(|ends| Ok([next(ends)?, next(&ends[1..])?])).collect()
    }

    /// The last layer's, at some rows.
    pub(super) fn scores<T: Float>(
        &self,
        layers: &[[Tensor<T>; 2]],
        x: MatrixView<'_>,
        rows: &[usize],
    ) -> Result<Tensor<T>, mercer_nn::Error> {
        let origin = vec![0.0; self.widths[0]];
        let mut values = Tensor::build(&[rows.len(), origin.len()], |values| {
            let places = values.chunks_mut(origin.len()).zip(rows);
            places.for_each(|(place, &row)| x.row(row).write_centred(&origin, place));
        })?;
        for (number, [matrix, biases]) in (1..).zip(layers) {
            let is_hidden = number < layers.len();
            let activation = if is_hidden { self.activation } else { Activation::Identity };
            values = values.dense(matrix, Some(biases), activation)?;
        }
        Ok(values)
    }

    fn outputs<T: Float>(
        &self,
        weights: &[T],
        link: Link,
        x: MatrixView<'_>,
    ) -> Result<Vec<f64>, mercer_nn::Error> {
        let (layers, mut all) = (self.layers(weights)?, Vec::new());
        for rows in (0..x.rows()).collect::<Vec<_>>().chunks(self.batch_size()) {
            let scores = self.scores(&layers, x, rows)?;
            let outputs = match link {
                Link::Identity => scores,
                Link::Exp => scores.exp()?,
                Link::Logistic => scores.activate(Activation::Sigmoid)?,
                Link::Softmax => scores.softmax()?,
            };
            all.extend(outputs.values().iter().map(|&output| output.into()));
        }
        Ok(all)
    }
}
