//! Products of a few rows of the kernel matrix with a few vectors, while the rows are in the cache.
//!
//! Rows and vectors are `stride` long, which is a whole number of registers.

// Indexed loops of fixed length keep the tile in registers.
#![allow(clippy::needless_range_loop)]

use mercer_linalg::simd::{Simd, Task, Vector};
use mercer_linalg::{InstructionSet, Real};

/// Rows in a register tile.
pub(super) const ROWS: usize = 4;
/// Vectors in a register tile.
const VECTORS: usize = 3;

/// For each vector, one number for each row.
pub(super) type Tile<T> = [[T; ROWS]];

/// outⱼᵢ = rowᵢ·vectorⱼ.
pub(super) fn multiply<T: Real>(rows: &[T], vectors: &[T], out: &mut Tile<T>) {
    for (vectors, out) in vectors.chunks(rows.len() / ROWS * VECTORS).zip(out.chunks_mut(VECTORS)) {
        InstructionSet::current().run(Multiply { rows, vectors, out });
    }
}

/// sumⱼ += Σᵢ weightⱼᵢ·rowᵢ.
pub(super) fn add_transposed<T: Real>(rows: &[T], weights: &Tile<T>, sums: &mut [T]) {
    let groups = sums.chunks_mut(rows.len() / ROWS * VECTORS);
    for (sums, weights) in groups.zip(weights.chunks(VECTORS)) {
        InstructionSet::current().run(AddTransposed { rows, weights, sums });
    }
}

struct Multiply<'a, T> {
    rows: &'a [T],
    vectors: &'a [T],
    out: &'a mut Tile<T>,
}

struct AddTransposed<'a, T> {
    rows: &'a [T],
    weights: &'a Tile<T>,
    sums: &'a mut [T],
}

macro_rules! by_count {
    ($task:ident.$tile:ident) => {
        impl<T: Real> Task for $task<'_, T> {
            type Output = ();

            #[inline(always)]
            fn with_simd<S: Simd>(self, simd: S) {
                match self.$tile.len() {
                    1 => self.run::<S, 1>(simd),
                    2 => self.run::<S, 2>(simd),
                    _ => self.run::<S, VECTORS>(simd),
                }
            }
        }
    };
}
by_count!(Multiply.out);
by_count!(AddTransposed.weights);

/// One register of each row.
#[inline(always)]
fn load<S: Simd, T: Real>(simd: S, rows: &[T], at: usize) -> [Vector<S, T>; ROWS] {
    let mut loaded = [Vector::splat(simd, T::default()); ROWS];
    for row in 0..ROWS {
        loaded[row] = Vector::load(simd, &rows[row * (rows.len() / ROWS) + at..]);
    }
    loaded
}

impl<T: Real> Multiply<'_, T> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(self, simd: S) {
        let (stride, lanes) = (self.rows.len() / ROWS, Vector::<S, T>::LANES);
        let mut sums = [[Vector::<S, T>::splat(simd, T::default()); ROWS]; N];
        for register in 0..stride / lanes {
            let entries = load(simd, self.rows, register * lanes);
            for number in 0..N {
                let vector =
                    Vector::load(simd, &self.vectors[number * stride + register * lanes..]);
                for row in 0..ROWS {
                    sums[number][row] = entries[row].mul_add(vector, sums[number][row]);
                }
            }
        }
        for number in 0..N {
            for row in 0..ROWS {
                self.out[number][row] = sums[number][row].sum();
            }
        }
    }
}

impl<T: Real> AddTransposed<'_, T> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(self, simd: S) {
        let (stride, lanes) = (self.rows.len() / ROWS, Vector::<S, T>::LANES);
        let mut weights = [[Vector::<S, T>::splat(simd, T::default()); ROWS]; N];
        for number in 0..N {
            for row in 0..ROWS {
                weights[number][row] = Vector::splat(simd, self.weights[number][row]);
            }
        }
        for register in 0..stride / lanes {
            let entries = load(simd, self.rows, register * lanes);
            for number in 0..N {
                let place = &mut self.sums[number * stride + register * lanes..];
                let mut sum = Vector::load(simd, place);
                for row in 0..ROWS {
                    sum = entries[row].mul_add(weights[number][row], sum);
                }
                sum.store(place);
            }
        }
    }
}
