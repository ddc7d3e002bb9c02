//! The region where the data lies, after Schölkopf, Platt, Shawe-Taylor, Smola and Williamson (2001):
//! the plane that parts all but a share ν of the rows from the origin by the widest margin.

use mercer_data::input::{check_features, kept_rows, require_share, rows};
use mercer_kernel::KernelMatrix;
use mercer_linalg::{IntoMatrix, MatrixView, Quantile};

use crate::dual::{Dual, Example};
use crate::machines::Machines;
use crate::methods::{function_methods, model_methods};
use crate::settings::{Settings, setters};
use crate::solver::{Iterate, Solver, fit_of};
use crate::start::start;
use crate::svc::vote;
use crate::{Certificate, Fit, Kernel, Result};

/// The share of the tolerance that is kept to put the boundary's rows inside.
const MARGIN: f64 = 0.005;
/// What two computations of a score can differ by, as a share of its [`score_size`].
const ROUNDING: f64 = 4e-15;

/// Settings for outlier and novelty detection, with no labels.
///
/// ```
/// use mercer_svm::{OneClass, Rbf};
///
/// let x: Vec<[f64; 1]> = (0..100).map(|step| [f64::from(step) / 100.0]).collect();
/// let fit = OneClass::new(Rbf::new(1.0)).nu(0.1).fit(&x)?;
/// assert_eq!(fit.model.predict(&[[0.5], [3.0]])?, [true, false]);
/// # Ok::<(), mercer_svm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "OneClassSVM")]
pub struct OneClass<K> {
    kernel: K,
    nu: f64,
    includes_boundary: bool,
    settings: Settings,
}

impl<K: Kernel + Clone> OneClass<K> {
    /// A one-class SVM with this kernel. [`one_class_gamma`](crate::one_class_gamma) chooses an RBF
    /// kernel's γ.
    pub fn new(kernel: K) -> Self {
        Self { kernel, nu: 0.5, includes_boundary: true, settings: Settings::default() }
    }

    /// At most this share of the rows end up outside, and at least this share as support vectors.
    /// The default is 0.5.
    pub fn nu(mut self, nu: f64) -> Self {
        self.nu = nu;
        self
    }

    /// Stops and chooses b as LIBSVM does, so that chance decides the side of a row on the boundary.
    /// Far more than a share ν of the rows may then be outside.
    pub fn exclude_boundary(self) -> Self {
        Self { includes_boundary: false, ..self }
    }

    setters!();

    mercer_estimator::fit_methods!(=> Result<Fit<OneClassModel<K>>>);

    fn train(&self, x: MatrixView<'_>, weights: &[f64]) -> Result<Fit<OneClassModel<K>>> {
        let smo = &self.settings.solver;
        self.settings.check()?;
        require_share("ν", self.nu)?;
        let monitor = self.settings.oversight.monitor(1);
        let dual = dual(x, weights, self.nu)?;
        check_features(x)?;
        let solved = {
            let matrix = KernelMatrix::within(&self.kernel, x, &monitor)?;
            let mut solver = Solver::new(&matrix, *smo, &monitor);
            let iterate = solver.tabulating(&dual, None, &mut |solver| {
                let (beta, _) = start(solver, &dual, [dual.sum, 0.0])?;
                if self.includes_boundary {
                    solve_inclusively(solver, &dual, &beta)
                } else {
                    solver.solve_from(&dual, &beta, smo.tolerance)
                }
            })?;
            vec![solver.finish(&dual, iterate)]
        };
        Ok(fit_of(solved, &monitor, |solved| OneClassModel {
            machine: Machines::new(self.kernel.clone(), x, x, solved),
            nu: self.nu,
        }))
    }
}

/// Solves, and raises b until the rows on the boundary are inside. The tolerance leaves their scores
/// on both sides of 0, and any b that keeps them within it is as good a multiplier as another.
fn solve_inclusively(solver: &mut Solver<'_>, dual: &Dual, start: &[f64]) -> Result<Iterate> {
    // Under a tiny ν all scores are within the tolerance from the start, unless it shrinks too.
    let size = score_size(solver.matrix, dual);
    let tolerance = (solver.smo.tolerance * size.min(1.0)).max(f64::MIN_POSITIVE / MARGIN);
    let mut iterate = solver.solve_from(dual, start, (1.0 - 2.0 * MARGIN) * tolerance)?;
    if let Some(sums) = &iterate.sums {
        let rows = dual.examples.iter().zip(&iterate.beta).zip(sums);
        let without_slack = rows.filter(|&((example, &beta), _)| beta < example.upper);
        let lowest = without_slack.map(|(_, &sum)| sum).fold(f64::INFINITY, f64::min);
        // At the optimum this is `lowest`. Short of it, the quantile keeps the promise of ν.
        let weights = dual.examples.iter().map(|example| example.upper);
        let quantile =
            Quantile::weighted(&mut Vec::from_iter(sums.iter().copied().zip(weights)), dual.sum);
        let level = lowest.max(-iterate.bias - tolerance).min(quantile.high);
        iterate.bias = iterate.bias.max(-level) + (MARGIN * tolerance).max(ROUNDING * size);
    }
    Ok(iterate)
}

/// Σα times the mean of K(x, x): about the most that Σ αⱼK(x, xⱼ) can be.
fn score_size(matrix: &KernelMatrix<'_>, dual: &Dual) -> f64 {
    let diagonal = |example: &Example| matrix.exact().diagonal(example.row as u32).abs();
    dual.sum * dual.examples.iter().map(diagonal).sum::<f64>() / dual.examples.len() as f64
}

fn dual(x: MatrixView<'_>, weights: &[f64], nu: f64) -> Result<Dual> {
    let example = |row| Example { row, target: 0.0, lower: 0.0, upper: weights[row] };
    let examples = kept_rows(x, weights)?.into_iter().map(example).collect();
    Ok(Dual { examples, sum: nu * weights.iter().sum::<f64>(), ..Dual::default() })
}

mercer_data::checked_serde! {
    /// A trained region: where f(x) = Σ αⱼK(x, xⱼ) + b is positive.
    #[derive(Clone, Debug)]
    pub struct OneClassModel<K> {
        machine: Machines<K>,
        nu: f64,
    }
}

impl<K> OneClassModel<K> {
    fn is_consistent(&self) -> bool {
        self.machine.is_consistent(1)
    }
}

model_methods!(OneClassModel<K>.machine => bool);

impl<K: Kernel> OneClassModel<K> {
    /// Whether each row is an inlier, as the training rows on the boundary are. The lower its
    /// [score](Self::scores), the less usual a row is.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<bool>> {
        let sides = vote::winners(&self.machine, 2, rows(x)?.view())?;
        Ok(sides.into_iter().map(|side| side == 1).collect())
    }

    function_methods!();

    mercer_estimator::certify_methods!(=> Result<Certificate>);

    fn certify_rows(&self, x: MatrixView<'_>, weights: &[f64]) -> Result<Certificate> {
        self.machine.check_training_data(x)?;
        self.machine.certify(0, &dual(x, weights, self.nu)?, x)
    }
}
