//! An MLP apart from its weights: what it reads, its forward pass and its loss.

use mercer_data::input::{
    InputError, check_count, check_length, check_width, require, require_size,
};
use mercer_linalg::{MatrixView, Row};
use serde::{Deserialize, Serialize};

use crate::{Activation, Error, Float, Tensor, loss};

/// The most numbers in a layer at once, outside a step.
const BATCH_VALUES: usize = 1 << 20;

/// What turns the last layer's scores z into outputs, and the loss that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(alias = "out_activation_")]
pub enum Link {
    /// z itself, with the squared error.
    Identity,
    /// eᶻ, with half of Poisson's deviance.
    Exp,
    /// σ(z) for each output, with the logistic loss.
    Logistic,
    /// Probabilities that sum to 1, with the cross-entropy.
    Softmax,
}

impl Link {
    /// Whether its outputs are quantities, and not probabilities.
    pub fn is_regression(self) -> bool {
        matches!(self, Self::Identity | Self::Exp)
    }
}

/// (Σ weightᵢ·lossᵢ + ½α‖W‖²) / Σ weightᵢ, where W leaves out the biases. A row's loss is summed
/// over the outputs, and a squared error is halved.
#[derive(Clone, Copy, Debug)]
pub struct MlpObjective<'a> {
    /// One point a row.
    pub x: MatrixView<'a>,
    /// Row after row, one for each output. Under softmax, only the number of the row's class.
    pub targets: &'a [f64],
    /// Each row's sample weight.
    pub weights: &'a [f64],
    /// α, the L2 penalty.
    pub penalty: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Architecture {
    /// The number of columns that dense rows must have, if any.
    pub(super) dense_width: Option<usize>,
    /// The columns that it reads, rising, unless they are the first so many.
    pub(super) columns: Option<Vec<usize>>,
    pub(super) widths: Vec<usize>,
    pub(super) activation: Activation,
    pub(super) link: Link,
}

impl Architecture {
    pub(super) fn output_count(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    pub(super) fn target_count(&self) -> usize {
        if self.link == Link::Softmax { 1 } else { self.output_count() }
    }

    pub(super) fn weight_count(&self) -> usize {
        let size = |ends: &[usize]| ends[0].saturating_add(1).saturating_mul(ends[1]);
        self.widths.windows(2).map(size).fold(0, usize::saturating_add)
    }

    pub(super) fn batch_size(&self) -> usize {
        (BATCH_VALUES / self.widths.iter().max().unwrap_or(&1)).max(1)
    }

    pub(super) fn check_shapes(&self, data: MlpObjective<'_>) -> Result<(), InputError> {
        check_width(self.dense_width, data.x)?;
        check_count(data.x, "weights", data.weights.len())?;
        check_length(data.x.rows() * self.target_count(), "targets", data.targets.len())
    }

    /// Checks all but the features, which would take as long as an epoch of a small network.
    pub(super) fn check(&self, data: MlpObjective<'_>) -> Result<(), InputError> {
        self.check_shapes(data)?;
        require_size("the penalty", data.penalty)?;
        data.weights.iter().try_for_each(|&weight| require_size("each weight", weight))?;
        let is_class = |target: f64| target >= 0.0 && target.fract() == 0.0;
        data.targets.iter().try_for_each(|&target| match self.link {
            Link::Softmax => require(is_class(target), "each target", "a class's number", target),
            _ => require(target.is_finite(), "each target", "finite", target),
        })
    }

    /// Each layer's matrix and then its biases.
    pub(super) fn tensors<T: Float>(&self, mut weights: &[T]) -> Result<Vec<Tensor<T>>, Error> {
        let next = |shape: &[usize]| {
            Ok(Tensor::new(shape, weights.split_off(..shape.iter().product()).unwrap_or_default())?)
        };
        self.widths.windows(2).flat_map(|ends| [ends, &ends[1..]]).map(next).collect()
    }

    /// The last layer's, at some rows.
    #[inline(never)]
    pub(super) fn scores<T: Float>(
        &self,
        tensors: &[Tensor<T>],
        x: MatrixView<'_>,
        rows: &[usize],
    ) -> Result<Tensor<T>, Error> {
        let origin = vec![0.0; self.widths[0]];
        let mut values = Tensor::build(&[rows.len(), origin.len()], |values| {
            for (out, &row) in values.chunks_mut(origin.len()).zip(rows) {
                match &self.columns {
                    None => x.row(row).write_centred(&origin, out),
                    Some(columns) => gather(x.row(row), columns, out),
                }
            }
        })?;
        for (number, layer) in (1..).zip(tensors.chunks(2)) {
            let is_hidden = 2 * number < tensors.len();
            let activation = if is_hidden { self.activation } else { Activation::Identity };
            values = values.dense(&layer[0], Some(&layer[1]), activation)?;
        }
        Ok(values)
    }

    /// The mean over these rows and their targets of `scale`·weight·loss, with no penalty.
    #[inline(never)]
    pub(super) fn loss<T: Float>(
        &self,
        tensors: &[Tensor<T>],
        data: MlpObjective<'_>,
        rows: &[usize],
        scale: f64,
    ) -> Result<Tensor<T>, Error> {
        let (scores, width) = (self.scores(tensors, data.x, rows)?, self.target_count());
        let weights =
            Vec::from_iter(rows.iter().map(|&row| T::from_f64(scale * data.weights[row])));
        let targets = rows.iter().flat_map(|&row| &data.targets[row * width..][..width]);
        let loss = match self.link {
            Link::Identity => loss::quadratic,
            Link::Exp => loss::poisson,
            Link::Logistic => loss::logistic,
            Link::Softmax => {
                let classes = Vec::from_iter(targets.map(|&class| class as usize));
                return loss::cross_entropy(&scores, &classes, Some(&weights));
            }
        };
        let targets = Vec::from_iter(targets.map(|&target| T::from_f64(target)));
        loss(&scores, &Tensor::new(scores.shape(), &targets)?, Some(&weights))
    }
}

/// See [`crate::instances`].
pub(crate) fn instances() -> [*const (); 2] {
    [Architecture::scores::<f32> as _, Architecture::loss::<f32> as _]
}

fn gather<T: Float>(row: Row<'_>, columns: &[usize], out: &mut [T]) {
    out.fill(T::ZERO);
    // The next place is the usual one.
    let mut place = 0;
    row.for_each(|column, value| {
        if columns.get(place) != Some(&column) {
            place += columns[place..].partition_point(|&used| used < column);
        }
        if columns.get(place) == Some(&column) {
            out[place] = T::from_f64(value);
            place += 1;
        }
    });
}
