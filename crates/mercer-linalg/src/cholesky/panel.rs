//! Forward substitution on many vectors at once, which is nearly all the work of a factorisation.
//!
//! The register tile is GEMM's, but its left-hand side is the rows of a packed triangle.

use std::array::from_fn;
use std::ops::Range;

use super::start_of;
use crate::InstructionSet;
use crate::simd::{Simd, Task, Vector};

/// Vectors that are worked on side by side, across the vector lanes.
pub(super) const PANEL: usize = 32;
/// Rows in a register tile.
pub(super) const TILE: usize = 6;

/// One entry of each of a panel's vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f64; PANEL]);

impl Lanes {
    /// (self − Σₖ rowₖ·solvedₖ).
    #[inline(always)]
    pub(super) fn minus_products(mut self, row: &[f64], solved: &[Self]) -> Self {
        for (value, solved) in row.iter().zip(solved) {
            for lane in 0..PANEL {
                self.0[lane] -= value * solved.0[lane];
            }
        }
        self
    }

    #[inline(always)]
    pub(super) fn times(mut self, factor: f64) -> Self {
        self.0.iter_mut().for_each(|it| *it *= factor);
        self
    }
}

/// Goes on with x ← L⁻¹x through `rows`, for a `panel` of vectors that are 0 before entry `zeros`.
pub(super) fn substitute(
    set: InstructionSet,
    triangle: &[f64],
    (zeros, rows): (usize, Range<usize>),
    panel: &mut [Lanes],
) {
    for first in rows.clone().step_by(TILE) {
        let (solved, rest) = panel.split_at_mut(first);
        let tile = &mut rest[..TILE.min(rows.end - first)];
        subtract_products(
            set,
            |at| &triangle[start_of(first + at) + zeros..],
            &solved[zeros..],
            tile,
        );
        set.run(
            #[inline(always)]
            || {
                for at in 0..tile.len() {
                    let row = &triangle[start_of(first + at) + first..];
                    tile[at] = tile[at].minus_products(&row[..at], tile).times(row[at]);
                }
            },
        );
    }
}

/// outᵢ −= Σₖ `row`(i)ₖ·panelₖ.
pub(super) fn subtract_products<'a>(
    set: InstructionSet,
    row: impl Fn(usize) -> &'a [f64],
    panel: &[Lanes],
    out: &mut [Lanes],
) {
    for (first, out) in (0..).step_by(TILE).zip(out.chunks_mut(TILE)) {
        // Rows past the last repeat it, and are not stored.
        let rows = from_fn(|at| row(first + at.min(out.len() - 1)));
        set.run(Tile { rows, panel, out });
    }
}

struct Tile<'a> {
    rows: [&'a [f64]; TILE],
    panel: &'a [Lanes],
    out: &'a mut [Lanes],
}

impl Task for Tile<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if S::F64_LANES == 8 { self.run::<S, 4>(simd) } else { self.run::<S, 2>(simd) }
    }
}

impl Tile<'_> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(self, simd: S) {
        let Self { mut rows, panel, out } = self;
        for row in &mut rows {
            *row = &row[..panel.len()];
        }
        for lane in (0..PANEL).step_by(Vector::<S, f64, N>::LANES) {
            let mut sums = [Vector::<S, f64, N>::splat(simd, 0.0); TILE];
            for (step, lanes) in panel.iter().enumerate() {
                let right = Vector::load(simd, &lanes.0[lane..]);
                for at in 0..TILE {
                    sums[at] = Vector::splat(simd, rows[at][step]).mul_add(right, sums[at]);
                }
            }
            for (at, sum) in sums.into_iter().enumerate() {
                if let Some(Lanes(out)) = out.get_mut(at) {
                    (Vector::load(simd, &out[lane..]) - sum).store(&mut out[lane..]);
                }
            }
        }
    }
}
