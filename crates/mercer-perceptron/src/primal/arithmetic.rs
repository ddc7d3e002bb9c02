//! Sums over one row, for a single plane or for eight side by side.
//!
//! `weights` has a weight for each lane at each slot. A single plane spreads the row's columns across
//! the vector lanes, and eight spread themselves. Either way a group is eight numbers, which is a
//! whole number of registers on any instruction set.

use mercer_linalg::Row;
use mercer_linalg::simd::{Simd, Vector};

/// Entries in a group: a cache line of values.
pub(super) const GROUP: usize = 8;

/// One row, in whole groups. Padding has the value 0 or, where there are no values, the spare slot.
#[derive(Clone, Copy)]
pub(super) enum PackedRow<'a> {
    /// The values of slots 0, 1, 2, …
    Dense(&'a [[f64; GROUP]]),
    /// Slots, and their values.
    Sparse(&'a [[u32; GROUP]], &'a [[f64; GROUP]]),
    /// Slots whose values are all 1, and the spare slot.
    Ones(&'a [[u32; GROUP]], u32),
    /// A dense row as the caller stores it, whose columns are slots.
    Unpacked(Row<'a>),
}

/// Eight numbers in registers, of which a wide instruction set uses only the first few.
#[derive(Clone, Copy)]
struct F64x8<S: Simd>([Vector<S, f64>; GROUP]);

impl<S: Simd> F64x8<S> {
    const STEP: usize = Vector::<S, f64>::LANES;

    #[inline(always)]
    fn splat(simd: S, value: f64) -> Self {
        Self([Vector::splat(simd, value); GROUP])
    }

    #[inline(always)]
    fn load(simd: S, values: &[f64]) -> Self {
        let mut eight = Self::splat(simd, 0.0);
        for part in 0..GROUP / Self::STEP {
            eight.0[part] = Vector::load(simd, &values[part * Self::STEP..]);
        }
        eight
    }

    #[inline(always)]
    fn store(&self, values: &mut [f64]) {
        for part in 0..GROUP / Self::STEP {
            self.0[part].store(&mut values[part * Self::STEP..]);
        }
    }

    /// self += a·b.
    #[inline(always)]
    fn add(&mut self, a: &Self, b: &Self) {
        for part in 0..GROUP / Self::STEP {
            self.0[part] = a.0[part].mul_add(b.0[part], self.0[part]);
        }
    }

    #[inline(always)]
    fn sum(&self) -> f64 {
        let mut sum = self.0[0];
        for part in 1..GROUP / Self::STEP {
            sum = sum + self.0[part];
        }
        sum.sum()
    }
}

/// Runs `$body` on each entry of a row, with `$turn` going round from 0 to 3.
macro_rules! for_each_entry {
    ($x:expr, |$turn:pat_param, $slot:pat_param, $value:pat_param| $body:expr) => {
        match $x {
            PackedRow::Dense(x) => {
                for (group, values) in x.iter().enumerate() {
                    for_each_entry!(@group k, |$turn, $slot, $value| $body, GROUP * group + k, values[k]);
                }
            }
            PackedRow::Sparse(slots, x) => {
                for (slots, values) in slots.iter().zip(x) {
                    for_each_entry!(@group k, |$turn, $slot, $value| $body, slots[k] as usize, values[k]);
                }
            }
            PackedRow::Unpacked(row) => row.for_each(
                #[inline(always)]
                |column, value| {
                    let ($turn, $slot, $value) = (0, column, value);
                    $body;
                },
            ),
            PackedRow::Ones(slots, _) => {
                for slots in slots {
                    for_each_entry!(@group k, |$turn, $slot, $value| $body, slots[k] as usize, 1.0);
                }
            }
        }
    };
    (@group $k:ident, |$turn:pat_param, $slot:pat_param, $value:pat_param| $body:expr, $at:expr, $is:expr) => {
        for $k in 0..GROUP {
            let ($turn, $slot, $value): (_, _, f64) = ($k % 4, $at, $is);
            $body;
        }
    };
}

#[inline(always)]
fn dot<S: Simd>(simd: S, x: &[[f64; GROUP]], z: &[[f64; GROUP]]) -> f64 {
    let (mut even, mut odd) = (F64x8::splat(simd, 0.0), F64x8::splat(simd, 0.0));
    let ((x_pairs, x_rest), (z_pairs, z_rest)) =
        (x.as_chunks::<2>(), z[..x.len()].as_chunks::<2>());
    for (x, z) in x_pairs.iter().zip(z_pairs) {
        even.add(&F64x8::load(simd, &x[0]), &F64x8::load(simd, &z[0]));
        odd.add(&F64x8::load(simd, &x[1]), &F64x8::load(simd, &z[1]));
    }
    if let ([x], [z]) = (x_rest, z_rest) {
        even.add(&F64x8::load(simd, x), &F64x8::load(simd, z));
    }
    even.add(&odd, &F64x8::splat(simd, 1.0));
    even.sum()
}

/// w·x in each lane. Several sums take turns, so that an addition need not wait for the last.
#[inline(always)]
pub(super) fn products<S: Simd, const LANES: usize>(
    simd: S,
    weights: &[[f64; LANES]],
    x: PackedRow<'_>,
) -> [f64; LANES] {
    let mut products = [0.0; LANES];
    if LANES == GROUP {
        let mut sums = [F64x8::splat(simd, 0.0); 4];
        for_each_entry!(x, |turn, slot, value| {
            sums[turn].add(&F64x8::splat(simd, value), &F64x8::load(simd, &weights[slot]))
        });
        let ([a, b, c, d], one) = (&mut sums, F64x8::splat(simd, 1.0));
        a.add(b, &one);
        c.add(d, &one);
        a.add(c, &one);
        a.store(&mut products);
    } else if let PackedRow::Dense(x) = x {
        products[0] = dot(simd, x, weights.as_flattened().as_chunks().0);
    } else if let PackedRow::Unpacked(x) = x {
        products[0] = x.sum_with(weights.as_flattened()[..x.stored()].into(), |x, w| x * w);
    } else {
        let mut sums = [0.0; 4];
        for_each_entry!(x, |turn, slot, value| sums[turn] += value * weights[slot][0]);
        products[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    products
}

/// w += step·x in each lane.
#[inline(always)]
pub(super) fn add<S: Simd, const LANES: usize>(
    simd: S,
    weights: &mut [[f64; LANES]],
    x: PackedRow<'_>,
    steps: [f64; LANES],
) {
    if LANES == GROUP {
        let steps = F64x8::load(simd, &steps);
        for_each_entry!(x, |_, slot, value| {
            add_to(simd, &mut weights[slot], &F64x8::splat(simd, value), &steps)
        });
    } else if let PackedRow::Dense(x) = x {
        for (w, x) in weights.as_flattened_mut().as_chunks_mut::<GROUP>().0.iter_mut().zip(x) {
            add_to(simd, w, &F64x8::splat(simd, steps[0]), &F64x8::load(simd, x));
        }
    } else {
        for_each_entry!(x, |_, slot, value| weights[slot][0] += value * steps[0]);
    }
    if let PackedRow::Ones(_, spare) = x {
        weights[spare as usize] = [0.0; LANES];
    }
}

#[inline(always)]
fn add_to<S: Simd>(simd: S, values: &mut [f64], a: &F64x8<S>, b: &F64x8<S>) {
    let mut sum = F64x8::load(simd, values);
    sum.add(a, b);
    sum.store(values);
}

/// ‖x‖², of a row whose columns all have slots.
#[inline(always)]
pub(super) fn squared_norm<S: Simd>(simd: S, x: PackedRow<'_>) -> f64 {
    match x {
        PackedRow::Dense(values) | PackedRow::Sparse(_, values) => dot(simd, values, values),
        // `dot` is not inlined, and so would not use the instruction set.
        PackedRow::Unpacked(x) => x.sum_with(x, |x, z| x * z),
        PackedRow::Ones(slots, spare) => {
            let last = slots.last().into_iter().flatten();
            (GROUP * slots.len() - last.filter(|&&slot| slot == spare).count()) as f64
        }
    }
}
