//! Regression: errors within ±ε are free, and the rest cost their size or its square.

use mercer_data::input::{require_size, rows_with_targets};
use mercer_estimator::{Regression, certify_methods, fit_methods, impl_estimator};
use mercer_linalg::{IntoMatrix, MatrixView};
use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::model::model;
use crate::problem::{Objective, Problem};
use crate::report::fit_of;
use crate::settings::{Settings, objective_setters, setters};
use crate::term::{LossKind, Term};
use crate::trained::Trained;
use crate::{Certificate, Error, Fit, Method, RegressionLoss, Report, solver};

/// The loss and its tube.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Tube {
    loss: RegressionLoss,
    epsilon: f64,
}

impl Tube {
    fn kind(self) -> LossKind {
        match self.loss {
            RegressionLoss::Absolute => LossKind::Linear,
            RegressionLoss::Squared => LossKind::Squared,
        }
    }

    fn check(self, objective: Objective, method: Method) -> Result<(), Error> {
        require_size("ε", self.epsilon)?;
        objective.check(self.kind(), method)
    }

    fn formulate(
        self,
        objective: Objective,
        x: MatrixView<'_>,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<(Design, Vec<Term>), Error> {
        let kept = rows_with_targets(x, targets, weights)?;
        let term = |&row: &usize| Term {
            kind: self.kind(),
            low: targets[row] - self.epsilon,
            high: targets[row] + self.epsilon,
            cost: objective.c * weights[row],
        };
        Ok((Design::new(x, &kept, objective.intercept)?, kept.iter().map(term).collect()))
    }
}

/// The hyperparameters of linear support vector regression. With ε = 0 and the squared loss it is
/// ridge regression, or under L1 the lasso.
#[derive(Clone, Debug)]
#[doc(alias("LinearSVR", "Ridge", "Lasso"))]
pub struct Regressor {
    tube: Tube,
    objective: Objective,
    start: Option<RegressorModel>,
    settings: Settings,
}

impl Regressor {
    /// Regression with this loss.
    pub fn new(loss: RegressionLoss) -> Self {
        let tube = Tube { loss, epsilon: 0.1 };
        Self { tube, objective: Objective::default(), start: None, settings: Settings::default() }
    }

    objective_setters!();
    setters!();

    /// The largest error that costs nothing. The default is 0.1.
    pub fn epsilon(mut self, epsilon: f64) -> Self {
        self.tube.epsilon = epsilon;
        self
    }

    /// A warm start for Newton's method, from a model such as the last one in a search for C. This
    /// changes only the speed, and the dual method ignores it.
    #[doc(alias = "warm_start")]
    pub fn start_from(mut self, model: RegressorModel) -> Self {
        self.start = Some(model);
        self
    }

    fit_methods!(targets: f64 => Result<Fit<RegressorModel>, Error>);

    fn train(
        &self,
        x: MatrixView<'_>,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<Fit<RegressorModel>, Error> {
        let Self { tube, objective, ref settings, .. } = *self;
        settings.check()?;
        tube.check(objective, settings.method)?;
        let monitor = settings.oversight.monitor(1);
        let (mut design, terms) = tube.formulate(objective, x, targets, weights)?;
        solver::prepare(&mut design, objective, 1);
        let design = &design;
        let (solved, parts) = solver::solve_all(1, design, settings, &monitor, &|_| {
            let start = self.start.as_ref().map(|model| model.trained.weights(0, design));
            (Problem { design, objective, terms: terms.clone(), workers: design.workers(1) }, start)
        })?;
        let trained = Trained::new(design, solved, 0.0)?;
        Ok(fit_of(RegressorModel { tube, objective, trained }, parts, &monitor))
    }
}

impl_estimator!([] Regressor: Regression, f64 => RegressorModel, Report);

mercer_data::checked_serde! {
    /// A trained linear regression.
    #[derive(Clone, Debug, PartialEq)]
    pub struct RegressorModel {
        tube: Tube,
        objective: Objective,
        trained: Trained,
    }
}

model!(RegressorModel => f64);

impl RegressorModel {
    fn is_consistent(&self) -> bool {
        self.tube.check(self.objective, Method::Auto).is_ok() && self.trained.is_consistent(1)
    }

    /// w·x + b for each row.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.trained.scores(x)
    }

    certify_methods!(targets: f64 => Result<Certificate, Error>);

    fn certify_rows(
        &self,
        x: MatrixView<'_>,
        y: &[f64],
        weights: &[f64],
    ) -> Result<Certificate, Error> {
        let (design, terms) = self.tube.formulate(self.objective, x, y, weights)?;
        self.trained.check_training_data(&design)?;
        let (objective, workers) = (self.objective, design.workers(1));
        let problem = Problem { design: &design, objective, terms, workers };
        Ok(problem.certify(&self.trained.weights(0, &design), self.trained.beta(0)))
    }
}
