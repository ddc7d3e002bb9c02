//! One problem: minimise penalty(w) + Σ cᵢ·ℓᵢ(w·xᵢ). An intercept is the weight of the last column.

use mercer_data::input::require_positive;
use serde::{Deserialize, Serialize};

use crate::design::{Design, Packed};
use crate::term::{LossKind, Term};
use crate::workers::Workers;
use crate::{Error, Intercept, Method, Penalty};

/// What a model minimises, but for the loss.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Objective {
    pub(crate) c: f64,
    pub(crate) penalty: Penalty,
    pub(crate) intercept: Intercept,
}

impl Default for Objective {
    fn default() -> Self {
        Self { c: 1.0, penalty: Penalty::default(), intercept: Intercept::default() }
    }
}

impl Objective {
    pub(crate) fn check(&self, kind: LossKind, method: Method) -> Result<(), Error> {
        require_positive("C", self.c)?;
        require_positive("the intercept's constant", self.intercept.constant().unwrap_or(1.0))?;
        let (what, needs) = if self.penalty == Penalty::L1 && kind == LossKind::Linear {
            ("the L1 penalty", "a squared or logistic loss")
        } else if method == Method::Dual && !self.has_box_dual() {
            ("the dual method", "the L2 penalty, and no free intercept")
        } else {
            return Ok(());
        };
        Err(Error::Combination { what, needs })
    }

    /// Whether the dual has no constraint that ties its multipliers together.
    pub(crate) fn has_box_dual(&self) -> bool {
        self.penalty == Penalty::L2 && self.intercept != Intercept::Free
    }
}

pub(crate) struct Problem<'a> {
    pub(crate) design: &'a Design,
    pub(crate) objective: Objective,
    /// One a row, at least one, and all of the same kind.
    pub(crate) terms: Vec<Term>,
    pub(crate) workers: Workers,
}

impl Problem<'_> {
    pub(crate) fn kind(&self) -> LossKind {
        self.terms[0].kind
    }

    pub(crate) fn len(&self) -> usize {
        self.terms.len()
    }

    pub(crate) fn width(&self) -> usize {
        self.design.rows.width()
    }

    /// How many weights bear the penalty: all, or all but the last.
    pub(crate) fn penalised(&self) -> usize {
        self.width() - usize::from(self.objective.intercept == Intercept::Free)
    }

    /// Xw.
    pub(crate) fn scores(&self, weights: &[f64]) -> Vec<f64> {
        let Design { rows, columns, .. } = self.design;
        // By columns, the weights that are 0 cost nothing, but the threads cannot share the work.
        let is_quicker = |columns: &&Packed| {
            let used = (0..weights.len()).filter(|&at| weights[at] != 0.0);
            used.map(|at| columns.get(at).len()).sum::<usize>() < rows.stored() / 2
        };
        match columns.as_ref().filter(is_quicker) {
            Some(columns) => columns.combine(weights, Workers::SERIAL),
            None => rows.times(weights, self.workers),
        }
    }

    /// Xᵀβ.
    pub(crate) fn combine(&self, beta: &[f64]) -> Vec<f64> {
        self.design.rows.combine(beta, self.workers)
    }

    /// Each row's β = −c·ℓ′(z), and its curvature.
    pub(crate) fn derivatives(&self, scores: &[f64]) -> (Vec<f64>, Vec<f64>) {
        self.workers.unzip(self.len(), |row| self.terms[row].derivatives(scores[row]))
    }
}
