//! A Cholesky factor UᵀU = M that follows M as it gains and loses a row and column.

use mercer_linalg::simd::dot;

pub(super) struct Cholesky<const EXTRA: usize> {
    /// U, upper triangular, in rows `capacity` long.
    upper: Vec<f64>,
    capacity: usize,
    largest: usize,
    order: usize,
    /// U⁻ᵀ of some vectors, which gain and lose entries with M.
    pub(super) extra: [Vec<f64>; EXTRA],
}

impl<const EXTRA: usize> Cholesky<EXTRA> {
    /// An empty factor that may grow to the order `largest`.
    pub(super) fn new(largest: usize) -> Self {
        let extra = std::array::from_fn(|_| Vec::new());
        Self { upper: Vec::new(), capacity: 0, largest, order: 0, extra }
    }

    /// Makes room for this order and a little more, if it may grow so far.
    pub(super) fn reserve(&mut self, order: usize) -> bool {
        if (self.capacity + 1..=self.largest).contains(&order) {
            let capacity = self.largest.min(order + order / 2 + 16);
            self.upper.reserve_exact(capacity * capacity - self.upper.len());
            self.upper.resize(capacity * capacity, 0.0);
            for row in (0..self.order).rev() {
                let start = row * self.capacity;
                self.upper.copy_within(start + row..start + self.order, row * capacity + row);
            }
            self.capacity = capacity;
        }
        order <= self.capacity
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

    /// Appends a column of M, given as U⁻ᵀ of its part above the diagonal, and its diagonal entry,
    /// and appends `entries` to the extra vectors.
    /// Refuses one that would leave M short of positive definite, or too large.
    #[inline(always)]
    pub(super) fn push(&mut self, forwarded: &[f64], diagonal: f64, entries: [f64; EXTRA]) -> bool {
        let pivot = diagonal - dot(forwarded, forwarded);
        let is_definite = pivot > f64::EPSILON * diagonal.abs() && self.reserve(self.order + 1);
        if is_definite {
            for (row, &value) in forwarded.iter().chain(&[pivot.sqrt()]).enumerate() {
                self.upper[row * self.capacity + self.order] = value;
            }
            for (extra, entry) in self.extra.iter_mut().zip(entries) {
                extra.push((entry - dot(forwarded, extra)) / pivot.sqrt());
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
            for extra in &mut self.extra {
                let (a, b) = (extra[column], extra[column + 1]);
                (extra[column], extra[column + 1]) = (cos * a + sin * b, cos * b - sin * a);
            }
        }
        self.extra.iter_mut().for_each(|extra| extra.truncate(self.order));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factor_solves_the_matrix_that_remains() {
        let entry = |i: usize, j: usize| 1.0 / (1.0 + i.abs_diff(j) as f64);
        let (mut factor, mut kept) = (Cholesky::new(40), Vec::new());
        for index in 0..40 {
            let mut column: Vec<f64> = kept.iter().map(|&other| entry(other, index)).collect();
            factor.forward(&mut column);
            assert!(factor.push(&column, entry(index, index), [index as f64]));
            kept.push(index);
            if index % 4 == 3 {
                let place = [0, 2, kept.len() - 1][index % 3];
                factor.remove(place);
                kept.remove(place);
            }
        }
        let mut x: Vec<f64> = kept.iter().map(|&index| index as f64).collect();
        factor.forward(&mut x);
        assert!(x.iter().zip(&factor.extra[0]).all(|(x, extra)| (x - extra).abs() < 1e-12));
        factor.backward(&mut x);
        for &row in &kept {
            let product: f64 = kept.iter().zip(&x).map(|(&column, x)| entry(row, column) * x).sum();
            assert!((product - row as f64).abs() < 1e-12);
        }
    }
}
