//! From a table and its tracks to a model: factorise, and then regress the tracks' vectors on their sound.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use mercer_estimator::{Fit, HasStatus, Oversight, Status};
use mercer_nn::{Init, Layer, Tensor, Trainer, loss};
use mercer_recommend::Interactions;
use mercer_recommend::factorisation::{self, Confidence, Factorisation};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::excerpt::{BANDS, FRAMES};
use crate::model::{Description, TargetScaling};
use crate::network::Network;
use crate::{Error, Excerpt, Model, Naming, Track, UserFactors};

const BATCH: usize = 32;
/// A step sees a random stretch of so many frames of each excerpt.
const CROP: usize = 96;
/// By default there are so many epochs, or more if it takes more to reach so many steps.
const EPOCHS: usize = 10;
const STEPS: usize = 600;

/// The settings of the factorisation and of the network.
#[derive(Clone, Debug)]
pub struct Training {
    /// The length of a latent vector. 32 by default.
    pub factors: usize,
    /// The factorisation's λ. 10 by default.
    pub regularisation: f64,
    /// How its amounts become weights.
    pub confidence: Confidence,
    /// In each layer of the network. 64 by default.
    pub filters: usize,
    /// Passes over the excerpts. By default 10, or more for few tracks.
    pub epochs: Option<usize>,
    /// AdamW's rate at its peak. It rises for a tenth of the steps, and falls along a cosine.
    pub rate: f64,
    /// What the model will say of how its tracks are named.
    pub naming: Naming,
    /// Decides the first vectors and weights, the batches, the stretches and dropout.
    pub seed: u64,
    /// The factorisation may take half of the time. A limit on iterations is the network's.
    pub oversight: Oversight,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            factors: 32,
            regularisation: 10.0,
            confidence: Confidence::default(),
            filters: 64,
            epochs: None,
            rate: 3e-3,
            naming: Naming::Name,
            seed: 0,
            oversight: Oversight::default(),
        }
    }
}

/// How each stage of training went.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Report {
    pub factorisation: factorisation::Report,
    pub network: mercer_nn::Report,
}

impl HasStatus for Report {
    /// `Trained`, or why one of the stages stopped short.
    fn status(&self) -> Status {
        let stages = [self.network.status, self.factorisation.status];
        stages.into_iter().find(|it| !it.is_success()).unwrap_or(self.network.status)
    }
}

impl Training {
    /// Fails if a setting is out of its range, as `fit` would.
    pub fn check(&self) -> Result<(), Error> {
        Network::check(self.filters)?;
        if self.epochs == Some(0) || !(self.rate > 0.0 && self.rate <= 1.0) {
            let fault = "there must be at least one epoch, and a rate above 0 and at most 1";
            return Err(Error::Setting(fault.into()));
        }
        self.factorisation(Duration::ZERO).check()
    }

    /// Learns from those of the `tracks` that someone played, on the current rayon pool. Neither the
    /// factorisation nor the network sees anything of those that are `held_out`, so that
    /// [`Model::auc`] can score them as new tracks.
    pub fn fit(
        &self,
        plays: &Interactions,
        tracks: &[Track],
        held_out: &[Track],
    ) -> Result<Fit<Model, Report>, Error> {
        self.check()?;
        let (start, item_of) = (Instant::now(), |track: &Track| plays.items().find(&track.id));
        let hidden: HashSet<_> = held_out.iter().filter_map(item_of).collect();
        let shown = plays.filter(|_, item| !hidden.contains(&item));
        let factors = self.factorisation(start.elapsed()).fit(&shown)?;
        drop(shown);

        let vector_of = |track| Some((track, factors.model.item(item_of(track)?)));
        let mut paired: Vec<_> = tracks.iter().filter_map(vector_of).collect();
        paired.retain(|(_, vector)| vector.iter().any(|&value| value != 0.0));
        let scaling =
            TargetScaling::of(&paired.iter().map(|&(_, vector)| vector).collect::<Vec<_>>())?;
        let targets: Vec<_> = paired.iter().map(|(_, vector)| scaling.to_target(vector)).collect();
        let examples: Vec<_> = (paired.iter().zip(&targets))
            .flat_map(|((track, _), target)| track.excerpts().map(|excerpt| (excerpt, &target[..])))
            .collect();

        let network = Network::new(self.filters, self.factors, &mut Init::he(self.seed))?;
        let users = UserFactors::new(plays, &factors.model);
        let limits = self.oversight.limits.after(start.elapsed());
        let report = self.trainer(examples.len()).limits(limits).fit_prepared(
            &network,
            examples.len(),
            |rows, seed| self.batch(rows.iter().map(|&row| examples[row]), seed.unwrap_or(0)),
            |(x, targets), pass| loss::quadratic(&network.forward(&x, pass)?, &targets, None),
        )?;

        let report = Report { factorisation: factors.report, network: report };
        let (naming, filters, status) = (self.naming, self.filters, report.status());
        let description =
            Description { naming, filters, tracks: paired.len(), status, scaling, users };
        Ok(Fit { model: Model { description, network }, report })
    }

    fn factorisation(&self, elapsed: Duration) -> Factorisation {
        let mut oversight = self.oversight.after(elapsed);
        oversight.limits.time = oversight.limits.time.map(|time| time / 2);
        oversight.limits.iterations = None;
        Factorisation::new(self.factors)
            .regularisation(self.regularisation)
            .confidence(self.confidence)
            .seed(self.seed)
            .oversight(oversight)
    }

    fn trainer(&self, examples: usize) -> Trainer {
        // A last batch of two or three would spoil batch normalisation's statistics.
        let size = (BATCH..examples).find(|size| !(1..BATCH / 2).contains(&(examples % size)));
        let size = size.unwrap_or(examples);
        let steps = examples.div_ceil(size);
        let epochs = self.epochs.unwrap_or(EPOCHS.max(STEPS.div_ceil(steps)));
        let trainer = Trainer::adamw(self.rate, epochs, steps, 10).batch_size(size);
        trainer.seed(self.seed).oversight(self.oversight.clone())
    }

    fn batch<'a>(
        &self,
        examples: impl ExactSizeIterator<Item = (&'a Excerpt, &'a [f32])>,
        seed: u64,
    ) -> Result<(Tensor, Tensor), mercer_nn::Error> {
        let (mut random, count) = (Xoshiro256PlusPlus::seed_from_u64(seed), examples.len());
        let mut targets = Vec::with_capacity(count * self.factors);
        let x = Tensor::build(&[count, 1, CROP, BANDS], |x| {
            for (x, (excerpt, target)) in x.chunks_mut(CROP * BANDS).zip(examples) {
                excerpt.write(random.random_range(0..=FRAMES - CROP), x);
                targets.extend(target);
            }
        })?;
        Ok((x, Tensor::new(&[count, self.factors], &targets)?))
    }
}
