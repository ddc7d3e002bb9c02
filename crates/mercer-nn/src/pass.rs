use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// What one run through a network is for.
#[derive(Clone, Debug)]
pub struct Pass {
    /// Whether dropout drops, and batch normalisation learns from the batch.
    pub is_training: bool,
    /// Whether a graph is kept for the parameters' gradients.
    pub is_tracked: bool,
    pub(crate) random: Xoshiro256PlusPlus,
}

impl Pass {
    /// A step of training. The seed decides what is dropped.
    pub fn training(seed: u64) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { is_training: true, is_tracked: true, random }
    }

    /// Prediction, which keeps no graph and changes nothing.
    #[doc(alias = "eval")]
    pub fn inference() -> Self {
        Self { is_training: false, is_tracked: false, ..Self::training(0) }
    }
}
