//! The polish. Near the optimum it shows which bounds hold with equality. Making those equations
//! and dropping the rest leaves a linear system, whose solution is exact if the guess is right.

use super::point::Point;
use super::regularisation::Regularisation;
use super::sides::Iterate;
use super::springs::Springs;
use crate::vectors::add_scaled;

const STIFF: f64 = 1e10;
/// Each step removes most of what the regularisation left in the last.
const STEPS: usize = 3;

/// The polished point, which may be worse than `at`.
pub(super) fn polish(
    springs: &mut Springs<'_>,
    mut at: Iterate,
    last: Regularisation,
) -> Option<Point> {
    let (problem, count) = (springs.problem, at.slacks.len());
    springs.stiffness.fill(STIFF);
    for k in 0..count {
        if at.slacks[k] > at.multipliers[k] {
            (springs.stiffness[k], at.multipliers[k]) = (0.0, 0.0);
        }
    }
    springs.factor(Regularisation::new(last.rho.max(1e-7), last.eta.max(1e-14))).ok()?;
    let mut forces = at.multipliers.clone();
    for _ in 0..STEPS {
        at.update(problem, &springs.sides);
        for (target, side) in springs.targets.iter_mut().zip(&springs.sides.all) {
            *target = side.room(&at.point.values);
        }
        springs.solve(&at.point.dual_residual);
        springs.forces(&mut forces);
        add_scaled(&mut at.point.values, 1.0, springs.displacement());
        add_scaled(&mut at.multipliers, 1.0, &forces);
    }
    at.multipliers[..count].iter_mut().for_each(|multiplier| *multiplier = multiplier.max(0.0));
    for (side, _) in springs.sides.all.iter().zip(&springs.stiffness).filter(|(_, k)| **k > 0.0) {
        at.point.values[side.index] = side.bound;
    }
    at.update(problem, &springs.sides);
    Some(at.point)
}
