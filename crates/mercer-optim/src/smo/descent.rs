//! The outer loop: pick a working set, solve it, and bring the gradient up to date.
//!
//! Shrinking is recursion. The variables still in play are moved to the front and solved as a
//! smaller problem; the rest then learn the net effect of all that happened there.

use std::ops::Range;

use mercer_linalg::Real;
use mercer_linalg::simd::vectorized;
use mercer_monitor::{Monitor, Status};

use super::cache::RowCache;
use super::selection::Survey;
use super::subproblem::{Outcome, Subproblem};
use super::variables::{Extremes, Variables};
use super::{Gram, HEADROOM, Smo};

pub(super) fn knob(name: &str, default: f64) -> f64 {
    static K: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_string(), v.parse().ok()?)))
            .collect()
    });
    K.iter().find(|k| k.0 == name).map_or(default, |k| k.1)
}

/// The working set grows up to this where the problem is ill-conditioned.
const LARGEST_WORKING_SET: usize = 1024;
/// The subproblem's matrix and its factor, at that size.
const LARGEST_SUBPROBLEM_BYTES: usize = 2 * 8 * LARGEST_WORKING_SET * LARGEST_WORKING_SET;
/// Rounds without a new best violation that count as a stall, once rounding could be the cause.
const PATIENCE: usize = 50;
/// Work between two looks at the monitor, in multiply-adds: about a tenth of a second.
const WORK_BETWEEN_LOOKS: f64 = 8e9;

/// Why descent ended short of its tolerance.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    Interrupted(Status),
    Precision,
    Unbounded,
    NotFinite,
}

/// Descends in precision `T` until the violation, as that precision sees it, is within the tolerance.
pub(super) fn descend<T: Real>(
    gram: &dyn Gram<T>,
    variables: &mut Variables,
    settings: &Smo,
    monitor: &Monitor<'_>,
) -> Result<(), Stop> {
    variables.use_matrix(gram);
    let len = variables.len();
    let memory = (monitor.limits().memory as f64 * settings.memory_share) as usize;
    let may_grow = memory >= 2 * LARGEST_SUBPROBLEM_BYTES;
    let mut descent = Descent {
        gram,
        monitor,
        shrinking: settings.shrinking,
        cache: RowCache::new(gram, memory - if may_grow { LARGEST_SUBPROBLEM_BYTES } else { 0 }),
        subproblem: Subproblem::default(),
        size: knob("SIZE", 256.0) as usize,
        may_grow,
        is_member: vec![false; len],
        variables,
    };
    descent.find_gradient_of_warm_start()?;
    descent.solve(len, HEADROOM * settings.tolerance)
}

struct Descent<'a, T: Real> {
    gram: &'a dyn Gram<T>,
    monitor: &'a Monitor<'a>,
    variables: &'a mut Variables,
    shrinking: bool,
    cache: RowCache<'a, T>,
    subproblem: Subproblem<T>,
    /// Of the working set.
    size: usize,
    may_grow: bool,
    is_member: Vec<bool>,
}

impl<T: Real> Descent<'_, T> {
    /// Solves for the first `len` variables.
    fn solve(&mut self, len: usize, tolerance: f64) -> Result<(), Stop> {
        let mut members = Vec::new();
        let (mut best, mut rounds_since_best) = (f64::INFINITY, 0);
        loop {
            let ranked = if len <= self.size { 1 } else { self.size * 3 / 4 };
            let survey = Survey::take(self.variables, len, ranked);
            let extremes = survey.extremes();
            let violation = extremes.violation();
            if violation <= tolerance {
                return Ok(());
            }
            (best, rounds_since_best) =
                if violation < best { (violation, 0) } else { (best, rounds_since_best + 1) };
            let noise = self.variables.noise() * knob("NOISE", 1.0);
            let is_stalled = rounds_since_best > PATIENCE && best < 100.0 * noise;
            if !violation.is_finite() || violation <= noise || is_stalled {
                return Err(Stop::Precision);
            }
            if self.shrinking
                && len > self.size
                && (self.count_live(len, extremes) as f64) < knob("SHRINK", 0.4) * len as f64
            {
                self.solve_live(len, extremes, tolerance.max(violation * knob("CHILD", 0.05)))?;
                members.clear();
                continue;
            }
            let target = if len <= self.size {
                members = (0..len).collect();
                tolerance
            } else {
                let keep = (self.size as f64 * knob("KEEP", 0.5)) as usize;
                members = survey.working_set(
                    self.variables,
                    &members,
                    self.size,
                    keep,
                    &mut self.is_member,
                );
                (tolerance / 2.0).max(violation * knob("INNER", 0.1))
            };
            self.improve(len, &members, extremes, target)?;
        }
    }

    /// One round: solves for `members` alone, and updates the first `len` slopes.
    fn improve(
        &mut self,
        len: usize,
        members: &[usize],
        extremes: Extremes,
        target: f64,
    ) -> Result<(), Stop> {
        let violation = extremes.violation();
        self.monitor.advance(0, violation).map_err(Stop::Interrupted)?;
        let allowed =
            self.monitor.limits().iterations.unwrap_or(u64::MAX) - self.variables.iterations;
        if allowed == 0 {
            return Err(Stop::Interrupted(Status::IterationLimit));
        }
        self.subproblem.load(self.variables, members, extremes.middle(), &self.cache)?;
        let (outcome, steps) = self.subproblem.solve(violation, target, allowed);
        self.variables.iterations += steps;
        if knob("TRACE", 0.0) > 0.0 {
            eprintln!(
                "f{} len {len} size {} viol {violation:.2e} steps {steps} {outcome:?} noise {:.1e}",
                size_of::<T>() * 8,
                members.len(),
                self.variables.noise()
            );
        }

        let (mut moved, mut changes) = (Vec::new(), Vec::new());
        for (&index, &beta) in members.iter().zip(&self.subproblem.beta) {
            if beta != self.variables.beta[index] {
                moved.push(index);
                changes.push(beta - self.variables.beta[index]);
                self.variables.set(index, beta);
            }
        }
        if members.len() == len {
            self.subproblem.add_sums(&moved, &changes, &mut self.variables.gradient[..len]);
            self.variables.add_error(0..len, &moved, &changes);
        } else {
            self.update_gradient(0..len, &moved, &changes)?;
        }
        self.monitor.advance(steps, violation).map_err(Stop::Interrupted)?;

        let free = members.iter().filter(|&&index| self.variables.is_free(index)).count();
        match outcome {
            Outcome::Unbounded => return Err(Stop::Unbounded),
            _ if moved.is_empty() && steps < allowed => return Err(Stop::Precision),
            Outcome::IllConditioned if self.may_grow && 2 * free > self.size => {
                self.size = LARGEST_WORKING_SET.min(2 * self.size);
            }
            _ => {}
        }
        Ok(())
    }

    fn count_live(&self, len: usize, extremes: Extremes) -> usize {
        vectorized(
            #[inline(always)]
            || {
                let mut live = 0;
                for slopes in self.variables.slopes(len) {
                    live += usize::from(is_live(slopes, extremes));
                }
                live
            },
        )
    }

    /// Solves for the live ones among the first `len` variables, then updates the others' slopes.
    fn solve_live(&mut self, len: usize, extremes: Extremes, tolerance: f64) -> Result<(), Stop> {
        let flags: Vec<bool> =
            self.variables.slopes(len).map(|slopes| is_live(slopes, extremes)).collect();
        let live = flags.iter().filter(|&&is_live| is_live).count();
        let dead_in_front = (0..live).filter(|&index| !flags[index]);
        let swaps: Vec<_> = dead_in_front.zip((live..len).filter(|&index| flags[index])).collect();
        swaps.iter().for_each(|&(a, b)| self.variables.swap(a, b));
        self.cache.swap(&swaps);

        let before = self.variables.snapshot(live);
        if let Err(stop) = self.solve(live, tolerance) {
            self.variables.error[live..len].fill(f64::INFINITY);
            return Err(stop);
        }
        let (moved, changes) = self.variables.changes_since(before);
        self.update_gradient(live..len, &moved, &changes)
    }

    fn find_gradient_of_warm_start(&mut self) -> Result<(), Stop> {
        if self.variables.error.iter().all(|error| error.is_finite()) {
            return Ok(());
        }
        let support = self.variables.support();
        let beta: Vec<f64> = support.iter().map(|&index| self.variables.beta[index]).collect();
        self.variables.gradient.copy_from_slice(&self.variables.linear);
        self.variables.error.fill(0.0);
        self.update_gradient(0..self.variables.len(), &support, &beta)
    }

    /// gradientᵢ += Σⱼ K(i, movedⱼ)·changeⱼ for i in `range`.
    fn update_gradient(
        &mut self,
        range: Range<usize>,
        moved: &[usize],
        changes: &[f64],
    ) -> Result<(), Stop> {
        self.variables.add_error(range.clone(), moved, changes);
        let Variables { point, gradient, error, .. } = &mut *self.variables;
        for (moved, changes) in moved.chunks(COLUMNS_AT_ONCE).zip(changes.chunks(COLUMNS_AT_ONCE)) {
            for piece in pieces(range.clone(), self.gram) {
                if let Err(status) = self.monitor.may_measure() {
                    error[range].fill(f64::INFINITY);
                    return Err(Stop::Interrupted(status));
                }
                self.cache.add_sums(
                    point,
                    piece.clone(),
                    range.end,
                    moved,
                    changes,
                    &mut gradient[piece],
                );
            }
        }
        Ok(())
    }
}

/// Columns in one call for a weighted sum.
pub(super) const COLUMNS_AT_ONCE: usize = 256;

/// Cuts `rows` so that a weighted sum over one piece is soon done.
pub(super) fn pieces<T: Real>(
    rows: Range<usize>,
    gram: &dyn Gram<T>,
) -> impl Iterator<Item = Range<usize>> + use<T> {
    let step = (WORK_BETWEEN_LOOKS / (gram.cost().per_value * COLUMNS_AT_ONCE as f64)) as usize + 1;
    rows.clone().step_by(step).map(move |start| start..rows.end.min(start.saturating_add(step)))
}

/// Whether a variable with these slopes above and below it belongs to a violating pair.
#[inline(always)]
fn is_live((above, below): (f64, f64), extremes: Extremes) -> bool {
    (above <= extremes.highest) | (below >= extremes.lowest)
}
