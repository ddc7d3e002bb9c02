//! Points copied into the layout and precision that the micro-kernels read.

use crate::Real;
use crate::simd::{InstructionSet, Simd, Task, Vector, prefetch_at, vectorized};

/// Points of one width, dense or sparse, each with the offset that a [`Formula`](crate::Formula) adds.
#[derive(Clone, Debug)]
pub struct Points<T> {
    width: usize,
    values: Vec<T>,
    /// Empty for dense points.
    starts: Vec<usize>,
    /// Each is below `width`: the micro-kernels rely on it.
    columns: Vec<u32>,
    /// For indicators, 2 to their power.
    offsets: Vec<T>,
}

impl<T: Real> Points<T> {
    /// One point for each offset, from `values` one point after another.
    pub fn dense(width: usize, values: Vec<T>, offsets: Vec<T>) -> Self {
        let len = width.checked_mul(offsets.len());
        assert!(len == Some(values.len()), "the values have another shape");
        Self { width, values, starts: Vec::new(), columns: Vec::new(), offsets }
    }

    /// One point for each offset, from compressed sparse rows.
    pub fn sparse(
        width: usize,
        starts: Vec<usize>,
        columns: Vec<u32>,
        values: Vec<T>,
        offsets: Vec<T>,
    ) -> Self {
        assert!(starts.len() == offsets.len() + 1 && columns.len() == values.len());
        assert!(columns.iter().max().is_none_or(|&column| (column as usize) < width));
        Self { width, values, starts, columns, offsets }
    }

    /// Sparse points whose entries are all 1, for [`Product::Overlap`](crate::Product::Overlap).
    pub fn indicators(
        width: usize,
        starts: Vec<usize>,
        columns: Vec<u32>,
        offsets: impl Iterator<Item = f64>,
    ) -> Self {
        let offsets: Vec<T> = offsets.map(|offset| T::from_f64(offset.exp2())).collect();
        assert!(starts.len() == offsets.len() + 1);
        assert!(columns.iter().max().is_none_or(|&column| (column as usize) < width));
        Self { width, values: Vec::new(), starts, columns, offsets }
    }

    /// The number of columns.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub(crate) fn is_sparse(&self) -> bool {
        !self.starts.is_empty()
    }

    #[inline(always)]
    pub(crate) fn offset(&self, index: u32) -> T {
        self.offsets[index as usize]
    }

    #[inline(always)]
    pub(crate) fn dense_row(&self, index: u32) -> &[T] {
        &self.values[index as usize * self.width..][..self.width]
    }

    #[inline(always)]
    pub(crate) fn columns(&self, index: u32) -> &[u32] {
        &self.columns[self.starts[index as usize]..self.starts[index as usize + 1]]
    }

    #[inline(always)]
    pub(crate) fn sparse_row(&self, index: u32) -> (&[u32], &[T]) {
        let span = self.starts[index as usize]..self.starts[index as usize + 1];
        (&self.columns[span.clone()], &self.values[span])
    }

    /// Starts to fetch the sparse points that soon follow among `coming`. Shrinking scatters them,
    /// and a point's entries can only be found once its start has arrived.
    #[inline(always)]
    pub(crate) fn prefetch_sparse(&self, coming: &[u32]) {
        const AHEAD: usize = 6;
        if let Some(&far) = coming.get(2 * AHEAD) {
            prefetch_at(self.starts.as_ptr().wrapping_add(far as usize), 1);
            prefetch_at(self.offsets.as_ptr().wrapping_add(far as usize), 1);
        }
        if let Some(&near) = coming.get(AHEAD) {
            let start = self.starts[near as usize];
            prefetch_at(self.columns.as_ptr().wrapping_add(start), 2 * 64 / size_of::<u32>());
            prefetch_at(self.values.as_ptr().wrapping_add(start), 2 * 64 / size_of::<T>());
        }
    }

    /// `sum` += Σ weightᵢ·xᵢ over the points `indices`.
    pub fn add_weighted(&self, indices: &[u32], weights: &[f64], sum: &mut [T]) {
        vectorized(
            #[inline(always)]
            || {
                for (&index, &weight) in indices.iter().zip(weights) {
                    let weight = T::from_f64(weight);
                    if self.is_sparse() {
                        let (columns, values) = self.sparse_row(index);
                        for (&column, &value) in columns.iter().zip(values) {
                            sum[column as usize] += weight * value;
                        }
                    } else {
                        for (sum, &value) in sum.iter_mut().zip(self.dense_row(index)) {
                            *sum += weight * value;
                        }
                    }
                }
            },
        );
    }

    /// sumsᵢ += xᵢ·`direction` for the points `indices`.
    pub fn add_projections(&self, indices: &[u32], direction: &[T], sums: &mut [f64]) {
        InstructionSet::current().run(Projections { points: self, indices, direction, sums });
    }
}

struct Projections<'a, T> {
    points: &'a Points<T>,
    indices: &'a [u32],
    direction: &'a [T],
    sums: &'a mut [f64],
}

impl<T: Real> Task for Projections<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { points, indices, direction, sums } = self;
        for (&index, sum) in indices.iter().zip(sums) {
            let mut dot = T::default();
            if points.is_sparse() {
                let (columns, values) = points.sparse_row(index);
                for (&column, &value) in columns.iter().zip(values) {
                    dot += value * direction[column as usize];
                }
            } else {
                let (row, lanes) = (points.dense_row(index), Vector::<S, T, 2>::LANES);
                let mut partial = Vector::<S, T, 2>::splat(simd, T::default());
                for (x, w) in row.chunks_exact(lanes).zip(direction.chunks_exact(lanes)) {
                    partial = Vector::load(simd, x).mul_add(Vector::load(simd, w), partial);
                }
                dot = partial.sum();
                for column in row.len() / lanes * lanes..row.len() {
                    dot += row[column] * direction[column];
                }
            }
            *sum += dot.into();
        }
    }
}
