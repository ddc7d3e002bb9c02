//! Minimises the [quadratic model](super::quadratic) by products with H = XᵀDX, for tall data.
//!
//! Down a column of many rows, coordinate descent waits for memory at every entry. A product reads
//! the rows in order, and the threads share it.
//!
//! Each step is a proximal gradient step, of Barzilai and Borwein's length, in the metric
//! M = E + mmᵀ. Here m is the rows' mean and E their variances, so M is what H would be if the
//! columns were uncorrelated. Becker and Fadili, "A quasi-Newton proximal splitting method" (2012).

use super::line_search;
use super::quadratic::{Coordinate, MIN_CURVATURE, Subproblem};
use super::run::Run;
use crate::design::{Packed, dot};
use crate::problem::Problem;

/// From this many rows, what coordinate descent keeps for each outgrows the second-level cache.
const TALL: usize = 100_000;
/// What a solve should leave of the violation of the optimality conditions.
const FORCING: f64 = 0.25;
/// Coordinate descent over every column solves a model in the time of about this many products.
const PRODUCTS: f64 = 40.0;
/// A length of 1 would be exact if H were M. Correlations add curvature.
const FIRST_LENGTH: f64 = 0.7;
/// The least fraction of a column's curvature that counts as variance. A constant has none.
const MIN_VARIANCE: f64 = 0.01;

pub(super) struct Spectral<'a> {
    problem: &'a Problem<'a>,
    /// The entries in each column.
    counts: Vec<f64>,
}

impl<'a> Spectral<'a> {
    pub(super) fn suits(rows: &Packed) -> bool {
        rows.len() >= TALL
    }

    pub(super) fn new(problem: &'a Problem<'a>) -> Self {
        let counts = problem.workers.accumulate(problem.len(), problem.width(), |row, counts| {
            problem.design.rows.get(row).for_each(|at, _| counts[at] += 1.0);
        });
        Self { problem, counts }
    }

    /// Lowers the model. Returns `false` if it gave up, as coordinate descent would be quicker.
    pub(super) fn solve(&self, model: &mut Subproblem, curvatures: &[f64], run: &mut Run) -> bool {
        let (rows, workers) = (&self.problem.design.rows, self.problem.workers);
        let curved: Vec<usize> = rows.indices().filter(|&row| curvatures[row] > 0.0).collect();
        let (features, goal) = (model.features(), model.goal(FORCING, run));
        let metric = Metric::new(self.problem, &curved, curvatures, &features);
        let hessian_times = |step: &[f64]| -> Vec<f64> {
            let mut whole = vec![0.0; rows.width()];
            features.iter().zip(step).for_each(|(&at, &change)| whole[at] = change);
            let product = rows.gram_times(&curved, curvatures, &whole, workers);
            features.iter().map(|&at| product[at]).collect()
        };
        let entries: f64 = features.iter().map(|&at| self.counts[at]).sum();
        let mut length = FIRST_LENGTH;
        for _ in 0..(PRODUCTS * entries / rows.stored() as f64).max(4.0) as usize {
            let step = metric.proximal_step(&model.coordinates, length);
            let product = hessian_times(&step);
            if model.gain(&step, &product) >= 0.0 {
                model.shift(&step, &product);
                length = dot(&step, &product) / metric.inverse_square(&model.coordinates, &product);
                // It is 0/0 if the step left no weight that the rows curve.
                length = if length.is_normal() { length } else { FIRST_LENGTH };
            } else {
                length = (metric.square(&step) / dot(&step, &product)).min(length / 2.0);
            }
            if model.violation() <= goal || run.advance(0).is_err() {
                return true;
            }
        }
        false
    }
}

/// M = E + mmᵀ, among the model's features.
struct Metric {
    /// The diagonal of E.
    variances: Vec<f64>,
    /// m.
    means: Vec<f64>,
}

impl Metric {
    fn new(problem: &Problem, curved: &[usize], curvatures: &[f64], features: &[usize]) -> Self {
        let (rows, workers) = (&problem.design.rows, problem.workers);
        let moments = workers.accumulate(curved.len(), 2 * rows.width(), |index, sums| {
            let (sums, curvature) = (sums.as_chunks_mut().0, curvatures[curved[index]]);
            rows.get(curved[index]).for_each(|at, value| {
                let [first, second] = &mut sums[at];
                *first += curvature * value;
                *second += curvature * value * value;
            });
        });
        let root = curvatures.iter().sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        let entry = |&at: &usize| {
            let (mean, square) = (moments[2 * at] / root, moments[2 * at + 1]);
            ((square - mean * mean).max(MIN_VARIANCE * square).max(MIN_CURVATURE), mean)
        };
        let (variances, means) = features.iter().map(entry).unzip();
        Self { variances, means }
    }

    /// The s that minimises ‖w + s‖₁ − v·s + sᵀMs/2t, where t is `length`.
    ///
    /// Given a = m·s, each entry is a soft threshold. So only that one number is searched for.
    fn proximal_step(&self, coordinates: &[Coordinate], length: f64) -> Vec<f64> {
        let entries = || coordinates.iter().zip(&self.variances).zip(&self.means);
        let next = |each: &Coordinate, variance: f64, mean: f64, a: f64| {
            each.minimiser(each.correlation - a * mean / length, variance / length)
        };
        // a − m·s, which rises with a, and its derivative.
        let excess = |a: f64| {
            entries().fold([a, 1.0], |[excess, derivative], ((each, &variance), &mean)| {
                let next = next(each, variance, mean, a);
                let term = f64::from(next != 0.0) * mean * mean / variance;
                [excess - mean * (next - each.weight), derivative + term]
            })
        };
        let [start, derivative] = excess(0.0);
        let sign = -start.signum();
        // The excess is the derivative of a convex function, whose minimum is wanted closely.
        let distance =
            line_search::search(1e-4 * start.abs(), start.abs() / derivative, |distance| {
                let [excess, derivative] = excess(sign * distance);
                [sign * excess, derivative]
            });
        let step = |((each, &variance), &mean): ((&Coordinate, _), _)| {
            next(each, variance, mean, sign * distance) - each.weight
        };
        entries().map(step).collect()
    }

    /// sᵀMs.
    fn square(&self, step: &[f64]) -> f64 {
        let own: f64 = step.iter().zip(&self.variances).map(|(s, variance)| s * s * variance).sum();
        own + dot(step, &self.means).powi(2)
    }

    /// hᵀM⁻¹h among the weights that are not 0, by Sherman and Morrison's formula.
    fn inverse_square(&self, coordinates: &[Coordinate], product: &[f64]) -> f64 {
        let inner = |x: &[f64], z: &[f64]| -> f64 {
            let free = |at: usize| f64::from(coordinates[at].weight != 0.0);
            (0..x.len()).map(|at| free(at) * x[at] * z[at] / self.variances[at]).sum()
        };
        let means = &self.means;
        inner(product, product) - inner(product, means).powi(2) / (1.0 + inner(means, means))
    }
}

#[cfg(test)]
mod tests {
    use mercer_monitor::Monitor;

    use super::*;
    use crate::Intercept;
    use crate::design::Design;
    use crate::problem::Objective;
    use crate::settings::Settings;
    use crate::term::{LossKind, Term};
    use crate::workers::Workers;

    #[test]
    fn a_proximal_step_meets_its_optimality_conditions() {
        let (weights, correlations) = ([0.5, -0.1, 0.0, 2.0], [3.0, 0.4, -2.5, 0.3]);
        let metric =
            Metric { variances: vec![1.0, 0.5, 2.0, 0.1], means: vec![1.0, 2.0, 0.5, 1.5] };
        let mut model = Subproblem::new(&weights, &correlations, 3);
        let step = metric.proximal_step(&model.coordinates, 0.5);
        let entry = |at: usize| {
            (metric.variances[at] * step[at] + metric.means[at] * dot(&step, &metric.means)) / 0.5
        };
        let product: Vec<f64> = (0..4).map(entry).collect();
        assert!((metric.square(&step) - 0.5 * dot(&step, &product)).abs() < 1e-12);
        model.shift(&step, &product);
        assert!(model.violation() < 1e-9);
    }

    #[test]
    fn uncorrelated_columns_far_from_the_origin_need_no_coordinate_descent() {
        let row = |bits: usize| std::array::from_fn(|at| 3.0 + (bits >> at & 1) as f64);
        let x: Vec<[f64; 6]> = (0..64).map(row).collect();
        let design =
            &Design::new((&x[..]).into(), &Vec::from_iter(0..64), Intercept::None).unwrap();
        let terms = vec![Term::of_class(LossKind::Squared, true, 1.0); 64];
        let problem =
            Problem { design, objective: Objective::default(), terms, workers: Workers::SERIAL };
        let correlations = [40.0, -30.0, 5.0, 1.5, -8.0, 20.0];
        let mut model = Subproblem::new(&[0.0; 6], &correlations, 6);
        let (start, monitor) = (model.violation(), Monitor::default());
        let mut run = Run::new(&Settings::default(), &monitor);
        while model.violation() > 1e-7 * start {
            assert!(Spectral::new(&problem).solve(&mut model, &[2.0; 64], &mut run));
        }
        let weights = model.direction(&[0.0; 6]);
        let correlation = |at: usize| {
            correlations[at] - x.iter().map(|x| 2.0 * x[at] * dot(x, &weights)).sum::<f64>()
        };
        let left =
            Subproblem::new(&weights, &Vec::from_iter((0..6).map(correlation)), 6).violation();
        assert!(left < 1e-6 * start, "{left}");
    }
}
