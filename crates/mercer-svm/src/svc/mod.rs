//! Classification: one machine for each pair of classes, and a vote.

mod challenge;
mod groups;
mod model;
mod pair;
mod vote;

use std::sync::atomic::{AtomicUsize, Ordering};

use mercer_data::Classes;
use mercer_kernel::KernelMatrix;
use mercer_linalg::MatrixView;
use mercer_monitor::Monitor;
use mercer_optim::smo::{Smo, Workspace};
use rayon::prelude::*;

use self::groups::{Groups, class_pairs};
pub use self::model::SvcModel;
pub use self::pair::{Pair, RowMargin};
use crate::dual::Solved;
use crate::input::{check_count, check_features, weighted_rows};
use crate::machines::Machines;
use crate::settings::{Settings, require_positive, setters};
use crate::{Error, Fit, Kernel, Report};

/// The most classes that are trained in pairs.
pub const MAX_CLASSES: usize = 2000;
/// Up to this many rows, each may be a class of its own.
const TOY_ROWS: usize = 20;
/// The most rows in a pair that counts as small.
const SMALL_PAIR: usize = 384;

/// Settings for support vector classification, with labels of type `L`.
#[derive(Clone, Debug)]
pub struct Svc<K, L> {
    kernel: K,
    class_weights: Vec<(L, f64)>,
    is_balanced: bool,
    settings: Settings,
}

impl<K: Kernel + Clone, L: PartialOrd + Clone> Svc<K, L> {
    /// Soft-margin classification with this kernel.
    pub fn new(kernel: K) -> Self {
        Self {
            kernel,
            class_weights: Vec::new(),
            is_balanced: false,
            settings: Settings::default(),
        }
    }

    setters!();

    /// Allows no slack: C = ∞. On classes that are not separable the status is `Infeasible`.
    pub fn hard_margin(self) -> Self {
        self.c(f64::INFINITY)
    }

    /// Multiplies C for one class.
    pub fn class_weight(mut self, label: L, weight: f64) -> Self {
        self.class_weights.retain(|(earlier, _)| *earlier != label);
        self.class_weights.push((label, weight));
        self
    }

    /// Multiplies each class's C so that all classes weigh the same in total.
    pub fn balanced(mut self) -> Self {
        self.is_balanced = true;
        self
    }

    /// Trains on the rows of `x`.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
    ) -> Result<Fit<SvcModel<K, L>>, Error> {
        let x = x.into();
        self.fit_weighted(x, labels, &vec![1.0; x.rows()])
    }

    /// Trains with a weight for each row: 0 is as if absent, and 2 as if repeated.
    pub fn fit_weighted<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
        weights: &[f64],
    ) -> Result<Fit<SvcModel<K, L>>, Error> {
        let x = x.into();
        self.settings.check()?;
        check_count(x, "labels", labels.len())?;
        let rows = weighted_rows(x, weights)?;
        let classes = Classes::of(rows.iter().map(|&(row, _)| (row, &labels[row])))?;
        let count = classes.labels().len();
        if count == 1 {
            return Err(Error::OneClass);
        } else if count > MAX_CLASSES || (rows.len() > TOY_ROWS && 2 * count > rows.len()) {
            return Err(Error::TooManyClasses { classes: count, rows: rows.len() });
        }
        let groups = Groups::new(&classes, labels, rows)?;
        let costs = self.costs(&classes, labels, &groups)?;
        let monitor = self.settings.monitor(count * (count - 1) / 2);
        check_features(x)?;

        let solved = solve_pairs(
            KernelMatrix::new(&self.kernel, x)?,
            &groups,
            &costs,
            self.settings.solver,
            &monitor,
        )?;
        let report = Report::of(&solved, &monitor);
        let machines = Machines::new(self.kernel.clone(), x, solved);
        Ok(Fit { model: SvcModel { classes, costs, machines }, report })
    }

    /// C for each class.
    fn costs(
        &self,
        classes: &Classes<L>,
        labels: &[L],
        groups: &Groups,
    ) -> Result<Vec<f64>, Error> {
        let totals = groups.total_weights();
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        let balance = |total| if self.is_balanced { mean / total } else { 1.0 };
        let mut costs: Vec<f64> =
            totals.iter().map(|&total| self.settings.c * balance(total)).collect();
        for (label, weight) in &self.class_weights {
            require_positive("a class weight", *weight)?;
            match classes.index_of(label) {
                Some(class) => costs[class] *= weight,
                None if labels.contains(label) => {}
                None => return Err(Error::UnknownClass),
            }
        }
        Ok(costs)
    }
}

/// Each thread takes a pair at a time, the largest first, and has its share of the memory. Threads
/// that run out of pairs help with those still going.
fn solve_pairs(
    mut matrix: KernelMatrix<'_>,
    groups: &Groups,
    costs: &[f64],
    solver: Smo,
    monitor: &Monitor<'_>,
) -> Result<Vec<Solved>, Error> {
    let mut queue: Vec<_> = class_pairs(costs.len()).enumerate().collect();
    queue.sort_by_key(|&(_, pair)| std::cmp::Reverse(groups.size_of(pair)));
    let workers = rayon::current_num_threads().min(queue.len());
    // A small pair needs nearly all of its values, and most of those serve other pairs too.
    let rows = groups.rows_by_class();
    let pairs_are_small = costs.len() > 2 && 2 * rows.len() <= SMALL_PAIR * costs.len();
    let table_bytes = if pairs_are_small { matrix.tabulate(&rows, monitor) } else { 0 };
    let memory_left = 1.0 - table_bytes as f64 / monitor.limits().memory.max(1) as f64;
    let solver = Smo { memory_share: memory_left / workers as f64, ..solver };
    let next = AtomicUsize::new(0);
    let work = |_| {
        let taken = std::iter::from_fn(|| queue.get(next.fetch_add(1, Ordering::Relaxed)));
        let (matrix, mut workspace) = (&matrix, Workspace::default());
        taken.map(move |&(number, pair)| {
            Ok((number, groups.dual(pair, costs).solve(matrix, solver, &mut workspace, monitor)?))
        })
    };
    let mut solved = (0..workers)
        .into_par_iter()
        .with_max_len(1)
        .flat_map_iter(work)
        .collect::<Result<Vec<_>, Error>>()?;
    solved.sort_unstable_by_key(|&(number, _)| number);
    Ok(solved.into_iter().map(|(_, solved)| solved).collect())
}
