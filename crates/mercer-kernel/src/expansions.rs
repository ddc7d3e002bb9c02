//! Functions f(x) = Σⱼ cⱼK(x, zⱼ) over one shared set of centres: what a kernel model keeps.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use mercer_linalg::threads::{par_flat_map, par_map};
use mercer_linalg::{CowMatrix, Matrix, MatrixView, Real, Row};
use serde::{Deserialize, Serialize};

use crate::choice::{Choice, is_on_grid};
use crate::evaluator::{Evaluator, Method};
use crate::plan::Plan;
use crate::{Expansion, Kernel, StandardKernel, once, translated};

/// Centres packed together for one expansion on its own.
const CENTRES_AT_ONCE: usize = 512;
/// Up to this share of Σ|c|, Σc is 0 but for rounding.
const IMBALANCE: f64 = 1e-9;

/// Several expansions. Each kernel value is computed once for all that use its centre.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Unchecked<K>")]
pub struct Expansions<K> {
    kernel: K,
    centres: Matrix,
    expansions: Vec<Expansion>,
    #[serde(skip)]
    prepared: Prepared,
}

/// What evaluation makes when it first needs it.
#[derive(Clone, Debug, Default)]
struct Prepared {
    exact: OnceLock<Option<Plan<f64>>>,
    /// With small errors, and with tight bounds on them.
    single: [OnceLock<Option<Plan<f32>>>; 2],
    integers: [OnceLock<Option<Plan<f32>>>; 2],
    /// Each expansion's w, where it comes from [translated](crate::origin) centres.
    weights: OnceLock<Option<Vec<Weights>>>,
}

/// (column, value), by rising column and without zeros.
type Weights = Vec<(usize, f64)>;

/// [`Expansions`] as they are read.
#[derive(Deserialize)]
#[serde(rename = "Expansions")]
struct Unchecked<K> {
    kernel: K,
    centres: Matrix,
    expansions: Vec<Expansion>,
}

impl<K> TryFrom<Unchecked<K>> for Expansions<K> {
    type Error = &'static str;

    fn try_from(read: Unchecked<K>) -> Result<Self, Self::Error> {
        let Unchecked { kernel, centres, expansions } = read;
        Some(Self { kernel, centres, expansions, prepared: Prepared::default() })
            .filter(Self::is_consistent)
            .ok_or("the expansions do not fit their centres")
    }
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
    fn is_consistent(&self) -> bool {
        self.expansions.iter().all(|Expansion { centres, coefficients }| {
            centres.len() == coefficients.len()
                && centres.is_sorted_by(|a, b| a < b)
                && centres.last().is_none_or(|&last| (last as usize) < self.centres().rows())
        })
    }
}

impl<K: Kernel> Expansions<K> {
    /// Takes expansions whose centres are rows of `x`, and copies those rows. Also returns their numbers.
    #[inline(never)]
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
        (Self { kernel, centres, expansions, prepared: Prepared::default() }, rows)
    }

    /// One expansion at one point, by the kernel's definition or through w, and nothing else.
    #[inline(never)]
    pub fn plain_value(&self, expansion: usize, x: Row<'_>) -> f64 {
        if let Some(weights) = self.translated_weights() {
            return project(x, &weights[expansion]);
        }
        let Expansion { centres, coefficients } = &self.expansions[expansion];
        if self.kernel.standard() == Some(StandardKernel::Precomputed)
            && let Some(numbers) =
                self.centres().dense_values::<f64>().filter(|_| self.centres().cols() == 1)
        {
            let value = |centre: u32| x.get(numbers[centre as usize] as usize);
            return centres.iter().zip(coefficients).map(|(&centre, c)| c * value(centre)).sum();
        }
        let value = |centre: u32| self.kernel.value(x, self.centres().row(centre as usize));
        centres.iter().zip(coefficients).map(|(&centre, c)| c * value(centre)).sum()
    }

    /// The same at some rows of `x`. A linear kernel's go through w, which rounds less.
    #[inline(never)]
    pub fn plain_values(&self, expansion: usize, x: MatrixView<'_>, rows: &[u32]) -> Vec<f64> {
        let weights = self.weights(expansion);
        let value =
            |x| weights.as_ref().map_or_else(|| self.plain_value(expansion, x), |w| project(x, w));
        let batches = rows.chunks(rows.len() / (8 * rayon::current_num_threads()) + 1);
        par_flat_map(batches, |rows| rows.iter().map(|&row| value(x.row(row as usize))).collect())
    }

    /// For a linear kernel, w = Σⱼ cⱼzⱼ as (column, value), by rising column and without zeros.
    pub fn weights(&self, expansion: usize) -> Option<Vec<(usize, f64)>> {
        let is_linear = self.kernel.standard() == Some(StandardKernel::Linear);
        let translated = self.translated_weights().map(|weights| weights[expansion].clone());
        translated
            .or_else(|| is_linear.then(|| weights(&self.expansions[expansion], self.centres())))
    }

    /// Whether its values go through a w that was found from [`translated`] centres.
    pub fn is_translated(&self) -> bool {
        self.translated_weights().is_some()
    }

    fn translated_weights(&self) -> Option<&Vec<Weights>> {
        let is_balanced = |Expansion { coefficients: c, .. }: &Expansion| {
            c.iter().sum::<f64>().abs() <= IMBALANCE * c.iter().map(|c| c.abs()).sum::<f64>()
        };
        let all = || match translated(&self.kernel, self.centres()) {
            CowMatrix::Owned(centres) if self.expansions.iter().all(is_balanced) => {
                Some(self.expansions.iter().map(|f| weights(f, centres.view())).collect())
            }
            _ => None,
        };
        self.prepared.weights.get_or_init(all).as_ref()
    }

    /// Evaluates every expansion in double precision.
    pub fn exact(&self) -> Evaluator<'_, K> {
        let plan =
            once(&self.prepared.exact, || Some(self.plan(self.choose(self.centres())?, false)));
        let method = plan.as_ref().map(Cow::Borrowed).map_or(Method::Plain, Method::Exact);
        Evaluator { all: self, method }
    }

    /// Evaluates every expansion at rows of `x`: in single precision where that is quicker and is
    /// off by less than `useful_error` at the centres themselves, and else in double.
    pub fn quick(&self, x: MatrixView<'_>, useful_error: f64) -> Evaluator<'_, K> {
        let wants_tight_bounds = useful_error.is_finite();
        let Prepared { integers, single, .. } = &self.prepared;
        let [integers, single] =
            [integers, single].map(|both| &both[usize::from(wants_tight_bounds)]);
        let plan = |choice: Option<Choice>| {
            choice.filter(Choice::suits_f32).map(|choice| self.plan(choice, wants_tight_bounds))
        };
        let integers =
            once(integers, || plan(self.choose(self.centres())?.on_grid(self.centres())));
        let integers = integers.as_ref().filter(|plan| is_on_grid(&plan.embedding, x));
        match integers.or_else(|| once(single, || plan(self.choose(self.centres()))).as_ref()) {
            Some(plan) if plan.typical_error() < useful_error => {
                Evaluator { all: self, method: Method::Fast(Cow::Borrowed(plan)) }
            }
            _ => self.exact(),
        }
    }

    fn choose(&self, centres: MatrixView<'_>) -> Option<Choice> {
        Choice::new(self.kernel.standard().filter(|_| !self.is_translated())?, centres).ok()?
    }

    fn plan<T: Real>(&self, choice: Choice, wants_tight_bounds: bool) -> Plan<T> {
        Plan::new(choice, self.centres(), &self.expansions, wants_tight_bounds)
    }

    /// One expansion at some rows of `x`, in double precision. It packs a few centres at a time, so
    /// it takes little memory.
    #[inline(never)]
    pub fn values_of(&self, expansion: usize, x: MatrixView<'_>, rows: &[u32]) -> Vec<f64> {
        let Expansion { centres, coefficients } = &self.expansions[expansion];
        if rows.is_empty() {
            return Vec::new();
        }
        let (mut sums, step) = (vec![0.0; rows.len()], Evaluator::<K>::BATCH);
        let parts = centres.chunks(CENTRES_AT_ONCE).zip(coefficients.chunks(CENTRES_AT_ONCE));
        for (centres, coefficients) in parts {
            let own: Vec<usize> = centres.iter().map(|&centre| centre as usize).collect();
            let own = self.centres().select_rows(&own);
            let Some(choice) = self.choose(own.view()) else {
                return self.plain_values(expansion, x, rows);
            };
            let centres = (0..centres.len() as u32).collect();
            let part = Expansion { centres, coefficients: coefficients.to_vec() };
            let plan = Plan::<f64>::new(choice, own.view(), &[part], false);
            par_map(sums.chunks_mut(step).zip(rows.chunks(step)), |(sums, rows)| {
                let batch = plan.evaluate(x, rows);
                sums.iter_mut().zip(batch.values(0)).for_each(|(sum, value)| *sum += value);
            });
        }
        sums
    }
}

fn project(x: Row<'_>, weights: &Weights) -> f64 {
    let place = |column| weights.binary_search_by_key(&column, |entry| entry.0);
    x.entries().map(|(column, x)| place(column).map_or(0.0, |place| x * weights[place].1)).sum()
}

/// An intercept far from the origin holds w·m, so the order of this sum is part of a saved model.
fn weights(f: &Expansion, centres: MatrixView<'_>) -> Weights {
    let mut weights = BTreeMap::new();
    for (&centre, c) in f.centres.iter().zip(&f.coefficients) {
        let add = |column, value| *weights.entry(column).or_insert(0.0) += c * value;
        centres.row(centre as usize).for_each(add);
    }
    weights.into_iter().filter(|&(_, value)| value != 0.0).collect()
}
