//! Regression: errors within ±ε are free, and the rest cost their size or its square.

use mercer_data::input::{require_size, rows_with_targets};
use mercer_linalg::MatrixView;
use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::problem::{Objective, Problem};
use crate::settings::{Settings, objective_setters, setters};
use crate::term::{Curve, Term};
use crate::trained::Trained;
use crate::{Certificate, Error, Fit, Functions, Method, RegressionLoss, solver};

/// The loss and its tube.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Tube {
    loss: RegressionLoss,
    epsilon: f64,
}

impl Tube {
    fn curve(self) -> Curve {
        match self.loss {
            RegressionLoss::Absolute => Curve::Linear,
            RegressionLoss::Squared => Curve::Squared,
        }
    }

    fn check(self, objective: Objective, method: Method) -> Result<(), Error> {
        require_size("ε", self.epsilon)?;
        objective.check(self.curve(), method)
    }

    fn pose(
        self,
        objective: Objective,
        x: MatrixView<'_>,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<(Design, Vec<Term>), Error> {
        let kept = rows_with_targets(x, targets, weights)?;
        let term = |&row: &usize| Term {
            curve: self.curve(),
            low: targets[row] - self.epsilon,
            high: targets[row] + self.epsilon,
            cost: objective.c * weights[row],
        };
        Ok((Design::new(x, &kept, objective.intercept)?, kept.iter().map(term).collect()))
    }
}

/// Settings for linear support vector regression.
#[derive(Clone, Debug)]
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

    /// Starts Newton's method from a model, such as the last one in a search for C. This changes
    /// only the speed, and the dual method ignores it.
    pub fn start_from(mut self, model: RegressorModel) -> Self {
        self.start = Some(model);
        self
    }

    /// Trains on the rows of `x`.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
    ) -> Result<Fit<RegressorModel>, Error> {
        let x = x.into();
        self.train(x, targets, &vec![1.0; x.rows()])
    }

    /// Trains with a weight for each row: 0 is as if absent, and 2 as if repeated.
    pub fn fit_weighted<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<Fit<RegressorModel>, Error> {
        self.train(x.into(), targets, weights)
    }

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
        let (mut design, terms) = tube.pose(objective, x, targets, weights)?;
        solver::prepare(&mut design, objective, 1);
        let design = &design;
        let (solved, parts) = solver::solve_all(1, design, settings, &monitor, &|_| {
            let start = self.start.as_ref().map(|model| model.trained.weights(0, design));
            (Problem { design, objective, terms: terms.clone(), team: design.team(1) }, start)
        })?;
        let trained = Trained::new(design, solved, 0.0)?;
        Ok(Fit::new(RegressorModel { tube, objective, trained }, parts, &monitor))
    }
}

mercer_data::checked_serde! {
    /// A trained linear regression.
    #[derive(Clone, Debug, PartialEq)]
    pub struct RegressorModel {
        tube: Tube,
        objective: Objective,
        trained: Trained,
    }
}

impl RegressorModel {
    fn is_consistent(&self) -> bool {
        self.tube.check(self.objective, Method::Auto).is_ok() && self.trained.is_consistent(1)
    }

    /// w·x + b for each row.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>, Error> {
        self.trained.scores(x.into())
    }

    /// Its one function.
    pub fn functions(&self) -> &Functions {
        &self.trained.functions
    }

    /// Drops the multipliers, which only [`certify`](Self::certify) reads, so that the model's size
    /// does not follow the rows. The gap that it then finds is still true, but may be far wider.
    pub fn without_multipliers(mut self) -> Self {
        self.trained.forget_multipliers();
        self
    }

    /// Recomputes the certificate from the model and its training data. No solver takes part.
    pub fn certify<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
    ) -> Result<Certificate, Error> {
        let x = x.into();
        self.certify_weighted(x, targets, &vec![1.0; x.rows()])
    }

    /// The same, for a model trained with row weights.
    pub fn certify_weighted<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<Certificate, Error> {
        let (design, terms) = self.tube.pose(self.objective, x.into(), targets, weights)?;
        self.trained.check_training_data(&design)?;
        let (objective, team) = (self.objective, design.team(1));
        let problem = Problem { design: &design, objective, terms, team };
        Ok(problem.certify(&self.trained.weights(0, &design), self.trained.beta(0)))
    }
}
