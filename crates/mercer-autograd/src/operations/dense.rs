//! y = f(xW + b). With δ = f′ ⊙ ∂y, the gradients are ∂x = δWᵀ, ∂W = xᵀδ and ∂b = Σδ.

use mercer_linalg::network::{Grid, Packed, Product, Right, Start};

use super::elementwise::before_activation;
use crate::error::require_same;
use crate::loops::column_sums;
use crate::{Activation, Backward, Error, Float, Operation, Tensor};

struct Dense {
    activation: Activation,
    /// Weights that are not being trained are packed once, and kept so.
    are_weights_fixed: bool,
}

/// x and W as matrices, and W's shape.
fn factors<T: Float>(inputs: &[Tensor<T>]) -> Result<([Grid<'_, T>; 2], [usize; 2]), Error> {
    let (x, weights) = (&inputs[0], &inputs[1]);
    match (x.as_matrix("dense")?, weights.shape()) {
        ([rows, width], &[depth, outputs @ (1..)]) if width == depth => Ok((
            [Grid::matrix(x.values(), rows, depth), Grid::matrix(weights.values(), depth, outputs)],
            [depth, outputs],
        )),
        _ => Err(Error::shapes("dense", x.shape(), weights.shape())),
    }
}

/// The third input, if there is one, which has a number for each output.
pub(super) fn bias<T: Float>(inputs: &[Tensor<T>], outputs: usize) -> Result<Option<&[T]>, Error> {
    let checked = |bias: &Tensor<T>| require_same("bias", bias.shape(), &[outputs]);
    inputs.get(2).map(|bias| checked(bias).map(|()| bias.values())).transpose()
}

pub(super) fn give_bias<T: Float>(
    delta: &Tensor<T>,
    pass: &mut Backward<'_, T>,
) -> Result<(), Error> {
    let inputs = pass.inputs;
    pass.give(2, || Ok(inputs[2].build_like(|sums| column_sums(delta.values(), sums))))
}

impl<T: Float> Operation<T> for Dense {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let ([x, weights], [_, outputs]) = factors(inputs)?;
        let weights = match inputs[1].filters().filter(|_| self.are_weights_fixed) {
            Some(filters) => Right::from(filters.packed(|| Packed::new(weights))),
            None => Right::from(weights),
        };
        let product =
            Product::new(x, weights).start(bias(inputs, outputs)?.map_or(Start::Zero, Start::Bias));
        let shape = inputs[0].shape_with(inputs[0].shape().len() - 1, outputs);
        Tensor::build(&shape, |y| product.then(self.activation).share(y, outputs))
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (inputs, at_sum) =
            (pass.inputs, before_activation(self.activation, pass.output, gradient));
        let ([x, weights], [depth, outputs]) = factors(inputs)?;
        let delta = Grid::matrix(at_sum.values(), at_sum.values().len() / outputs, outputs);
        pass.give(0, || {
            Ok(inputs[0]
                .build_like(|out| Product::new(delta, weights.transposed()).share(out, depth)))
        })?;
        pass.give(1, || {
            Ok(inputs[1].build_like(|out| Product::new(x.transposed(), delta).share(out, outputs)))
        })?;
        give_bias(&at_sum, pass)
    }
}

impl<T: Float> Tensor<T> {
    /// activation(xW + b) along the last axis, in one pass. W is [inputs, outputs].
    pub fn dense(
        &self,
        weights: &Self,
        bias: Option<&Self>,
        activation: Activation,
    ) -> Result<Self, Error> {
        let inputs: Vec<_> = [self, weights].into_iter().chain(bias).collect();
        Self::apply(Dense { activation, are_weights_fixed: !weights.is_tracked() }, &inputs)
    }
}
