//! Many matrix products at once: y = ab, so ∂a = ∂y bᵀ and ∂b = aᵀ∂y.

use mercer_linalg::network::{Axis, Gemm, StridedView};
use mercer_linalg::threads::{job_size, par_for_each};

use crate::{Activation, Backward, Error, Float, Operation, Tensor};

struct Matmul;

/// Matrix `number` of a stack.
fn matrix<T: Float>(stack: &Tensor<T>, number: usize) -> StridedView<'_, T> {
    let [rows, columns] = *stack.shape().last_chunk().unwrap_or(&[0; 2]);
    StridedView::matrix(&stack.values()[number * rows * columns..], rows, columns)
}

/// The stack of this shape whose matrices are the products of `factors`.
fn products<'a, T: Float>(
    shape: &[usize],
    factors: impl Fn(usize) -> [StridedView<'a, T>; 2] + Sync,
) -> Result<Tensor<T>, Error> {
    let [rows, columns] = *shape.last_chunk().unwrap_or(&[0; 2]);
    let (size, product) = ((rows * columns).max(1), |number| {
        let [left, right] = factors(number);
        Gemm::new(left, right)
    });
    Tensor::build(shape, |out| {
        if out.len() == rows * columns && !out.is_empty() {
            return product(0).par_write(out, columns);
        }
        let group = job_size(out.len() / size, 8 * size);
        par_for_each((0..).step_by(group).zip(out.chunks_mut(group * size)), |(first, out)| {
            for (number, out) in (first..).zip(out.chunks_mut(size)) {
                product(number).write(out, Axis::even(rows, columns));
            }
        });
    })
}

impl<T: Float> Operation<T> for Matmul {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (a, b) = (&inputs[0], &inputs[1]);
        match (a.shape(), b.shape()) {
            ([stack @ .., _, depth], [other @ .., height, columns])
                if stack == other && depth == height =>
            {
                products(&a.shape_with(stack.len() + 1, *columns), |n| [matrix(a, n), matrix(b, n)])
            }
            _ => Err(Error::shapes("matmul", a.shape(), b.shape())),
        }
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (a, b, d_y) = (&pass.inputs[0], &pass.inputs[1], &gradient);
        pass.give(0, || products(a.shape(), |n| [matrix(d_y, n), matrix(b, n).transposed()]))?;
        pass.give(1, || products(b.shape(), |n| [matrix(a, n).transposed(), matrix(d_y, n)]))
    }
}

impl<T: Float> Tensor<T> {
    /// The matrix product over the last two axes. `other` has the same leading axes, or none.
    #[inline(never)]
    pub fn matmul(&self, other: &Self) -> Result<Self, Error> {
        if other.shape().len() == 2 && self.shape().len() != 2 {
            self.dense(other, None, Activation::Identity)
        } else {
            Self::apply(Matmul, &[self, other])
        }
    }
}
