use mercer_data::input::{check_count, kept_rows, rows};
use mercer_data::{Classes, class_pairs, most_probable, pair_number};
use mercer_linalg::{IntoMatrix, MatrixView};

use super::groups::Groups;
use super::{Calibration, Pair, couple, vote};
use crate::machines::Machines;
use crate::methods::model_methods;
use crate::{Certificate, Error, Kernel, Result};

/// How near 0 or 1 a pair's probability may come. Coupling needs every class to have a chance.
const LEAST_PROBABILITY: f64 = 1e-7;
const COUPLING_TOLERANCE: f64 = 1e-8;

mercer_data::checked_serde! {
    /// A trained classifier.
    #[derive(Clone, Debug)]
    pub struct SvcModel<K, L> {
        pub(super) classes: Classes<L>,
        /// C for each class, with its weight.
        pub(super) costs: Vec<f64>,
        /// ν, and what it multiplied each pair's costs by.
        pub(super) nu: Option<(f64, Vec<f64>)>,
        /// One for each pair.
        pub(super) calibrations: Option<Vec<Calibration>>,
        pub(super) machines: Machines<K>,
    }
}

impl<K, L> SvcModel<K, L> {
    fn is_consistent(&self) -> bool {
        let count = self.classes.labels().len();
        let pairs = count * count.saturating_sub(1) / 2;
        let is_curve = |curve: &Calibration| curve.slope.is_finite() && curve.intercept.is_finite();
        let are_curves = |all: &Vec<_>| all.len() == pairs && all.iter().all(is_curve);
        count >= 2
            && self.costs.len() == count
            && self.nu.as_ref().is_none_or(|(_, scales)| scales.len() == pairs)
            && self.calibrations.as_ref().is_none_or(are_curves)
            && self.machines.is_consistent(pairs)
    }
}

model_methods!(SvcModel<K, L>.machines => L);

impl<K: Kernel, L: PartialOrd + Clone> SvcModel<K, L> {
    /// The class of each row. If the model has probabilities, it is the one whose probability times
    /// its [weight](Self::class_weights) is the highest. If not, it is the one that wins the most
    /// pairs by [`scores`](Self::scores). Of those that tie, the earliest.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<L>> {
        if self.has_probabilities() {
            Ok(self.decide(&self.probabilities(x)?))
        } else {
            self.vote(x)
        }
    }

    /// The class of each row of `probabilities`.
    pub(super) fn decide(&self, probabilities: &[f64]) -> Vec<L> {
        let weights = self.class_weights();
        let winner = |row| self.classes()[most_probable(row, |class| weights[class])].clone();
        probabilities.chunks(weights.len()).map(winner).collect()
    }

    /// Each class's weight, as a share of the largest. Under a hard margin all are 1.
    pub fn class_weights(&self) -> Vec<f64> {
        let largest = self.costs.iter().copied().fold(0.0, f64::max);
        self.costs.iter().map(|&cost| if cost == largest { 1.0 } else { cost / largest }).collect()
    }

    /// The class that wins the most pairs at each row, even if the model has probabilities.
    pub fn vote<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<L>> {
        let winners = vote::winners(&self.machines, self.costs.len(), rows(x)?.view())?;
        Ok(winners.into_iter().map(|class| self.classes()[class].clone()).collect())
    }

    /// Whether it was fitted with [`Svc::probability`](crate::Svc::probability).
    pub fn has_probabilities(&self) -> bool {
        self.calibrations.is_some()
    }

    /// The probability of each of [`classes`](Self::classes), one row after another. They are
    /// calibrated to the classes' true shares, whatever the class weights.
    #[doc(alias = "predict_proba")]
    pub fn probabilities<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>> {
        let (curves, classes) =
            (self.calibrations.as_ref().ok_or(Error::NoProbabilities)?, self.costs.len());
        self.machines.map_scores(rows(x)?.view(), classes, |scores, probabilities| {
            let later = |pair: usize| curves[pair].probability(scores[pair]);
            if classes == 2 {
                return probabilities.copy_from_slice(&[1.0 - later(0), later(0)]);
            }
            let beats = |i, j| {
                1.0 - later(pair_number(classes, i, j))
                    .clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY)
            };
            probabilities.copy_from_slice(&couple(classes, beats, COUPLING_TOLERANCE));
        })
    }

    /// The labels, sorted.
    pub fn classes(&self) -> &[L] {
        self.classes.labels()
    }

    /// The machine for each pair of classes: (0, 1), (0, 2), …, (1, 2), … Two classes have one.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = Pair<'_, K, L>> {
        let pairs: Vec<_> = class_pairs(self.costs.len()).collect();
        pairs.into_iter().enumerate().map(|(number, classes)| Pair { model: self, number, classes })
    }

    mercer_estimator::certify_methods!(labels: L => Result<Certificate>);

    fn certify_rows(&self, x: MatrixView<'_>, y: &[L], weights: &[f64]) -> Result<Certificate> {
        check_count(x, "labels", y.len())?;
        self.machines.check_training_data(x)?;
        let groups = Groups::new(&self.classes, y, &kept_rows(x, weights)?, weights)?;
        let mut all = Certificate::EMPTY;
        for (number, pair) in class_pairs(self.costs.len()).enumerate() {
            let mut dual = groups.dual(pair, &self.costs);
            if let Some((nu, scales)) = &self.nu {
                dual = dual.with_free_margin(*nu).scaled(scales[number]);
            }
            all = all.join(self.machines.certify(number, &dual, x)?);
        }
        Ok(all)
    }
}
