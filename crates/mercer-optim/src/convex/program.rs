//! A program as the user states it, and its checks.

use mercer_factor::TooLarge;
use mercer_monitor::Monitor;

use super::bounds::{Bounds, Restricted};
use super::problem::Problem;
use super::solve::solve;
use super::{Function, Role, Solution};
use crate::vectors::first_crossed;

/// Why a program cannot be worked on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("a program needs a variable, and a tolerance between 0 and 1")]
    Settings,
    #[error("{what} has {found} entries, but {expected} are needed")]
    Length { what: &'static str, found: usize, expected: usize },
    #[error("{function} takes {found} variables, but the program has {expected}")]
    Variables { function: Role, found: usize, expected: usize },
    #[error("entry {0} of the point is NaN or infinite")]
    Point(usize),
    #[error("the bounds of variable {0} are crossed or NaN, or leave it no finite value")]
    Bounds(usize),
    #[error("the multiplier of {0} must be finite, and for an inequality at least 0")]
    Multiplier(Role),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

/// A convex objective and its constraints.
pub struct Program<'a> {
    pub(super) variables: usize,
    objective: Box<dyn Function + 'a>,
    pub(super) inequalities: Vec<Box<dyn Function + 'a>>,
    pub(super) equalities: Vec<Box<dyn Function + 'a>>,
    pub(super) bounds: Bounds,
    pub(super) tolerance: f64,
}

impl<'a> Program<'a> {
    /// A program in so many `variables`, with no constraints yet.
    #[doc(alias = "minimize")]
    pub fn minimise(variables: usize, objective: impl Function + 'a) -> Self {
        let [lower, upper] = [f64::NEG_INFINITY, f64::INFINITY].map(|bound| vec![bound; variables]);
        Self {
            variables,
            objective: Box::new(objective),
            inequalities: Vec::new(),
            equalities: Vec::new(),
            bounds: Bounds { lower, upper },
            tolerance: 1e-8,
        }
    }

    /// Adds g(x) ≤ 0, for a convex g.
    pub fn inequality(mut self, g: impl Function + 'a) -> Self {
        self.inequalities.push(Box::new(g));
        self
    }

    /// Adds h(x) = 0, for an affine h.
    pub fn equality(mut self, h: impl Function + 'a) -> Self {
        self.equalities.push(Box::new(h));
        self
    }

    /// Sets `lower` ≤ x ≤ `upper`. A bound may be infinite. Unless a variable's two bounds are equal,
    /// no function is called outside them.
    pub fn bounds(self, lower: impl Into<Vec<f64>>, upper: impl Into<Vec<f64>>) -> Self {
        Self { bounds: Bounds { lower: lower.into(), upper: upper.into() }, ..self }
    }

    /// The relative accuracy of the objective and of the KKT conditions. 1e-8 by default.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Solves for x and the multipliers together. `start` need not be feasible, but once moved inside
    /// the bounds it must be in every function's domain.
    pub fn solve(&self, start: &[f64], monitor: &Monitor<'_>) -> Result<Solution, Error> {
        self.check(start)?;
        let mut problem = self.problem(monitor);
        let (variables, rows) = (self.variables, problem.functions.len());
        let entries = 3 * (variables + self.equalities.len()).pow(2) + 6 * rows * variables;
        if entries > monitor.limits().memory / 8 {
            return Err(TooLarge { bytes: entries.saturating_mul(8) }.into());
        }
        let start = problem.begin(self.bounds.enter(start));
        let end = solve(&problem, start);
        monitor.finish_problem();
        Ok(Solution::new(self, &problem, end))
    }

    pub(super) fn check(&self, x: &[f64]) -> Result<(), Error> {
        let (expected, Bounds { lower, upper }) = (self.variables, &self.bounds);
        if !(expected > 0 && self.tolerance > 0.0 && self.tolerance < 1.0) {
            return Err(Error::Settings);
        }
        require_length("the point", x, expected)?;
        require_length("the lower bound", lower, expected)?;
        require_length("the upper bound", upper, expected)?;
        for (function, given) in self.functions() {
            if let Some(found) = given.variables().filter(|&found| found != expected) {
                return Err(Error::Variables { function, found, expected });
            }
        }
        first_crossed(lower, upper).map_or(Ok(()), |index| Err(Error::Bounds(index)))?;
        x.iter().position(|x| !x.is_finite()).map_or(Ok(()), |index| Err(Error::Point(index)))
    }

    /// The user's own functions, in order.
    pub(super) fn functions(&self) -> impl Iterator<Item = (Role, &dyn Function)> {
        let inequalities =
            self.inequalities.iter().enumerate().map(|(i, g)| (Role::Inequality(i), &**g));
        let equalities = self.equalities.iter().enumerate().map(|(j, h)| (Role::Equality(j), &**h));
        let all =
            [(Role::Objective, &*self.objective)].into_iter().chain(inequalities).chain(equalities);
        all.map(|(role, function)| (role, function as &dyn Function))
    }

    /// The objective; the inequalities, then the bounds; the equalities, then the fixed variables.
    fn problem<'b>(&'b self, monitor: &'b Monitor<'b>) -> Problem<'b> {
        let restricted =
            |(_, function)| Box::new(Restricted(function, &self.bounds)) as Box<dyn Function>;
        let mut given = self.functions().map(restricted);
        let mut functions: Vec<_> = given.by_ref().take(1 + self.inequalities.len()).collect();
        functions.extend(self.bounds.sides(false));
        let inequalities = 1..functions.len();
        functions.extend(given.chain(self.bounds.sides(true)));
        let tolerance = self.tolerance;
        Problem { functions, inequalities, unit: 1.0, leeway: |_| 0.0, tolerance, monitor }
    }
}

pub(super) fn require_length(what: &'static str, x: &[f64], expected: usize) -> Result<(), Error> {
    let found = x.len();
    if found == expected { Ok(()) } else { Err(Error::Length { what, found, expected }) }
}
