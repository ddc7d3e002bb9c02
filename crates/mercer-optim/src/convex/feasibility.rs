//! Phase I: whether the constraints can hold at all, by a program that always has a solution:
//!
//! ```text
//! minimise t   subject to   gᵢ(x) ≤ cᵢt,   ±hⱼ(x) ≤ cⱼt,   t ≥ 0
//! ```
//!
//! If its dual value is above 0, its multipliers make Σ λᵢgᵢ + Σ νⱼhⱼ positive everywhere, which
//! no feasible point would allow (Boyd and Vandenberghe, section 11.4).

use mercer_monitor::Status;

use super::problem::{Point, Problem};
use super::run::{End, follow};
use super::{Affine, Function};

const TOLERANCE: f64 = 1e-8;
/// A dual value above this is more than the error of one that is 0.
const PROOF: f64 = 1e-9;

/// sign·function(x) − level − scale·t, where t is one more variable after x.
struct Relaxed<'a> {
    function: &'a dyn Function,
    sign: f64,
    level: f64,
    scale: f64,
    is_affine: bool,
}

impl Function for Relaxed<'_> {
    fn evaluate(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let len = x.len() - 1;
        let value = self.function.evaluate(&x[..len], &mut gradient[..len]);
        gradient.iter_mut().for_each(|entry| *entry *= self.sign);
        gradient[len] = -self.scale;
        self.sign * value - self.level - self.scale * x[len]
    }

    fn hessian(&self, x: &[f64], hessian: &mut [f64]) -> bool {
        let len = x.len() - 1;
        let mut own = vec![0.0; len * len];
        let is_given = self.function.hessian(&x[..len], &mut own);
        let rows = hessian.chunks_exact_mut(len + 1).zip(own.chunks_exact(len));
        rows.for_each(|(row, own)| row[..len].copy_from_slice(own));
        is_given
    }

    fn is_affine(&self) -> bool {
        self.is_affine
    }
}

/// Ends `Optimal` at a feasible point, or `Infeasible` with the proof for its weights. The scales c
/// are taken where the `failed` run got to. A `cap` above f(`start`) keeps f below it.
pub(super) fn find(problem: &Problem<'_>, start: &Point, failed: &End, cap: Option<f64>) -> End {
    let len = start.x.len();
    let just_t = |sign| Box::new(Affine::new([vec![0.0; len], vec![sign]].concat(), 0.0));
    let mut functions: Vec<Box<dyn Function>> = vec![just_t(1.0), just_t(-1.0)];
    let mut t: f64 = 1.0;
    for (k, sign) in problem.sides() {
        let function = &*problem.functions[k];
        let is_affine = function.is_affine() || problem.equalities().contains(&k);
        // What has room already is not relaxed: it may be all that keeps x in a function's domain.
        let scale = if problem.has_room(start, k) { 0.0 } else { failed.point.scale(k) };
        if scale > 0.0 {
            t = t.max(2.0 * sign * start.values[k] / scale);
        }
        functions.push(Box::new(Relaxed { function, sign, level: 0.0, scale, is_affine }));
    }
    if let Some(level) = cap {
        let (function, is_affine) = (&*problem.functions[0], problem.functions[0].is_affine());
        functions.push(Box::new(Relaxed { function, sign: 1.0, level, scale: 0.0, is_affine }));
    }
    // Only the sign of the optimum matters, and at t = 0 there is nothing to prove.
    let leeway = |t| if t > PROOF { 0.5 * t } else { f64::MAX };
    let inequalities = 1..functions.len();
    let relaxed = Problem { functions, inequalities, leeway, tolerance: TOLERANCE, ..*problem };
    let first = relaxed.at([&start.x[..], &[t]].concat());
    let found = follow(&relaxed, &first, false, failed.iterations);

    let mut end =
        End::at(problem.at(found.point.x[..len].to_vec()), found.status, found.iterations);
    if found.status == Status::Optimal && found.dual > PROOF {
        (end.status, end.weights[0]) = (Status::Infeasible, 0.0);
        let sides = problem.sides().zip(&found.weights[2..]);
        sides.for_each(|((k, sign), w)| end.weights[k] += sign * w);
    }
    end
}
