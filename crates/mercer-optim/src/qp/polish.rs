//! The polish. Near the optimum it shows which bounds hold with equality. Making those equations
//! and dropping the rest leaves a linear system, whose solution is exact if the guess is right.

use super::kkt_system::KktSystem;
use super::point::Point;
use super::regularisation::Regularisation;
use super::sides::Iterate;
use crate::vectors::add_scaled;

const PENALTY: f64 = 1e10;
/// Each step removes most of what the regularisation left in the last.
const STEPS: usize = 3;

/// The polished point, which may be worse than `at`.
pub(super) fn polish(
    system: &mut KktSystem<'_>,
    mut at: Iterate,
    last: Regularisation,
) -> Option<Point> {
    let (problem, count) = (system.problem, at.slacks.len());
    system.penalties.fill(PENALTY);
    for k in 0..count {
        if at.slacks[k] > at.multipliers[k] {
            (system.penalties[k], at.multipliers[k]) = (0.0, 0.0);
        }
    }
    system.factor(Regularisation::new(last.rho.max(1e-7), last.eta.max(1e-14))).ok()?;
    let mut changes = at.multipliers.clone();
    for _ in 0..STEPS {
        at.update(problem, &system.sides);
        for (target, side) in system.targets.iter_mut().zip(&system.sides) {
            *target = side.room(&at.point.values);
        }
        system.solve(&at.point.dual_residual);
        system.dual_step(&mut changes);
        add_scaled(&mut at.point.values, 1.0, system.primal_step());
        add_scaled(&mut at.multipliers, 1.0, &changes);
    }
    at.multipliers[..count].iter_mut().for_each(|multiplier| *multiplier = multiplier.max(0.0));
    for (side, _) in system.sides.iter().zip(&system.penalties).filter(|(_, k)| **k > 0.0) {
        at.point.values[side.index] = side.bound;
    }
    at.update(problem, &system.sides);
    Some(at.point)
}
