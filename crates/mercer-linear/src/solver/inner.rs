//! The choice of a method for the L1 penalty's [quadratic models](super::quadratic).

use super::gram::Gram;
use super::hessian::{ByColumns, Explicit};
use super::quadratic::Subproblem;
use super::run::Run;
use super::spectral::Spectral;
use crate::Penalty;
use crate::design::{Design, Packed};
use crate::problem::{Objective, Problem};

/// Adds the columns to the design, if they will be needed or several `problems` would each make
/// their own.
pub(crate) fn prepare(design: &mut Design, objective: Objective, problems: usize) {
    let is_wanted = problems > 1 || !Spectral::suits(&design.rows);
    if objective.penalty == Penalty::L1 && is_wanted && !Gram::is_cheap(&design.rows) {
        design.columns = Some(design.rows.transposed(design.workers(1)));
    }
}

pub(super) enum InnerSolver<'a> {
    /// Narrow data: coordinate descent on the Hessian itself.
    Gram(Gram),
    /// Tall data: products with the Hessian, for as long as few are needed.
    Rows(Spectral<'a>),
    /// Coordinate descent down the columns, which are its own if the design has none.
    Columns(Option<Packed>),
}

impl<'a> InnerSolver<'a> {
    pub(super) fn new(problem: &'a Problem<'a>) -> Self {
        let Design { rows, columns, .. } = problem.design;
        if columns.is_none() && Gram::is_cheap(rows) {
            Self::Gram(Gram::new(rows))
        } else if Spectral::suits(rows) {
            Self::Rows(Spectral::new(problem))
        } else {
            Self::Columns(None)
        }
    }

    pub(super) fn solve(
        &mut self,
        problem: &Problem,
        model: &mut Subproblem,
        curvatures: &[f64],
        run: &mut Run,
    ) {
        let (Design { rows, columns, .. }, workers) = (problem.design, problem.workers);
        match self {
            Self::Gram(gram) => {
                if gram.update(rows, curvatures, workers, run.monitor).is_ok() {
                    model.solve(Explicit::new(gram, model.features()), run);
                }
            }
            Self::Rows(spectral) => {
                if !spectral.solve(model, curvatures, run) {
                    *self = Self::Columns(None);
                }
            }
            Self::Columns(own) => {
                let columns = match columns {
                    Some(shared) => shared,
                    None => own.get_or_insert_with(|| rows.transposed(workers)),
                };
                model.solve(ByColumns::new(columns, curvatures, model.features(), workers), run);
            }
        }
    }
}
