//! Classification, one-vs-one: a machine for each pair of classes, and a vote.

mod calibration;
mod coupling;
mod early_exit;
mod groups;
mod model;
mod pair;
mod training;
mod tune;
pub(crate) mod vote;

use mercer_data::input::{
    check_class_count, check_count, check_features, kept_rows, require, require_share,
};
use mercer_data::{Classes, Weighting};
use mercer_kernel::{KernelMatrix, translated};
use mercer_linalg::MatrixView;

pub use self::calibration::Calibration;
use self::calibration::Folding;
pub use self::coupling::couple;
use self::groups::Groups;
pub use self::model::SvcModel;
pub use self::pair::{Pair, RowMargin};
use self::training::Training;
use crate::machines::Machines;
use crate::settings::{Settings, setters};
use crate::solver::fit_of;
use crate::{Error, Fit, Kernel, MAX_CLASSES, Result};

/// Settings for support vector classification, with labels of type `L`. Many classes are trained
/// one-vs-one.
#[derive(Clone, Debug)]
#[doc(alias = "NuSVC")]
pub struct Svc<K, L> {
    kernel: K,
    c: f64,
    nu: Option<f64>,
    weighting: Weighting<L>,
    wants_probabilities: bool,
    folding: Folding,
    allows_any_class_count: bool,
    settings: Settings,
}

impl<K: Kernel + Clone, L: PartialOrd + Clone> Svc<K, L> {
    /// Soft-margin classification with this kernel.
    pub fn new(kernel: K) -> Self {
        Self {
            kernel,
            c: 1.0,
            nu: None,
            weighting: Weighting::default(),
            wants_probabilities: false,
            folding: Folding::Seeded(0),
            allows_any_class_count: false,
            settings: Settings::default(),
        }
    }

    /// What a unit of slack costs, times the row's weight. The default is 1.
    pub fn c(mut self, c: f64) -> Self {
        self.c = c;
        self
    }

    /// Lets each pair of classes choose its own C, so that at most this share of its rows lie inside
    /// the margin, and at least this share are support vectors. Shares go by weight.
    ///
    /// Where the classes overlap by more than ν there is no margin, and the status is `Infeasible`.
    pub fn nu(mut self, nu: f64) -> Self {
        self.nu = Some(nu);
        self
    }

    /// Whether to calibrate probabilities, by Platt scaling on five folds. The model then predicts
    /// its most probable class. Off by default.
    pub fn probability(mut self, probability: bool) -> Self {
        self.wants_probabilities = probability;
        self
    }

    /// Chooses those folds. The default is 0.
    #[doc(alias = "random_state")]
    pub fn seed(mut self, seed: u64) -> Self {
        self.folding = Folding::Seeded(seed);
        self
    }

    /// Gives each row's fold instead, so that rows which belong together are left out together.
    pub fn calibration_folds(mut self, fold_of_each_row: Vec<u32>) -> Self {
        self.folding = Folding::Given(fold_of_each_row);
        self
    }

    /// Accepts more classes than half the rows, which is otherwise taken for a mistaken regression.
    pub fn any_class_count(mut self) -> Self {
        self.allows_any_class_count = true;
        self
    }

    setters!();

    /// Allows no slack: C = ∞. On classes that are not separable the status is `Infeasible`.
    pub fn hard_margin(self) -> Self {
        self.c(f64::INFINITY)
    }

    mercer_estimator::class_weight_setters!();

    mercer_estimator::fit_methods!(labels: L => Result<Fit<SvcModel<K, L>>>);

    fn train(&self, x: MatrixView<'_>, y: &[L], weights: &[f64]) -> Result<Fit<SvcModel<K, L>>> {
        self.settings.check()?;
        require(self.c > 0.0, "C", "above 0", self.c)?;
        self.nu.map_or(Ok(()), |nu| require_share("ν", nu))?;
        check_count(x, "labels", y.len())?;
        let kept = kept_rows(x, weights)?;
        let classes = self.classes(y, &kept)?;
        let count = classes.labels().len();
        let groups = Groups::new(&classes, y, &kept, weights)?;
        let costs = self.costs(&classes, y, &groups)?;
        let monitor = self.settings.oversight.monitor(count * (count - 1) / 2);
        check_features(x)?;

        if let Folding::Given(folds) = &self.folding {
            check_count(x, "folds", folds.len())?;
        }
        let folding = self.wants_probabilities.then_some(&self.folding);
        let training =
            Training { groups: &groups, costs: &costs, row_weights: weights, nu: self.nu, folding };
        let centred = translated(&self.kernel, x);
        let matrix = KernelMatrix::within(&self.kernel, centred.view(), &monitor)?;
        let pairs = training.all_pairs(matrix, self.settings.solver, &monitor)?;
        let nu = self.nu.map(|nu| (nu, pairs.iter().map(|pair| pair.cost_scale).collect()));
        let calibrations = pairs.iter().map(|pair| pair.calibration).collect();
        let solved = pairs.into_iter().map(|pair| pair.solved).collect();
        Ok(fit_of(solved, &monitor, |solved| {
            let machines = Machines::new(self.kernel.clone(), x, centred.view(), solved);
            SvcModel { classes, costs, nu, calibrations, machines }
        }))
    }

    /// The classes of the rows `kept`, unless they are too few or too many.
    fn classes(&self, labels: &[L], kept: &[usize]) -> Result<Classes<L>> {
        let classes = Classes::to_learn(kept.iter().map(|&row| (row, &labels[row])))?;
        let count = classes.labels().len();
        if count > MAX_CLASSES {
            return Err(Error::TooManyPairs(count));
        } else if !self.allows_any_class_count {
            check_class_count(count, kept.len())?;
        }
        Ok(classes)
    }

    /// C for each class.
    fn costs(&self, classes: &Classes<L>, labels: &[L], groups: &Groups) -> Result<Vec<f64>> {
        let totals = groups.total_weights();
        let c = if self.nu.is_some() { 1.0 } else { self.c };
        let mut costs = self.weighting.of(classes, labels, &totals)?;
        costs.iter_mut().for_each(|cost| *cost *= c);
        if let Some(nu) = self.nu {
            check_feasible(nu, totals.iter().zip(&costs).map(|(total, cost)| total * cost))?;
        }
        Ok(costs)
    }
}

/// Each class of a pair has to supply half of Σα, which is ν of their weights together.
fn check_feasible(nu: f64, class_weights: impl Iterator<Item = f64> + Clone) -> Result<()> {
    let lightest = class_weights.clone().fold(f64::INFINITY, f64::min);
    let largest = 2.0 * lightest / (lightest + class_weights.fold(0.0, f64::max));
    if nu <= largest * (1.0 + 1e-13) { Ok(()) } else { Err(Error::NuTooLarge { largest }) }
}
