//! Soft attention over the locations of an image, with its gate and its penalty.
//!
//! With aᵢ the features of location i, and h the decoder's state:
//!
//! - eᵢ = tanh(U aᵢ) · W h / √d, for vectors of length d, and α = softmax e, say where to look;
//! - β = σ(w · h) says whether to look at all;
//! - the context is z = β Σ αᵢ aᵢ.
//!
//! The paper scores a location with a perceptron, v · tanh(U aᵢ + W h). There h acts only through the
//! bend of tanh, so on a small set it learns to look at the same locations for every word.

use mercer_nn::{Activation, Dense, Error, Init, Layer, Module, Parts, Pass, Tensor, parts};

/// The annotation vectors, which are attended to. Both are [image, location, feature].
pub(super) struct Annotations {
    /// a.
    pub(super) features: Tensor,
    /// tanh(U a), which is the same for every word.
    keys: Tensor,
}

/// One step of attention, for each caption of a batch.
pub(super) struct AttentionStep {
    /// α, as [caption, location].
    pub(super) weights: Tensor,
    /// z, as [caption, feature].
    pub(super) context: Tensor,
}

pub(super) struct Attention {
    key: Dense,
    query: Dense,
    gate: Dense,
}

impl Attention {
    /// For features and states of this width.
    pub(super) fn new(width: usize, init: &mut Init) -> Result<Self, Error> {
        let inner = width.div_ceil(4);
        Ok(Self {
            key: Dense::new(width, inner, init)?,
            query: Dense::new(width, inner, init)?.without_bias(),
            gate: Dense::new(width, 1, init)?,
        })
    }

    pub(super) fn locations(
        &self,
        features: Tensor,
        pass: &mut Pass,
    ) -> Result<Annotations, Error> {
        let keys = self.key.forward_then(&features, Activation::Tanh, pass)?;
        Ok(Annotations { keys, features })
    }

    /// Row k of `state` attends to image `images[k]`.
    pub(super) fn attend(
        &self,
        locations: &Annotations,
        images: &[usize],
        state: &Tensor,
        pass: &mut Pass,
    ) -> Result<AttentionStep, Error> {
        let [captions, count, inner] =
            [images.len(), locations.keys.shape()[1], locations.keys.shape()[2]];
        let query = self.query.forward(state, pass)?.scale(1.0 / (inner as f64).sqrt())?;
        let query = query.reshape(&[captions, 1, inner])?;
        let scores = locations.keys.select(0, images)?.mul(&query)?.sum(2)?;
        let weights = scores.reshape(&[captions, count])?.softmax()?;
        let gate = self.gate.forward_then(state, Activation::Sigmoid, pass)?;
        let features = locations.features.select(0, images)?;
        let mean = weights.reshape(&[captions, 1, count])?.matmul(&features)?;
        Ok(AttentionStep { context: mean.reshape(state.shape())?.mul(&gate)?, weights })
    }
}

impl Module for Attention {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: key, query, gate]
    }
}

/// The doubly stochastic penalty, Σᵢ (1 − Σₜ αₜᵢ)² over all captions, which asks that each location be
/// attended to some time. `weights` has α for each step, whose captions are the first of the last's.
pub(super) fn penalty(weights: &[Tensor]) -> Result<Tensor, Error> {
    let Some(first) = weights.first() else { return Ok(Tensor::scalar(0.0)) };
    let mut unseen = first.build_like(|ones| ones.fill(1.0));
    for step in weights {
        let ended = Tensor::zeros(&[first.shape()[0] - step.shape()[0], first.shape()[1]])?;
        unseen = unseen.sub(&Tensor::concat(&[step, &ended], 0)?)?;
    }
    Ok(unseen.square()?.sum_all()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_follows_its_equations() {
        // With a width of 1, and no bias at first, each weight is one number.
        let (attention, pass) =
            (Attention::new(1, &mut Init::he(3)).unwrap(), &mut Pass::inference());
        let Attention { key, query, gate } = &attention;
        let [u, w, gate] = [key, query, gate].map(|it| it.weight.value().values()[0]);
        let (a, h) = ([0.5_f32, -1.0, 2.0], 0.7);
        let features = Tensor::new(&[2, 3, 1], &[[9.0; 3], a].concat()).unwrap();
        let locations = attention.locations(features, pass).unwrap();
        let attended =
            attention.attend(&locations, &[1], &Tensor::new(&[1, 1], &[h]).unwrap(), pass).unwrap();

        let odds = a.map(|a| ((u * a).tanh() * w * h).exp());
        let alpha = odds.map(|one| one / odds.iter().sum::<f32>());
        let z = (0..3).map(|i| alpha[i] * a[i]).sum::<f32>() / (1.0 + (-gate * h).exp());
        let mut weights = attended.weights.values().iter().zip(alpha);
        assert!(weights.all(|(found, alpha)| (found - alpha).abs() < 1e-5));
        assert!((attended.context.item().unwrap() - z).abs() < 1e-5);
    }

    #[test]
    fn the_penalty_sums_each_caption_over_its_own_steps() {
        let steps =
            [Tensor::new(&[2, 2], &[0.25, 0.75, 0.5, 0.5]), Tensor::new(&[1, 2], &[1.0, 0.0])];
        let expected = 2.0 * 0.25 * 0.25 + 2.0 * 0.5 * 0.5;
        assert_eq!(penalty(&steps.map(Result::unwrap)).unwrap().item().unwrap(), expected);
    }
}
