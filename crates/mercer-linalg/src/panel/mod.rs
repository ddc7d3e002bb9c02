//! The fused micro-kernel: a few points lie across the vector lanes, and many stream past.
//!
//! A small group of streamed points is multiplied with the panel into a tile that stays in the
//! first-level cache. The curve and the weighted sum follow at once, so a kernel value that is only
//! needed in a sum never reaches memory. Only the panel is packed: the streamed points are read
//! where they lie, by index, so any subset of them costs nothing to set up.

mod dense;
mod distances;
mod finish;
mod formula;
mod indicators;
mod points;
mod sparse;
mod strips;
#[cfg(test)]
mod tests;

use self::dense::DensePanel;
use self::distances::SparseDistances;
use self::finish::{Finish, Sink};
pub use self::formula::{Curve, Formula, Product};
use self::indicators::IndicatorPanel;
pub use self::points::Points;
use self::sparse::SparsePanel;
pub use self::strips::add_combinations;
use crate::simd::{InstructionSet, Simd, Task, TileShape};
use crate::{Aligned, Real};

#[derive(Clone, Debug)]
enum Layout<T> {
    Dense(DensePanel<T>),
    /// Products so short that they go on to the curve without leaving the registers.
    Narrow(DensePanel<T>),
    Sparse(SparsePanel<T>, Option<SparseDistances<T>>),
    Indicators(IndicatorPanel<T>),
}

/// Up to [`CAPACITY`](Self::CAPACITY) points, packed for evaluating a [`Formula`] against others.
#[derive(Clone, Debug)]
pub struct Panel<T> {
    set: InstructionSet,
    formula: Formula,
    count: usize,
    width: usize,
    /// One for each lane: `count`, padded to whole registers.
    offsets: Aligned<T>,
    layout: Layout<T>,
}

impl<T: Real> Panel<T> {
    /// The most points that a panel takes.
    pub const CAPACITY: usize = 128;
    /// Sparse points wider than this go through an inverted index.
    pub const NARROW: usize = sparse::NARROW;

    /// Packs the points `indices`.
    pub fn pack(formula: Formula, points: &Points<T>, indices: &[u32]) -> Self {
        Self::pack_for(InstructionSet::current(), formula, points, indices)
    }

    /// Packs them for a given instruction set.
    #[inline(never)]
    pub fn pack_for(
        set: InstructionSet,
        formula: Formula,
        points: &Points<T>,
        indices: &[u32],
    ) -> Self {
        assert!((1..=Self::CAPACITY).contains(&indices.len()));
        let lacks_bytes = formula.product == Product::ByteDot && !set.is_quick_with_bytes();
        let set = if lacks_bytes { InstructionSet::PORTABLE } else { set };
        let shape = TileShape::of::<T>(set);
        let is_narrow = (formula.product, formula.curve) == (Product::Dot, Curve::Exp2)
            && !points.is_sparse()
            && points.width() <= dense::NARROW
            && shape.is_512_bits::<T>();
        let mut registers = indices.len().div_ceil(shape.register_lanes);
        if is_narrow {
            registers = registers.next_multiple_of(2);
        } else if points.is_sparse() && registers > 2 {
            // A narrow pass over a point's entries takes as long as a wider one.
            registers = registers.next_multiple_of(4);
        }
        let lanes = registers * shape.register_lanes;
        let mut offsets = Aligned::zeros(lanes);
        for (offset, &index) in offsets.iter_mut().zip(indices) {
            *offset = points.offset(index);
        }
        // A spare lane has no entries. A real point's offset keeps its value finite.
        offsets[indices.len()..].fill(points.offset(indices[0]));
        let layout = if formula.product == Product::Overlap {
            assert_eq!(formula.curve, Curve::Exp2);
            Layout::Indicators(IndicatorPanel::pack(points, indices, formula.slope))
        } else if points.is_sparse() {
            let is_distance = formula.product == Product::SquaredDistance;
            assert!(is_distance || formula.product == Product::Dot);
            let distances = is_distance.then(|| SparseDistances::pack(points, indices, lanes));
            Layout::Sparse(SparsePanel::pack(points, indices, lanes), distances)
        } else if is_narrow {
            let shape = TileShape { tile_registers: 2, ..shape };
            Layout::Narrow(DensePanel::pack(points, indices, lanes, shape))
        } else if formula.product == Product::ByteDot {
            let panel = DensePanel::pack(points, indices, lanes, shape);
            Layout::Dense(panel.with_signed_bytes(points, indices))
        } else {
            Layout::Dense(DensePanel::pack(points, indices, lanes, shape))
        };
        Self { set, formula, count: indices.len(), width: points.width(), offsets, layout }
    }

    /// Writes value(rowᵢ, panelⱼ) to `values[i * stride + j]`. Panics if one would lie outside them.
    pub fn fill(&self, points: &Points<T>, rows: &[u32], values: &mut [T], stride: usize) {
        // Once the last place is known to exist, no offset that is computed later can wrap.
        let end = rows.len().saturating_sub(1).saturating_mul(stride).saturating_add(self.count);
        assert!(rows.is_empty() || end <= values.len(), "too few values");
        self.sweep(points, rows, Sink::Values { values, stride, count: self.count });
    }

    /// sumsᵢ += Σⱼ weightⱼ·value(rowᵢ, panelⱼ).
    pub fn add_sums(&self, weights: &[f64], points: &Points<T>, rows: &[u32], sums: &mut [f64]) {
        assert!(weights.len() == self.count && sums.len() == rows.len());
        let mut lanes = Aligned::zeros(self.offsets.len());
        for (lane, &weight) in lanes.iter_mut().zip(weights) {
            *lane = T::from_f64(weight);
        }
        self.sweep(points, rows, Sink::Sums { weights: &lanes, sums });
    }

    /// The most roundings that a term goes through in a product of dense points this wide.
    pub fn dense_roundings(product: Product, width: usize) -> usize {
        let is_whole = matches!(product, Product::IntegerDot | Product::ByteDot);
        width / dense::DEPTH + if is_whole { 1 } else { width.min(dense::DEPTH) }
    }

    /// The most roundings that a term goes through in [`add_sums`](Self::add_sums).
    pub fn sum_roundings() -> usize {
        let lanes = TileShape::of::<T>(InstructionSet::current()).register_lanes;
        Self::CAPACITY / lanes + lanes.ilog2() as usize + 2
    }

    #[inline(never)]
    pub(crate) fn sweep(&self, points: &Points<T>, rows: &[u32], sink: Sink<'_, T>) {
        let is_sparse = !matches!(self.layout, Layout::Dense(_) | Layout::Narrow(_));
        assert!(points.width() == self.width && points.is_sparse() == is_sparse);
        self.set.run(Sweep { panel: self, points, rows, sink });
    }
}

impl TileShape {
    #[inline(always)]
    fn is_512_bits<T>(self) -> bool {
        self.register_lanes * size_of::<T>() == 64
    }
}

struct Sweep<'a, T> {
    panel: &'a Panel<T>,
    points: &'a Points<T>,
    rows: &'a [u32],
    sink: Sink<'a, T>,
}

impl<T: Real> Task for Sweep<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { panel, points, rows, mut sink } = self;
        // Groups are whole tiles of both stages. Wide points need larger ones to reuse the panel.
        let group_rows =
            if !points.is_sparse() && points.width() > 32 { dense::LARGEST_GROUP } else { 24 };
        let (lanes, groups) =
            (panel.offsets.len(), (0..).step_by(group_rows).zip(rows.chunks(group_rows)));
        let tile = || Aligned::zeros(group_rows.min(rows.len().next_multiple_of(6)) * lanes);
        let finish = Finish { formula: panel.formula, offsets: &panel.offsets, points };
        match &panel.layout {
            Layout::Dense(dense) => {
                let mut tile = tile();
                for (first, group) in groups {
                    let (product, next) = (panel.formula.product, &rows[first + group.len()..]);
                    // SAFETY: a panel of bytes is only packed for AVX-512 where that has VNNI.
                    unsafe { dense.products(simd, product, points, group, next, &mut tile) };
                    finish.group(simd, &tile, group, first, &mut sink);
                }
            }
            Layout::Narrow(dense) => {
                // This spares the compiler the loop for the other instruction sets.
                assert!(TileShape::on::<S, T>().is_512_bits::<T>());
                finish.narrow(simd, dense, rows, &mut sink)
            }
            Layout::Sparse(sparse, distances) => {
                let (mut tile, mut scratch) = (tile(), sparse::Scratch::default());
                for (first, group) in groups {
                    let places = first..first + group.len();
                    for (place, products) in places.zip(tile.chunks_exact_mut(lanes)) {
                        points.prefetch_sparse(&rows[place..]);
                        let point = points.sparse_row(rows[place]);
                        sparse.products(simd, point, &mut scratch, products);
                        if let Some(distances) = distances {
                            distances.replace(point, products);
                        }
                    }
                    finish.group(simd, &tile, group, first, &mut sink);
                }
            }
            Layout::Indicators(indicators) => {
                indicators.sweep(simd, &panel.offsets, points, rows, sink)
            }
        }
    }
}
