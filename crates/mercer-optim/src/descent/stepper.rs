//! A rule's state for one slice of parameters.

use mercer_linalg::Real;
use serde::{Deserialize, Serialize};

use super::error::{is_size, require, require_length};
use super::parameters::{Parameters, StepSize};
use super::{Error, Rule};

/// Fewer parameters than this are stepped sooner than another thread can join in.
const PARALLEL_LEN: usize = 1 << 15;

/// An optimizer's state: takes a [`Rule`]'s steps on one slice of `f32` or `f64`, without allocating.
///
/// Give each tensor its own. It is plain data, so a saved copy goes on to the same bits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stepper<T> {
    rule: Rule,
    len: usize,
    steps: u64,
    moments: [Vec<T>; 2],
}

impl<T: Real> Stepper<T> {
    /// The state of `len` parameters that have not moved yet.
    pub fn new(rule: impl Into<Rule>, len: usize) -> Result<Self, Error> {
        let rule = rule.into();
        rule.check()?;
        let moments = rule.moment_lengths(len).map(|len| vec![T::default(); len]);
        Ok(Self { rule, len, steps: 0, moments })
    }

    /// Steps taken so far: the place to read a [`Schedule`](super::Schedule) at.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Moves `x` by one step. The threads of the current rayon pool share a long slice.
    pub fn step(&mut self, rate: f64, x: &mut [T], gradient: &[T]) -> Result<(), Error> {
        self.check(rate, x)?;
        require_length("the gradient", gradient.len(), self.len)?;
        self.advance(rate, x, gradient);
        Ok(())
    }

    /// Moves only some `rows` of a table `x` that is `width` wide, as for an embedding. The rows rise
    /// strictly, and `gradient` has one row for each. The others keep their moments and do not decay.
    pub fn step_rows(
        &mut self,
        rate: f64,
        x: &mut [T],
        width: usize,
        rows: &[usize],
        gradient: &[T],
    ) -> Result<(), Error> {
        self.check(rate, x)?;
        require(width > 0 && self.len.is_multiple_of(width), "a width that divides the table")?;
        if !rows.is_sorted_by(|a, b| a < b) || rows.last() >= Some(&(self.len / width)) {
            return Err(Error::Rows);
        }
        require_length("the gradient", gradient.len(), rows.len() * width)?;
        let size = self.next_size(rate);
        for (row, gradient) in rows.iter().zip(gradient.chunks_exact(width)) {
            let range = row * width..(row + 1) * width;
            let moments = self.moments.each_mut();
            let moments = moments.map(|moment| moment.get_mut(range.clone()).unwrap_or_default());
            self.rule.apply(size, Parameters { x: &mut x[range], gradient, moments });
        }
        Ok(())
    }

    pub(super) fn advance(&mut self, rate: f64, x: &mut [T], gradient: &[T]) {
        let size = self.next_size(rate);
        let moments = self.moments.each_mut().map(Vec::as_mut_slice);
        apply_in_parallel(&self.rule, size, Parameters { x, gradient, moments });
    }

    fn next_size(&mut self, rate: f64) -> StepSize {
        self.steps = self.steps.saturating_add(1);
        let corrections = match self.rule {
            Rule::Sgd(_) => [1.0; 2],
            Rule::Adam(adam) => adam.betas.map(|beta| 1.0 - beta.powf(self.steps as f64)),
        };
        StepSize { rate, corrections }
    }

    fn check(&self, rate: f64, x: &[T]) -> Result<(), Error> {
        require(is_size(rate), "a finite rate ≥ 0")?;
        require_length("the slice of parameters", x.len(), self.len)?;
        // A loaded state has not been through `new`.
        self.rule.check()?;
        let mut lengths = self.moments.iter().zip(self.rule.moment_lengths(self.len));
        lengths.try_for_each(|(moment, len)| require_length("a saved moment", moment.len(), len))
    }
}

fn apply_in_parallel<T: Real>(rule: &Rule, size: StepSize, all: Parameters<'_, T>) {
    if all.x.len() < PARALLEL_LEN || rayon::current_num_threads() == 1 {
        return rule.apply(size, all);
    }
    let middle = (all.x.len() / 2).next_multiple_of(64);
    let (x, gradient) = (all.x.split_at_mut(middle), all.gradient.split_at(middle));
    let [first, second] = all.moments.map(|moment| moment.split_at_mut(middle.min(moment.len())));
    let half =
        |x, gradient, moments| apply_in_parallel(rule, size, Parameters { x, gradient, moments });
    rayon::join(
        || half(x.0, gradient.0, [first.0, second.0]),
        || half(x.1, gradient.1, [first.1, second.1]),
    );
}
