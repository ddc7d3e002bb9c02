//! Trains both stages.
//!
//! A generator is too sure of the rows that it was trained on, so a ranker cannot learn from its
//! scores there. A stand-in is therefore trained without each user's latest items. It proposes
//! candidates, which are described from the earlier rows alone, and the latest items label them.

use std::time::{Duration, Instant};

use mercer_monitor::{Oversight, Status};
use mercer_nn::{Tensor, require_within};
use rayon::prelude::*;

use crate::candidates::Generator;
use crate::ranking::{Evidence, FEATURES, Ranker};
use crate::stages::FirstStage;
use crate::timelines::Timelines;
use crate::{Error, Interactions, Recommender};

/// The share of each user's items that label the ranker's examples.
const LATEST: f64 = 0.2;
/// The most users that the ranker learns from, each with a row for every candidate.
const RANKED_USERS: usize = 10_000;
/// With fewer candidates taken than this, a ranker would learn noise.
const LEAST_POSITIVES: usize = 200;

/// How to train a [`Recommender`].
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

/// How training went. A network has no certificate: held-out scores are the evidence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// `Trained`, or why it stopped before that. It then has the first stage alone.
    pub status: Status,
    /// Whether the generator [has learnt](mercer_nn::Report::has_learnt) anything.
    pub has_learnt: bool,
    /// The generator's finished epochs.
    pub epochs: usize,
    /// Its sampled softmax's loss in the last of them.
    pub training_loss: Option<f64>,
    /// The time that it all took.
    pub elapsed: Duration,
}

/// A model, and how its training went.
pub type Fit = mercer_nn::Fit<Recommender, Report>;

impl Settings {
    /// Fails if one is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        require_within("the dimensions", self.dimensions, 2..=1024)?;
        require_within("the depth", self.depth, 0..=8)?;
        Ok(require_within("the epochs", self.epochs.unwrap_or(1), 1..=100_000)?)
    }

    /// Trains on the current rayon pool.
    pub fn fit(&self, interactions: Interactions) -> Result<Fit, Error> {
        self.check()?;
        let (start, oversight) = (Instant::now(), &self.oversight);
        let (monitor, left) = (oversight.monitor(1), || oversight.after(start.elapsed()));
        let timelines = Timelines::new(&interactions);
        if !can_teach(&timelines) {
            return Err(Error::Data(
                "no user has taken two items, so there is nothing to learn".into(),
            ));
        }
        let usual = (7200.0 / (interactions.pairs() as f64).sqrt()) as usize;
        let epochs = self.epochs.unwrap_or(usual.clamp(4, 16));
        // The model needs this however training ends, so it comes first, within the time limit.
        let (evidence, setting_up) = (Evidence::new(&timelines), start.elapsed());
        let (generator, report) = Generator::fit(&timelines, self, epochs, left())?;
        let (ranker, status) = match report.status {
            // The stand-in takes as long to set up, and its rows as long again to pick.
            Status::Trained if self.is_ranked => match monitor.may_spend(2 * setting_up) {
                Ok(()) => self.fit_ranker(&interactions, epochs, &left)?,
                Err(status) => (None, status),
            },
            status => (None, status),
        };
        let first = FirstStage { generator, timelines, evidence };
        let report = Report {
            status,
            has_learnt: report.has_learnt(),
            epochs: report.epochs.len(),
            training_loss: report.epochs.last().map(|epoch| epoch.training_loss),
            elapsed: start.elapsed(),
        };
        Ok(Fit { model: Recommender::new(interactions, first, ranker, status), report })
    }

    /// None if it was cut short, or there is too little to learn from.
    fn fit_ranker(
        &self,
        interactions: &Interactions,
        epochs: usize,
        left: &(dyn Fn() -> Oversight + Sync),
    ) -> Result<(Option<Ranker>, Status), Error> {
        let (earlier, latest) = interactions.hold_out(LATEST, self.seed)?;
        let timelines = Timelines::new(&earlier);
        if latest.pairs() < LEAST_POSITIVES || !can_teach(&timelines) {
            return Ok((None, Status::Trained));
        }
        let evidence = Evidence::new(&timelines);
        let (generator, report) = Generator::fit(&timelines, self, epochs, left())?;
        if report.status != Status::Trained {
            return Ok((None, report.status));
        }
        let stand_in = FirstStage { generator, timelines, evidence };

        let mut users: Vec<_> = (0..latest.users().len() as u32).collect();
        users.retain(|&user| !latest.of(user).items.is_empty());
        let users: Vec<_> =
            users.iter().copied().step_by(users.len().div_ceil(RANKED_USERS)).collect();
        let (mut features, mut amounts, oversight) = (Vec::new(), Vec::new(), left());
        let monitor = oversight.monitor(epochs);
        for users in users.chunks(8 * rayon::current_num_threads()) {
            if let Err(status) = monitor.advance(0, f64::NAN) {
                return Ok((None, status));
            }
            let examples =
                users.par_iter().map(|&user| examples(&stand_in, &earlier, &latest, user));
            for (rows, taken) in examples.collect::<Result<Vec<_>, _>>()? {
                features.extend(rows);
                amounts.extend(taken);
            }
        }
        if amounts.iter().filter(|&&amount| amount > 0.0).count() < LEAST_POSITIVES {
            return Ok((None, Status::Trained));
        }
        let table = Tensor::new(&[amounts.len(), FEATURES], &features)?;
        drop((features, stand_in));
        let (ranker, report) = Ranker::fit(&table, &amounts, self.seed, left())?;
        Ok((Some(ranker).filter(|_| report.status == Status::Trained), report.status))
    }
}

fn can_teach(timelines: &Timelines) -> bool {
    timelines.iter().any(|events| events.len() > 1)
}

/// The features of a user's candidates, and the amount of each that the user went on to take.
fn examples(
    stand_in: &FirstStage,
    earlier: &Interactions,
    latest: &Interactions,
    user: u32,
) -> Result<(Vec<f32>, Vec<f32>), Error> {
    let (known, next) = (earlier.of(user), latest.of(user));
    let time = known.moment_of(next.start());
    let Some(situation) = stand_in.situation(user, time) else { return Ok(Default::default()) };
    let candidates = stand_in.candidates(situation, 0, known.items)?;
    if candidates.is_empty() {
        return Ok(Default::default());
    }
    let unit = stand_in.evidence.unit(situation.history);
    let amounts = candidates.iter().map(|it| next.amount(it.item) / unit).collect();
    Ok((stand_in.features(situation, &candidates)?.values().into(), amounts))
}
