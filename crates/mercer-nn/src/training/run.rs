//! One run of training.

use std::path::Path;
use std::time::{Duration, Instant};

use mercer_linalg::sort;
use mercer_monitor::Monitor;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::checkpoint::{Settings, State, Validation, from_other};
use super::{Epoch, Optimiser, Report, Trainer};
use crate::error::require;
use crate::{Decay, Error, Float, Module, Pass, Status, Tensor, on_threads};

/// Some rows, and the seed of their step if they are to be trained on.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub(super) rows: &'a [usize],
    pub(super) seed: Option<u64>,
}

impl Batch<'_> {
    pub(super) fn pass(self) -> Pass {
        self.seed.map_or_else(Pass::inference, Pass::training)
    }
}

/// The mean loss of a batch. It is also told of the next, where that is known.
pub(super) type Loss<'a, T> =
    dyn FnMut(Batch<'_>, Option<Batch<'_>>) -> Result<Tensor<T>, Error> + Send + 'a;

/// A seed for the `number`th use of `seed`.
pub(super) fn derive_seed(seed: u64, number: u64) -> u64 {
    rand::Rng::next_u64(&mut Xoshiro256PlusPlus::seed_from_u64(seed)) ^ number
}

fn shuffled(mut rows: Vec<usize>, seed: u64) -> Vec<usize> {
    rows.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    rows
}

pub(crate) fn check_share(share: f64) -> Result<(), Error> {
    require((0.0..1.0).contains(&share), "the share to hold out must be at least 0 and below 1")
}

/// The rows to train on, and those held out.
fn split(settings: &Settings, rows: usize) -> Result<(Vec<usize>, Vec<usize>), Error> {
    let mut held_out = match &settings.validation {
        Validation::Rows(rows) => rows.clone(),
        Validation::Share(share) => {
            check_share(*share)?;
            let count = (share * rows as f64).ceil() as usize;
            shuffled((0..rows).collect(), settings.seed)[..count].into()
        }
    };
    sort::indices(&mut held_out);
    require(held_out.last() < Some(&rows), "a held-out row is past the last row")?;
    let training: Vec<_> = (0..rows).filter(|row| held_out.binary_search(row).is_err()).collect();
    require(!training.is_empty(), "no rows are left to train on")?;
    Ok((training, held_out))
}

pub(super) struct Run<'a, 'b, T: Float> {
    network: &'a dyn Module<T>,
    loss: &'a mut Loss<'b, T>,
    monitor: &'a Monitor<'a>,
    trainer: &'a Trainer,
    restart: usize,
    training: Vec<usize>,
    held_out: Vec<usize>,
    state: State<T>,
    /// What the last step took, or an estimate before the first.
    step_time: Duration,
}

impl<'a, 'b, T: Float> Run<'a, 'b, T> {
    pub(super) fn new(
        trainer: &'a Trainer,
        network: &'a dyn Module<T>,
        rows: usize,
        loss: &'a mut Loss<'b, T>,
        monitor: &'a Monitor<'a>,
        restart: usize,
    ) -> Result<Self, Error> {
        let (mut settings, most_epochs) = (trainer.settings.clone(), trainer.epochs);
        let has_steps = settings.batch_size > 0 && most_epochs > 0;
        require(has_steps, "the batch size and the epochs must be at least 1")?;
        require(settings.patience != Some(0), "the patience must be at least 1")?;
        let (training, held_out) = split(&settings, rows)?;
        if settings.is_annealed {
            let batches = training.len().div_ceil(settings.batch_size) as u64;
            let all = batches.saturating_mul(most_epochs as u64);
            let steps = all.saturating_sub(settings.schedule.warm_up).max(1);
            settings.schedule.decay = Decay::Cosine { steps, floor: 0.0 };
        }
        settings.schedule.check()?;
        settings.seed = derive_seed(settings.seed, !(restart as u64));
        let mut optimiser = Optimiser::new(settings.rule);
        optimiser.clip = settings.clip;
        let state = State {
            settings: (settings, rows),
            optimiser,
            steps: 0,
            loss_sum: 0.0,
            epochs: Vec::new(),
            best: 0,
            kept: (network.snapshot(), None),
        };
        let step_time = Duration::ZERO;
        Ok(Self { network, loss, monitor, trainer, restart, training, held_out, state, step_time })
    }

    /// Trains until it must stop, and leaves the network with the weights to keep.
    pub(super) fn finish(mut self) -> Result<Report, Error> {
        let (most_epochs, mut checkpoint) = (self.trainer.epochs, self.trainer.checkpoint.clone());
        if let Some(path) = checkpoint.as_mut().filter(|_| self.restart > 0) {
            path.as_mut_os_string().push(format!(".{}", self.restart));
        }
        checkpoint.iter().try_for_each(|path| self.resume(path))?;
        if self.monitor.limits().time.is_some() {
            self.estimate_step_time()?;
        }
        let mut status = Status::Trained;
        while status == Status::Trained
            && self.state.epochs.len() < most_epochs
            && !self.is_out_of_patience()
        {
            status = self.epoch()?;
            if let Some(path) = checkpoint.as_ref().filter(|_| status != Status::NotFinite) {
                let loss = self.sample_loss()?;
                self.state.save(&self.network.snapshot(), loss, path)?;
            }
        }
        let is_validated = !self.held_out.is_empty() && self.state.kept.1.is_some();
        let is_mid_epoch =
            status != Status::Trained && status != Status::NotFinite && !is_validated;
        // A run that is cut short with nothing to compare keeps what it has, if that is finite.
        let is_current_kept = is_mid_epoch && (self.state.steps == 0 || self.is_finite()?);
        if !is_current_kept {
            self.network.restore(&self.state.kept.0)?;
        }
        Ok(Report {
            status,
            has_stopped_early: self.state.epochs.len() < most_epochs && status == Status::Trained,
            kept_epoch: self.state.kept.1.filter(|_| !is_current_kept),
            epochs: self.state.epochs,
            steps: self.state.steps,
            restart: self.restart,
            elapsed: self.monitor.progress().elapsed,
        })
    }

    fn resume(&mut self, path: &Path) -> Result<(), Error> {
        mercer_store::check_writable(path).map_err(|error| Error::in_file(path, error))?;
        let before = self.network.snapshot();
        if path.exists()
            && let Some(saved) = self.state.resume(self.network, path)?
        {
            // Another machine may round otherwise, and a loss with draws of its own tells nothing.
            let loss = self.sample_loss()?;
            if (loss - saved).abs() > 1e-4 * saved.abs() + 1e-6 && self.sample_loss()? == loss {
                self.network.restore(&before)?;
                return Err(from_other("data", path));
            }
        }
        Ok(())
    }

    /// Times inference on a few rows, since the first step has none before it to go by. Few rows
    /// overstate a batch's time, so their number is doubled while the step seems not to fit.
    fn estimate_step_time(&mut self) -> Result<(), Error> {
        let batch = self.sample();
        let mut rows = 1;
        while rows < batch.len() && self.monitor.poll().is_ok() {
            let start = Instant::now();
            self.inference_loss(&batch[..rows])?;
            let time = start.elapsed();
            // The backward pass takes twice as long as the forward one.
            self.step_time = time.mul_f64(3.0 * batch.len() as f64 / rows as f64);
            if self.has_time_for_step().is_ok() || self.monitor.may_spend(2 * time).is_err() {
                break;
            }
            rows *= 2;
        }
        Ok(())
    }

    /// A step cannot be cut short, and the check of the weights after the last takes half as long.
    fn has_time_for_step(&self) -> Result<(), Status> {
        self.monitor.may_spend(self.step_time * 3 / 2)
    }

    /// Takes what steps remain of this epoch. `Trained` means that it got to the end.
    fn epoch(&mut self) -> Result<Status, Error> {
        let Settings { batch_size: size, seed, .. } = self.state.settings.0;
        let number = self.state.epochs.len();
        let order = shuffled(self.training.clone(), derive_seed(!seed, number as u64));
        let done = self.state.steps.saturating_sub((number * order.len().div_ceil(size)) as u64);
        let mut loss = self.state.epochs.last().map_or(f64::NAN, |epoch| epoch.training_loss);

        let mut batches = order.chunks(size).skip(done as usize).peekable();
        while let Some(batch) = batches.next() {
            if let Err(status) = self.may_step(loss) {
                return Ok(status);
            }
            let start = Instant::now();
            loss = match on_threads(|| self.step(batch, batches.peek().copied())) {
                Err(Error::NotFinite) => return Ok(Status::NotFinite),
                loss => loss?,
            };
            self.step_time = start.elapsed();
        }
        let mut sum = 0.0;
        for batch in self.held_out.clone().chunks(size) {
            if let Err(status) = self.monitor.may_measure() {
                return Ok(status);
            }
            sum += self.inference_loss(batch)? * batch.len() as f64;
        }
        let validation_loss = (!self.held_out.is_empty()).then(|| sum / self.held_out.len() as f64);
        if !self.is_finite()? || validation_loss.is_some_and(|loss| !loss.is_finite()) {
            return Ok(Status::NotFinite);
        }
        let training_loss = std::mem::take(&mut self.state.loss_sum) / order.len() as f64;
        let epoch = Epoch { training_loss, validation_loss };
        if self.state.epochs.get(self.state.best).is_none_or(|best| epoch.loss() < best.loss()) {
            self.state.best = number;
        }
        self.state.epochs.push(epoch);
        if validation_loss.is_none() || self.state.best == number {
            self.state.kept = (self.network.snapshot(), Some(number));
        }
        self.monitor.finish_problem();
        Ok(Status::Trained)
    }

    /// Counts the next step, unless a limit or the observer forbids it.
    fn may_step(&self, last_loss: f64) -> Result<(), Status> {
        let limits = self.monitor.limits();
        if limits.iterations.is_some_and(|limit| self.state.steps >= limit) {
            return Err(Status::IterationLimit);
        }
        self.monitor.advance(1, last_loss)?;
        limits.time.map_or(Ok(()), |_| self.has_time_for_step())
    }

    fn step(&mut self, batch: &[usize], next: Option<&[usize]>) -> Result<f64, Error> {
        let State { settings: (settings, _), steps, optimiser, loss_sum, .. } = &mut self.state;
        let at = |rows, step| Batch { rows, seed: Some(derive_seed(settings.seed, step)) };
        let loss = (self.loss)(at(batch, *steps), next.map(|next| at(next, *steps + 1)))?;
        let value: f64 = loss.item()?.into();
        if !value.is_finite() {
            return Err(Error::NotFinite);
        }
        optimiser.step(self.network, loss.backward()?, settings.schedule.at(*steps))?;
        *steps += 1;
        *loss_sum += value * batch.len() as f64;
        Ok(value)
    }

    fn inference_loss(&mut self, rows: &[usize]) -> Result<f64, Error> {
        Ok(on_threads(|| (self.loss)(Batch { rows, seed: None }, None))?.item()?.into())
    }

    /// A batch that is spread evenly over the training rows.
    fn sample(&self) -> Vec<usize> {
        let (count, size) = (self.training.len(), self.trainer.settings.batch_size);
        self.training.iter().copied().step_by((count / size).max(1)).take(size).collect()
    }

    fn sample_loss(&mut self) -> Result<f64, Error> {
        self.inference_loss(&self.sample())
    }

    /// Whether the weights are finite, and give one batch a finite loss.
    fn is_finite(&mut self) -> Result<bool, Error> {
        let is_finite =
            |tensor: &Tensor<T>| tensor.values().iter().all(|&value| value.into().is_finite());
        Ok(self.network.snapshot().iter().all(is_finite) && self.sample_loss()?.is_finite())
    }

    fn is_out_of_patience(&self) -> bool {
        let State { epochs, best, .. } = &self.state;
        self.trainer.settings.patience.is_some_and(|it| epochs.len() > best.saturating_add(it))
    }
}
