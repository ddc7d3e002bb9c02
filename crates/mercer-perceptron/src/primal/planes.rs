//! A few functions w·x + b, side by side across the vector lanes.
//!
//! Their weights for one column share a cache line, so a row is read once for all of them, and a
//! sparse entry costs one line where separate planes would cost eight.

use mercer_linalg::simd::vectorized;
use mercer_linalg::{Aligned, MatrixView, Row};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) const MAX_LANES: usize = 8;

/// How many planes go side by side, out of `machines`.
pub(super) fn lanes_for(machines: usize) -> usize {
    match machines {
        1 => 1,
        ..=4 => 4,
        _ => MAX_LANES,
    }
}

/// Calls a method that takes the number of lanes as a constant.
macro_rules! with_lanes {
    ($lanes:expr, $self:ident.$method:ident($($argument:expr),*)) => {
        match $lanes {
            1 => $self.$method::<1>($($argument),*),
            4 => $self.$method::<4>($($argument),*),
            _ => $self.$method::<{ $crate::primal::planes::MAX_LANES }>($($argument),*),
        }
    };
}
pub(super) use with_lanes;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Planes {
    /// Column after column, a weight for each lane. Columns past the end have weight 0.
    #[serde(serialize_with = "write", deserialize_with = "read")]
    pub(super) weights: Aligned<f64>,
    /// One for each lane.
    pub(super) biases: Vec<f64>,
}

impl Planes {
    pub(super) fn new(lanes: usize) -> Self {
        Self { weights: Aligned::default(), biases: vec![0.0; lanes] }
    }

    pub(super) fn lanes(&self) -> usize {
        self.biases.len()
    }

    /// Makes room for `width` columns. It doubles, so that growing a batch at a time is cheap.
    pub(super) fn widen(&mut self, width: usize) {
        let (old, needed) = (self.weights.len(), width * self.lanes());
        if needed > old {
            let mut weights = Aligned::zeros(needed.max(2 * old));
            weights[..old].copy_from_slice(&self.weights);
            self.weights = weights;
        }
    }

    /// Each plane's w·x + b.
    #[inline(always)]
    pub(super) fn score<const LANES: usize>(
        &self,
        x: MatrixView<'_>,
        row: Row<'_>,
    ) -> [f64; LANES] {
        let sums = match self.weights.get(..x.cols()) {
            // One plane has only the columns to spread across the lanes.
            Some(w) if LANES == 1 && !x.is_sparse() => {
                [row.sum_with(w.into(), |x, w| x * w); LANES]
            }
            _ => {
                // Two sums take turns, so that an addition need not wait for the one before.
                let (mut even, mut odd) = ([0.0; LANES], [0.0; LANES]);
                let (strips, _) = self.weights.as_chunks::<LANES>();
                row.for_each(
                    #[inline(always)]
                    |column, value| {
                        if let Some(strip) = strips.get(column) {
                            (even, odd) = (odd, plus(even, value, strip));
                        }
                    },
                );
                plus(even, 1.0, &odd)
            }
        };
        plus(sums, 1.0, &self.biases[..LANES])
    }

    /// Adds `steps` times (x, 1) to (w, b), lane by lane.
    #[inline(always)]
    pub(super) fn add<const LANES: usize>(&mut self, row: Row<'_>, steps: [f64; LANES]) {
        let (strips, _) = self.weights.as_chunks_mut::<LANES>();
        row.for_each(
            #[inline(always)]
            |column, value| strips[column] = plus(strips[column], value, &steps),
        );
        self.biases.iter_mut().zip(steps).for_each(|(bias, step)| *bias += step);
    }

    /// Writes the first `count` planes' scores at each of `rows`, a row every `stride` numbers.
    pub(super) fn write_scores<const LANES: usize>(
        &self,
        x: MatrixView<'_>,
        rows: &[u32],
        (scores, stride, count): (&mut [f64], usize, usize),
    ) {
        vectorized(
            #[inline(always)]
            || {
                for (&row, out) in rows.iter().zip(scores.chunks_mut(stride)) {
                    let scores = self.score::<LANES>(x, x.row(row as usize));
                    out[..count].iter_mut().zip(scores).for_each(|(out, score)| *out = score);
                }
            },
        );
    }

    /// Each plane's ‖w‖².
    pub(super) fn squared_norms<const LANES: usize>(&self) -> Vec<f64> {
        let mut sums = [0.0; LANES];
        for strip in self.weights.as_chunks::<LANES>().0 {
            (0..LANES).for_each(|lane| sums[lane] += strip[lane] * strip[lane]);
        }
        sums.into()
    }
}

#[inline(always)]
fn plus<const LANES: usize>(mut sums: [f64; LANES], factor: f64, terms: &[f64]) -> [f64; LANES] {
    for lane in 0..LANES {
        sums[lane] += factor * terms[lane];
    }
    sums
}

fn write<S: Serializer>(weights: &Aligned<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    weights[..].serialize(serializer)
}

fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Aligned<f64>, D::Error> {
    let values = Vec::<f64>::deserialize(deserializer)?;
    let mut weights = Aligned::zeros(values.len());
    weights.copy_from_slice(&values);
    Ok(weights)
}
