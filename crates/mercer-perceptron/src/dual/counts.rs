//! One machine's count of mistakes, and the scores that follow from it.
//!
//! A mistake on row j adds yⱼ times column j of K to the scores. One column at a time would leave
//! most vector lanes idle, so mistakes are deferred, and added to all the scores together. Until then
//! they are added only to the block of rows that is being visited. No value is kept, so the
//! memory is a few numbers a row.

use std::cell::LazyCell;

use mercer_kernel::Expansion;
use mercer_monitor::{Monitor, Status};
use mercer_optim::smo::{Gram, product};

use crate::Error;
use crate::examples::Examples;
use crate::schedule::{Learner, Run};

/// Rows that are visited together, and mistakes that are worth adding together.
pub(super) const BLOCK: usize = 128;

pub(super) struct Counts<'a> {
    gram: &'a dyn Gram<f64>,
    examples: &'a Examples,
    positive: usize,
    monitor: &'a Monitor<'a>,
    /// 0, 1, 2, …
    all_rows: Vec<u32>,
    /// The sum of each row's steps, and the same with each weighted by the visits before it.
    counts: Vec<(f64, f64)>,
    /// The fewest training errors at a checkpoint, and the counts there.
    pocket: Option<(f64, Vec<(f64, f64)>)>,
    bias: f64,
    /// Each row's Σⱼ countⱼK(x, xⱼ), but for the pending mistakes.
    sums: Vec<f64>,
    /// The rows of those.
    pending: Vec<u32>,
    pending_since: u64,
    visits: u64,
    last_mistake: u64,
    has_overflowed: bool,
}

impl<'a> Counts<'a> {
    pub(super) fn new(
        gram: &'a dyn Gram<f64>,
        examples: &'a Examples,
        positive: usize,
        monitor: &'a Monitor<'a>,
    ) -> Self {
        Self {
            gram,
            examples,
            positive,
            monitor,
            all_rows: (0..gram.order() as u32).collect(),
            counts: vec![(0.0, 0.0); gram.order()],
            pocket: None,
            bias: 0.0,
            sums: vec![0.0; gram.order()],
            pending: Vec::new(),
            pending_since: 0,
            visits: 0,
            last_mistake: 0,
            has_overflowed: false,
        }
    }

    /// What the pending mistakes add to each row's sum.
    fn pending_sums(&self, poll: impl Fn() -> Result<(), Status>) -> Result<Vec<f64>, Status> {
        let step = |&row| self.examples.step(row, self.positive);
        let steps: Vec<f64> = self.pending.iter().map(step).collect();
        product(self.gram, &self.all_rows, &self.pending, &steps, poll)
    }

    /// If the monitor calls a stop, they stay pending.
    fn add_pending(&mut self) {
        if !self.pending.is_empty() {
            let Ok(more) = self.pending_sums(|| self.monitor.poll()) else { return };
            self.sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
            self.pending.clear();
        }
        self.pending_since = self.visits;
    }

    /// αⱼyⱼ of the rows with a mistake, and b. The mean is taken as in the primal form.
    pub(super) fn finish(
        self,
        rate: f64,
        is_averaged: bool,
        run: &Run,
    ) -> Result<(Expansion, f64), Error> {
        if self.has_overflowed {
            return Err(mercer_kernel::Error::Overflow.into());
        }
        let takes_mean = is_averaged && !run.has_settled(self.last_mistake);
        let coefficient =
            |count, lag| if takes_mean { count - lag / self.visits as f64 } else { count };
        let pocket = self.pocket.as_ref().filter(|_| run.is_cut_short);
        let (centres, mut coefficients): (_, Vec<f64>) = (0..)
            .zip(pocket.map_or(&self.counts, |(_, counts)| counts))
            .filter(|(_, (count, _))| *count != 0.0)
            .map(|(row, &(count, lag))| (row, coefficient(count, lag)))
            .unzip();
        let bias = rate * coefficients.iter().fold(0.0, |sum, coefficient| sum + coefficient);
        coefficients.iter_mut().for_each(|coefficient| *coefficient *= rate);
        Ok((Expansion { centres, coefficients }, bias))
    }
}

impl Learner for Counts<'_> {
    fn visit(&mut self, block: &[u32]) -> u64 {
        // Mistakes that have been pending for a whole pass have cost as much as adding them would.
        let is_stale = self.visits - self.pending_since >= self.examples.rows.len() as u64;
        if self.pending.len() >= BLOCK || is_stale {
            self.add_pending();
        }
        let (gram, examples, positive) = (self.gram, self.examples, self.positive);
        let columns = LazyCell::new(|| gram.columns(block));
        let add_columns = |mistakes: &[u32], sums: &mut [f64]| {
            let mut values = vec![0.0; mistakes.len() * BLOCK];
            columns.block(mistakes, &mut values, BLOCK);
            for (&row, values) in mistakes.iter().zip(values.chunks(BLOCK)) {
                let step = examples.step(row, positive);
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += step * value);
            }
        };
        let mut sums: Vec<f64> = block.iter().map(|&row| self.sums[row as usize]).collect();
        let before = self.pending.len();
        if before > 0 {
            add_columns(&self.pending, &mut sums);
        }
        for (place, &row) in block.iter().enumerate() {
            if examples.sign(row, positive) * (sums[place] + self.bias) <= 0.0 {
                let step = examples.step(row, positive);
                let (count, lag) = &mut self.counts[row as usize];
                (*count, *lag) = (*count + step, *lag + step * self.visits as f64);
                self.bias += step;
                self.last_mistake = self.visits + 1;
                self.pending.push(row);
                add_columns(&[row], &mut sums);
            }
            self.visits += 1;
        }
        self.has_overflowed |= !sums.iter().all(|sum| sum.is_finite());
        // A pass that looks clean is the quickest way out.
        if self.has_overflowed { 0 } else { (self.pending.len() - before) as u64 }
    }

    fn checkpoint(&mut self) -> Result<(), Status> {
        // They stay pending, so that a checkpoint changes no rounding.
        let more = self.pending_sums(|| self.monitor.may_measure())?;
        let Self { examples, positive, bias, .. } = *self;
        let score = |row: usize| self.sums[row] + more[row] + bias;
        let is_wrong = |&row: &u32| examples.sign(row, positive) * score(row as usize) <= 0.0;
        let wrong = examples.rows.iter().copied().filter(is_wrong);
        let errors: f64 = wrong.map(|row| examples.weight(row)).sum();
        if self.pocket.as_ref().is_none_or(|(fewest, _)| errors <= *fewest) {
            self.pocket = Some((errors, self.counts.clone()));
        }
        Ok(())
    }
}
