//! Lines that other solvers read otherwise, or that may be typos.

use std::mem::discriminant;

#[derive(Debug, thiserror::Error)]
pub(super) enum Warning {
    #[error(
        "{0:?} has a negative upper bound and no lower bound, so it has none, as in CPLEX and \
         Gurobi; HiGHS keeps 0. State one with MI or LO"
    )]
    NegativeUpper(String),
    #[error("this bound on {0:?} replaces an earlier one; HiGHS and Gurobi keep the earlier")]
    ReplacedBound(String),
    #[error("{0:?} is not in COLUMNS, so it is a new variable with no cost")]
    NewColumn(String),
    #[error("the cuts are read as constraints, as in Gurobi and Xpress; CPLEX leaves them out")]
    Cuts,
    #[error("the text after ENDATA is skipped")]
    AfterEnd,
    #[error("the quadratic part after ENDATA is read; other solvers stop at ENDATA")]
    QuadraticAfterEnd,
}

/// The first warning of each kind, with its line and how many more there were.
#[derive(Default)]
pub(super) struct Warnings(Vec<(Warning, usize, usize)>);

impl Warnings {
    pub(super) fn add(&mut self, warning: Warning, line: usize) {
        match self.0.iter_mut().find(|(first, ..)| discriminant(first) == discriminant(&warning)) {
            Some((.., more)) => *more += 1,
            None => self.0.push((warning, line, 0)),
        }
    }

    pub(super) fn into_messages(self) -> Vec<String> {
        let describe = |(warning, line, more)| match more {
            0 => format!("line {line}: {warning}"),
            _ => format!("line {line} and {more} more: {warning}"),
        };
        self.0.into_iter().map(describe).collect()
    }
}
