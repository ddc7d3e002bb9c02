//! Automatic relevance determination (ARD): a scale for each feature, learnt from the targets.
//!
//! The scales, and the noise level, are those under which a Gaussian process finds the targets most
//! likely. That likelihood costs n³, so Adam takes each step on a mini-batch of rows. See Rasmussen
//! and Williams, *Gaussian Processes for Machine Learning* (2006), chapter 5, and Chen and others,
//! "Stochastic gradient descent in correlated settings" (2020).

mod batches;
mod likelihood;
mod parameters;
#[cfg(test)]
mod tests;

use std::ops::Range;

use mercer_data::Scaler;
use mercer_data::input::{InputError, check_features, kept_rows, require, require_size, rows};
use mercer_kernel::{Kernel, StandardKernel};
use mercer_linalg::{AsVector, IntoMatrix};
use mercer_monitor::{Oversight, Status, oversight_setters};
use mercer_optim::descent::{Adam, Decay, Schedule, Stepper};

use self::batches::Batches;
use self::likelihood::negative_log_likelihood;
use self::parameters::Parameters;

/// Each feature has parameters of its own, used or not.
const MAX_FEATURES: usize = 1 << 22;

/// Learns how much each feature should count in the distance of a kernel.
///
/// ```
/// use mercer_nystrom::ScaleLearning;
///
/// // The target follows the first column alone.
/// let x: Vec<[f64; 2]> = (0..80).map(f64::from).map(|t| [t.sin(), (t * t).cos()]).collect();
/// let y: Vec<f64> = x.iter().map(|x| (3.0 * x[0]).sin()).collect();
/// let learnt = ScaleLearning::new().fit(&x, &y)?;
/// assert!(learnt.scales[0] > 10.0 * learnt.scales[1]);
/// # Ok::<(), mercer_data::input::InputError>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("ARD", "length_scale"))]
pub struct ScaleLearning {
    kernel: StandardKernel,
    groups: Vec<Range<usize>>,
    correction: f64,
    steps: usize,
    batch_size: usize,
    pool_size: usize,
    seed: u64,
    oversight: Oversight,
}

/// What [`ScaleLearning`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct LearntScales {
    /// What to multiply each feature by: 1 over its length scale. A constant column gets 0.
    pub scales: Vec<f64>,
    /// The kernel for the multiplied features. Its γ is 1.
    pub kernel: StandardKernel,
    /// The noise's variance over the signal's: the λ of (K + λI)α = y.
    pub noise: f64,
    /// The negative log likelihood of a standardised target, less ½ ln 2π, over the last quarter of
    /// the steps. Pure noise gives ½.
    pub loss: f64,
    /// [`Status::Trained`], or the limit that ended it early.
    pub status: Status,
}

impl LearntScales {
    /// The scales as a scaling, for `WithScaling::scaler` to put before any kernel model.
    pub fn scaler(&self) -> Scaler {
        Scaler::default().times(&self.scales)
    }
}

impl Default for ScaleLearning {
    fn default() -> Self {
        Self::new()
    }
}

impl ScaleLearning {
    /// For the Laplace kernel, with a scale for each feature.
    pub fn new() -> Self {
        Self {
            kernel: StandardKernel::Laplace { gamma: 1.0 },
            groups: Vec::new(),
            correction: 0.5,
            steps: 100,
            batch_size: 256,
            pool_size: 4096,
            seed: 0,
            oversight: Oversight::default(),
        }
    }

    /// Laplace, Matérn or RBF. Its γ is ignored, since the scales take its place.
    pub fn kernel(self, kernel: impl Into<StandardKernel>) -> Self {
        Self { kernel: kernel.into().with_gamma(1.0), ..self }
    }

    /// Features that share a scale, as the dummies of one column do. They must be in one unit, and
    /// the ranges must rise. Any other feature has its own scale.
    pub fn groups(self, groups: Vec<Range<usize>>) -> Self {
        Self { groups, ..self }
    }

    /// The prior standard deviation of a feature's log scale about its group's. 0.5 by default, and
    /// 0 for none.
    pub fn correction(self, correction: f64) -> Self {
        Self { correction, ..self }
    }

    /// Adam's steps. 100 by default.
    pub fn steps(self, steps: usize) -> Self {
        Self { steps, ..self }
    }

    /// The rows of each step, whose cost is cubic in them. 256 by default.
    pub fn batch_size(self, batch_size: usize) -> Self {
        Self { batch_size, ..self }
    }

    /// A batch is the nearest neighbours of a row among so many, so that the scales suit a model
    /// with about that many centres. 4,096 by default, and 0 for random batches.
    pub fn pool_size(self, pool_size: usize) -> Self {
        Self { pool_size, ..self }
    }

    /// Seeds the choice of batches.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    oversight_setters!(oversight);

    /// Learns from the rows of `x`. Each has the same number of `targets`, one row after another:
    /// one for a regression or two classes, or the one-hot code of more.
    pub fn fit<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<f64> + ?Sized),
    ) -> Result<LearntScales, InputError> {
        let x = rows(x)?;
        self.fit_weighted(x.view(), targets, &vec![1.0; x.view().rows()])
    }

    /// The same with sample weights, which divide the noise. A row of weight 0 is as if absent.
    pub fn fit_weighted<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<f64> + ?Sized),
        weights: &(impl AsVector<f64> + ?Sized),
    ) -> Result<LearntScales, InputError> {
        let (x, targets, weights) = (rows(x)?, targets.as_vector(), weights.as_vector());
        let (x, monitor) = (x.view(), self.oversight.monitor(1));
        self.check(x.cols())?;
        check_features(x)?;
        let mut batches = Batches::new(x, &targets, &weights, kept_rows(x, &weights)?, self.seed)?;
        let mut parameters = Parameters::new(x, batches.rows(), &self.groups, self.correction)?;

        let decay = Decay::Cosine { steps: self.steps as u64, floor: 0.1 };
        let schedule = Schedule { peak: 0.25, warm_up: 0, decay };
        let adam = Adam { betas: [0.8, 0.99], ..Adam::default() };
        let mut adam = Stepper::new(adam, parameters.len()).expect("the settings are sound");
        let (mut losses, mut status) = (Vec::new(), Status::Trained);
        for step in 0..self.steps {
            if let Err(reason) = monitor.poll() {
                status = reason;
                break;
            }
            let scales = parameters.scales();
            let batch = batches.draw(self.batch_size, self.pool_size, &scales);
            let (loss, gradient) =
                negative_log_likelihood(self.kernel, &batch, parameters.variances());
            parameters.descend(&mut adam, schedule.at(step as u64), &batch.features, &gradient);
            losses.push(loss);
        }

        let last = &losses[losses.len() * 3 / 4..];
        let loss = if last.is_empty() { 0.5 } else { last.iter().sum::<f64>() / last.len() as f64 };
        let (scales, variances) = (parameters.scales(), parameters.variances());
        let noise = variances.noise / variances.signal * batches.mean_weight();
        Ok(LearntScales { scales, kernel: self.kernel, noise, loss, status })
    }

    fn check(&self, features: usize) -> Result<(), InputError> {
        let wanted = "one for the Laplace, Matérn or RBF kernel";
        require(
            self.kernel.is_radial(),
            "the γ that scales replace",
            wanted,
            self.kernel.gamma().unwrap_or(0.0),
        )?;
        require_size("the correction", self.correction)?;
        require(self.steps > 0, "the number of steps", "at least 1", 0.0)?;
        let size = self.batch_size;
        require((2..=4096).contains(&size), "the batch size", "from 2 to 4096", size as f64)?;
        let name = "the number of features to learn scales for";
        require(features <= MAX_FEATURES, name, "at most 4194304", features as f64)?;
        let mut end = 0;
        for group in &self.groups {
            let fits = end <= group.start && group.start <= group.end && group.end <= features;
            let wanted = "that of a range of features after the previous group";
            require(fits, "a group's start", wanted, group.start as f64)?;
            end = group.end;
        }
        Ok(())
    }
}
