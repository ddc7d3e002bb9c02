use mercer_nn::require_within;

use crate::{Oversight, Result};

/// How to train a [`Recommender`](crate::Recommender).
#[derive(Clone, Debug)]
pub struct Settings {
    /// The length of an item's vector, from 2 to 1024. 128 by default.
    pub dimensions: usize,
    /// The generator's hidden layers, up to 8. 1 by default.
    pub depth: usize,
    /// The generator's epochs. By default 16, and fewer above 200,000 pairs, down to 4.
    pub epochs: Option<usize>,
    /// Whether to train the second stage, which more than doubles the time. It is by default.
    pub is_ranked: bool,
    /// Decides the first weights and every draw.
    pub seed: u64,
    /// The time limit holds for all the networks together. The observer sees each one's epochs in turn.
    pub oversight: Oversight,
}

impl Default for Settings {
    fn default() -> Self {
        let oversight = Oversight::default();
        Self { dimensions: 128, depth: 1, epochs: None, is_ranked: true, seed: 0, oversight }
    }
}

impl Settings {
    /// Fails if one is out of its range.
    pub fn check(&self) -> Result<()> {
        require_within("the dimensions", self.dimensions, 2..=1024)?;
        require_within("the depth", self.depth, 0..=8)?;
        Ok(require_within("the epochs", self.epochs.unwrap_or(1), 1..=100_000)?)
    }
}
