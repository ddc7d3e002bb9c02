//! Multi-layer perceptrons, from `mercer-nn`.

pub(crate) mod given;
mod lesson;
mod network;

use std::sync::Arc;
use std::time::Instant;

use mercer_data::Holdout;
use mercer_data::input::require;
use mercer_linalg::MatrixView;
use mercer_monitor::Monitor;
use mercer_nn::{Adam, Epoch, Init, Report, Rule, Sgd, Status, Trainer};
use mercer_store::{Section, Writer};
use serde::{Deserialize, Serialize};

use self::lesson::{Lesson, outputs};
use self::network::{Network, layers, used_columns, weight_count};
use super::{Fitted, Kind, load};
use crate::encoder::Truth;
use crate::job::Job;
use crate::model::{Model, likeliest};
use crate::tuning::{Candidate, Contest, Standings};
use crate::{Check, ClassWeights, Error, Facts, Optimizer, Options, Task};

const SECTION: Section = Section::required(KIND.name, 1);
/// With fewer rows than this, a tenth of them could not judge an epoch.
const FEWEST_TO_HOLD_OUT: usize = 200;
/// A weight's bytes: itself, its gradient, Adam's two moments, and the best of this start and of all.
const BYTES_A_WEIGHT: usize = 6 * 4;

pub(super) const KIND: Kind = Kind {
    name: "mlp",
    summary: "A neural network of dense layers",
    tasks: &[Task::Classify, Task::Regress],
    options: &[
        "hidden",
        "epochs",
        "batch-size",
        "optimizer",
        "learning-rate",
        "restarts",
        "class-weight",
        "probability",
    ],
    default_kernel: None,
    check: |options, _| {
        let narrowest = options.hidden.iter().flatten().min().map_or(1.0, |&width| width as f64);
        Ok(require(narrowest > 0.0, "a layer's width", "at least 1", narrowest)?)
    },
    fit,
    tune: Some(tune),
    load: |file| match load::<Mlp>(file, SECTION)? {
        None => load::<given::Given>(file, given::SECTION),
        found => Ok(found),
    },
};

mercer_data::checked_serde! {
    struct Mlp {
        recipe: Recipe,
        class_weights: (ClassWeights, Vec<(u32, f64)>),
        report: Report,
        /// Over all the rows, held-out ones too. NaN if there was no time to measure it.
        loss: f64,
        classes: Vec<u32>,
        network: Network,
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Recipe {
    optimizer: Optimizer,
    rate: f64,
    batch_size: usize,
    epochs: usize,
    restarts: usize,
}

impl Recipe {
    fn new(options: &Options, rows: usize) -> Self {
        let optimizer = options.optimizer.unwrap_or(Optimizer::Adam);
        let batch_size = options.batch_size.unwrap_or((rows / 50).clamp(16, 128));
        Self {
            optimizer,
            rate: options.learning_rate.unwrap_or(match optimizer {
                Optimizer::Sgd => 0.2,
                Optimizer::Momentum => 0.03,
                Optimizer::Adam => 0.002,
            }),
            batch_size,
            // About 10,000 steps.
            epochs: options
                .epochs
                .unwrap_or((10_000 / rows.div_ceil(batch_size.max(1))).clamp(20, 500)),
            restarts: options.restarts.unwrap_or(1),
        }
    }

    fn trainer(self) -> Trainer {
        let rule: Rule = match self.optimizer {
            Optimizer::Sgd => Sgd::default().into(),
            Optimizer::Momentum => Sgd::momentum(0.9).into(),
            Optimizer::Adam => Adam::decoupled(0.1).into(),
        };
        let trainer = Trainer::new(rule, self.rate)
            .annealed()
            .epochs(self.epochs)
            .batch_size(self.batch_size);
        // Adam's steps are bounded as they are.
        if self.optimizer == Optimizer::Adam { trainer } else { trainer.clip(1.0) }
    }
}

/// One to three layers, each half as wide as the one before.
fn tune(contest: &Contest<'_>) -> Result<Standings, Error> {
    let funnel = |first: usize, depth: usize| (0..depth).map(|layer| first >> layer).collect();
    let usual =
        [16, 64, 256].into_iter().flat_map(|first| (1..=3).map(move |depth| funnel(first, depth)));
    let given = contest.study.settings.options.hidden.clone();
    let shapes: Vec<Vec<usize>> = given.map_or_else(|| usual.collect(), |hidden| vec![hidden]);
    let candidate = |hidden| Candidate { hidden: Some(hidden), ..Candidate::default() };
    contest.race(shapes.into_iter().map(candidate).collect())
}

fn fit(job: &Job<'_>) -> Fitted {
    let start = Instant::now();
    let (&Job { options, x, seed, .. }, factors) = (job, job.class_weights()?);
    let lesson =
        Lesson::new(x, job.truth, job.weights, (options.class_weights.balanced, &factors))?;
    let (rows, columns) = (lesson.rows.len(), used_columns(x, &lesson.rows));
    let widths =
        [options.hidden.as_deref().unwrap_or(&[256, 128]), &[outputs(&lesson.classes)]].concat();
    let bytes = weight_count(columns.len(), &widths).saturating_mul(BYTES_A_WEIGHT);
    if bytes > job.oversight.limits.memory {
        return Err(Error::LargeNetwork { bytes });
    }

    let recipe = Recipe::new(options, rows);
    let mut trainer = recipe.trainer().seed(seed);
    if rows >= FEWEST_TO_HOLD_OUT {
        let class_of = |row: usize| job.truth.classes().map_or(0, |classes| classes[row]);
        let split = job.ties.hold_out(Holdout { fraction: 0.1, seed }, &lesson.rows, class_of);
        let places = split.test.iter().filter_map(|row| lesson.rows.binary_search(row).ok());
        if !split.test.is_empty() {
            trainer =
                trainer.validation_rows(places.collect()).patience((recipe.epochs / 4).max(10));
        }
    }
    let oversight = job.oversight.after(start.elapsed());
    let monitor = oversight.monitor(1);
    let (layers, mut report) = trainer.oversight(oversight.clone()).fit_best(
        recipe.restarts,
        |seed| layers(columns.len(), &widths, &mut Init::he(seed)),
        rows,
        |layers, batch, pass| lesson.loss(layers, &columns, batch, pass),
    )?;
    let network = Network { columns, widths, layers };
    let measured = match report.status {
        Status::Cancelled => Err(Status::Cancelled),
        _ => lesson.whole_loss(&network, &monitor)?,
    };
    if report.status != Status::NotFinite {
        report.status = measured.err().unwrap_or(report.status);
    }
    report.elapsed = start.elapsed();
    let (loss, status) = (measured.unwrap_or(f64::NAN), report.status);
    let class_weights = (options.class_weights.clone(), factors);
    Ok((
        Arc::new(Mlp { recipe, class_weights, report, loss, classes: lesson.classes, network }),
        status,
    ))
}

impl Mlp {
    fn is_consistent(&self) -> bool {
        self.classes.len() != 1 && self.network.outputs() == outputs(&self.classes)
    }
}

/// The softmax of a row's scores. Of two classes, the first has the score 0.
fn softmax(scores: &[f64]) -> Vec<f64> {
    let scores = if let [later] = *scores { &[0.0, later] } else { scores };
    let most = scores.iter().copied().fold(f64::MIN, f64::max);
    let shares = scores.iter().map(|score| (score - most).exp());
    let sum: f64 = shares.clone().sum();
    shares.map(|share| share / sum).collect()
}

impl Model for Mlp {
    fn name(&self) -> &'static str {
        KIND.name
    }

    fn classes(&self) -> &[u32] {
        &self.classes
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Truth, Error> {
        Ok(if self.classes.is_empty() {
            self.scores(x)?.into()
        } else {
            self.probabilities(x)?.0.into()
        })
    }

    fn function_count(&self) -> usize {
        self.network.outputs()
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        self.network.scores(x)
    }

    fn has_probabilities(&self) -> bool {
        !self.classes.is_empty()
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let all: Vec<_> = self.scores(x)?.chunks(self.function_count()).flat_map(softmax).collect();
        Ok((likeliest(&self.classes, &all), all))
    }

    fn facts(&self) -> Facts {
        let Self { recipe, report, network: Network { columns, widths, .. }, .. } = self;
        Facts::of("hidden", &widths[..widths.len() - 1])
            .with("weights", weight_count(columns.len(), widths))
            .with("optimizer", recipe.optimizer)
            .with("learning_rate", recipe.rate)
            .with("batch_size", recipe.batch_size)
            .with_some("restarts", Some(recipe.restarts).filter(|&count| count > 1))
            .and((&self.class_weights.0).into())
            .with("status", report.status)
            .with("epochs", report.epochs.len())
            .with("kept_epoch", report.kept_epoch.map(|epoch| epoch.saturating_add(1)))
            .with("validation_loss", report.validation_loss())
            .with("loss", self.loss)
            .with("fit_seconds", report.elapsed.as_secs_f64())
    }

    fn has_learnt(&self) -> bool {
        self.report.has_learnt()
    }

    fn epochs(&self) -> &[Epoch] {
        &self.report.epochs
    }

    fn check(&self, x: MatrixView<'_>, truth: &Truth, weights: &[f64]) -> Result<Check, Error> {
        let lesson =
            Lesson::new(x, truth, weights, (self.class_weights.0.balanced, &self.class_weights.1))?;
        if lesson.classes != self.classes {
            return Err(Error::OtherData("it has other labels"));
        }
        let loss = lesson.whole_loss(&self.network, &Monitor::default())?.unwrap_or(f64::NAN);
        Ok(Check {
            facts: Facts::of("loss", loss),
            holds: (loss - self.loss).abs() <= 1e-3 * self.loss + 1e-6,
        })
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}
