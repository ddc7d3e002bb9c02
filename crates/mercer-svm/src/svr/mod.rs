//! Regression: a score within ε of its target costs nothing, and each unit beyond costs C.

mod tune;

use mercer_data::input::{
    check_count, check_features, require, require_share, require_size, rows, rows_with_targets,
};
use mercer_kernel::{KernelMatrix, translated};
use mercer_linalg::{AsVector, IntoMatrix, MatrixView};

use crate::dual::{Dual, Example};
use crate::machines::Machines;
use crate::methods::{function_methods, model_methods};
use crate::mixed_precision::MixedPrecision;
use crate::nu::regress;
use crate::settings::{Settings, setters};
use crate::solver::{Solver, fit_of};
use crate::{Certificate, Fit, Kernel, Result};

/// Settings for support vector regression.
///
/// ```
/// use mercer_svm::{Rbf, Svr};
///
/// let x: Vec<[f64; 1]> = (0..60).map(|step| [f64::from(step) / 10.0]).collect();
/// let y: Vec<f64> = x.iter().map(|[x]| x.sin()).collect();
/// let fit = Svr::new(Rbf::new(1.0)).c(10.0).epsilon(0.01).fit(&x, &y)?;
/// assert!((fit.model.predict(&[[2.05]])?[0] - 2.05f64.sin()).abs() < 0.02);
/// # Ok::<(), mercer_svm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "NuSVR")]
pub struct Svr<K> {
    kernel: K,
    c: f64,
    epsilon: f64,
    nu: Option<f64>,
    settings: Settings,
}

impl<K: Kernel + Clone> Svr<K> {
    /// Regression with this kernel.
    pub fn new(kernel: K) -> Self {
        Self { kernel, c: 1.0, epsilon: 0.1, nu: None, settings: Settings::default() }
    }

    /// The error that costs nothing, in the target's units. The default is 0.1.
    pub fn epsilon(mut self, epsilon: f64) -> Self {
        self.epsilon = epsilon;
        self
    }

    /// What a unit of slack costs, times the row's weight. The default is 1. Infinity allows none,
    /// and where no function keeps every row in the tube the status is `Infeasible`.
    pub fn c(mut self, c: f64) -> Self {
        self.c = c;
        self
    }

    /// Lets the fit choose ε, so that at most this share of the rows lie outside the tube. Unless
    /// that ε is 0, at least this share are support vectors.
    pub fn nu(mut self, nu: f64) -> Self {
        self.nu = Some(nu);
        self
    }

    setters!();

    mercer_estimator::fit_methods!(targets: f64 => Result<Fit<SvrModel<K>>>);

    fn train(&self, x: MatrixView<'_>, y: &[f64], weights: &[f64]) -> Result<Fit<SvrModel<K>>> {
        let &Self { c, epsilon, nu, .. } = self;
        self.settings.check()?;
        require(c > 0.0, "C", "above 0", c)?;
        require_size("ε", epsilon)?;
        nu.map_or(Ok(()), |nu| require_share("ν", nu))?;
        // Where slack costs without end so does any width of the tube, which ν then leaves at 0.
        let (epsilon, nu) =
            if c.is_infinite() && nu.is_some() { (0.0, None) } else { (epsilon, nu) };
        let monitor = self.settings.oversight.monitor(1);
        let mut dual = dual(x, y, weights, (c, epsilon, nu))?;
        check_features(x)?;
        let centred = translated(&self.kernel, x);
        let solved = {
            let matrix = KernelMatrix::within(&self.kernel, centred.view(), &monitor)?;
            let mut solver = Solver::new(&matrix, self.settings.solver, &monitor);
            let iterate = solver.tabulating(&dual, None, &mut |solver| {
                if nu.is_some() { regress(solver, &dual) } else { solver.solve(&dual) }
            })?;
            dual.epsilon = iterate.epsilon;
            vec![solver.finish(&dual, iterate)]
        };
        Ok(fit_of(solved, &monitor, |solved| SvrModel {
            machine: Machines::new(self.kernel.clone(), x, centred.view(), solved),
            c,
            epsilon: dual.epsilon,
            nu,
            mixed_precision: MixedPrecision::within(self.settings.solver.tolerance),
        }))
    }
}

fn dual(
    x: MatrixView<'_>,
    targets: &[f64],
    weights: &[f64],
    (c, epsilon, nu): (f64, f64, Option<f64>),
) -> Result<Dual> {
    let examples = examples(&rows_with_targets(x, targets, weights)?, targets, weights, c);
    let dual = Dual { examples, epsilon, ..Dual::default() };
    Ok(nu.into_iter().fold(dual, Dual::with_free_tube))
}

fn examples(rows: &[usize], targets: &[f64], weights: &[f64], c: f64) -> Vec<Example> {
    let example = |&row: &usize| {
        let cost = c * weights[row];
        Example { row, target: targets[row], lower: -cost, upper: cost }
    };
    rows.iter().map(example).collect()
}

mercer_data::checked_serde! {
    /// A trained regression: f(x) = Σ βⱼK(x, xⱼ) + b.
    #[derive(Clone, Debug)]
    pub struct SvrModel<K> {
        machine: Machines<K>,
        c: f64,
        epsilon: f64,
        nu: Option<f64>,
        #[serde(rename = "shortcut")]
        mixed_precision: MixedPrecision,
    }
}

impl<K> SvrModel<K> {
    fn is_consistent(&self) -> bool {
        self.machine.is_consistent(1)
    }
}

model_methods!(SvrModel<K>.machine => f64);

impl<K: Kernel> SvrModel<K> {
    /// f at each row. A large model uses single precision if, measured at its support vectors, that
    /// is off by under a fifth of the tolerance that it was trained to.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>> {
        self.mixed_precision.scores(&self.machine, rows(x)?.view())
    }

    /// How far each target lies outside the tube: max(0, |y − f(x)| − ε).
    pub fn slack<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<f64> + ?Sized),
    ) -> Result<Vec<f64>> {
        let (x, targets) = (rows(x)?, targets.as_vector());
        check_count(x.view(), "targets", targets.len())?;
        let slack = |(f, y): (f64, &f64)| ((y - f).abs() - self.epsilon).max(0.0);
        Ok(self.scores(x.view())?.into_iter().zip(&*targets).map(slack).collect())
    }

    function_methods!();

    /// Half the width of the tube: as given, or as ν chose it.
    pub fn epsilon(&self) -> f64 {
        self.epsilon
    }

    mercer_estimator::certify_methods!(targets: f64 => Result<Certificate>);

    fn certify_rows(&self, x: MatrixView<'_>, y: &[f64], weights: &[f64]) -> Result<Certificate> {
        self.machine.check_training_data(x)?;
        self.machine.certify(0, &dual(x, y, weights, (self.c, self.epsilon, self.nu))?, x)
    }
}
