//! y = f(xW + b). With δ = f′ ⊙ ∂y, the gradients are ∂x = δWᵀ, ∂W = xᵀδ and ∂b = Σδ.

use mercer_linalg::network::{Gemm, Packed, Rhs, Start, StridedView};

use super::elementwise::before_activation;
use crate::error::require_same;
use crate::loops::column_sums;
use crate::{Activation, Backward, Error, Float, Operation, Tensor};

struct Dense {
    activation: Activation,
    /// Weights that are not being trained are packed once, and kept so.
    is_frozen: bool,
}

/// x and W as matrices, and W's shape.
fn factors<T: Float>(inputs: &[Tensor<T>]) -> Result<([StridedView<'_, T>; 2], [usize; 2]), Error> {
    let (x, weights) = (&inputs[0], &inputs[1]);
    match (x.as_matrix("dense")?, weights.shape()) {
        ([rows, width], &[depth, outputs @ (1..)]) if width == depth => {
            let x = StridedView::matrix(x.values(), rows, depth);
            Ok(([x, StridedView::matrix(weights.values(), depth, outputs)], [depth, outputs]))
        }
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
        let weights = match inputs[1].filters().filter(|_| self.is_frozen) {
            Some(filters) => Rhs::from(filters.packed(|| Packed::new(weights))),
            None => Rhs::from(weights),
        };
        let product =
            Gemm::new(x, weights).start(bias(inputs, outputs)?.map_or(Start::Zero, Start::Bias));
        let shape = inputs[0].shape_with(inputs[0].shape().len() - 1, outputs);
        Tensor::build(&shape, |y| product.then(self.activation).par_write(y, outputs))
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (inputs, d_sum) =
            (pass.inputs, before_activation(self.activation, pass.output, gradient));
        let ([x, weights], [depth, outputs]) = factors(inputs)?;
        let delta = StridedView::matrix(d_sum.values(), d_sum.values().len() / outputs, outputs);
        let (d_x, d_weights) =
            (Gemm::new(delta, weights.transposed()), Gemm::new(x.transposed(), delta));
        pass.give(0, || Ok(inputs[0].build_like(|out| d_x.par_write(out, depth))))?;
        pass.give(1, || Ok(inputs[1].build_like(|out| d_weights.par_write(out, outputs))))?;
        give_bias(&d_sum, pass)
    }
}

impl<T: Float> Tensor<T> {
    /// activation(xW + b) along the last axis, in one pass. W is [inputs, outputs].
    #[inline(never)]
    pub fn dense(
        &self,
        weights: &Self,
        bias: Option<&Self>,
        activation: Activation,
    ) -> Result<Self, Error> {
        let inputs: Vec<_> = [self, weights].into_iter().chain(bias).collect();
        Self::apply(Dense { activation, is_frozen: !weights.is_tracked() }, &inputs)
    }
}
