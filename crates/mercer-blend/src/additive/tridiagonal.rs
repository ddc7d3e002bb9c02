//! Symmetric positive definite tridiagonal matrices, and their Cholesky factors A = LLᵀ.

/// `below[k]` joins row k to row k − 1, so `below[0]` is 0.
#[derive(Clone, Debug)]
pub(super) struct Tridiagonal {
    pub(super) diagonal: Vec<f64>,
    pub(super) below: Vec<f64>,
}

impl Tridiagonal {
    pub(super) fn zeros(size: usize) -> Self {
        Self { diagonal: vec![0.0; size], below: vec![0.0; size] }
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        let add = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a + b).collect();
        Self {
            diagonal: add(&self.diagonal, &other.diagonal),
            below: add(&self.below, &other.below),
        }
    }

    /// Entry k of Ax.
    pub(super) fn times(&self, x: &[f64], k: usize) -> f64 {
        let before = k.checked_sub(1).map_or(0.0, |it| self.below[k] * x[it]);
        before + self.diagonal[k] * x[k] + self.below.get(k + 1).map_or(0.0, |it| it * x[k + 1])
    }

    pub(super) fn cholesky(mut self) -> Factor {
        let mut last = 1.0;
        for (diagonal, below) in self.diagonal.iter_mut().zip(&mut self.below) {
            *below /= last;
            last = (*diagonal - *below * *below).max(1e-12 * *diagonal).sqrt();
            *diagonal = last;
        }
        Factor(self)
    }
}

/// L, which is bidiagonal.
pub(super) struct Factor(Tridiagonal);

impl Factor {
    /// x ← L⁻¹x.
    pub(super) fn solve(&self, x: &mut [f64]) {
        let mut last = 0.0;
        for (x, (diagonal, below)) in x.iter_mut().zip(self.0.diagonal.iter().zip(&self.0.below)) {
            *x = (*x - below * last) / diagonal;
            last = *x;
        }
    }

    /// x ← L⁻ᵀx.
    pub(super) fn solve_transposed(&self, x: &mut [f64]) {
        let (mut carried, rows) = (0.0, self.0.diagonal.iter().zip(&self.0.below));
        for (x, (diagonal, below)) in x.iter_mut().zip(rows).rev() {
            *x = (*x - carried) / diagonal;
            carried = below * *x;
        }
    }

    /// The three middle diagonals of A⁻¹, by Takahashi's recurrence.
    pub(super) fn inverse_band(&self) -> Tridiagonal {
        let Tridiagonal { diagonal, below } = &self.0;
        let mut inverse = Tridiagonal::zeros(diagonal.len());
        for k in (0..diagonal.len()).rev() {
            inverse.diagonal[k] = diagonal[k].powi(-2);
            if let Some(ratio) = below.get(k + 1).map(|it| it / diagonal[k]) {
                inverse.below[k + 1] = -ratio * inverse.diagonal[k + 1];
                inverse.diagonal[k] -= ratio * inverse.below[k + 1];
            }
        }
        inverse
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solving_for_unit_vectors_gives_the_inverse_and_its_band() {
        let diagonal = vec![2.0, 3.0, 5.0, 1.5];
        let matrix = Tridiagonal { diagonal, below: vec![0.0, -1.0, 2.0, 0.5] };
        let factor = matrix.clone().cholesky();
        let band = factor.inverse_band();
        for k in 0..4 {
            let mut column = Vec::from_iter((0..4).map(|it| f64::from(it == k)));
            factor.solve(&mut column);
            factor.solve_transposed(&mut column);
            assert!(
                (0..4).all(|it| (matrix.times(&column, it) - f64::from(it == k)).abs() < 1e-12)
            );
            assert!((band.diagonal[k] - column[k]).abs() < 1e-12);
            assert!(k == 0 || (band.below[k] - column[k - 1]).abs() < 1e-12);
        }
    }
}
