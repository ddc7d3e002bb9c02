//! What the page finds out for itself, each in bounded time.

mod columns;
mod importance;
mod plane;
mod regions;
#[cfg(test)]
mod tests;
mod trace;

use mercer_pipeline::Pipeline;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

pub(crate) use self::importance::{Importance, Loss};
pub(crate) use self::plane::{Legend, Plane};
pub(crate) use self::regions::Regions;
pub(crate) use self::trace::Sample;
pub use self::trace::Trace;

const MOST_SCORES: usize = 1 << 26;

/// At most `most` rows, and fewer for a model with very many scores a row. An SVM of 2,000 classes
/// has two million.
pub(crate) fn affordable(pipeline: &Pipeline, most: usize) -> usize {
    most.min(MOST_SCORES / pipeline.decision_count().max(1)).max(1)
}

/// At most `most` of `rows`, picked at random, in rising order.
pub(crate) fn sample(mut rows: Vec<usize>, most: usize, seed: u64) -> Vec<usize> {
    let mut picked =
        rows.partial_shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed), most).0.to_vec();
    picked.sort_unstable();
    picked
}
