//! The best point so far, for a solve that is cut short.

use super::problem::{Point, Problem};

/// Points that are this near to feasible are ranked by their objective.
const FEASIBLE: f64 = 1e-8;

#[derive(Default)]
pub(super) struct Incumbent {
    /// Its worst violation and its objective.
    rank: [f64; 2],
    /// With its weights.
    pub(super) point: Option<(Point, Vec<f64>)>,
}

impl Incumbent {
    pub(super) fn offer(&mut self, problem: &Problem<'_>, point: &Point, weights: &[f64]) {
        let violations = problem.constraints().map(|k| problem.violation(point, k));
        let rank = [violations.fold(FEASIBLE, f64::max), point.values[0]];
        if self.point.is_none() || rank <= self.rank {
            *self = Self { rank, point: Some((point.clone(), weights.into())) };
        }
    }
}
