//! The Lagrangian, and the dual function as its least value.

use mercer_monitor::{Monitor, Status};

use super::bounds::{Bounds, Restricted};
use super::hessian::hessian;
use super::program::require_length;
use super::terms::ROUNDING;
use super::{Error, Function, Multipliers, Program, Role};
use crate::vectors::{add_scaled, dot, update};

/// An entry of ∇L that cancels to this share of its terms counts as 0. Otherwise the rounding of a
/// linear program's multipliers would always make its dual −∞.
const CANCELLED: f64 = 1e-9;

/// The dual function at one point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dual {
    /// `Optimal` or `Unbounded` if `value` is q(λ, ν), and otherwise why q was not found.
    pub status: Status,
    /// A lower bound on the program's optimum: −∞ unless the status is `Optimal`.
    pub value: f64,
    /// Where the Lagrangian is least.
    pub x: Vec<f64>,
}

impl Program<'_> {
    /// L(x, λ, ν), which is NaN outside the bounds.
    pub fn lagrangian(&self, x: &[f64], multipliers: &Multipliers) -> Result<f64, Error> {
        self.check(x)?;
        Ok(Lagrangian::new(self, multipliers)?.sum(x, &mut vec![0.0; x.len()]).0)
    }

    /// q(λ, ν), found by minimising the Lagrangian within the bounds, from `start`.
    pub fn dual(
        &self,
        multipliers: &Multipliers,
        start: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Dual, Error> {
        self.check(start)?;
        let lagrangian = Lagrangian::new(self, multipliers)?.corrected_at(self.bounds.enter(start));
        let mut inner = Program::minimise(self.variables, lagrangian);
        (inner.bounds, inner.tolerance) = (self.bounds.clone(), self.tolerance);
        let least = inner.solve(start, monitor)?;
        Ok(Dual { status: least.status, value: least.dual_objective, x: least.x })
    }
}

struct Lagrangian<'a> {
    terms: Vec<(f64, &'a dyn Function)>,
    bounds: &'a Bounds,
    /// correctionᵀ(x − origin) is taken off.
    correction: Vec<f64>,
    origin: Vec<f64>,
}

impl<'a> Lagrangian<'a> {
    fn new(program: &'a Program<'_>, multipliers: &Multipliers) -> Result<Self, Error> {
        let Multipliers { inequalities, equalities } = multipliers;
        require_length("λ", inequalities, program.inequalities.len())?;
        require_length("ν", equalities, program.equalities.len())?;
        let weights = [1.0].iter().chain(inequalities).chain(equalities);
        let term = |((role, function), &weight): (_, &f64)| {
            let is_sound =
                weight.is_finite() && (weight >= 0.0 || matches!(role, Role::Equality(_)));
            if is_sound { Ok((weight, function)) } else { Err(Error::Multiplier(role)) }
        };
        let terms = program.functions().zip(weights).map(term).collect::<Result<_, _>>()?;
        let [correction, origin] = [(); 2].map(|()| vec![0.0; program.variables]);
        Ok(Self { terms, bounds: &program.bounds, correction, origin })
    }

    /// Removes the entries of ∇L that all but cancel at `origin`.
    fn corrected_at(self, origin: Vec<f64>) -> Self {
        let mut correction = vec![0.0; origin.len()];
        let (_, sizes) = self.sum(&origin, &mut correction);
        update(&mut correction, &sizes, |g, size| if g.abs() < CANCELLED * size { g } else { 0.0 });
        Self { correction, origin, ..self }
    }

    /// Writes ∇L. Returns L, and how large the terms of each entry are.
    fn sum(&self, x: &[f64], gradient: &mut [f64]) -> (f64, Vec<f64>) {
        let (mut value, mut own, mut sizes) = (0.0, vec![0.0; x.len()], vec![0.0; x.len()]);
        for &(weight, function) in &self.terms {
            own.fill(0.0);
            value += weight * Restricted(function, self.bounds).evaluate(x, &mut own);
            add_scaled(gradient, weight, &own);
            update(&mut sizes, &own, |size, entry| size + (weight * entry).abs());
        }
        (value, sizes)
    }
}

impl Function for Lagrangian<'_> {
    fn evaluate(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let (value, sizes) = self.sum(x, gradient);
        add_scaled(gradient, -1.0, &self.correction);
        // The solver cannot see these terms, so it would chase their rounding.
        update(gradient, &sizes, |g, size| if g.abs() < ROUNDING * size { 0.0 } else { g });
        value - (dot(&self.correction, x) - dot(&self.correction, &self.origin))
    }

    fn hessian(&self, x: &[f64], sum: &mut [f64]) -> bool {
        for &(weight, function) in self.terms.iter().filter(|(_, function)| !function.is_affine()) {
            match hessian(&Restricted(function, self.bounds), x) {
                Some(own) => add_scaled(sum, weight, &own),
                None => sum.fill(f64::NAN),
            }
        }
        true
    }

    fn is_affine(&self) -> bool {
        self.terms.iter().all(|(_, function)| function.is_affine())
    }
}
