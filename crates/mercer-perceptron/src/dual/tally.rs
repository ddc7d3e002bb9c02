//! One machine's count of mistakes, and the scores that follow from it.
//!
//! A mistake on row j adds yⱼ times column j of K to the scores. One column at a time would leave
//! most vector lanes idle, so mistakes wait, and are added to all the scores together. Until then
//! only the block of rows that is being visited hears of them. No value is kept, so the memory is a
//! few numbers a row.

use std::cell::LazyCell;

use mercer_kernel::Expansion;
use mercer_monitor::Monitor;
use mercer_optim::smo::{Gram, product};

use crate::Error;
use crate::examples::Examples;
use crate::schedule::Run;

/// Rows that are visited together, and mistakes that are worth adding together.
pub(super) const BLOCK: usize = 128;

pub(super) struct Tally<'a> {
    gram: &'a dyn Gram<f64>,
    examples: &'a Examples,
    positive: usize,
    /// 0, 1, 2, …
    all_rows: Vec<u32>,
    /// Each row's y times its mistakes, and the same with each weighted by the visits before it.
    counts: Vec<(f64, f64)>,
    bias: f64,
    /// Each row's Σⱼ countⱼK(x, xⱼ), but for the mistakes that wait.
    sums: Vec<f64>,
    /// The rows of those.
    waiting: Vec<u32>,
    waiting_since: u64,
    visits: u64,
    last_mistake: u64,
    has_overflowed: bool,
}

impl<'a> Tally<'a> {
    pub(super) fn new(gram: &'a dyn Gram<f64>, examples: &'a Examples, positive: usize) -> Self {
        Self {
            gram,
            examples,
            positive,
            all_rows: (0..gram.order() as u32).collect(),
            counts: vec![(0.0, 0.0); gram.order()],
            bias: 0.0,
            sums: vec![0.0; gram.order()],
            waiting: Vec::new(),
            waiting_since: 0,
            visits: 0,
            last_mistake: 0,
            has_overflowed: false,
        }
    }

    /// Learns from `block` in turn, and returns the number of mistakes.
    pub(super) fn visit(&mut self, block: &[u32], monitor: &Monitor<'_>) -> u64 {
        // Mistakes that have waited a whole pass have cost as much as adding them would.
        let is_stale = self.visits - self.waiting_since >= self.examples.rows.len() as u64;
        if self.waiting.len() >= BLOCK || is_stale {
            self.add_waiting(monitor);
        }
        let (gram, examples, positive) = (self.gram, self.examples, self.positive);
        let columns = LazyCell::new(|| gram.columns(block));
        let hear_of = |mistakes: &[u32], sums: &mut [f64]| {
            let mut values = vec![0.0; mistakes.len() * BLOCK];
            columns.block(mistakes, &mut values, BLOCK);
            for (&row, values) in mistakes.iter().zip(values.chunks(BLOCK)) {
                let y = examples.sign(row, positive);
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += y * value);
            }
        };
        let mut sums: Vec<f64> = block.iter().map(|&row| self.sums[row as usize]).collect();
        let waited = self.waiting.len();
        if waited > 0 {
            hear_of(&self.waiting, &mut sums);
        }
        for (place, &row) in block.iter().enumerate() {
            let y = examples.sign(row, positive);
            if y * (sums[place] + self.bias) <= 0.0 {
                let (count, lag) = &mut self.counts[row as usize];
                (*count, *lag) = (*count + y, *lag + y * self.visits as f64);
                self.bias += y;
                self.last_mistake = self.visits + 1;
                self.waiting.push(row);
                hear_of(&[row], &mut sums);
            }
            self.visits += 1;
        }
        self.has_overflowed |= !sums.iter().all(|sum| sum.is_finite());
        // A pass that looks clean is the quickest way out.
        if self.has_overflowed { 0 } else { (self.waiting.len() - waited) as u64 }
    }

    /// If the monitor calls a stop, they go on waiting.
    fn add_waiting(&mut self, monitor: &Monitor<'_>) {
        if !self.waiting.is_empty() {
            let sign = |row| self.examples.sign(row, self.positive);
            let signs: Vec<f64> = self.waiting.iter().copied().map(sign).collect();
            let Ok(more) =
                product(self.gram, &self.all_rows, &self.waiting, &signs, || monitor.poll())
            else {
                return;
            };
            self.sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
            self.waiting.clear();
        }
        self.waiting_since = self.visits;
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
        let (centres, mut coefficients): (_, Vec<f64>) = (0..)
            .zip(&self.counts)
            .filter(|(_, (count, _))| *count != 0.0)
            .map(|(row, &(count, lag))| (row, coefficient(count, lag)))
            .unzip();
        let bias = rate * coefficients.iter().fold(0.0, |sum, coefficient| sum + coefficient);
        coefficients.iter_mut().for_each(|coefficient| *coefficient *= rate);
        Ok((Expansion { centres, coefficients }, bias))
    }
}
