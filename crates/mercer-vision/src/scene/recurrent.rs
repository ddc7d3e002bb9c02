//! One network, applied again to its own output (Pinheiro and Collobert 2014).
//!
//! With no belief at first, the scores of step t are sₜ = f(image, softmax sₜ₋₁). Each step sees
//! what the last one made of the neighbours, so the context grows with no more filters. Training
//! holds every step to the labels.

use super::stage::{Network, Stage, chain, halving, spread};
use mercer_nn::{Dense, Error, Init, Layer, Module, Parts, Pass, Tensor, parts};

pub(super) struct Recurrent {
    steps: usize,
    /// The part of f that sees only the image, and so is computed once.
    features: Vec<Stage>,
    feedback: Dense,
    context: Vec<Stage>,
    classifier: Dense,
}

impl Recurrent {
    pub(super) fn new(
        steps: usize,
        width: usize,
        classes: usize,
        init: &mut Init,
    ) -> Result<Self, Error> {
        let channels = 2 * width;
        Ok(Self {
            steps,
            features: vec![
                Stage::new([3, width], halving(), 1, init)?,
                Stage::new([width, channels], halving(), 1, init)?,
                Stage::new([channels, channels], spread(1), 1, init)?,
            ],
            feedback: Dense::new(classes, channels, init)?.without_bias(),
            context: vec![
                Stage::new([channels, channels], spread(3), steps, init)?,
                Stage::new([channels, channels], spread(1), steps, init)?,
            ],
            classifier: Dense::new(channels, classes, init)?,
        })
    }
}

impl Network for Recurrent {
    fn scores(&self, images: &Tensor, pass: &mut Pass) -> Result<Vec<Tensor>, Error> {
        let features = chain(&self.features, images, 0, pass)?;
        let mut scores: Vec<Tensor> = Vec::new();
        for step in 0..self.steps {
            let input = match scores.last() {
                Some(last) => features.add(&self.feedback.forward(&last.softmax()?, pass)?)?,
                None => features.clone(),
            };
            scores.push(self.classifier.forward(&chain(&self.context, &input, step, pass)?, pass)?);
        }
        Ok(scores)
    }
}

impl Module for Recurrent {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: features, feedback, context, classifier]
    }
}
