//! A Cholesky factor UᵀU = M that follows M as it gains and loses a row and column.

use mercer_linalg::simd::dot;

pub(super) struct Cholesky {
    /// U, upper triangular, in rows `capacity` long.
    upper: Vec<f64>,
    capacity: usize,
    order: usize,
}

impl Cholesky {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { upper: vec![0.0; capacity * capacity], capacity, order: 0 }
    }

    /// Row `row` of U, from the diagonal on.
    #[inline(always)]
    fn row(&self, row: usize) -> &[f64] {
        &self.upper[row * self.capacity..][row..self.order]
    }

    /// x ← U⁻ᵀx.
    #[inline(always)]
    pub(super) fn forward(&self, x: &mut [f64]) {
        for index in 0..self.order {
            let row = self.row(index);
            x[index] /= row[0];
            let solved = x[index];
            for (x, u) in x[index + 1..].iter_mut().zip(&row[1..]) {
                *x -= solved * u;
            }
        }
    }

    /// x ← U⁻¹x.
    #[inline(always)]
    pub(super) fn backward(&self, x: &mut [f64]) {
        for index in (0..self.order).rev() {
            let row = self.row(index);
            x[index] = (x[index] - dot(&row[1..], &x[index + 1..])) / row[0];
        }
    }

    /// Appends a column of M, given as U⁻ᵀ of its part above the diagonal, and its diagonal entry.
    /// Refuses one that would leave M short of positive definite, or past the capacity.
    #[inline(always)]
    pub(super) fn push(&mut self, forwarded: &[f64], diagonal: f64) -> bool {
        let pivot = diagonal - dot(forwarded, forwarded);
        let is_definite = pivot > f64::EPSILON * diagonal.abs() && self.order < self.capacity;
        if is_definite {
            for (row, &value) in forwarded.iter().chain(&[pivot.sqrt()]).enumerate() {
                self.upper[row * self.capacity + self.order] = value;
            }
            self.order += 1;
        }
        is_definite
    }

    /// Drops a row and column of M. Givens rotations make U triangular again.
    #[inline(always)]
    pub(super) fn remove(&mut self, index: usize) {
        for (number, row) in self.upper.chunks_exact_mut(self.capacity).take(self.order).enumerate()
        {
            let first = number.max(index + 1);
            row.copy_within(first..self.order, first - 1);
        }
        self.order -= 1;
        for column in index..self.order {
            let (top, bottom) = self.upper[column * self.capacity..].split_at_mut(self.capacity);
            let length = top[column].hypot(bottom[column]);
            let (cos, sin) = (top[column] / length, bottom[column] / length);
            for (a, b) in top[column..self.order].iter_mut().zip(&mut bottom[column..self.order]) {
                (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factor_solves_the_matrix_that_remains() {
        let entry = |i: usize, j: usize| 1.0 / (1.0 + i.abs_diff(j) as f64);
        let (mut factor, mut kept) = (Cholesky::with_capacity(20), Vec::new());
        for index in 0..20 {
            let mut column: Vec<f64> = kept.iter().map(|&other| entry(other, index)).collect();
            factor.forward(&mut column);
            assert!(factor.push(&column, entry(index, index)));
            kept.push(index);
            if index % 4 == 3 {
                let place = [0, 2, kept.len() - 1][index % 3];
                factor.remove(place);
                kept.remove(place);
            }
        }
        let mut x: Vec<f64> = kept.iter().map(|&index| index as f64).collect();
        factor.forward(&mut x);
        factor.backward(&mut x);
        for &row in &kept {
            let product: f64 = kept.iter().zip(&x).map(|(&column, x)| entry(row, column) * x).sum();
            assert!((product - row as f64).abs() < 1e-12);
        }
    }
}
