//! Equilibration: new units for each variable, each row and the objective, in which the problem's
//! numbers are near 1. They are powers of two, so changing units rounds nothing.

use super::point::Point;
use super::problem::Problem;
use crate::vectors::{larger, smaller};

const MOST_PASSES: usize = 12;
/// An entry this far below the largest of its row or column is taken for noise.
const NOISE: f64 = 1e-8;
/// People write a bound this large where they mean none, so it says nothing of the size of x.
const NO_LIMIT: f64 = 1e6;

/// Units stay between this and its inverse, so that their products cannot overflow.
const LARGEST_UNIT: f64 = 1e100;

/// What 1 in the scaled problem is in the user's.
pub(super) struct Equilibration {
    /// For each variable, and then each row. A multiplier's unit is `objective` over this.
    pub(super) values: Vec<f64>,
    pub(super) objective: f64,
}

impl Equilibration {
    pub(super) fn new(problem: &Problem) -> Self {
        let mut values = equilibrate(problem);
        let bounds = || problem.lower.iter().zip(&problem.upper).zip(&values);
        // A bound that keeps a value from 0 says most about the size of x.
        let nearer_than = |far: f64| {
            let sides = bounds().flat_map(|((l, u), unit)| [(l, unit), (u, unit)]);
            typical(sides.filter(|(bound, _)| bound.abs() < far).map(|(bound, unit)| bound / unit))
        };
        let minimisers = problem.linear.iter().zip(&problem.diagonal).zip(&values);
        let length = typical(bounds().map(|((l, u), unit)| larger(*l, smaller(*u, 0.0)) / unit))
            .or_else(|| nearer_than(NO_LIMIT))
            .or_else(|| typical(minimisers.map(|((q, p), unit)| q / p / unit)))
            .unwrap_or(1.0);
        values.iter_mut().for_each(|unit| *unit = power_of_two(*unit * length));
        let costs = problem.linear.iter().zip(&problem.diagonal).zip(&values);
        let cost = typical(costs.map(|((q, p), unit)| larger(q.abs(), p * unit) * unit));
        Self { objective: cost.map_or(1.0, power_of_two), values }
    }

    /// Whether no unit was cut short, so that a small number in the scaled problem is truly small.
    pub(super) fn is_balanced(&self) -> bool {
        let is_free = |unit: &f64| unit.max(unit.recip()) < LARGEST_UNIT / 2.0;
        self.values.iter().chain([&self.objective]).all(is_free)
    }

    pub(super) fn scale(&self, problem: &Problem) -> Problem {
        let mut scaled = problem.clone();
        let (columns, rows) = self.values.split_at(problem.variables());
        let factors: Vec<_> = columns.iter().map(|unit| unit / self.objective).collect();
        scaled.triangle.scale(&factors, columns);
        scaled.matrix.scale(&rows.iter().map(|unit| unit.recip()).collect::<Vec<_>>(), columns);
        for (index, factor) in factors.iter().enumerate() {
            scaled.diagonal[index] *= factor * columns[index];
            scaled.linear[index] *= factor;
        }
        scaled.constant /= self.objective;
        for (index, unit) in self.values.iter().enumerate() {
            scaled.lower[index] /= unit;
            scaled.upper[index] /= unit;
        }
        scaled
    }

    /// A diagonal like the scaled P's, in the user's units.
    pub(super) fn unscale_curvature(&self, mut diagonal: Vec<f64>) -> Vec<f64> {
        let each = diagonal.iter_mut().zip(&self.values);
        each.for_each(|(p, unit)| *p *= self.objective / unit / unit);
        diagonal
    }

    /// x and the multipliers of a scaled point, in the user's units.
    pub(super) fn unscale(&self, point: &Point) -> (Vec<f64>, Vec<f64>) {
        let x = point.x().iter().zip(&self.values).map(|(x, unit)| x * unit).collect();
        let multipliers = point.multipliers.iter().zip(&self.values);
        (x, multipliers.map(|(w, unit)| w * self.objective / unit).collect())
    }
}

/// Units in which the entries of A are near 1, whatever units the user chose.
fn equilibrate(problem: &Problem) -> Vec<f64> {
    let (variables, size) = (problem.variables(), problem.size());
    let (mut factors, mut least, mut most) = (vec![1.0; size], vec![0.0; size], vec![0.0; size]);
    // Each pass divides every row and column by the root of a size. That is first the geometric
    // mean of its extreme entries, and last, as Ruiz (2001) has it, its largest.
    let mut is_last = false;
    for pass in 1.. {
        least.fill(f64::INFINITY);
        most.fill(0.0);
        problem.matrix.visit(|row, column, value| {
            let entry = value.abs() * factors[variables + row] * factors[column];
            for end in [variables + row, column] {
                (least[end], most[end]) = (smaller(least[end], entry), larger(most[end], entry));
            }
        });
        let mut has_converged = true;
        for index in (0..size).filter(|&index| most[index] > 0.0) {
            let spread = if is_last { 1.0 } else { larger(least[index] / most[index], NOISE) };
            let divisor = (most[index] * spread.sqrt()).sqrt();
            factors[index] /= divisor;
            has_converged &= (0.7..1.4).contains(&divisor);
        }
        if is_last {
            break;
        }
        is_last = has_converged || pass == MOST_PASSES;
    }
    // A variable in no row has only its curvature to go by.
    let curvatures = problem.diagonal.iter().zip(&factors).map(|(p, factor)| p * factor * factor);
    let curvature = typical(curvatures).unwrap_or(1.0);
    for index in (0..variables).filter(|&j| most[j] == 0.0 && problem.diagonal[j] > 0.0) {
        factors[index] = (curvature / problem.diagonal[index]).sqrt();
    }
    factors[variables..].iter_mut().for_each(|factor| *factor = factor.recip());
    factors
}

/// The geometric mean of the sizes that are neither 0 nor infinite.
fn typical(values: impl Iterator<Item = f64>) -> Option<f64> {
    let logarithms = values.filter(|value| value.is_normal()).map(|value| value.abs().log2());
    let (sum, count) = logarithms.fold((0.0, 0.0), |(sum, count), log| (sum + log, count + 1.0));
    (count > 0.0).then(|| f64::exp2(sum / count))
}

/// The nearest one that may be a unit.
fn power_of_two(value: f64) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    let value =
        smaller(larger(LARGEST_UNIT.recip(), value), LARGEST_UNIT) * std::f64::consts::SQRT_2;
    f64::from_bits(value.to_bits() & EXPONENT)
}
