use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::ldlt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::{MatMut, Par};

use crate::triangular::Block;
use crate::{BadPivot, check_signs, threads};

/// A dense symmetric matrix, which [`factor`](Self::factor) overwrites with its factors.
pub struct DenseLdlt {
    size: usize,
    columns: Vec<f64>,
    scratch: MemBuffer,
}

impl DenseLdlt {
    /// A matrix of zeros.
    pub fn new(size: usize) -> Self {
        let scratch = cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default());
        Self { size, columns: vec![0.0; size * size], scratch: MemBuffer::new(scratch) }
    }

    /// The matrix: entry (i, j) is at `j * size + i`. Only those with i ≥ j are read.
    pub fn entries_mut(&mut self) -> &mut [f64] {
        &mut self.columns
    }

    /// Factors the matrix, whose first `positive` pivots should be positive and the rest negative.
    pub fn factor(&mut self, positive: usize) -> Result<(), BadPivot> {
        cholesky_in_place(
            MatMut::from_column_major_slice_mut(&mut self.columns, self.size, self.size),
            Default::default(),
            threads((self.size as f64).powi(3) / 6.0),
            MemStack::new(&mut self.scratch),
            Default::default(),
        )
        .map_err(|_| BadPivot::Zero)?;
        let pivots = self.columns.iter().step_by(self.size + 1);
        check_signs(pivots.enumerate().map(|(place, &pivot)| (pivot, place < positive)))
    }

    /// Replaces `x` by K⁻¹x.
    pub fn solve(&self, x: &mut [f64]) {
        let block = Block { height: self.size, width: self.size, columns: &self.columns };
        block.forward(x);
        block.backward(x);
    }
}
