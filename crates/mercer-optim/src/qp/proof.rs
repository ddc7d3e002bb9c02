//! Certificates of infeasibility and unboundedness. Each comes from a linear program that always has one, and
//! is accepted only after a check that is independent of the solver.

use mercer_linalg::simd::dot;

use super::budget::Budget;
use super::equilibration::Equilibration;
use super::error::Constraint;
use super::kkt_solver::KktSolver;
use super::point::Point;
use super::problem::Problem;
use super::rows::Rows;
use super::search::Search;
use crate::vectors::largest_of;

/// What a proof's equations may miss by, as a share of their largest terms.
const ROUNDING: f64 = 1e-8;
/// How many times over a proof must outweigh all that it misses by.
const MARGIN: f64 = 1e3;

/// Why a problem has no optimum: a certificate of infeasibility or unboundedness.
#[derive(Clone, Debug, PartialEq)]
pub enum Proof {
    /// No number lies between this constraint's bounds.
    Crossed(Constraint),
    /// Farkas's lemma: Aᵀy + z = 0, while the bounds that the signs point to (upper for positive,
    /// lower for negative), so weighted, sum to −1. A feasible x would make that sum at least 0.
    Infeasible {
        /// A weight for each row.
        y: Vec<f64>,
        /// A weight for each variable.
        z: Vec<f64>,
    },
    /// From any feasible point, a step along `direction` meets no bound. Pd = 0 and qᵀd = −1.
    Unbounded {
        /// d.
        direction: Vec<f64>,
    },
}

/// A proof in the user's units, and the scaled point that is nearest to feasible.
pub(super) fn find(
    scaled: &Problem,
    scaling: &Equilibration,
    budget: &Budget<'_>,
) -> Option<(Proof, Point)> {
    if !scaling.is_balanced() {
        return None;
    }
    let variables = scaled.variables();
    let elastic = least_violation(scaled);
    let found = solve(&elastic, budget)?;
    let nearest = Point::at(scaled, &found.x()[..variables], vec![0.0; scaled.size()]);
    let y = &found.multipliers[elastic.variables()..];
    let proof = if let Some(weights) = farkas(scaled, &nearest, y) {
        let mut z: Vec<_> = weights.iter().zip(&scaling.values).map(|(w, unit)| w / unit).collect();
        Proof::Infeasible { y: z.split_off(variables), z }
    } else if largest_of(nearest.violations(scaled)) <= ROUNDING {
        let cone = steepest_ray(scaled);
        let ray = checked_ray(&cone, &solve(&cone, budget)?)?;
        let direction =
            ray.iter().zip(&scaling.values).map(|(d, unit)| d * unit / scaling.objective);
        Proof::Unbounded { direction: direction.collect() }
    } else {
        return None;
    };
    Some((proof, nearest))
}

fn solve(problem: &Problem, budget: &Budget<'_>) -> Option<Point> {
    budget.factor(0, f64::INFINITY).ok()?;
    let scaling = Equilibration::new(problem);
    let scaled = scaling.scale(problem);
    let mut kkt = KktSolver::new(&scaled, None, budget.monitor).ok()?.ok()?;
    let (mut search, tolerance) =
        (Search::new(&scaled, &scaling, &mut kkt, budget).ok()?, 0.01 * ROUNDING);
    search.run(tolerance, 30).ok()?;
    let (x, multipliers) = scaling.unscale(&search.polished(tolerance, tolerance).0);
    Some(Point::at(problem, &x, multipliers))
}

/// Minimises the sum of the rows' violations, with a new variable for each way to violate one.
fn least_violation(problem: &Problem) -> Problem {
    let (variables, mut matrix) = (problem.variables(), Rows::empty(0));
    let mut next = variables..;
    for row in 0..problem.matrix.len() {
        let sides = [(problem.lower[variables + row], 1.0), (problem.upper[variables + row], -1.0)];
        let signs = sides.into_iter().filter(|(bound, _)| bound.is_finite()).map(|(_, sign)| sign);
        matrix
            .push(problem.matrix.row(row).chain(signs.zip(&mut next).map(|(sign, at)| (at, sign))));
    }
    let widened = |bounds: &[f64], new: f64| {
        [&bounds[..variables], &vec![new; next.start - variables], &bounds[variables..]].concat()
    };
    let mut elastic = Problem {
        matrix,
        lower: widened(&problem.lower, 0.0),
        upper: widened(&problem.upper, f64::INFINITY),
        ..Problem::new(next.start)
    };
    elastic.linear[variables..].fill(1.0);
    elastic
}

/// The weights (z, y) that `y` leads to, if they prove that no point is feasible.
fn farkas(problem: &Problem, nearest: &Point, y: &[f64]) -> Option<Vec<f64>> {
    let (variables, allowed) = (problem.variables(), ROUNDING * largest_of(y.iter().copied()));
    let term = |index: usize, weight: f64| match weight {
        0.0 => 0.0,
        ..0.0 => weight * problem.lower[index],
        _ => weight * problem.upper[index],
    };
    let reach = |index: usize| MARGIN * nearest.values[index].abs().max(1.0);
    // Rounding must not bring in a bound that is infinite, or nearly so.
    let cleaned = |index: usize, weight: f64| {
        let is_noise = weight.abs() <= allowed && term(index, weight) > weight.abs() * reach(index);
        if is_noise { 0.0 } else { weight }
    };
    let mut weights = [&vec![0.0; variables], y].concat();
    (variables..weights.len()).for_each(|index| weights[index] = cleaned(index, weights[index]));
    let Point { row_gradient, multipliers: mut weights, .. } =
        Point::at(problem, nearest.x(), weights);
    let mut uncertainty = 0.0;
    for (index, row_gradient) in row_gradient.into_iter().enumerate() {
        weights[index] = cleaned(index, -row_gradient);
        uncertainty += (row_gradient + weights[index]).abs() * reach(index);
    }
    let terms = || weights.iter().enumerate().map(|(index, &weight)| term(index, weight));
    let shortfall = -terms().sum::<f64>();
    uncertainty += MARGIN * f64::EPSILON * terms().map(f64::abs).sum::<f64>();
    (shortfall > uncertainty).then(|| weights.iter().map(|weight| weight / shortfall).collect())
}

/// Minimises qᵀd over the d in [−1, 1] that have Pd = 0 and lead away from every bound.
fn steepest_ray(problem: &Problem) -> Problem {
    let variables = problem.variables();
    let receding = |bounds: &[f64], edge: f64| -> Vec<f64> {
        let each = bounds.iter().enumerate().map(|(index, &bound)| match bound.is_finite() {
            true => 0.0,
            false if index < variables => edge,
            false => bound,
        });
        each.collect()
    };
    let mut cone = Problem {
        linear: problem.linear.clone(),
        matrix: problem.matrix.clone(),
        lower: receding(&problem.lower, -1.0),
        upper: receding(&problem.upper, 1.0),
        ..Problem::new(variables)
    };
    let above = problem.triangle.transposed(variables);
    for (index, &diagonal) in problem.diagonal.iter().enumerate().filter(|(_, p)| **p > 0.0) {
        let row = problem.triangle.row(index).chain([(index, diagonal)]).chain(above.row(index));
        let size = largest_of(row.clone().map(|(_, value)| value));
        cone.matrix.push(row.map(|(column, value)| (column, value / size)));
        cone.lower.push(0.0);
        cone.upper.push(0.0);
    }
    cone
}

/// The direction of `found`, with a slope of −1, if the objective does fall along it without end.
fn checked_ray(cone: &Problem, found: &Point) -> Option<Vec<f64>> {
    let ray = found.within_bounds(cone).unwrap_or_else(|| found.clone());
    let fall = -dot(ray.x(), &cone.linear);
    let infeasible_gain: f64 =
        ray.violations(cone).zip(&ray.multipliers).map(|(v, w)| v * w.abs()).sum();
    let terms: f64 = ray.x().iter().zip(&cone.linear).map(|(d, q)| (d * q).abs()).sum();
    let is_proof = largest_of(ray.x().iter().copied()) > 0.5
        && largest_of(ray.violations(cone)) <= ROUNDING
        && fall > MARGIN * infeasible_gain + ROUNDING * terms;
    is_proof.then(|| ray.x().iter().map(|d| d / fall).collect())
}
