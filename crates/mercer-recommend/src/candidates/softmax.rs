//! Sampled softmax (Bengio and Senécal 2008). A batch's classes are its own labels and some items
//! drawn evenly. Item j is among them with a chance πⱼ, so given that sample
//!
//! ```text
//! P(label = j) ∝ exp(scoreⱼ − ln πⱼ)
//! ```
//!
//! Without that correction, the commonest labels would be punished for being the commonest negatives.

use foldhash::HashMap;
use mercer_nn::{Activation, Error, Tensor};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::examples::Example;

const UNIFORM_NEGATIVES: usize = 2048;
/// Added to the score of an item that cannot be the label. −∞ would make 0 · −∞ of the loss.
const MASKED: f32 = -1e4;

/// The items that a batch touches, each with its place among them. The classes come first.
#[derive(Default)]
pub(super) struct Sample {
    pub(super) items: Vec<usize>,
    places: HashMap<u32, u32>,
    /// ln π of each class.
    corrections: Vec<f32>,
}

impl Sample {
    /// `label_shares` has each item's chance of being any one label.
    pub(super) fn draw(
        examples: &[Example],
        label_shares: &[f64],
        random: &mut Xoshiro256PlusPlus,
    ) -> Self {
        let (mut sample, items) = (Self::default(), label_shares.len());
        let labels: Vec<_> = examples.iter().flat_map(|it| it.labels.iter().copied()).collect();
        let drawn = (0..UNIFORM_NEGATIVES).map(|_| random.random_range(0..items as u32));
        labels.iter().copied().chain(drawn).for_each(|item| _ = sample.place(item));
        let correction = |&item: &usize| {
            let expected =
                labels.len() as f64 * label_shares[item] + UNIFORM_NEGATIVES as f64 / items as f64;
            (-(-expected).exp_m1()).ln() as f32
        };
        sample.corrections = sample.items.iter().map(correction).collect();
        sample
    }

    /// Adds the item if it is new.
    pub(super) fn place(&mut self, item: u32) -> u32 {
        *self.places.entry(item).or_insert_with(|| {
            self.items.push(item as usize);
            self.items.len() as u32 - 1
        })
    }

    /// The mean of −ln P(label), from each example's query, each item's vector by place, and each
    /// item's prior score by index.
    pub(super) fn loss(
        &self,
        examples: &[Example],
        queries: &Tensor,
        vectors: &Tensor,
        priors: &[f32],
    ) -> Result<Tensor, Error> {
        let classes = self.corrections.len();
        let offsets = self.items.iter().zip(&self.corrections).map(|(&item, ln)| priors[item] - ln);
        let offsets = Tensor::new(&[classes], &offsets.collect::<Vec<_>>())?;
        let weights = vectors.slice(0, 0..classes)?.permute(&[1, 0])?;
        let scores = queries.dense(&weights, Some(&offsets), Activation::Identity)?;

        let (mut mask, mut targets) =
            (Tensor::zeros(scores.shape())?, Tensor::zeros(scores.shape())?);
        let rows =
            mask.values_mut().chunks_mut(classes).zip(targets.values_mut().chunks_mut(classes));
        for (example, (mask, targets)) in examples.iter().zip(rows) {
            let known = example.known.iter().filter_map(|item| self.places.get(item));
            known.filter(|&&at| at < classes as u32).for_each(|&at| mask[at as usize] = MASKED);
            let share = 1.0 / (example.labels.len() * examples.len()) as f32;
            example.labels.iter().for_each(|item| targets[self.places[item] as usize] -= share);
        }
        Ok(scores.add(&mask)?.log_softmax()?.mul(&targets)?.sum_all()?)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// Σ over the sample of P(j)/πⱼ estimates the sum over all items, which is 1, only if the πⱼ are right.
    #[test]
    fn the_corrected_sample_has_the_normaliser_of_the_full_softmax() {
        // Half of all labels are among 200 common items, and half among 50,000 rare ones.
        let shares: Vec<_> =
            (0..50_200).map(|item| 0.5 / if item < 200 { 200.0 } else { 5e4 }).collect();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let labels = (0..1000).map(|at| random.random_range([0..200, 200..50_200][at % 2].clone()));
        let examples =
            [Example { known: vec![], history: vec![], age: 0.0, labels: labels.collect() }];
        let sample = Sample::draw(&examples, &shares, &mut random);

        let priors: Vec<_> = shares.iter().map(|share: &f64| share.ln() as f32).collect();
        let [query, vectors] =
            [1, sample.items.len()].map(|rows| Tensor::zeros(&[rows, 2]).unwrap());
        let loss = sample.loss(&examples, &query, &vectors, &priors).unwrap().item().unwrap();
        let cost =
            |item: &u32| sample.corrections[sample.places[item] as usize] - priors[*item as usize];
        let full = examples[0].labels.iter().map(cost).sum::<f32>() / 1000.0;
        assert!((loss - full).abs() < 0.02, "{loss} against {full}");
    }
}
