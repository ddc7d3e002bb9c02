//! The multi-layer perceptron, as an estimator.

mod architecture;
mod model;
mod training_set;
mod warm_start;

use std::marker::PhantomData;

use mercer_data::input::{self, check_count, dense_width, rows};
use mercer_data::{Affine, Holdout, SplitConstraints, Weighting};
use mercer_estimator::{
    AsVector, Classification, Estimator, Fit, FitResult, HasStatus, IntoMatrix, Regression,
    fit_methods,
};
use mercer_linalg::{MatrixView, Values};
use mercer_monitor::{Monitor, Oversight, Status};
use serde::{Deserialize, Serialize};

use self::architecture::Architecture;
pub use self::architecture::{Link, MlpObjective};
pub use self::model::{MlpModel, MlpNetwork};
use self::training_set::TrainingSet;
pub use self::warm_start::OptimiserState;
use crate::error::require;
use crate::{Activation, Adam, Dense, Error, Init, Module, Report, Sgd, Tensor, Trainer};

/// With fewer rows than this, a tenth of them could not judge an epoch.
const FEWEST_TO_HOLD_OUT: usize = 200;
/// A weight's bytes: itself, its gradient, Adam's two moments, and the best of this start and of all.
const BYTES_A_WEIGHT: usize = 6 * 4;

/// A multi-layer perceptron's hyperparameters, for [`Classification`] into labels `L` or for
/// [`Regression`]. It trains in `f32`, with a cosine schedule and early stopping. It wants features
/// near 1 in size: see [`WithScaling`](crate::WithScaling).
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

    fn settings(&self, rows: usize) -> MlpSettings {
        let batch_size = self.batch_size.unwrap_or((rows / 50).clamp(16, 128));
        let steps_an_epoch = rows.div_ceil(batch_size.max(1));
        MlpSettings {
            solver: self.solver,
            learning_rate: self.learning_rate.unwrap_or(match self.solver {
                Solver::Sgd => 0.2,
                Solver::Momentum => 0.03,
                Solver::Adam => 0.002,
            }),
            batch_size,
            epochs: self.epochs.unwrap_or((10_000 / steps_an_epoch).clamp(20, 500)),
            restarts: self.restarts,
        }
    }

    fn architecture(&self, data: &TrainingSet<'_>) -> Result<Architecture, Error> {
        input::require(!self.hidden.contains(&0), "a layer's width", "at least 1", 0.0)?;
        let (link, outputs) = match data.class_count {
            0 => (Link::Identity, 1),
            2 => (Link::Logistic, 1),
            count => (Link::Softmax, count),
        };
        let columns = data.used_columns();
        let architecture = Architecture {
            dense_width: dense_width(data.x),
            widths: [&[columns.len()], &self.hidden[..], &[outputs]].concat(),
            columns: Some(columns).filter(|it| it.last() != Some(&(it.len() - 1))),
            activation: self.activation,
            link,
        };
        let bytes = architecture.weight_count().saturating_mul(BYTES_A_WEIGHT);
        let fits = bytes <= self.oversight.limits.memory;
        if fits { Ok(architecture) } else { Err(Error::LargeNetwork { bytes }) }
    }

    fn trainer(&self, settings: MlpSettings, data: &TrainingSet<'_>) -> Result<Trainer, Error> {
        let trainer = match self.solver {
            Solver::Sgd => Trainer::new(Sgd::default(), settings.learning_rate).clip(1.0),
            Solver::Momentum => Trainer::new(Sgd::momentum(0.9), settings.learning_rate).clip(1.0),
            // Its steps are bounded as they are.
            Solver::Adam => Trainer::new(Adam::decoupled(0.1), settings.learning_rate),
        };
        let trainer = trainer
            .annealed()
            .epochs(settings.epochs)
            .batch_size(settings.batch_size)
            .seed(self.seed);

        let usual = if data.rows.len() < FEWEST_TO_HOLD_OUT { 0.0 } else { 0.1 };
        let (fraction, SplitConstraints { groups, times }) =
            (self.validation.unwrap_or(usual), &self.constraints);
        require(
            (0.0..1.0).contains(&fraction),
            "the share to hold out must be at least 0 and below 1",
        )?;
        groups.iter().try_for_each(|groups| check_count(data.x, "groups", groups.len()))?;
        times.iter().try_for_each(|times| check_count(data.x, "times", times.len()))?;
        require(times.iter().flatten().all(|time| time.is_finite()), "each time must be finite")?;
        let class_of = |row: usize| if data.class_count > 0 { data.targets[row] as u32 } else { 0 };
        let split = (fraction > 0.0).then(|| {
            self.constraints.hold_out(Holdout { fraction, seed: self.seed }, &data.rows, class_of)
        });
        let held_out = split.iter().flat_map(|split| &split.test);
        let places = Vec::from_iter(held_out.filter_map(|row| data.rows.binary_search(row).ok()));
        let patience = (settings.epochs / 4).max(10);
        Ok(if places.is_empty() {
            trainer
        } else {
            trainer.validation_rows(places).patience(patience)
        })
    }

    /// Trains on the targets as `map` scales them, and undoes that in the last layer.
    fn train_network(
        &self,
        data: &TrainingSet<'_>,
        map: Affine,
        monitor: &Monitor<'_>,
    ) -> Result<Fit<MlpNetwork, MlpReport>, Error> {
        let (architecture, settings) = (self.architecture(data)?, self.settings(data.rows.len()));
        let targets = Vec::from_iter(data.targets.iter().map(|&target| map.apply(target)));
        let objective = MlpObjective { targets: &targets, ..data.objective() };
        let build = |seed| {
            let init = &mut if self.activation == Activation::Relu {
                Init::he(seed)
            } else {
                Init::xavier(seed)
            };
            architecture.widths.windows(2).map(|ends| Dense::new(ends[0], ends[1], init)).collect()
        };
        let trainer = self
            .trainer(settings, data)?
            .oversight(self.oversight.after(monitor.progress().elapsed));
        let (layers, mut training) = trainer.fit_best(
            self.restarts,
            build,
            data.rows.len(),
            |layers: &Vec<Dense>, places, pass| {
                let parameters =
                    layers.iter().flat_map(|it| [&it.weight].into_iter().chain(&it.bias));
                let tensors = Vec::from_iter(parameters.map(|it| it.get(pass)));
                let rows = Vec::from_iter(places.iter().map(|&place| data.rows[place]));
                architecture.loss(&tensors, objective, &rows, 1.0)
            },
        )?;

        let mut tensors = layers.snapshot();
        if let [.., matrix, bias] = &mut tensors[..] {
            (*matrix, *bias) =
                (matrix.scale(map.divisor)?, bias.map(move |b| map.undo(b), |_| 0.0)?);
        }
        for epoch in &mut training.epochs {
            let losses = [&mut epoch.training_loss].into_iter().chain(&mut epoch.validation_loss);
            losses.for_each(|loss| *loss *= map.divisor * map.divisor);
        }
        let weights = Values::F32(tensors.iter().flat_map(Tensor::values).copied().collect());
        let model = MlpNetwork { architecture, weights }.checked()?;
        let loss = match training.status {
            Status::Cancelled => Err(Status::Cancelled),
            _ => data.loss(&model, monitor)?,
        };
        if training.status != Status::NotFinite {
            training.status = loss.err().unwrap_or(training.status);
        }
        training.elapsed = monitor.progress().elapsed;
        Ok(Fit { model, report: MlpReport { settings, training, loss: loss.unwrap_or(f64::NAN) } })
    }
}

impl<L: PartialOrd + Clone> Mlp<Classification, L> {
    /// Minimises the cross-entropy.
    pub fn classifier() -> Self {
        Self::default()
    }

    /// Multiplies the weights of one class's rows.
    pub fn class_weight(mut self, label: L, weight: f64) -> Self {
        self.weighting.set(label, weight);
        self
    }

    /// Has all classes weigh the same in total.
    pub fn balanced(mut self) -> Self {
        self.weighting.is_balanced = true;
        self
    }

    fit_methods!(L => FitResult<Self, L>);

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
    /// Minimises the squared error. The targets may be of any size that `f32` holds.
    pub fn regressor() -> Self {
        Self::default()
    }

    fit_methods!(f64 => FitResult<Self, f64>);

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

impl<L: PartialOrd + Clone> Estimator<L> for Mlp<Classification, L> {
    type Task = Classification;
    type Model = MlpModel<L>;
    type Report = MlpReport;
    type Error = Error;

    fn fit_rows(&self, x: MatrixView<'_>, labels: &[L], weights: &[f64]) -> FitResult<Self, L> {
        self.train(x, labels, weights)
    }
}

impl Estimator<f64> for Mlp<Regression> {
    type Task = Regression;
    type Model = MlpNetwork;
    type Report = MlpReport;
    type Error = Error;

    fn fit_rows(
        &self,
        x: MatrixView<'_>,
        targets: &[f64],
        weights: &[f64],
    ) -> FitResult<Self, f64> {
        self.train(x, targets, weights)
    }
}
