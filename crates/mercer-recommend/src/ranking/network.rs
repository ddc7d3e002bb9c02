//! Weighted logistic regression. Every row is a negative with the weight 1, and one with an
//! interaction is also a positive with its amount a as its weight:
//!
//! ```text
//! loss = −a ln σ(z) − ln(1 − σ(z))
//! ```
//!
//! Its mean is least where the odds eᶻ equal the mean of a. Counting only the other rows as
//! negatives would give that mean over the chance of no interaction, which is close only if
//! interactions are rare.
//!
//! A few huge amounts make that loss noisy. So z is the sum of two outputs, and the first also has
//! an auxiliary loss, on whether a > 0. The second is free, so the optimum stays.

use mercer_monitor::Oversight;
use mercer_nn::{Adam, Error, Init, Layer, Pass, Report, Sequential, Tensor, Trainer, loss};

use crate::tower::tower;

const HIDDEN: [usize; 2] = [32, 16];
/// The weight of the auxiliary loss.
const AUXILIARY_WEIGHT: f64 = 10.0;
/// Added to each variance. A feature that hardly varies would otherwise be magnified, along with its
/// drift from the auxiliary generator's rows to the whole table.
const FLOOR: f32 = 0.1;
const BATCH: usize = 1024;
/// The rows that training goes through, counting each epoch's anew, if that takes 2 to 30 epochs.
const ROW_BUDGET: usize = 5_000_000;

pub(crate) struct Ranker {
    /// Each feature's mean, and about one over its deviation.
    pub(crate) scaling: [Tensor; 2],
    /// ln of the mean amount, which is added to the tower's first output.
    pub(crate) base: f32,
    pub(crate) tower: Sequential,
}

pub(crate) fn new_tower(features: usize, init: &mut Init) -> Result<Sequential, Error> {
    tower(features, &HIDDEN, 2, init)
}

impl Ranker {
    /// `features` has a row for each of the `amounts`, some of which are above 0.
    pub(crate) fn fit(
        features: &Tensor,
        amounts: &[f32],
        seed: u64,
        oversight: Oversight,
    ) -> Result<(Self, Report), Error> {
        let means = features.mean(0)?;
        let variances = features.sub(&means)?.square()?.mean(0)?;
        // A feature that was constant has taught nothing, whatever it is later.
        let factor = |&it: &f32| if it > 1e-6 { (it + FLOOR).powf(-0.5) } else { 0.0 };
        let factors = variances.values().iter().map(factor);
        let scaling = [means, Tensor::new(variances.shape(), &factors.collect::<Vec<_>>())?];
        let mean = amounts.iter().map(|&it| f64::from(it)).sum::<f64>() / amounts.len() as f64;
        let tower = new_tower(features.shape()[1], &mut Init::he(seed))?;
        let ranker = Self { scaling, base: mean.ln() as f32, tower };

        let epochs = (ROW_BUDGET / amounts.len()).clamp(2, 30);
        let trainer = Trainer::new(Adam::decoupled(0.1), 0.003).annealed().epochs(epochs);
        let trainer = trainer.batch_size(BATCH).seed(seed).oversight(oversight);
        let report = trainer.fit(&ranker.tower, amounts.len(), |rows, pass| {
            // The two terms as one, with the weight 1 + a and the target a/(1 + a).
            let weights: Vec<_> = rows.iter().map(|&row| 1.0 + amounts[row]).collect();
            let targets: Vec<_> =
                rows.iter().map(|&row| amounts[row] / (1.0 + amounts[row])).collect();
            let labels: Vec<_> = rows.iter().map(|&row| f32::from(amounts[row] > 0.0)).collect();
            let column = |values: &[f32]| Tensor::new(&[rows.len(), 1], values);
            let outputs = ranker.outputs(&features.select(0, rows)?, pass)?;
            let weighted = loss::logistic(&outputs.sum(1)?, &column(&targets)?, Some(&weights))?;
            let plain = loss::logistic(&outputs.slice(1, 0..1)?, &column(&labels)?, None)?;
            Ok(weighted.add(&plain.scale(AUXILIARY_WEIGHT)?)?)
        })?;
        Ok((ranker, report))
    }

    fn outputs(&self, features: &Tensor, pass: &mut Pass) -> Result<Tensor, Error> {
        let scaled = features.sub(&self.scaling[0])?.mul(&self.scaling[1])?;
        Ok(self.tower.forward(&scaled, pass)?.add(&Tensor::new(&[2], &[self.base, 0.0])?)?)
    }

    /// The expected amount of each row.
    pub(crate) fn odds(&self, features: &Tensor) -> Result<Vec<f32>, Error> {
        let log_odds = self.outputs(features, &mut Pass::inference())?.sum(1)?;
        Ok(log_odds.values().iter().map(|z| z.exp()).collect())
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_odds_are_the_expected_amount_even_where_interactions_are_common() {
        // One feature sets the chance of an interaction, and the other its mean amount.
        let cases = [[0.1, 1.0], [0.1, 6.0], [0.8, 1.0], [0.8, 6.0], [0.4, 3.0]];
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let rows: Vec<[f32; 2]> = cases.into_iter().cycle().take(40_000).collect();
        let draw = |&[chance, mean]: &[f32; 2]| {
            f32::from(random.random::<f32>() < chance) * mean * random.random_range(0.5..1.5)
        };
        let amounts: Vec<_> = rows.iter().map(draw).collect();
        let features = Tensor::new(&[rows.len(), 2], rows.as_flattened()).unwrap();
        let (ranker, _) = Ranker::fit(&features, &amounts, 0, Oversight::default()).unwrap();
        for (odds, [chance, mean]) in ranker.odds(&features).unwrap().into_iter().zip(cases) {
            assert!((odds / (chance * mean) - 1.0).abs() < 0.1, "{odds} for {chance} × {mean}");
        }
    }
}
