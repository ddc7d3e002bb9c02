//! The choice between the dense and the sparse factorisations.

use std::fmt;

use crate::schur::{Schur, Split};
use crate::sparse::{Ordering, Sparse};
use crate::{BadPivot, TooLarge};

/// How a matrix is factored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// Entry by entry, where L is very sparse.
    Simplicial,
    /// In dense blocks of a sparse L.
    Supernodal,
    /// As a dense matrix.
    Dense,
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Simplicial => "simplicial",
            Self::Supernodal => "supernodal",
            Self::Dense => "dense",
        })
    }
}

enum Factors {
    Sparse(Box<Sparse>),
    Dense(Box<Schur>),
}

/// The factors of quasi-definite matrices that share one pattern.
pub struct Ldlt {
    factors: Factors,
    solves_per_factor: f64,
}

impl Ldlt {
    /// Plans for matrices of `size` rows, of which the first `positive` are the positive block.
    /// `entries` has the two indices of each pair of entries off the diagonal, once.
    pub fn analyse(
        size: usize,
        positive: usize,
        entries: &[[u32; 2]],
        memory: usize,
    ) -> Result<Self, TooLarge> {
        let split = Split::new(size, entries);
        if split.entries() > 4 * entries.len() {
            let ordering = Ordering::new(size, entries)?;
            // A dense multiplication costs a fraction of a sparse one.
            let speed_up = if ordering.is_supernodal() { 3.0 } else { 15.0 };
            let is_dense_quicker = split.multiplications() < speed_up * ordering.multiplications
                && (split.entries() as f64) < 7.0 * ordering.entries;
            if !is_dense_quicker {
                let solves_per_factor = ordering.multiplications / (2.0 * ordering.entries + 1.0);
                let factors = Sparse::new(ordering, positive, entries, memory)?;
                return Ok(Self { factors: Factors::Sparse(Box::new(factors)), solves_per_factor });
            }
        }
        TooLarge::check(split.entries(), 16, memory)?;
        let solves_per_factor = split.multiplications() / (2 * split.entries() + 1) as f64;
        let factors = Factors::Dense(Box::new(Schur::new(split, positive, entries)));
        Ok(Self { factors, solves_per_factor })
    }

    /// The way that the analysis chose.
    pub fn path(&self) -> Path {
        match &self.factors {
            Factors::Sparse(factors) => factors.path(),
            Factors::Dense(_) => Path::Dense,
        }
    }

    /// The multiplications of [`factor`](Self::factor) over those of [`solve`](Self::solve).
    pub fn solves_per_factor(&self) -> f64 {
        self.solves_per_factor
    }

    /// Sets the value of each of the analysed entries, in their order.
    pub fn set_off_diagonal(&mut self, values: &[f64]) {
        match &mut self.factors {
            Factors::Sparse(factors) => factors.set(0, values),
            Factors::Dense(factors) => factors.set_off_diagonal(values),
        }
    }

    /// Factors the matrix with this diagonal.
    pub fn factor(&mut self, diagonal: &[f64]) -> Result<(), BadPivot> {
        match &mut self.factors {
            Factors::Sparse(factors) => factors.factor(diagonal),
            Factors::Dense(factors) => factors.factor(diagonal),
        }
    }

    /// Replaces `x` by K⁻¹x.
    pub fn solve(&mut self, x: &mut [f64]) {
        match &mut self.factors {
            Factors::Sparse(factors) => factors.solve(x),
            Factors::Dense(factors) => factors.solve(x),
        }
    }
}
