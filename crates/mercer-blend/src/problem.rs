//! All that a family is given to fit.

use std::sync::Arc;

use mercer_data::Split;
use mercer_monitor::Observer;
use mercer_nn::table::{CrossFit, Frame, MainEffects, Response};

use crate::family::Member;
use crate::plan::Plan;

/// Its rows are those of weight above 0, numbered afresh.
pub(crate) struct Problem {
    pub(crate) frame: Frame,
    pub(crate) response: Response,
    /// The last ones may train on every row, and hold none out.
    pub(crate) splits: Vec<Split>,
    pub(crate) plan: Plan,
    pub(crate) seed: u64,
    pub(crate) observer: Option<Arc<dyn Observer>>,
    /// What the additive family found in each split, once it has been trained.
    pub(crate) main_effects: Vec<MainEffects>,
}

impl Problem {
    /// Of a member for each split, keeps those that saw every row, or all if none did.
    pub(crate) fn keep<M>(&self, fit: CrossFit<M>, wrap: fn(M) -> Member) -> CrossFit<Member> {
        let CrossFit { members, held_out, status } = fit;
        let first = self.splits.iter().position(|split| split.test.is_empty()).unwrap_or(0);
        CrossFit { members: members.into_iter().skip(first).map(wrap).collect(), held_out, status }
    }
}
