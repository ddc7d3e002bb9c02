//! Points copied into the layout and precision that the micro-kernels read.

use crate::Real;
use crate::simd::{InstructionSet, Simd, Task, Vector, vectorized};

/// Points of one width, dense or sparse, each with the offset that a [`Formula`](crate::Formula) adds.
#[derive(Clone, Debug)]
pub struct Points<T> {
    width: usize,
    values: Vec<T>,
    /// Empty for dense points.
    starts: Vec<usize>,
    /// Each is below `width`: the micro-kernels rely on it.
    columns: Vec<u32>,
    offsets: Vec<T>,
}

impl<T: Real> Points<T> {
    /// No points yet, with room for `count` dense ones.
    pub fn dense(width: usize, count: usize) -> Self {
        let (values, offsets) = (Vec::with_capacity(width * count), Vec::with_capacity(count));
        Self { width, values, starts: Vec::new(), columns: Vec::new(), offsets }
    }

    /// No points yet, with room for `entries` entries of sparse ones.
    pub fn sparse(width: usize, entries: usize) -> Self {
        let (values, columns) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
        Self { width, values, starts: vec![0], columns, offsets: Vec::new() }
    }

    /// Adds a dense point with offset 0. `write` is given zeros to overwrite.
    #[inline(always)]
    pub fn push_dense(&mut self, write: impl FnOnce(&mut [T])) {
        assert!(!self.is_sparse());
        let start = self.values.len();
        self.values.resize(start + self.width, T::default());
        write(&mut self.values[start..]);
        self.offsets.push(T::default());
    }

    /// Adds an entry to the sparse point that [`finish_sparse`](Self::finish_sparse) will close.
    #[inline(always)]
    pub fn push_entry(&mut self, column: u32, value: T) {
        assert!(self.is_sparse() && (column as usize) < self.width);
        self.columns.push(column);
        self.values.push(value);
    }

    /// Closes a sparse point, with offset 0.
    #[inline(always)]
    pub fn finish_sparse(&mut self) {
        assert!(self.is_sparse());
        self.starts.push(self.values.len());
        self.offsets.push(T::default());
    }

    /// Sets a point's offset.
    #[inline(always)]
    pub fn set_offset(&mut self, index: usize, offset: T) {
        self.offsets[index] = offset;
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
    pub(crate) fn sparse_row(&self, index: u32) -> (&[u32], &[T]) {
        let span = self.starts[index as usize]..self.starts[index as usize + 1];
        (&self.columns[span.clone()], &self.values[span])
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
