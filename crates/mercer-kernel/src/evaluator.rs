//! Expansions at new points, with a bound on each value's error.

use std::borrow::Cow;

use mercer_linalg::{MatrixView, Panel};

use crate::plan::Plan;
use crate::{Batch, Expansion, Expansions, Kernel};

pub(crate) enum Method<'a> {
    Fast(Cow<'a, Plan<f32>>),
    Exact(Cow<'a, Plan<f64>>),
    Plain,
}

/// Evaluates some expansions, a batch of rows at a time.
pub struct Evaluator<'a, K> {
    pub(crate) all: &'a Expansions<K>,
    pub(crate) method: Method<'a>,
}

impl<K: Kernel> Evaluator<'_, K> {
    /// The most rows in a batch.
    pub const BATCH: usize = Panel::<f32>::CAPACITY;

    /// Evaluates other expansions over the same centres, computing only the centres that they use.
    /// `None` unless this evaluates several on the micro-kernels.
    pub fn with(&self, expansions: &[Expansion]) -> Option<Self> {
        let method = match &self.method {
            Method::Fast(plan) => Method::Fast(Cow::Owned(plan.with(expansions)?)),
            Method::Exact(plan) => Method::Exact(Cow::Owned(plan.with(expansions)?)),
            Method::Plain => return None,
        };
        Some(Self { all: self.all, method })
    }

    /// Whether its values have errors worth speaking of.
    pub fn is_single_precision(&self) -> bool {
        matches!(self.method, Method::Fast(_))
    }

    /// Evaluates at some rows of `x`: at least one, and at most [`BATCH`](Self::BATCH).
    pub fn evaluate(&self, x: MatrixView<'_>, rows: &[u32]) -> Batch<'_> {
        match &self.method {
            Method::Fast(plan) => plan.evaluate(x, rows),
            Method::Exact(plan) => plan.evaluate(x, rows),
            Method::Plain => {
                let at_rows =
                    |f| rows.iter().map(move |&row| self.all.plain_value(f, x.row(row as usize)));
                let values = (0..self.all.expansions().len()).flat_map(at_rows).collect();
                let (row_errors, ceilings) = (vec![0.0; rows.len()], vec![0.0; rows.len()]);
                Batch { values, stride: rows.len(), row_errors, ceilings, error_terms: &[] }
            }
        }
    }
}
