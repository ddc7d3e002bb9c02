//! Mehrotra's (1992) starting point: the least x that meets the equations, the least multipliers
//! that balance the objective there, and both pushed inside their bounds.

use super::kkt_system::KktSystem;
use super::point::Point;
use super::regularisation::Regularisation;
use super::sides::Iterate;
use crate::vectors::{larger, largest_of, smaller};

/// A bound this many times further off than x is large may stand for infinity. If it set the scale
/// of the start, x would drift that far along any flat direction, and lose its digits.
const FAR: f64 = 100.0;

pub(super) fn start(system: &mut KktSystem<'_>) -> Iterate {
    let (problem, inequalities) = (system.problem, system.inequalities);
    let mut point = Point::origin(problem);
    let mut multipliers = vec![0.0; system.sides.len()];
    system.penalties.fill(1e6);
    system.penalties[..inequalities].fill(1.0);
    // With no inequality, the first step is exact from anywhere.
    if inequalities > 0 && system.factor(Regularisation::new(1e-6, 1e-12)).is_ok() {
        for (target, side) in system.targets.iter_mut().zip(&system.sides) {
            let least = larger(problem.lower[side.index], smaller(problem.upper[side.index], 0.0));
            *target = side.sign * least;
        }
        system.solve(&vec![0.0; problem.variables()]);
        point = Point::at(problem, system.primal_step(), point.multipliers);
        system.targets.fill(0.0);
        system.solve(&point.dual_residual);
        system.dual_step(&mut multipliers);
    }
    let sides = &system.sides[..inequalities];
    let mut slacks: Vec<_> = sides.iter().map(|side| side.room(&point.values)).collect();
    let reach = FAR * largest_of(point.values.iter().copied()).max(1.0);
    push_inside(&mut slacks, &mut multipliers, reach);
    let mut iterate = Iterate { point, slacks, multipliers };
    iterate.update(problem, &system.sides);
    iterate
}

/// Makes every slack and multiplier positive, and their products alike.
fn push_inside(slacks: &mut [f64], multipliers: &mut [f64], reach: f64) {
    let pairs = slacks.iter().copied().zip(multipliers.iter().copied());
    let near: Vec<_> = pairs.filter(|&(slack, _)| slack < reach).collect();
    let (mut primal, mut dual) = near.iter().fold((1e-3, 1e-3), |(primal, dual), (s, m)| {
        (larger(primal, -1.5 * s), larger(dual, -1.5 * m))
    });
    let sum = |term: &dyn Fn(f64, f64) -> f64, primal, dual| -> f64 {
        near.iter().map(|(slack, multiplier)| term(slack + primal, multiplier + dual)).sum()
    };
    let half = sum(&|s, m| s * m, primal, dual) / 2.0;
    (primal, dual) =
        (primal + half / sum(&|_, m| m, primal, dual), dual + half / sum(&|s, _| s, primal, dual));
    let mu =
        if near.is_empty() { 1.0 } else { sum(&|s, m| s * m, primal, dual) / near.len() as f64 };
    for (slack, multiplier) in slacks.iter_mut().zip(multipliers) {
        (*slack, *multiplier) = if *slack < reach {
            (*slack + primal, *multiplier + dual)
        } else {
            (*slack, mu / *slack)
        };
    }
}
