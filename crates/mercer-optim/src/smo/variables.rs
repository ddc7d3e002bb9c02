//! The solver's state: a few numbers for each variable, in an order that shrinking rearranges.

use std::hint::select_unpredictable;
use std::ops::Range;

use mercer_linalg::simd::vectorized;
use mercer_linalg::{Quantile, Real};
use mercer_monitor::Status;

use super::checkpoints::Checkpoints;
use super::{Gram, Solution, Variable};
use crate::vectors::{larger, smaller};

/// How far a typical rounding error lies below its worst case.
const TYPICAL_ERROR: f64 = 1.0 / 128.0;

/// The lowest gradient among variables that can rise, and the highest among those that can fall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extremes {
    pub(super) lowest: f64,
    pub(super) highest: f64,
}

impl Extremes {
    pub(super) fn violation(self) -> f64 {
        self.highest - self.lowest
    }

    /// Where only one is finite, that one.
    pub(super) fn middle(self) -> f64 {
        Quantile { low: self.lowest, high: self.highest }.middle()
    }
}

pub(super) struct Variables {
    /// Where each stood in the problem.
    pub(super) original: Vec<u32>,
    pub(super) point: Vec<u32>,
    pub(super) linear: Vec<f64>,
    pub(super) bounds: Vec<(f64, f64)>,
    pub(super) beta: Vec<f64>,
    /// Kβ + p.
    pub(super) gradient: Vec<f64>,
    /// Added to the gradient, the objective's derivative just above β: ±ε, or ∞ at the upper bound.
    pub(super) above: Vec<f64>,
    /// The same just below β: ±ε, or −∞ at the lower bound.
    pub(super) below: Vec<f64>,
    /// A bound on how far the gradient is from the truth.
    pub(super) error: Vec<f64>,
    /// [`Gram::error`] of the matrix in use.
    pub(super) unit_error: Vec<f64>,
    /// Σ(βᵢeᵢ)².
    noise_squared: f64,
    pub(super) l1_weight: f64,
    pub(super) keeps_l1_norm: bool,
    /// Whether a multiple of β keeps the sums.
    pub(super) may_rescale: bool,
    pub(super) iterations: u64,
    pub(super) checkpoints: Checkpoints,
}

impl Variables {
    /// After a warm start the gradient is unknown, which its infinite error says.
    pub(super) fn new(given: &[Variable], l1_weight: f64, keeps_l1_norm: bool) -> Self {
        let count = given.len();
        let column = |field: fn(&Variable) -> f64| given.iter().map(field).collect::<Vec<_>>();
        let is_warm = given.iter().any(|variable| variable.start != 0.0);
        let mut variables = Self {
            original: (0..count as u32).collect(),
            point: given.iter().map(|variable| variable.point).collect(),
            linear: column(|variable| variable.linear),
            bounds: given.iter().map(|variable| (variable.lower, variable.upper)).collect(),
            beta: vec![0.0; count],
            gradient: column(|variable| variable.linear),
            above: vec![0.0; count],
            below: vec![0.0; count],
            error: vec![if is_warm { f64::INFINITY } else { 0.0 }; count],
            unit_error: vec![0.0; count],
            noise_squared: 0.0,
            l1_weight,
            keeps_l1_norm,
            may_rescale: !keeps_l1_norm
                && given.iter().map(|variable| variable.start).sum::<f64>() == 0.0,
            iterations: 0,
            checkpoints: Checkpoints::NONE,
        };
        for (index, variable) in given.iter().enumerate() {
            variables.set(index, variable.start);
        }
        variables
    }

    pub(super) fn len(&self) -> usize {
        self.beta.len()
    }

    /// Notes the errors of the matrix that is used from here on.
    pub(super) fn use_matrix<T: Real>(&mut self, gram: &dyn Gram<T>) {
        self.noise_squared = 0.0;
        for ((error, &point), beta) in self.unit_error.iter_mut().zip(&self.point).zip(&self.beta) {
            *error = gram.error(point);
            self.noise_squared += (beta * *error).powi(2);
        }
    }

    /// An estimate of the rounding error in a freshly computed gradient. No smaller violation is real.
    pub(super) fn noise(&self) -> f64 {
        TYPICAL_ERROR * self.noise_squared.max(0.0).sqrt()
    }

    /// Moves one variable, leaving the gradient to the caller.
    #[inline]
    pub(super) fn set(&mut self, index: usize, beta: f64) {
        let ((lower, upper), epsilon) = (self.bounds[index], self.l1_weight);
        let weigh = |beta: f64| (beta * self.unit_error[index]).powi(2);
        self.noise_squared += weigh(beta) - weigh(self.beta[index]);
        self.beta[index] = beta;
        // A class's side of 0 is too random to branch on.
        let above = select_unpredictable(beta >= 0.0, epsilon, -epsilon);
        let below = select_unpredictable(beta > 0.0, epsilon, -epsilon);
        self.above[index] = select_unpredictable(beta < upper, above, f64::INFINITY);
        self.below[index] = select_unpredictable(beta > lower, below, f64::NEG_INFINITY);
    }

    /// Multiplies β by the best t, if that is well above 1, Σβ = 0, and the first `len` hold all of it.
    ///
    /// Along this ray the objective is ½t²βᵀKβ + t(pᵀβ + ε‖β‖₁), and the gradient needs no new
    /// values of K. Where β has far to go, as under a hard margin, it then grows geometrically.
    pub(super) fn rescale(&mut self, len: usize) {
        const WORTHWHILE: f64 = 1.5;
        let (mut quadratic, mut linear, mut room) = (0.0, 0.0, f64::INFINITY);
        for (index, &beta) in self.beta[..len].iter().enumerate().filter(|&(_, &beta)| beta != 0.0)
        {
            let (lower, upper) = self.bounds[index];
            room = room.min(if beta > 0.0 { upper } else { lower } / beta);
            if room < WORTHWHILE {
                return;
            }
            quadratic += beta * (self.gradient[index] - self.linear[index]);
            linear += beta * self.linear[index] + self.l1_weight * beta.abs();
        }
        let factor = room.min(-linear / quadratic);
        let is_allowed = || self.may_rescale && self.beta[len..].iter().all(|&beta| beta == 0.0);
        if quadratic > 0.0 && (WORTHWHILE..f64::INFINITY).contains(&factor) && is_allowed() {
            for index in 0..len {
                let (lower, upper) = self.bounds[index];
                self.set(index, (factor * self.beta[index]).clamp(lower, upper));
                self.scale_gradient(index, factor);
            }
        }
    }

    /// Follows in one gradient the multiplication of all of β by `factor`.
    pub(super) fn scale_gradient(&mut self, index: usize, factor: f64) {
        self.gradient[index] =
            factor * (self.gradient[index] - self.linear[index]) + self.linear[index];
        self.error[index] *= factor;
    }

    /// Moves `indices` to `beta`, and returns those that moved and by how much.
    pub(super) fn move_to(&mut self, indices: &[usize], beta: &[f64]) -> (Vec<usize>, Vec<f64>) {
        let (mut moved, mut changes) = (Vec::new(), Vec::new());
        for (&index, &beta) in indices.iter().zip(beta) {
            if beta != self.beta[index] {
                moved.push(index);
                changes.push(beta - self.beta[index]);
                self.set(index, beta);
            }
        }
        (moved, changes)
    }

    /// Puts on its bound, or on 0, any variable that only the rounding of Σβ keeps off it. Taken
    /// for a free one, it would decide the multiplier. The gradient changes by less than its rounding.
    pub(super) fn snap_to_bounds(&mut self) {
        const ROUNDING: f64 = 16.0 * f64::EPSILON;
        let (support, beta) = self.support();
        let (mass, shared) = self.error_terms(&support, &beta);
        for index in support {
            let (beta, (lower, upper)) = (self.beta[index], self.bounds[index]);
            let distance = |to: &f64| (to - beta).abs();
            let stops = [lower, upper, 0f64.clamp(lower, upper)].into_iter();
            let nearest = stops.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let is_residue = |to: &f64| {
                distance(to) <= ROUNDING * mass
                    && distance(to) * self.unit_error[index] <= ROUNDING * shared
            };
            if let Some(stop) = nearest.filter(is_residue) {
                self.set(index, stop);
            }
        }
    }

    /// Whether the objective is smooth on both sides of the variable.
    pub(super) fn is_free(&self, index: usize) -> bool {
        self.above[index] == self.below[index]
    }

    /// The one-sided derivatives just above and just below each of the first `len`.
    #[inline(always)]
    pub(super) fn derivatives(&self, len: usize) -> impl Iterator<Item = (f64, f64)> {
        let sides = self.above[..len].iter().zip(&self.below[..len]);
        self.gradient[..len].iter().zip(sides).map(|(g, (above, below))| (g + above, g + below))
    }

    pub(super) fn extremes(&self, len: usize) -> Extremes {
        let mut extremes = Extremes { lowest: f64::INFINITY, highest: f64::NEG_INFINITY };
        for (above, below) in self.derivatives(len) {
            extremes.lowest = smaller(extremes.lowest, above);
            extremes.highest = larger(extremes.highest, below);
        }
        extremes
    }

    /// The indices whose β is not 0, and those β.
    pub(super) fn support(&self) -> (Vec<usize>, Vec<f64>) {
        self.beta.iter().copied().enumerate().filter(|&(_, beta)| beta != 0.0).unzip()
    }

    pub(super) fn points_of(&self, indices: &[usize]) -> Vec<u32> {
        indices.iter().map(|&index| self.point[index]).collect()
    }

    /// Σ|wⱼ| and Σ|wⱼ|eⱼ. The sum Σⱼ K(i, j)wⱼ is off by at most eᵢ times the first, plus the second.
    pub(super) fn error_terms(&self, indices: &[usize], weights: &[f64]) -> (f64, f64) {
        indices.iter().zip(weights).fold((0.0, 0.0), |(mass, error), (&index, weight)| {
            (mass + weight.abs(), error + weight.abs() * self.unit_error[index])
        })
    }

    /// Widens the error bounds in `range` for a weighted sum that has been added to the gradient.
    pub(super) fn add_error(&mut self, range: Range<usize>, indices: &[usize], weights: &[f64]) {
        let (mass, shared) = self.error_terms(indices, weights);
        let pairs = self.error[range.clone()].iter_mut().zip(&self.unit_error[range]);
        vectorized(
            #[inline(always)]
            || {
                for (error, unit) in pairs {
                    *error += unit * mass + shared;
                }
            },
        );
    }

    pub(super) fn multiplier(&self) -> f64 {
        let free = (0..self.len()).filter(|&index| self.is_free(index) && self.beta[index] != 0.0);
        let (count, sum) = free.fold((0.0, 0.0), |(count, sum), index| {
            (count + 1.0, sum + self.gradient[index] + self.above[index])
        });
        0.0 - if count > 0.0 { sum / count } else { self.extremes(self.len()).middle() }
    }

    /// b, or 0 where any would do.
    pub(super) fn finite_multiplier(&self) -> f64 {
        Some(self.multiplier()).filter(|b| b.is_finite()).unwrap_or(0.0)
    }

    /// ε, or 0 where any would do.
    pub(super) fn finite_l1_weight(&self) -> f64 {
        if self.l1_weight.is_finite() { self.l1_weight } else { 0.0 }
    }

    /// One of the columns, or its first entries, in the problem's order.
    pub(super) fn in_given_order<V: Copy + Default>(&self, values: &[V]) -> Vec<V> {
        let mut ordered = vec![V::default(); self.len()];
        self.original.iter().zip(values).for_each(|(&at, &value)| ordered[at as usize] = value);
        ordered
    }

    pub(super) fn into_solution(self, status: Status, is_verified: bool) -> Solution {
        Solution {
            status,
            iterations: self.iterations,
            beta: self.in_given_order(&self.beta),
            multiplier: self.finite_multiplier(),
            l1_weight: self.finite_l1_weight(),
            gradient: is_verified.then(|| self.in_given_order(&self.gradient)),
        }
    }
}
