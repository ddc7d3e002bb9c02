//! General matrix multiplication (GEMM), with a bias and an activation fused in.

mod block;
mod pack;
#[cfg(test)]
mod tests;

pub(crate) use self::block::Block;
use self::block::{TILE, pieces};
pub use self::pack::Packed;
use self::pack::WIDTH;
use super::{Activation, Axis, Buffer, Float, StridedView};
use crate::InstructionSet;
use crate::simd::TileShape;
use crate::threads::par_for_each;

/// Multiplications that are done before another thread could join in.
const WORTH_SHARING: usize = 1 << 17;

/// The right-hand side of a product.
#[derive(Clone, Copy, Debug)]
pub enum Rhs<'a, T> {
    /// Packed as it is needed.
    Plain(StridedView<'a, T>),
    /// Packed already. So many of its first rows are skipped.
    Packed(&'a Packed<T>, usize),
}

impl<'a, T> From<StridedView<'a, T>> for Rhs<'a, T> {
    fn from(matrix: StridedView<'a, T>) -> Self {
        Self::Plain(matrix)
    }
}

impl<'a, T> From<&'a Packed<T>> for Rhs<'a, T> {
    fn from(packed: &'a Packed<T>) -> Self {
        Self::Packed(packed, 0)
    }
}

/// What a product is added to.
#[derive(Clone, Copy, Debug)]
pub enum Start<'a, T> {
    /// Nothing.
    Zero,
    /// One number for each column.
    Bias(&'a [T]),
    /// What the output holds.
    Keep,
}

/// activation(start + lhs · rhs).
#[derive(Clone, Copy, Debug)]
pub struct Gemm<'a, T> {
    lhs: StridedView<'a, T>,
    rhs: Rhs<'a, T>,
    width: usize,
    start: Start<'a, T>,
    activation: Activation,
    set: InstructionSet,
}

impl<'a, T: Float> Gemm<'a, T> {
    /// The plain product.
    pub fn new(lhs: StridedView<'a, T>, rhs: impl Into<Rhs<'a, T>>) -> Self {
        let (rhs, depth) = (rhs.into(), lhs.columns.len());
        let (fits, width, set) = match rhs {
            Rhs::Plain(it) => (it.rows.len() == depth, it.columns.len(), InstructionSet::current()),
            Rhs::Packed(it, skipped) => {
                (skipped.saturating_add(depth) <= it.depth, it.width, it.set)
            }
        };
        assert!(fits, "the factors' depths differ");
        Self { lhs, rhs, width, start: Start::Zero, activation: Activation::Identity, set }
    }

    /// Adds it to something.
    pub fn start(self, start: Start<'a, T>) -> Self {
        Self { start, ..self }
    }

    /// Passes each entry through `activation`.
    pub fn then(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// A packed factor keeps the instruction set that it was packed for.
    pub(super) fn on(self, set: InstructionSet) -> Self {
        if matches!(self.rhs, Rhs::Plain(_)) { Self { set, ..self } } else { self }
    }

    /// Writes row i at offset i of `rows`, on this thread. With [`Start::Keep`], rows may overlap.
    pub fn write(self, out: &mut [T], rows: Axis) {
        self.whole(out, rows).run();
    }

    /// Writes the rows `stride` apart, on the current rayon pool.
    #[inline(never)]
    pub fn par_write(self, out: &mut [T], stride: usize) {
        let (height, width, depth) = (self.lhs.rows.len(), self.width, self.lhs.columns.len());
        assert!(stride >= width, "the rows overlap");
        let whole = self.whole(out, Axis::even(height, stride));
        let threads = ((height * width).saturating_mul(depth) / WORTH_SHARING)
            .clamp(1, rayon::current_num_threads());
        if threads > 1 && depth > 8 * height.max(width) && height * width <= 1 << 14 {
            return self.split_depth(out, stride, threads);
        }
        // Every job packs its own columns of a plain factor, so those jobs are tall.
        let is_plain = matches!(self.rhs, Rhs::Plain(_));
        let strip = TileShape::of::<T>(self.set).strip();
        let mut down = height.div_ceil(if is_plain { 768 } else { 192 });
        let mut across = width.div_ceil(WIDTH);
        if down * across % threads != 0 {
            if width >= threads * strip && (is_plain || width > height) {
                across = across.next_multiple_of(threads);
            } else {
                down = down.next_multiple_of(threads);
            }
        }
        let size = |len: usize, parts: usize, unit| {
            len.div_ceil(parts.max(1)).max(1).next_multiple_of(unit)
        };
        let jobs = pieces(&whole.rows, size(height, down, TILE)).flat_map(|rows| {
            let whole = &whole;
            pieces(&whole.columns, size(width, across, strip)).map(move |columns| Block {
                rows: rows.clone(),
                columns,
                depths: 0..depth,
                ..*whole
            })
        });
        if threads == 1 { jobs.for_each(Block::run) } else { par_for_each(jobs, Block::run) }
    }

    /// For a small result of a long sum: each thread sums a part, into a result of its own.
    fn split_depth(self, out: &mut [T], stride: usize, threads: usize) {
        let (height, width, depth) = (self.lhs.rows.len(), self.width, self.lhs.columns.len());
        let mut parts = pieces(&(0..depth), depth.div_ceil(threads));
        let mut others = Buffer::zeros((threads - 1) * height * width);
        let linear = self.then(Activation::Identity);
        let own = parts
            .next()
            .map(|depths| Block { depths, ..linear.whole(out, Axis::even(height, stride)) });
        let rest = parts.zip(others.chunks_mut(height * width)).map(|(depths, other)| Block {
            depths,
            ..linear.start(Start::Zero).whole(other, Axis::even(height, width))
        });
        par_for_each(own.into_iter().chain(rest), Block::run);
        for (row, out) in out.chunks_mut(stride).take(height).enumerate() {
            for other in others.chunks(height * width) {
                let parts = &other[row * width..][..width];
                out.iter_mut().zip(parts).for_each(|(sum, &part)| *sum += part);
            }
            self.activation.apply(&mut out[..width]);
        }
    }

    /// The block is to be run before `out` is touched again.
    fn whole(self, out: &mut [T], out_rows: Axis) -> Block<'a, T> {
        let (height, width) = (self.lhs.rows.len(), self.width);
        let fits = out_rows.fits(width, out.len());
        assert!(fits && out_rows.len() == height, "the output has another shape");
        let (depths, out) = (0..self.lhs.columns.len(), out.as_mut_ptr());
        Block { gemm: self, rows: 0..height, columns: 0..width, depths, out, out_rows }
    }
}
