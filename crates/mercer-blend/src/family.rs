//! The families of models that are blended.

use std::fmt;

use mercer_monitor::Monitor;
use mercer_nn::table::{CrossFit, Frame, TableNetwork, TableNetworkModel};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::additive::{self, AdditiveModel};
use crate::kernel::{self, KernelModel};
use crate::problem::Problem;

/// A family of models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Family {
    /// A linear model on basis functions of each column (a generalised additive model).
    #[doc(alias = "GAM")]
    Additive,
    /// [`TableNetwork`].
    Network,
    /// Kernel ridge or kernel logistic regression on landmarks, with a learnt scale for each column.
    Kernel,
}

impl Family {
    /// In the order of training: the quickest first, in case the time runs out.
    pub const ALL: &[Self] = &[Self::Additive, Self::Network, Self::Kernel];

    /// Its name in a leaderboard.
    pub fn name(self) -> &'static str {
        match self {
            Self::Additive => "additive",
            Self::Network => "network",
            Self::Kernel => "kernel",
        }
    }

    /// The members that predict new rows, and the scores of every split's held-out rows.
    pub(crate) fn cross_fit(
        self,
        problem: &mut Problem,
        monitor: &Monitor<'_>,
    ) -> Result<CrossFit<Member>, Error> {
        Ok(match self {
            Self::Additive => {
                let fit = additive::cross_fit(problem, monitor)?;
                problem.keep(fit, Member::Additive)
            }
            Self::Network => {
                let Problem { frame, response, splits, plan, seed, main_effects, .. } = &*problem;
                let network = TableNetwork { seed: *seed, ..plan.network };
                let fit = network.cross_fit(frame, response, splits, main_effects, monitor)?;
                problem.keep(fit, Member::Network)
            }
            Self::Kernel => {
                let CrossFit { members, held_out, status } = kernel::cross_fit(problem, monitor)?;
                CrossFit {
                    members: members.into_iter().map(Box::new).map(Member::Kernel).collect(),
                    held_out,
                    status,
                }
            }
        })
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// One trained model of a family.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Member {
    Additive(AdditiveModel),
    Network(TableNetworkModel),
    Kernel(Box<KernelModel>),
}

impl Member {
    /// Before the response's link, row after row.
    pub(crate) fn scores(&self, frame: &Frame) -> Vec<f64> {
        match self {
            Self::Additive(model) => model.scores(frame),
            Self::Network(model) => model.scores(frame),
            Self::Kernel(model) => model.scores(frame),
        }
    }

    pub(crate) fn outputs(&self) -> usize {
        match self {
            Self::Additive(model) => model.outputs(),
            Self::Network(model) => model.outputs(),
            Self::Kernel(model) => model.outputs(),
        }
    }
}
