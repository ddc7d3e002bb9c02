//! A few functions w·x + b, side by side across the vector lanes.
//!
//! Their weights for one column share a cache line, so a row is read once for all of them, and a
//! sparse entry costs one line where separate planes would cost eight.

use mercer_linalg::Aligned;
use mercer_linalg::simd::{InstructionSet, Simd, Task};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::arithmetic::{self, GROUP, PackedRow};
use super::packed::{Packed, for_each_point};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Planes {
    /// Slot after slot, a weight for each lane. The slots come in whole groups, with one spare.
    #[serde(serialize_with = "write", deserialize_with = "read")]
    pub(super) weights: Aligned<f64>,
    /// One for each lane.
    pub(super) biases: Vec<f64>,
}

impl Planes {
    pub(super) fn new(lanes: usize) -> Self {
        Self { weights: Aligned::zeros(GROUP * lanes), biases: vec![0.0; lanes] }
    }

    pub(super) fn lanes(&self) -> usize {
        self.biases.len()
    }

    /// Makes room for `width` slots. It doubles, so that growing a batch at a time is cheap.
    pub(super) fn widen(&mut self, width: usize) {
        let (old, needed) =
            (self.weights.len(), (width + 1).next_multiple_of(GROUP) * self.lanes());
        if needed > old {
            let mut weights = Aligned::zeros(needed.max(2 * old));
            weights[..old].copy_from_slice(&self.weights);
            self.weights = weights;
        }
    }

    #[inline(always)]
    pub(super) fn as_lanes<const LANES: usize>(&mut self) -> Lanes<'_, LANES> {
        let biases = &mut self.biases.as_chunks_mut().0[0];
        Lanes { weights: self.weights.as_chunks_mut().0, biases }
    }

    /// Every lane's score at each of `places`, one row after another.
    pub(super) fn scores(&self, x: &Packed<'_>, places: &[u32]) -> Vec<f64> {
        match self.lanes() {
            1 => InstructionSet::current().run(Scores::<1>(self, x, places)),
            _ => InstructionSet::current().run(Scores::<GROUP>(self, x, places)),
        }
    }

    /// Takes one plane from `other`, which has the same shape.
    pub(super) fn copy_lane(&mut self, other: &Self, lane: usize) {
        let pairs = self.weights[lane..].iter_mut().zip(&other.weights[lane..]);
        pairs.step_by(other.lanes()).for_each(|(weight, other)| *weight = *other);
        self.biases[lane] = other.biases[lane];
    }

    /// Each plane's ‖w‖² and b.
    pub(super) fn sizes(&self) -> Vec<(f64, f64)> {
        let mut sums = [0.0; GROUP];
        for group in self.weights.as_chunks::<GROUP>().0 {
            sums.iter_mut().zip(group).for_each(|(sum, weight)| *sum += weight * weight);
        }
        let norms = sums.chunks(GROUP / self.lanes()).map(|parts| parts.iter().sum());
        norms.zip(self.biases.iter().copied()).collect()
    }
}

/// [`Planes`] whose number is known when compiling.
pub(super) struct Lanes<'a, const LANES: usize> {
    weights: &'a mut [[f64; LANES]],
    biases: &'a mut [f64; LANES],
}

impl<const LANES: usize> Lanes<'_, LANES> {
    /// Each plane's w·x + b.
    #[inline(always)]
    pub(super) fn score<S: Simd>(&self, simd: S, x: PackedRow<'_>) -> [f64; LANES] {
        score(simd, self.weights, self.biases, x)
    }

    /// Adds `steps` times x to w, and `bias_steps` to b, lane by lane.
    #[inline(always)]
    pub(super) fn add<S: Simd>(
        &mut self,
        simd: S,
        x: PackedRow<'_>,
        steps: [f64; LANES],
        bias_steps: [f64; LANES],
    ) {
        arithmetic::add(simd, self.weights, x, steps);
        self.biases.iter_mut().zip(bias_steps).for_each(|(bias, step)| *bias += step);
    }
}

#[inline(always)]
fn score<S: Simd, const LANES: usize>(
    simd: S,
    weights: &[[f64; LANES]],
    biases: &[f64; LANES],
    x: PackedRow<'_>,
) -> [f64; LANES] {
    let mut scores = arithmetic::products(simd, weights, x);
    scores.iter_mut().zip(biases).for_each(|(score, bias)| *score += bias);
    scores
}

struct Scores<'a, const LANES: usize>(&'a Planes, &'a Packed<'a>, &'a [u32]);

impl<const LANES: usize> Task for Scores<'_, LANES> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f64> {
        let Self(planes, x, places) = self;
        let (weights, biases) = (planes.weights.as_chunks().0, &planes.biases.as_chunks().0[0]);
        let mut scores = Vec::<[f64; LANES]>::with_capacity(places.len());
        for_each_point!(x, places, LANES, |place, x| {
            scores.push(score(simd, weights, biases, x))
        });
        scores.into_flattened()
    }
}

fn write<S: Serializer>(weights: &Aligned<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    mercer_linalg::long_vec::serialize(weights, serializer)
}

fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Aligned<f64>, D::Error> {
    let values: Vec<f64> = mercer_linalg::long_vec::deserialize(deserializer)?;
    let mut weights = Aligned::zeros(values.len());
    weights.copy_from_slice(&values);
    Ok(weights)
}
