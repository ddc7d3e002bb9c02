//! Products of a few rows of a matrix with a few vectors. A large matrix is then read from memory
//! once for all the vectors, and unlike GEMM, nothing is packed.
//!
//! The rows are equally long, and a multiple of [`MAX_LANES`]. The vectors start `stride` apart.

// Indexed loops of fixed length keep the tile in registers.
#![allow(clippy::needless_range_loop)]

use crate::simd::{MAX_LANES, Simd, Task, Vector};
use crate::{InstructionSet, Real};

/// Rows in a register tile.
pub const ROWS: usize = 4;
/// Vectors in a register tile.
const VECTORS: usize = 3;

/// The rows, and where the vectors start.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a, T> {
    set: InstructionSet,
    rows: [&'a [T]; ROWS],
    stride: usize,
}

impl<'a, T: Real> Rows<'a, T> {
    /// Panics if the rows' length is not a multiple of [`MAX_LANES`].
    pub fn new(set: InstructionSet, rows: [&'a [T]; ROWS], stride: usize) -> Self {
        assert!(rows[0].len().is_multiple_of(MAX_LANES));
        Self { set, rows, stride }
    }

    /// outⱼᵢ = rowᵢ·vectorⱼ.
    #[inline(never)]
    pub fn multiply(self, vectors: &[T], out: &mut [[T; ROWS]]) {
        for (vectors, out) in vectors.chunks(self.stride * VECTORS).zip(out.chunks_mut(VECTORS)) {
            self.set.run(Multiply { rows: self, vectors, out });
        }
    }

    /// vectorⱼ += Σᵢ weightⱼᵢ·rowᵢ.
    #[inline(never)]
    pub fn add_to(self, vectors: &mut [T], weights: &[[T; ROWS]]) {
        let groups = vectors.chunks_mut(self.stride * VECTORS);
        for (vectors, weights) in groups.zip(weights.chunks(VECTORS)) {
            self.set.run(AddTo { rows: self, vectors, weights });
        }
    }

    /// One register of each row.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> [Vector<S, T>; ROWS] {
        let mut loaded = [Vector::splat(simd, T::default()); ROWS];
        for row in 0..ROWS {
            loaded[row] = Vector::load(simd, &self.rows[row][at..]);
        }
        loaded
    }
}

struct Multiply<'a, T> {
    rows: Rows<'a, T>,
    vectors: &'a [T],
    out: &'a mut [[T; ROWS]],
}

struct AddTo<'a, T> {
    rows: Rows<'a, T>,
    vectors: &'a mut [T],
    weights: &'a [[T; ROWS]],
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
by_count!(AddTo.weights);

impl<T: Real> Multiply<'_, T> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(self, simd: S) {
        let Self { rows, vectors, out } = self;
        let (len, lanes) = (rows.rows[0].len(), Vector::<S, T>::LANES);
        assert!(rows.rows.iter().all(|row| row.len() == len));
        let vectors: [&[T]; N] = std::array::from_fn(|at| &vectors[at * rows.stride..][..len]);
        let mut sums = [[Vector::<S, T>::splat(simd, T::default()); ROWS]; N];
        for register in 0..len / lanes {
            let entries = rows.load(simd, register * lanes);
            for number in 0..N {
                let vector = Vector::load(simd, &vectors[number][register * lanes..]);
                for row in 0..ROWS {
                    sums[number][row] = entries[row].mul_add(vector, sums[number][row]);
                }
            }
        }
        for number in 0..N {
            for row in 0..ROWS {
                out[number][row] = sums[number][row].sum();
            }
        }
    }
}

impl<T: Real> AddTo<'_, T> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(self, simd: S) {
        let Self { rows, vectors, weights } = self;
        let (len, lanes) = (rows.rows[0].len(), Vector::<S, T>::LANES);
        assert!(rows.rows.iter().all(|row| row.len() == len));
        let mut each = vectors.chunks_mut(rows.stride);
        let vectors: [&mut [T]; N] =
            std::array::from_fn(|_| &mut each.next().unwrap_or_default()[..len]);
        let mut factors = [[Vector::<S, T>::splat(simd, T::default()); ROWS]; N];
        for number in 0..N {
            for row in 0..ROWS {
                factors[number][row] = Vector::splat(simd, weights[number][row]);
            }
        }
        for register in 0..len / lanes {
            let entries = rows.load(simd, register * lanes);
            for number in 0..N {
                let place = &mut vectors[number][register * lanes..];
                let mut sum = Vector::load(simd, place);
                for row in 0..ROWS {
                    sum = entries[row].mul_add(factors[number][row], sum);
                }
                sum.store(place);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T: Real>(set: InstructionSet, count: usize) {
        // Small whole numbers, so that every sum is exact.
        let (len, stride, entry) = (32, 35, |at: usize| (at * at % 11) as f64 - 5.0);
        let all = Vec::from_iter((0..ROWS * len + count * stride).map(|at| T::from_f64(entry(at))));
        let (matrix, mut vectors) = (&all[count * stride..], all[..count * stride].to_vec());
        let rows = Rows::new(set, std::array::from_fn(|row| &matrix[row * len..][..len]), stride);
        let of_row = |row: usize, at: usize| entry(count * stride + row * len + at);
        let dot = |row, number: usize| -> f64 {
            (0..len).map(|at| of_row(row, at) * entry(number * stride + at)).sum()
        };
        let mut tile = vec![[T::default(); ROWS]; count];
        rows.multiply(&vectors, &mut tile);
        rows.add_to(&mut vectors, &tile);
        for (at, found) in vectors.into_iter().enumerate() {
            let terms = (0..ROWS).filter(|_| at % stride < len);
            let added: f64 =
                terms.map(|row| dot(row, at / stride) * of_row(row, at % stride)).sum();
            assert_eq!(found.into(), entry(at) + added, "{set}");
        }
    }

    #[test]
    fn both_products_are_the_naive_ones_on_every_instruction_set() {
        for set in InstructionSet::available() {
            check::<f32>(set, 5);
            check::<f64>(set, 4);
        }
    }
}
