//! ε-regression: a score within ε of its target costs nothing, and each unit beyond costs C.

use mercer_kernel::KernelMatrix;
use mercer_linalg::MatrixView;
use serde::{Deserialize, Serialize};

use crate::dual::{Dual, Example};
use crate::input::{check_count, check_features, weighted_rows};
use crate::machines::{Machines, checked_serde};
use crate::settings::{Settings, require, require_positive, setters};
use crate::shortcut::Shortcut;
use crate::{Certificate, Error, Fit, Kernel, Report};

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
pub struct Svr<K> {
    kernel: K,
    epsilon: f64,
    settings: Settings,
}

impl<K: Kernel + Clone> Svr<K> {
    /// Regression with this kernel.
    pub fn new(kernel: K) -> Self {
        Self { kernel, epsilon: 0.1, settings: Settings::default() }
    }

    /// The error that costs nothing, in the target's units. The default is 0.1.
    pub fn epsilon(mut self, epsilon: f64) -> Self {
        self.epsilon = epsilon;
        self
    }

    setters!();

    /// Trains on the rows of `x`.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
    ) -> Result<Fit<SvrModel<K>>, Error> {
        let x = x.into();
        self.fit_weighted(x, targets, &vec![1.0; x.rows()])
    }

    /// Trains with a weight for each row: 0 is as if absent, and 2 as if repeated.
    pub fn fit_weighted<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<Fit<SvrModel<K>>, Error> {
        let (x, c, epsilon) = (x.into(), self.settings.c, self.epsilon);
        self.settings.check()?;
        require_positive("C for regression", c)?;
        require(
            (0.0..f64::INFINITY).contains(&epsilon),
            "ε",
            "a finite number of at least 0",
            epsilon,
        )?;
        let monitor = self.settings.monitor(1);
        let dual = dual(x, targets, weights, c, epsilon)?;
        check_features(x)?;
        let solved = vec![dual.solve(
            &KernelMatrix::new(&self.kernel, x)?,
            self.settings.solver,
            &mut Default::default(),
            &monitor,
        )?];
        let report = Report::of(&solved, &monitor);
        Ok(Fit {
            model: SvrModel {
                machine: Machines::new(self.kernel.clone(), x, solved),
                c,
                epsilon,
                shortcut: Shortcut::within(self.settings.solver.tolerance),
            },
            report,
        })
    }
}

fn dual(
    x: MatrixView<'_>,
    targets: &[f64],
    weights: &[f64],
    c: f64,
    epsilon: f64,
) -> Result<Dual, Error> {
    check_count(x, "targets", targets.len())?;
    let example = |(row, weight): (usize, f64)| match targets[row] {
        target if target.is_finite() => {
            Ok(Example { row, target, lower: -c * weight, upper: c * weight })
        }
        _ => Err(Error::Target { row }),
    };
    Ok(Dual {
        examples: weighted_rows(x, weights)?.into_iter().map(example).collect::<Result<_, _>>()?,
        epsilon,
    })
}

/// A trained regression: f(x) = Σ βⱼK(x, xⱼ) + b.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct SvrModel<K> {
    machine: Machines<K>,
    c: f64,
    epsilon: f64,
    shortcut: Shortcut,
}

checked_serde!(SvrModel<K>);

impl<K> SvrModel<K> {
    fn is_consistent(&self) -> bool {
        self.machine.is_consistent(1)
    }
}

impl<K: Kernel> SvrModel<K> {
    /// f at each row. A large model uses single precision if, measured at its support vectors, that
    /// is off by under a fifth of the tolerance that it was trained to.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>, Error> {
        self.shortcut.scores(&self.machine, x.into())
    }

    /// f at each row, always in double precision.
    pub fn scores<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>, Error> {
        self.machine.scores(x.into())
    }

    /// How far each target lies outside the tube: max(0, |y − f(x)| − ε).
    pub fn slack<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
    ) -> Result<Vec<f64>, Error> {
        let x = x.into();
        check_count(x, "targets", targets.len())?;
        Ok(self
            .scores(x)?
            .iter()
            .zip(targets)
            .map(|(f, y)| ((y - f).abs() - self.epsilon).max(0.0))
            .collect())
    }

    /// The kernel.
    pub fn kernel(&self) -> &K {
        self.machine.functions.kernel()
    }

    /// The training rows that are support vectors, rising.
    pub fn support(&self) -> &[usize] {
        &self.machine.support
    }

    /// Those rows' values. With a precomputed kernel, only their numbers.
    pub fn support_vectors(&self) -> MatrixView<'_> {
        self.machine.functions.centres()
    }

    /// β = α − α* of each support vector.
    pub fn coefficients(&self) -> &[f64] {
        self.machine.coefficients(0)
    }

    /// b.
    pub fn bias(&self) -> f64 {
        self.machine.biases[0]
    }

    /// Half the width of the tube.
    pub fn epsilon(&self) -> f64 {
        self.epsilon
    }

    /// For a linear kernel, w as (column, value), without its zeros.
    pub fn weights(&self) -> Option<Vec<(usize, f64)>> {
        self.machine.functions.weights(0)
    }

    /// Recomputes the certificate from the model and its training data, by the kernel's definition
    /// in plain `f64`. It uses nothing from the solver or the micro-kernels, and is much slower.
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
        let x = x.into();
        self.machine.check_training_data(x)?;
        self.machine.certify(0, &dual(x, targets, weights, self.c, self.epsilon)?, x)
    }
}
