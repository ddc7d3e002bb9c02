//! Functions f(x) = Σⱼ cⱼK(x, zⱼ) over one shared set of centres: what a kernel model keeps.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use mercer_linalg::{Matrix, MatrixView, Panel, Row};
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::{Kernel, StandardKernel};

/// One function Σⱼ cⱼK(x, zⱼ).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Expansion {
    /// Which centres, rising.
    pub centres: Vec<u32>,
    /// One for each.
    pub coefficients: Vec<f64>,
}

/// Several expansions. Each kernel value is computed once for all that use its centre.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expansions<K> {
    kernel: K,
    centres: Matrix,
    expansions: Vec<Expansion>,
    #[serde(skip)]
    exact: OnceLock<Option<Plan<f64>>>,
    #[serde(skip)]
    fast: OnceLock<Option<Plan<f32>>>,
}

impl<K> Expansions<K> {
    /// The kernel.
    pub fn kernel(&self) -> &K {
        &self.kernel
    }

    /// The centres. With a precomputed kernel each is only a training row's number.
    pub fn centres(&self) -> MatrixView<'_> {
        self.centres.view()
    }

    /// The functions.
    pub fn expansions(&self) -> &[Expansion] {
        &self.expansions
    }

    /// Whether each expansion has a coefficient for each of its centres, and those exist and rise.
    /// Ask this of one that was deserialised.
    pub fn is_consistent(&self) -> bool {
        self.expansions.iter().all(|Expansion { centres, coefficients }| {
            centres.len() == coefficients.len()
                && centres.is_sorted_by(|a, b| a < b)
                && centres.last().is_none_or(|&last| (last as usize) < self.centres().rows())
        })
    }
}

impl<K: Kernel> Expansions<K> {
    /// Takes expansions whose centres are rows of `x`, and copies those rows. Also returns their numbers.
    pub fn over_rows(
        kernel: K,
        x: MatrixView<'_>,
        mut expansions: Vec<Expansion>,
    ) -> (Self, Vec<usize>) {
        let mut place = vec![None; x.rows()];
        expansions.iter().flat_map(|f| &f.centres).for_each(|&row| place[row as usize] = Some(0));
        let rows: Vec<usize> = (0..x.rows()).filter(|&row| place[row].is_some()).collect();
        (0..).zip(&rows).for_each(|(number, &row)| place[row] = Some(number));
        for centre in expansions.iter_mut().flat_map(|f| &mut f.centres) {
            *centre = place[*centre as usize].unwrap_or_default();
        }
        let centres = if kernel.standard() == Some(StandardKernel::Precomputed) {
            let numbers: Vec<[f64; 1]> = (0..x.rows()).map(|row| [row as f64]).collect();
            MatrixView::from(&numbers).select_rows(&rows)
        } else {
            x.select_rows(&rows)
        };
        (Self { kernel, centres, expansions, exact: OnceLock::new(), fast: OnceLock::new() }, rows)
    }

    /// One expansion at one point, by the kernel's definition and nothing else.
    pub fn plain_value(&self, expansion: usize, x: Row<'_>) -> f64 {
        let (Expansion { centres, coefficients }, all) =
            (&self.expansions[expansion], self.centres());
        let terms = centres.iter().zip(coefficients);
        terms.map(|(&centre, c)| c * self.kernel.value(x, all.row(centre as usize))).sum()
    }

    /// For a linear kernel, w = Σⱼ cⱼzⱼ as (column, value), by rising column and without zeros.
    pub fn weights(&self, expansion: usize) -> Option<Vec<(usize, f64)>> {
        (self.kernel.standard() == Some(StandardKernel::Linear)).then(|| {
            let Expansion { centres, coefficients } = &self.expansions[expansion];
            let mut weights = BTreeMap::new();
            for (&centre, c) in centres.iter().zip(coefficients) {
                let add = |column, value| *weights.entry(column).or_insert(0.0) += c * value;
                self.centres().row(centre as usize).for_each(add);
            }
            weights.into_iter().filter(|&(_, value)| value != 0.0).collect()
        })
    }

    /// Evaluates every expansion in double precision.
    pub fn exact(&self) -> Evaluator<'_, K> {
        let plan = once(&self.exact, || {
            Plan::new(self.kernel.standard()?, self.centres(), &self.expansions)
        });
        Evaluator {
            all: self,
            method: plan.as_ref().map_or(Method::Plain(0..self.expansions.len()), Method::Exact),
        }
    }

    /// Evaluates every expansion in single precision where that is quicker and off by less than
    /// `useful_error` at the centres themselves, and else in double.
    pub fn quick(&self, useful_error: f64) -> Evaluator<'_, K> {
        match once(&self.fast, || {
            Plan::new(self.kernel.standard()?, self.centres(), &self.expansions)
        }) {
            Some(plan) if plan.typical_error() < useful_error => {
                Evaluator { all: self, method: Method::Fast(plan) }
            }
            _ => self.exact(),
        }
    }

    /// Evaluates one expansion in double precision.
    pub fn exact_one(&self, expansion: usize) -> Evaluator<'_, K> {
        let Expansion { centres, coefficients } = &self.expansions[expansion];
        let own = self
            .centres()
            .select_rows(&centres.iter().map(|&centre| centre as usize).collect::<Vec<_>>());
        let alone = [Expansion {
            centres: (0..centres.len() as u32).collect(),
            coefficients: coefficients.clone(),
        }];
        let plan = self.kernel.standard().and_then(|kernel| Plan::new(kernel, own.view(), &alone));
        Evaluator {
            all: self,
            method: plan
                .map_or(Method::Plain(expansion..expansion + 1), |plan| Method::Own(plan.into())),
        }
    }
}

/// Unlike `get_or_init`, this cannot deadlock when `make` lends its thread to another prediction.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}

enum Method<'a> {
    Fast(&'a Plan<f32>),
    Exact(&'a Plan<f64>),
    Own(Box<Plan<f64>>),
    Plain(std::ops::Range<usize>),
}

/// Evaluates some expansions, a batch of rows at a time.
pub struct Evaluator<'a, K> {
    all: &'a Expansions<K>,
    method: Method<'a>,
}

impl<K: Kernel> Evaluator<'_, K> {
    /// The most rows in a batch.
    pub const BATCH: usize = Panel::<f32>::CAPACITY;

    /// Evaluates at some rows of `x`: at least one, and at most [`BATCH`](Self::BATCH).
    pub fn evaluate(&self, x: MatrixView<'_>, rows: &[u32]) -> Batch<'_> {
        match &self.method {
            Method::Fast(plan) => plan.evaluate(x, rows),
            Method::Exact(plan) => plan.evaluate(x, rows),
            Method::Own(plan) => plan.evaluate(x, rows),
            Method::Plain(expansions) => {
                let at_rows =
                    |f| rows.iter().map(move |&row| self.all.plain_value(f, x.row(row as usize)));
                let values = expansions.clone().flat_map(at_rows).collect();
                Batch {
                    values,
                    stride: rows.len(),
                    row_errors: vec![0.0; rows.len()],
                    error_terms: &[],
                }
            }
        }
    }
}

/// The values of some expansions at some rows.
pub struct Batch<'a> {
    pub(crate) values: Vec<f64>,
    pub(crate) stride: usize,
    /// eᵢ of each row.
    pub(crate) row_errors: Vec<f64>,
    /// Σ|cⱼ| and Σ|cⱼ|eⱼ of each expansion. Empty in double precision.
    pub(crate) error_terms: &'a [(f64, f64)],
}

impl Batch<'_> {
    /// One expansion at each row.
    #[inline]
    pub fn values(&self, expansion: usize) -> &[f64] {
        &self.values[expansion * self.stride..][..self.row_errors.len()]
    }

    /// A bound on how far each of those is from its value in double precision.
    #[inline]
    pub fn errors(&self, expansion: usize) -> impl Iterator<Item = f64> {
        let (mass, shared) = self.error_terms.get(expansion).copied().unwrap_or_default();
        self.row_errors.iter().map(move |error| error * mass + shared)
    }
}
