//! The training loop, and its settings.

mod checkpoint;
mod optimiser;
mod prepared;
mod report;
mod run;

use std::path::PathBuf;

use mercer_linalg::threads::in_pool;
use mercer_monitor::{Monitor, Oversight};

use self::checkpoint::{Settings, Validation};
pub use self::optimiser::Optimiser;
pub(crate) use self::optimiser::squared_norm;
pub use self::report::{Epoch, Fit, Report};
pub(crate) use self::run::check_share;
use self::run::{Batch, Run};
use crate::error::require;
use crate::{Adam, Error, Float, Module, Pass, Rule, Schedule, Status, Tensor, release_buffers};

/// How to train a network.
///
/// To its limits and its observer, an iteration is a step, the violation is the last batch's loss,
/// and a problem is an epoch.
#[derive(Clone, Debug)]
pub struct Trainer {
    settings: Settings,
    epochs: usize,
    checkpoint: Option<PathBuf>,
    oversight: Oversight,
}

impl Trainer {
    /// Ten epochs in batches of 64, with nothing held out. The rule holds the momentum and the
    /// weight decay, and a number is a fixed rate.
    pub fn new(rule: impl Into<Rule>, rate: impl Into<Schedule>) -> Self {
        let settings = Settings {
            rule: rule.into(),
            schedule: rate.into(),
            is_annealed: false,
            batch_size: 64,
            validation: Validation::Share(0.0),
            patience: None,
            clip: None,
            seed: 0,
        };
        Self { settings, epochs: 10, checkpoint: None, oversight: Oversight::default() }
    }

    /// AdamW with a weight decay of 0.05, for `epochs` of so many `steps` each. Its rate rises to
    /// `peak` for all the steps divided by `warm_up_divisor`, and is then [annealed](Self::annealed).
    pub fn adamw(peak: f64, epochs: usize, steps: usize, warm_up_divisor: usize) -> Self {
        let warm_up = steps.saturating_mul(epochs).checked_div(warm_up_divisor).unwrap_or(0) as u64;
        let schedule = Schedule { warm_up, ..peak.into() };
        Self::new(Adam::decoupled(0.05), schedule).annealed().epochs(epochs)
    }

    /// The most passes over the rows.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// The rows in each step. They are shuffled for every epoch, whose last batch may be smaller.
    pub fn batch_size(mut self, rows: usize) -> Self {
        self.settings.batch_size = rows;
        self
    }

    /// Lowers the rate after its warm-up along half a cosine wave, to 0 at the end of the last epoch.
    #[doc(alias = "CosineAnnealingLR")]
    pub fn annealed(mut self) -> Self {
        self.settings.is_annealed = true;
        self
    }

    /// Holds out a random share of the rows. The network ends with the weights that did best on them.
    pub fn validation(mut self, share: f64) -> Self {
        self.settings.validation = Validation::Share(share);
        self
    }

    /// Holds out these rows instead.
    pub fn validation_rows(mut self, rows: Vec<usize>) -> Self {
        self.settings.validation = Validation::Rows(rows);
        self
    }

    /// Early stopping, after so many epochs with no better loss: on the held-out rows, if there are any.
    pub fn patience(mut self, epochs: usize) -> Self {
        self.settings.patience = Some(epochs);
        self
    }

    /// Shortens a gradient whose norm over all parameters is above `norm`.
    #[doc(alias = "clip_grad_norm")]
    pub fn clip(mut self, norm: f64) -> Self {
        self.settings.clip = Some(norm);
        self
    }

    /// Decides the held-out rows, the batches and dropout.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Saves the run here after each epoch and when it is stopped, and resumes from it if it exists.
    /// On the same machine and number of threads, a resumed run ends with the same bits. A file from
    /// other settings is refused, and so is one whose weights give a sample of the rows another loss.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    mercer_monitor::oversight_setters!(oversight);

    /// Trains `network` on so many `rows`, on the current rayon pool. `loss(batch, pass)` gives the
    /// mean loss of the rows that `batch` lists.
    pub fn fit<T: Float>(
        &self,
        network: &dyn Module<T>,
        rows: usize,
        mut loss: impl FnMut(&[usize], &mut Pass) -> Result<Tensor<T>, Error> + Send,
    ) -> Result<Report, Error> {
        let monitor = self.oversight.monitor(self.epochs);
        let loss =
            &mut |batch: Batch<'_>, _: Option<Batch<'_>>| loss(batch.rows, &mut batch.pass());
        self.run(network, rows, loss, &monitor, 0)
    }

    /// Trains so many networks, each made by `build` from a seed of its own, and returns the one
    /// with the least loss. All hold out the same rows. Each has its own checkpoint, which after
    /// the first has its number added to the name.
    pub fn fit_best<T: Float, M: Module<T>>(
        &self,
        restarts: usize,
        mut build: impl FnMut(u64) -> Result<M, Error>,
        rows: usize,
        mut loss: impl FnMut(&M, &[usize], &mut Pass) -> Result<Tensor<T>, Error> + Send,
    ) -> Result<(M, Report), Error> {
        require(restarts > 0, "there must be at least one start")?;
        let monitor = self.oversight.monitor(self.epochs.saturating_mul(restarts));
        let mut attempt = |restart: usize| {
            let network = build(run::derive_seed(self.settings.seed, restart as u64))?;
            let loss = &mut |batch: Batch<'_>, _: Option<Batch<'_>>| {
                loss(&network, batch.rows, &mut batch.pass())
            };
            let report = self.run(&network, rows, loss, &monitor, restart)?;
            Ok::<_, Error>((network, report))
        };
        let mut best = attempt(0)?;
        let mut status = best.1.status;
        for restart in 1..restarts {
            if matches!(status, Status::Cancelled | Status::TimeLimit) {
                break;
            }
            let next = attempt(restart)?;
            status = next.1.status;
            best = std::cmp::min_by(best, next, |a, b| a.1.loss().total_cmp(&b.1.loss()));
        }
        if matches!(status, Status::Cancelled | Status::TimeLimit) {
            best.1.status = status;
        }
        best.1.elapsed = monitor.progress().elapsed;
        Ok(best)
    }

    #[inline(never)]
    pub(crate) fn run<T: Float>(
        &self,
        network: &dyn Module<T>,
        rows: usize,
        loss: &mut run::Loss<'_, T>,
        monitor: &Monitor<'_>,
        restart: usize,
    ) -> Result<Report, Error> {
        let report = in_pool(|| Run::new(self, network, rows, loss, monitor, restart)?.finish());
        release_buffers();
        report
    }
}
