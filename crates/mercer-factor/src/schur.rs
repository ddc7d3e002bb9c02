//! The dense path. *Leaves* are unknowns with no entry between any two, such as a QP's rows. With
//! those first, K = [D Bᵀ; B C] has a diagonal D, and one matrix product eliminates them all,
//! leaving C − BD⁻¹Bᵀ for the *core*.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, MatMut, MatRef};
use mercer_linalg::simd::{dot, vectorized};

use crate::{BadPivot, DenseLdlt, check_signs, threads};

/// Leaves eliminated by each product, so that their scaled copy stays small.
const BATCH: usize = 256;

/// The unknowns of each kind, in rising order.
pub(crate) struct Split {
    leaves: Vec<usize>,
    core: Vec<usize>,
}

impl Split {
    /// Of the two ends of each entry, the one with more neighbours goes to the core.
    pub(crate) fn new(size: usize, entries: &[[u32; 2]]) -> Self {
        let mut neighbours = vec![0_u32; size];
        entries.as_flattened().iter().for_each(|&end| neighbours[end as usize] += 1);
        let mut is_core = vec![false; size];
        for &[one, other] in entries {
            let [one, other] = [one, other].map(|end| (neighbours[end as usize], end as usize));
            is_core[one.max(other).1] = true;
        }
        let (core, leaves) = (0..size).partition(|&unknown| is_core[unknown]);
        Self { leaves, core }
    }

    /// The entries of B and C.
    pub(crate) fn entries(&self) -> usize {
        self.core.len().saturating_mul(self.core.len() + self.leaves.len())
    }

    pub(crate) fn multiplications(&self) -> f64 {
        let (core, leaves) = (self.core.len() as f64, self.leaves.len() as f64);
        core * core * (leaves / 2.0 + core / 6.0)
    }
}

pub(crate) struct Schur {
    split: Split,
    positive: usize,
    /// Where each given entry lies in `columns`.
    places: Vec<usize>,
    /// B, and then C without its diagonal.
    columns: Vec<f64>,
    leaf_pivots: Vec<f64>,
    complement: DenseLdlt,
    scratch: Vec<f64>,
}

impl Schur {
    pub(crate) fn new(split: Split, positive: usize, entries: &[[u32; 2]]) -> Self {
        let (leaves, core) = (split.leaves.len(), split.core.len());
        let mut rank = vec![0; leaves + core];
        for (place, &unknown) in split.leaves.iter().chain(&split.core).enumerate() {
            rank[unknown] = place;
        }
        let place = |ends: &[u32; 2]| {
            let [one, other] = ends.map(|end| rank[end as usize]);
            one.min(other) * core + one.max(other) - leaves
        };
        Self {
            positive,
            places: entries.iter().map(place).collect(),
            columns: vec![0.0; split.entries()],
            leaf_pivots: vec![0.0; leaves],
            complement: DenseLdlt::new(core),
            scratch: vec![0.0; core * leaves.clamp(1, BATCH)],
            split,
        }
    }

    pub(crate) fn set_off_diagonal(&mut self, values: &[f64]) {
        self.places.iter().zip(values).for_each(|(&place, &value)| self.columns[place] = value);
    }

    pub(crate) fn factor(&mut self, diagonal: &[f64]) -> Result<(), BadPivot> {
        let Split { leaves, core } = &self.split;
        let size = core.len();
        self.leaf_pivots.iter_mut().zip(leaves).for_each(|(pivot, &leaf)| *pivot = diagonal[leaf]);
        if !self.leaf_pivots.iter().all(|pivot| pivot.is_normal()) {
            return Err(BadPivot::Zero);
        }
        let (border, corner) = self.columns.split_at(size * leaves.len());
        let complement = self.complement.entries_mut();
        complement.copy_from_slice(corner);
        for (entry, &unknown) in complement.iter_mut().step_by(size + 1).zip(core) {
            *entry = diagonal[unknown];
        }
        for (batch, pivots) in self.leaf_pivots.chunks(BATCH).enumerate() {
            let border = &border[batch * BATCH * size..][..pivots.len() * size];
            let scaled = &mut self.scratch[..border.len()];
            for (leaf, pivot) in pivots.iter().enumerate() {
                let (column, inverse) = (&border[leaf * size..][..size], pivot.recip());
                scaled[leaf * size..].iter_mut().zip(column).for_each(|(to, b)| *to = b * inverse);
            }
            matmul(
                MatMut::from_column_major_slice_mut(complement, size, size),
                BlockStructure::TriangularLower,
                Accum::Add,
                MatRef::from_column_major_slice(scaled, size, pivots.len()),
                BlockStructure::Rectangular,
                MatRef::from_column_major_slice(border, size, pivots.len()).transpose(),
                BlockStructure::Rectangular,
                -1.0,
                threads((size * size * pivots.len()) as f64),
            );
        }
        self.complement.factor(core.partition_point(|&unknown| unknown < self.positive))?;
        check_signs(leaves.iter().map(|&leaf| (diagonal[leaf], leaf < self.positive)))
    }

    pub(crate) fn solve(&mut self, x: &mut [f64]) {
        let Split { leaves, core } = &self.split;
        let size = core.len();
        let inner = &mut self.scratch[..size];
        let border = |place: usize| &self.columns[place * size..][..size];
        inner.iter_mut().zip(core).for_each(|(inner, &unknown)| *inner = x[unknown]);
        vectorized(
            #[inline(always)]
            || {
                for (place, &leaf) in leaves.iter().enumerate() {
                    let alone = x[leaf] / self.leaf_pivots[place];
                    for (inner, entry) in inner.iter_mut().zip(border(place)) {
                        *inner -= entry * alone;
                    }
                }
                self.complement.solve(inner);
                for (place, &leaf) in leaves.iter().enumerate() {
                    x[leaf] = (x[leaf] - dot(border(place), inner)) / self.leaf_pivots[place];
                }
            },
        );
        inner.iter().zip(core).for_each(|(&inner, &unknown)| x[unknown] = inner);
    }
}
