use mercer_data::input::{check_count, rows};
use mercer_linalg::{AsVector, IntoMatrix};

use super::{Calibration, SvcModel};
use crate::{Kernel, Result};

/// The machine that separates two classes: f(x) = Σ αⱼyⱼK(x, xⱼ) + b, with y = +1 for the later.
#[derive(Debug)]
pub struct Pair<'a, K, L> {
    pub(super) model: &'a SvcModel<K, L>,
    pub(super) number: usize,
    pub(super) classes: (usize, usize),
}

/// Where one row lies in relation to a boundary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowMargin {
    /// Its number in the data given.
    pub row: usize,
    /// y·f(x).
    pub functional: f64,
    /// y·f(x)/‖w‖: its distance from the boundary in feature space, negative on the wrong side.
    pub geometric: f64,
    /// ξ = max(0, 1 − y·f(x)).
    pub slack: f64,
}

impl<'a, K: Kernel, L: PartialOrd + Clone> Pair<'a, K, L> {
    /// The negative class and the positive one.
    pub fn classes(&self) -> (&'a L, &'a L) {
        let labels = self.model.classes();
        (&labels[self.classes.0], &labels[self.classes.1])
    }

    /// The training rows that are its support vectors, rising.
    pub fn support(&self) -> Vec<usize> {
        self.model.machines.support_of(self.number)
    }

    /// α of each support vector.
    pub fn alpha(&self) -> Vec<f64> {
        self.coefficients().iter().map(|coefficient| coefficient.abs()).collect()
    }

    /// αy of each support vector.
    #[doc(alias = "dual_coef")]
    pub fn coefficients(&self) -> &'a [f64] {
        self.model.machines.coefficients(self.number)
    }

    /// b: the mean over the free support vectors or, with none, the middle of its interval.
    #[doc(alias = "intercept")]
    pub fn bias(&self) -> f64 {
        self.model.machines.biases[self.number]
    }

    /// For a model trained with ν, the C that gives this same machine: 1/ρ. Otherwise 1.
    pub fn cost_scale(&self) -> f64 {
        self.model.nu.as_ref().map_or(1.0, |(_, scales)| scales[self.number])
    }

    /// The curve from its score to a probability, if the model has those.
    pub fn calibration(&self) -> Option<Calibration> {
        Some(self.model.calibrations.as_ref()?[self.number])
    }

    /// The width of the margin, 2/‖w‖. It can be NaN where the certificate has no gap.
    pub fn margin(&self) -> f64 {
        2.0 / self.norm()
    }

    /// For a linear kernel, w as (column, value), without its zeros.
    #[doc(alias = "coef")]
    pub fn weights(&self) -> Option<Vec<(usize, f64)>> {
        self.model.machines.functions.weights(self.number)
    }

    /// The margins and slack of those rows that belong to its two classes.
    pub fn row_margins<'x>(
        &self,
        x: impl IntoMatrix<'x>,
        labels: &(impl AsVector<L> + ?Sized),
    ) -> Result<Vec<RowMargin>> {
        let (x, labels) = (rows(x)?, &*labels.as_vector());
        let (x, machines, (negative, positive)) = (x.view(), &self.model.machines, self.classes());
        check_count(x, "labels", labels.len())?;
        machines.check_input(x)?;
        let own = (0..).zip(labels).filter(|&(_, label)| label == negative || label == positive);
        let rows: Vec<u32> = own.map(|(row, _)| row).collect();
        let margin = |(&row, score): (&u32, f64)| {
            let functional = if labels[row as usize] == *positive { score } else { -score };
            let (geometric, slack) = (functional / self.norm(), (1.0 - functional).max(0.0));
            RowMargin { row: row as usize, functional, geometric, slack }
        };
        Ok(rows.iter().zip(machines.scores_of(self.number, x, &rows)?).map(margin).collect())
    }

    fn norm(&self) -> f64 {
        let squared = self.model.machines.squared_norms[self.number];
        // Rounding can take a true 0 just below it.
        let is_rounding = squared < 0.0 && self.model.kernel().is_positive_semidefinite();
        if is_rounding { 0.0 } else { squared.sqrt() }
    }
}
