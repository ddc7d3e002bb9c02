//! The multi-layer perceptron, as an estimator.

mod architecture;
mod fit;
mod model;
mod training_set;
mod warm_start;

use std::marker::PhantomData;

use mercer_data::input::rows;
use mercer_data::{Affine, SplitConstraints, Weighting};
use mercer_estimator::shared::*;
use mercer_estimator::{fit_methods, impl_estimator};
use mercer_monitor::Monitor;
use serde::{Deserialize, Serialize};

pub(crate) use self::architecture::instances;
pub use self::architecture::{Link, MlpObjective};
pub use self::model::{MlpModel, MlpNetwork};
use self::training_set::TrainingSet;
pub use self::warm_start::OptimiserState;
use crate::{Activation, Error, Report};

/// A multi-layer perceptron's hyperparameters, for [`Classification`] into labels `L` or for
/// [`Regression`]. It trains in `f32`, with a cosine schedule and early stopping. It wants features
/// near 1 in size: see [`WithScaling`].
#[derive(Clone, Debug)]
#[doc(alias("MLPClassifier", "MLPRegressor"))]
pub struct Mlp<Task, L = f64> {
    hidden: Vec<usize>,
    activation: Activation,
    solver: Solver,
    learning_rate: Option<f64>,
    batch_size: Option<usize>,
    epochs: Option<usize>,
    restarts: usize,
    seed: u64,
    validation: Option<f64>,
    constraints: SplitConstraints,
    weighting: Weighting<L>,
    oversight: Oversight,
    task: PhantomData<Task>,
}

/// How an [`Mlp`]'s gradient becomes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Solver {
    /// Plain stochastic descent.
    Sgd,
    /// The same with a momentum of 0.9.
    Momentum,
    /// AdamW.
    Adam,
}

/// What an [`Mlp`] was trained with, the defaults filled in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct MlpSettings {
    pub solver: Solver,
    pub learning_rate: f64,
    pub batch_size: usize,
    pub epochs: usize,
    pub restarts: usize,
}

/// How an [`Mlp`]'s training went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MlpReport {
    /// What it was trained with.
    pub settings: MlpSettings,
    /// The status, and each epoch's losses.
    pub training: Report,
    /// The mean cross-entropy or squared error of all the rows, held-out ones too. NaN if there was
    /// no time to measure it.
    pub loss: f64,
}

impl HasStatus for MlpReport {
    fn status(&self) -> Status {
        self.training.status
    }
}

impl<Task, L> Default for Mlp<Task, L> {
    fn default() -> Self {
        Self {
            hidden: vec![256, 128],
            activation: Activation::Relu,
            solver: Solver::Adam,
            learning_rate: None,
            batch_size: None,
            epochs: None,
            restarts: 1,
            seed: 0,
            validation: None,
            constraints: SplitConstraints::default(),
            weighting: Weighting::default(),
            oversight: Oversight::default(),
            task: PhantomData,
        }
    }
}

impl<Task, L> Mlp<Task, L> {
    /// The widths of the hidden layers: 256 and 128 by default.
    #[doc(alias = "hidden_layer_sizes")]
    pub fn hidden(self, widths: &[usize]) -> Self {
        Self { hidden: widths.into(), ..self }
    }

    /// That of the hidden layers: ReLU by default.
    pub fn activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// AdamW by default.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// The first rate. By default 0.002 for Adam, 0.03 with momentum and 0.2 without.
    pub fn learning_rate(self, rate: f64) -> Self {
        Self { learning_rate: Some(rate), ..self }
    }

    /// By default a fiftieth of the rows, from 16 to 128.
    pub fn batch_size(self, rows: usize) -> Self {
        Self { batch_size: Some(rows), ..self }
    }

    /// The most passes over the rows. By default those of about 10,000 steps, from 20 to 500.
    #[doc(alias = "max_iter")]
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs: Some(epochs), ..self }
    }

    /// Trains so many networks from different first weights, and keeps the best. 1 by default.
    pub fn restarts(self, restarts: usize) -> Self {
        Self { restarts, ..self }
    }

    /// Decides the first weights, the held-out rows and the batches. 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The share of the rows that is held out for early stopping: by default a tenth, from 200 rows on.
    #[doc(alias("early_stopping", "validation_fraction"))]
    pub fn validation(self, share: f64) -> Self {
        Self { validation: Some(share), ..self }
    }

    /// Holds out whole groups, or the latest rows.
    pub fn constraints(self, constraints: SplitConstraints) -> Self {
        Self { constraints, ..self }
    }

    mercer_monitor::oversight_setters!(oversight);
}

impl<L: PartialOrd + Clone> Mlp<Classification, L> {
    /// Minimises the cross-entropy.
    pub fn classifier() -> Self {
        Self::default()
    }

    mercer_estimator::class_weight_setters!();

    fit_methods!(labels: L => FitResult<Self, L>);

    fn train(&self, x: MatrixView<'_>, labels: &[L], weights: &[f64]) -> FitResult<Self, L> {
        let monitor = self.oversight.monitor(1);
        let (data, classes) = TrainingSet::of_labels(x, labels, weights, &self.weighting)?;
        let Fit { model, report } = self.train_network(&data, Affine::IDENTITY, &monitor)?;
        Ok(Fit { model: MlpModel::new(classes, model)?, report })
    }

    /// [`MlpReport::loss`], computed afresh under these class weights.
    pub fn loss<'a>(
        &self,
        model: &MlpModel<L>,
        x: impl IntoMatrix<'a>,
        labels: &(impl AsVector<L> + ?Sized),
        weights: &(impl AsVector<f64> + ?Sized),
    ) -> Result<f64, Error> {
        let (x, labels, weights) = (rows(x)?, labels.as_vector(), weights.as_vector());
        let (data, classes) = TrainingSet::of_labels(x.view(), &labels, &weights, &self.weighting)?;
        if classes != model.classes() {
            return Err(Error::OtherClasses);
        }
        Ok(data.loss(model.network(), &Monitor::default())?.unwrap_or(f64::NAN))
    }
}

impl Mlp<Regression> {
    /// Minimises the squared error. Where `f32` would not resolve the targets, the model is in `f64`.
    pub fn regressor() -> Self {
        Self::default()
    }

    fit_methods!(targets: f64 => FitResult<Self, f64>);

    fn train(&self, x: MatrixView<'_>, targets: &[f64], weights: &[f64]) -> FitResult<Self, f64> {
        let monitor = self.oversight.monitor(1);
        let data = TrainingSet::of_numbers(x, targets, weights)?;
        self.train_network(&data, Affine::standardising(targets, Some(weights))?, &monitor)
    }

    /// [`MlpReport::loss`], computed afresh.
    pub fn loss<'a>(
        &self,
        model: &MlpNetwork,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<f64> + ?Sized),
        weights: &(impl AsVector<f64> + ?Sized),
    ) -> Result<f64, Error> {
        let x = rows(x)?;
        let data = TrainingSet::of_numbers(x.view(), &targets.as_vector(), &weights.as_vector())?;
        Ok(data.loss(model, &Monitor::default())?.unwrap_or(f64::NAN))
    }
}

impl_estimator!([L: PartialOrd + Clone] Mlp<Classification, L>: Classification, L => MlpModel<L>, MlpReport);
impl_estimator!([] Mlp<Regression>: Regression, f64 => MlpNetwork, MlpReport);
