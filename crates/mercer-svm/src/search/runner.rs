//! Scoring lines: their paths are shared among the threads, and their trials are kept.

use std::sync::Mutex;

use mercer_linalg::sort;
use mercer_monitor::{Monitor, Status};
use mercer_optim::smo::Smo;

use super::matrices::Matrices;
use super::path::{Outcome, RegularisationPath};
use super::sample::sample;
use super::validation::training_rows;
use super::workers::{Workers, lock};
use super::{KernelFamily, Setting, Split, Task, Trial, Trials, Validation};
use crate::workers::share_out;
use crate::{Result, StandardKernel};

/// Of the memory limit, the share for the splits' matrices and distances, and as much again for the models along
/// the lines and their predictions. The solvers have the rest.
const KEPT_SHARE: f64 = 0.25;

/// A split, and what a line's settings made of it.
type OfSplit = (usize, Vec<Outcome>);

/// A setting, a split, and whether it was fitted roughly.
type Job = (Setting, usize, bool);

/// How much of the data a trial gets.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Budget {
    /// Of each split's training rows.
    pub(super) share: f64,
    /// At most this many splits.
    pub(super) splits: usize,
    /// Whether a regression's fits stop early, at [`rough_tolerance`].
    pub(super) is_rough: bool,
}

impl Budget {
    pub(super) const FULL: Self = Self { share: 1.0, splits: usize::MAX, is_rough: false };
}

/// Most of a regression's steps go to errors far inside its tube, which barely change its score.
fn rough_tolerance(epsilon: f64, deviation: f64) -> f64 {
    (epsilon / 2.0).min(deviation / 64.0)
}

pub(super) struct Runner<'a> {
    task: &'a dyn Task,
    kernel: &'a dyn KernelFamily,
    matrices: Matrices<'a>,
    splits: Vec<Split>,
    seed: u64,
    smo: Smo,
    monitor: &'a Monitor<'a>,
    trials: Vec<Trial>,
    /// What was made of single splits, with all their training rows. A trial of every split reuses it.
    known: Mutex<Vec<(Job, Outcome)>>,
    /// Why some trial was left unfinished.
    stop: Option<Status>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        task: &'a dyn Task,
        kernel: &'a dyn KernelFamily,
        validation: &Validation<'a>,
        splits: Vec<Split>,
        seed: u64,
        smo: Smo,
        monitor: &'a Monitor<'a>,
    ) -> Result<Self> {
        let room = (KEPT_SHARE * monitor.limits().memory as f64) as usize;
        let matrices = Matrices::new(validation, splits.len(), room)?;
        let (trials, known, stop) = (Vec::new(), Mutex::default(), None);
        Ok(Self { task, kernel, matrices, splits, seed, smo, monitor, trials, known, stop })
    }

    /// Counts as done some trials that were planned and are not needed.
    pub(super) fn skip(&self, trials: usize) {
        if self.stop.is_none() {
            (0..trials).for_each(|_| self.monitor.finish_problem());
        }
    }

    /// A trial of each setting in `lines`, or of as many as there is time for.
    pub(super) fn run(&mut self, lines: &[Vec<Setting>], budget: Budget) -> Result<Vec<Trial>> {
        // Of splits in time, the last have the most rows to train on.
        let splits = self.splits.len().saturating_sub(budget.splits)..self.splits.len();
        let longest = self.longest_line();
        let lines: Vec<&[Setting]> = lines.iter().flat_map(|line| line.chunks(longest)).collect();
        if let Some(StandardKernel::Rbf { .. }) = self.kernel.standard() {
            let (paths, task) = (lines.len() as f64 * budget.share.powi(2), self.task);
            let class_of = |row| task.class_of(row);
            self.matrices.tabulate(splits.clone(), paths, class_of, self.monitor)?;
        }

        let jobs = lines.len() * splits.len();
        let workers = Workers::new(jobs, self.task.functions(), 1.0 - 2.0 * KEPT_SHARE, self.smo);
        // Whoever finishes a line's last split scores the line, which frees its predictions.
        let waiting: Vec<Mutex<Vec<_>>> = lines.iter().map(|_| Mutex::default()).collect();
        let job = |_: &mut (), job: usize| {
            let (line, split) = (job / splits.len(), splits.start + job % splits.len());
            let outcomes = self.follow_path(lines[line], split, budget, &workers)?;
            let mut done = lock(&waiting[line]);
            done.push((split, outcomes));
            let done = (done.len() == splits.len()).then(|| std::mem::take(&mut *done));
            Ok(done.map_or_else(Vec::new, |done| self.judge(lines[line], done, budget)))
        };
        let trials = share_out(jobs, workers.paths, || (), job)?.concat();
        if trials.len() < lines.iter().map(|line| line.len()).sum() {
            self.stop = self.monitor.advance(0, f64::INFINITY).err();
        }
        self.trials.extend(&trials);
        Ok(trials)
    }

    fn follow_path(
        &self,
        line: &[Setting],
        split: usize,
        budget: Budget,
        workers: &Workers,
    ) -> Result<Vec<Outcome>> {
        let Self { task, kernel, monitor, .. } = *self;
        let key = |setting| (setting, split, budget.is_rough);
        let recall = |&setting: &Setting| {
            let known = lock(&self.known);
            Some(known.iter().find(|entry| entry.0 == key(setting))?.1.clone())
        };
        if let Some(outcomes) = line.iter().map(recall).collect() {
            return Ok(outcomes);
        } else if monitor.advance(0, f64::INFINITY).is_err() {
            return Ok(Vec::new());
        }
        let Split { train, test } = &self.splits[split];
        let train = sample(train, budget.share, self.seed, |row| task.class_of(row));
        let (problems, distances) = (task.problems(&train)?, self.matrices.distances(split));
        let tolerance = match (line[0].epsilon, task.tube()) {
            (Some(epsilon), Some((_, deviation))) if budget.is_rough => {
                rough_tolerance(epsilon, deviation).max(self.smo.tolerance)
            }
            _ => self.smo.tolerance,
        };
        let outcomes = self.matrices.with(split, |x| {
            let path =
                RegularisationPath { task, kernel, x, distances, workers, monitor, line, test };
            path.follow(&problems, tolerance)
        })?;
        let bytes = outcomes.len() * test.len() * task.width() * size_of::<f64>();
        if budget.share == 1.0 && budget != Budget::FULL && self.matrices.take_room(bytes) {
            let keys = line.iter().map(|&setting| key(setting));
            lock(&self.known).extend(keys.zip(outcomes.iter().cloned()));
        }
        Ok(outcomes)
    }

    /// The most values of C whose models and predictions fit in memory, with a line to each thread.
    fn longest_line(&self) -> usize {
        let tested: usize = self.splits.iter().map(|split| split.test.len()).sum();
        let numbers = self.task.width() * (2 * tested + 4 * training_rows(&self.splits))
            + self.task.functions() * 160;
        let room = KEPT_SHARE * self.monitor.limits().memory as f64;
        (room as usize / (numbers * size_of::<f64>() * rayon::current_num_threads())).max(1)
    }

    /// The trials of those settings of `line` that every split finished.
    fn judge(&self, line: &[Setting], mut splits: Vec<OfSplit>, budget: Budget) -> Vec<Trial> {
        let Budget { share, is_rough, .. } = budget;
        sort::by_key(&mut splits, |&(split, _)| split);
        let tests = splits.iter().flat_map(|&(split, _)| &self.splits[split].test);
        let rows: Vec<usize> = tests.copied().collect();
        let finished = splits.iter().map(|(_, outcomes)| outcomes.len()).min().unwrap_or(0);
        let trial = |(step, &setting): (usize, &Setting)| {
            let outcomes = || splits.iter().map(|(_, outcomes)| &outcomes[step]);
            let records: Vec<&[f64]> = outcomes().map(|outcome| &outcome.records[..]).collect();
            self.monitor.finish_problem();
            let score = self.task.score(setting, &rows, &records.concat());
            let status = outcomes().map(|outcome| outcome.status).fold(Status::Optimal, Ord::max);
            let is_full = share == 1.0 && splits.len() == self.splits.len() && !is_rough;
            Trial { is_full, share, ..Trial::full(setting, score, splits.len(), status) }
        };
        line[..finished].iter().enumerate().map(trial).collect()
    }

    pub(super) fn into_trials(self) -> Trials {
        // The observer hears of the last settings too, though it is too late to cancel.
        let _ = self.monitor.advance(0, 0.0);
        Trials::new(self.trials, self.stop, self.monitor.progress().elapsed)
    }
}
