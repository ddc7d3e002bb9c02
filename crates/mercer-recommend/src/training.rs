//! Trains both stages.
//!
//! A generator overfits the rows that it was trained on, so a ranker cannot learn from its
//! scores there. An auxiliary generator is therefore trained without each user's latest items.
//! It proposes candidates, whose features come from the earlier rows alone, and the latest items
//! label them.

use std::time::{Duration, Instant};

use mercer_linalg::threads::try_par_map;
use mercer_nn::Tensor;

use crate::candidates::Generator;
use crate::ranking::{FEATURES, ItemStatistics, Ranker};
use crate::stages::FirstStage;
use crate::timelines::Timelines;
use crate::{
    Error, Fit, HasStatus, Interactions, Oversight, Recommender, Result, Settings, Status,
};

/// The share of each user's items that label the ranker's examples.
const LATEST: f64 = 0.2;
/// The most users that the ranker learns from, each with a row for every candidate.
const RANKED_USERS: usize = 10_000;
/// With fewer positive candidates than this, a ranker would learn noise.
const LEAST_POSITIVES: usize = 200;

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

impl HasStatus for Report {
    fn status(&self) -> Status {
        self.status
    }
}

impl Settings {
    /// Trains on the current rayon pool.
    pub fn fit(&self, interactions: Interactions) -> Result<Fit<Recommender, Report>> {
        self.check()?;
        let (start, oversight) = (Instant::now(), &self.oversight);
        let (monitor, left) = (oversight.monitor(1), || oversight.after(start.elapsed()));
        let timelines = Timelines::new(&interactions);
        if !has_examples(&timelines) {
            let cause = "no user has two interactions, so there is nothing to learn";
            return Err(Error::Data(cause.into()));
        }
        let usual = (7200.0 / (interactions.pairs() as f64).sqrt()) as usize;
        let epochs = self.epochs.unwrap_or(usual.clamp(4, 16));
        // The model needs this however training ends, so it comes first, within the time limit.
        let (statistics, setting_up) = (ItemStatistics::new(&timelines), start.elapsed());
        let (generator, report) = Generator::fit(&timelines, self, epochs, left())?;
        let (ranker, status) = match report.status {
            // The auxiliary generator takes as long to set up, and its rows as long again to pick.
            Status::Trained if self.is_ranked => match monitor.may_spend(2 * setting_up) {
                Ok(()) => self.fit_ranker(&interactions, epochs, &left)?,
                Err(status) => (None, status),
            },
            status => (None, status),
        };
        let first = FirstStage { generator, timelines, statistics };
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
    ) -> Result<(Option<Ranker>, Status)> {
        let (earlier, latest) = interactions.hold_out(LATEST, self.seed)?;
        let timelines = Timelines::new(&earlier);
        if latest.pairs() < LEAST_POSITIVES || !has_examples(&timelines) {
            return Ok((None, Status::Trained));
        }
        let statistics = ItemStatistics::new(&timelines);
        let (generator, report) = Generator::fit(&timelines, self, epochs, left())?;
        if report.status != Status::Trained {
            return Ok((None, report.status));
        }
        let auxiliary = FirstStage { generator, timelines, statistics };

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
            let of_user = |&user: &u32| examples(&auxiliary, &earlier, &latest, user);
            for (rows, labels) in try_par_map(users, of_user)? {
                features.extend(rows);
                amounts.extend(labels);
            }
        }
        if amounts.iter().filter(|&&amount| amount > 0.0).count() < LEAST_POSITIVES {
            return Ok((None, Status::Trained));
        }
        let table = Tensor::new(&[amounts.len(), FEATURES], &features)?;
        drop((features, auxiliary));
        let (ranker, report) = Ranker::fit(&table, &amounts, self.seed, left())?;
        Ok((Some(ranker).filter(|_| report.status == Status::Trained), report.status))
    }
}

fn has_examples(timelines: &Timelines) -> bool {
    timelines.iter().any(|events| events.len() > 1)
}

/// The features of a user's candidates, and the amount of each in the user's later interactions.
fn examples(
    auxiliary: &FirstStage,
    earlier: &Interactions,
    latest: &Interactions,
    user: u32,
) -> Result<(Vec<f32>, Vec<f32>)> {
    let (known, next) = (earlier.of(user), latest.of(user));
    let time = known.moment_of(next.start());
    let Some(context) = auxiliary.context(user, time) else { return Ok(Default::default()) };
    let candidates = auxiliary.generator.propose(context.history, context.age, 0, known.items)?;
    if candidates.is_empty() {
        return Ok(Default::default());
    }
    let unit = auxiliary.statistics.unit(context.history);
    let amounts = candidates.iter().map(|it| next.amount(it.item) / unit).collect();
    Ok((auxiliary.features(context, &candidates)?.values().into(), amounts))
}
