//! One class: the hyperplane that parts all but a fraction ν of the rows from the origin.

use mercer_data::input::{kept_rows, require_share};
use mercer_linalg::threads::in_pool;
use mercer_linalg::{IntoMatrix, MatrixView};

use crate::design::{Design, dot};
use crate::model::model;
use crate::report::fit_of;
use crate::settings::{Settings, setters};
use crate::solver::{OneClassProblem, Run};
use crate::trained::Trained;
use crate::{Certificate, Error, Fit, Intercept};

/// The most that two computations of a score differ by, as a fraction of ‖w‖‖x‖.
const ROUNDING: f64 = 1e-13;

/// The hyperparameters of the linear one-class SVM, for outlier detection. The origin stands for all
/// that is unusual, so this suits features such as counts, and not features that have been centred.
#[derive(Clone, Debug)]
#[doc(alias = "SGDOneClassSVM")]
pub struct OneClass {
    nu: f64,
    includes_boundary: bool,
    settings: Settings,
}

impl OneClass {
    /// At most a fraction `nu` of the rows will be outliers, and at least that many support vectors.
    pub fn new(nu: f64) -> Self {
        Self { nu, includes_boundary: true, settings: Settings::default() }
    }

    /// Leaves ρ as solved, so that rounding decides the side of a row on the boundary, as it does in
    /// LIBLINEAR. More than a fraction ν of the rows may then be outside.
    pub fn exclude_boundary(self) -> Self {
        Self { includes_boundary: false, ..self }
    }

    setters!();

    mercer_estimator::fit_methods!(=> Result<Fit<OneClassModel>, Error>);

    fn train(&self, x: MatrixView<'_>, weights: &[f64]) -> Result<Fit<OneClassModel>, Error> {
        self.settings.check()?;
        require_share("ν", self.nu)?;
        let monitor = self.settings.oversight.monitor(1);
        let (design, costs) = formulate(x, weights)?;
        let (problem, run) =
            (OneClassProblem::new(&design, costs, self.nu), Run::new(&self.settings, &monitor));
        let (solved, rho, part) = in_pool(|| problem.solve(run))?;
        // ρ is the ν-quantile of the scores, and the rows that score just that are inside.
        let longest = design.squared_norms.iter().copied().fold(0.0, f64::max).sqrt();
        let rounding = ROUNDING * dot(&solved.weights, &solved.weights).sqrt() * longest;
        let margin = if self.includes_boundary { rounding.max(f64::MIN_POSITIVE) } else { 0.0 };
        let trained = Trained::new(&design, vec![solved], margin - rho)?;
        Ok(fit_of(OneClassModel { nu: self.nu, trained }, vec![part], &monitor))
    }
}

fn formulate(x: MatrixView<'_>, weights: &[f64]) -> Result<(Design, Vec<f64>), Error> {
    let kept = kept_rows(x, weights)?;
    Ok((Design::new(x, &kept, Intercept::None)?, kept.iter().map(|&row| weights[row]).collect()))
}

mercer_data::checked_serde! {
    /// A trained linear one-class SVM, whose intercept is −ρ.
    #[derive(Clone, Debug, PartialEq)]
    pub struct OneClassModel {
        nu: f64,
        trained: Trained,
    }
}

model!(OneClassModel => bool);

impl OneClassModel {
    fn is_consistent(&self) -> bool {
        require_share("ν", self.nu).is_ok() && self.trained.is_consistent(1)
    }

    /// Whether each row is an inlier: whether its score is above 0.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<bool>, Error> {
        Ok(self.scores(x)?.into_iter().map(|score| score > 0.0).collect())
    }

    /// w·x − ρ for each row.
    #[doc(alias = "decision_function")]
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.trained.scores(x)
    }

    mercer_estimator::certify_methods!(=> Result<Certificate, Error>);

    fn certify_rows(&self, x: MatrixView<'_>, weights: &[f64]) -> Result<Certificate, Error> {
        let (design, costs) = formulate(x, weights)?;
        self.trained.check_training_data(&design)?;
        let (w, rho) = (self.trained.weights(0, &design), -self.functions().biases()[0]);
        OneClassProblem::new(&design, costs, self.nu).certify(&w, rho, self.trained.beta(0))
    }
}
