//! Substitution through neighbouring columns of L that share their rows. faer's own goes through
//! its matrix product, whose set-up outweighs the work on the small blocks that most are.

use mercer_linalg::simd::{dot, vectorized};

/// Columns of L one after another, with D in place of its unit diagonal.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) columns: &'a [f64],
}

impl<'a> Block<'a> {
    /// The pivot of a column, and the entries under it.
    #[inline(always)]
    fn column(self, index: usize) -> (f64, &'a [f64]) {
        let column = &self.columns[index * self.height..][..self.height];
        (column[index], &column[index + 1..])
    }

    /// This block's share of D⁻¹L⁻¹x, where `x` has an entry for each of its rows.
    #[inline]
    pub(crate) fn forward(self, x: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for index in 0..self.width {
                    let ((pivot, below), known) = (self.column(index), x[index]);
                    x[index] = known / pivot;
                    for (x, entry) in x[index + 1..].iter_mut().zip(below) {
                        *x -= entry * known;
                    }
                }
            },
        );
    }

    /// This block's share of L⁻ᵀx.
    #[inline]
    pub(crate) fn backward(self, x: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for index in (0..self.width).rev() {
                    x[index] -= dot(self.column(index).1, &x[index + 1..]);
                }
            },
        );
    }
}
