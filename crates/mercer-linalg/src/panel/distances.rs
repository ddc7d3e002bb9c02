//! Squared distances between sparse points.
//!
//! ‖x‖² + ‖z‖² − 2x·z costs only the entries that two points share, but it cancels where they are
//! close, and a square root would then halve the digits that are left. So those few pairs are
//! computed again from their differences.

use crate::{Aligned, Points, Product, Real};

/// A sparse point's rising columns, and its values.
type Entries<'a, T> = (&'a [u32], &'a [T]);

/// What turns a sparse panel's dot products into squared distances.
#[derive(Clone, Debug)]
pub(super) struct SparseDistances<T> {
    /// One for each lane.
    squared_norms: Aligned<T>,
    points: Points<T>,
    count: usize,
}

impl<T: Real> SparseDistances<T> {
    pub(super) fn pack(points: &Points<T>, indices: &[u32], lanes: usize) -> Self {
        let mut squared_norms = Aligned::zeros(lanes);
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for (norm, &index) in squared_norms.iter_mut().zip(indices) {
            let point = points.sparse_row(index);
            *norm = squared_norm(point.1);
            columns.extend_from_slice(point.0);
            values.extend_from_slice(point.1);
            starts.push(values.len());
        }
        let (count, offsets) = (indices.len(), vec![T::default(); indices.len()]);
        let points = Points::sparse(points.width(), starts, columns, values, offsets);
        Self { squared_norms, points, count }
    }

    /// Replaces the products of `x` with every lane by its squared distances from them.
    #[inline(always)]
    pub(super) fn replace(&self, x: Entries<'_, T>, products: &mut [T]) {
        let (own, share) = (squared_norm(x.1), T::from_f64(Product::CLOSE));
        let is_close = |distance: T, norm: T| distance < share * (own + norm);
        let mut close = 0;
        for (value, &norm) in products.iter_mut().zip(&*self.squared_norms) {
            *value = own + norm - (*value + *value);
            close += u32::from(is_close(*value, norm));
        }
        if close > 0 {
            for (lane, value) in products[..self.count].iter_mut().enumerate() {
                if is_close(*value, self.squared_norms[lane]) {
                    *value = squared_distance(x, self.points.sparse_row(lane as u32));
                }
            }
        }
    }
}

#[inline(always)]
fn squared_norm<T: Real>(values: &[T]) -> T {
    values.iter().fold(T::default(), |sum, &value| sum + value * value)
}

fn squared_distance<T: Real>(x: Entries<'_, T>, z: Entries<'_, T>) -> T {
    let (mut i, mut j, mut sum) = (0, 0, T::default());
    while i < x.0.len() && j < z.0.len() {
        let (in_x, in_z) = (x.0[i] <= z.0[j], z.0[j] <= x.0[i]);
        let or_zero = |is_in, value| if is_in { value } else { T::default() };
        let difference = or_zero(in_x, x.1[i]) - or_zero(in_z, z.1[j]);
        sum += difference * difference;
        (i, j) = (i + usize::from(in_x), j + usize::from(in_z));
    }
    sum + squared_norm(&x.1[i..]) + squared_norm(&z.1[j..])
}
