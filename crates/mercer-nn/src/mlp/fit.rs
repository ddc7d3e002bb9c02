//! An MLP's training from random weights: the defaults, early stopping and restarts.

use mercer_data::input::{self, dense_width};
use mercer_data::{Affine, Holdout};
use mercer_estimator::check_constraints;
use mercer_linalg::Values;
use mercer_monitor::{Monitor, Status};

use super::architecture::{Architecture, Link, MlpObjective};
use super::model::widened;
use super::{Mlp, MlpNetwork, MlpReport, MlpSettings, Solver, TrainingSet};
use crate::training::check_share;
use crate::{Activation, Adam, Dense, Error, Fit, Init, Module, Sgd, Trainer};

/// With fewer rows than this, a tenth of them could not judge an epoch.
const FEWEST_TO_HOLD_OUT: usize = 200;
/// A weight's bytes: itself, its gradient, Adam's two moments, and the best of this start and of all.
const BYTES_A_WEIGHT: usize = 6 * 4;

/// Whether `f32` resolves the targets that `map` standardises, and holds their squared errors.
fn suits_f32(map: Affine) -> bool {
    map.shift.abs() <= 1e3 * map.divisor && (1e-12..1e12).contains(&map.divisor)
}

impl<Task, L> Mlp<Task, L> {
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
        let MlpSettings { epochs, batch_size, .. } = settings;
        let trainer = trainer.annealed().epochs(epochs).batch_size(batch_size).seed(self.seed);

        let usual = if data.rows.len() < FEWEST_TO_HOLD_OUT { 0.0 } else { 0.1 };
        let fraction = self.validation.unwrap_or(usual);
        check_share(fraction)?;
        check_constraints(data.x, &self.constraints)?;
        let class_of = |row: usize| if data.class_count > 0 { data.targets[row] as u32 } else { 0 };
        let split = (fraction > 0.0).then(|| {
            self.constraints.hold_out(Holdout { fraction, seed: self.seed }, &data.rows, class_of)
        });
        let held_out = split.iter().flat_map(|split| &split.test);
        let places = Vec::from_iter(held_out.filter_map(|row| data.rows.binary_search(row).ok()));
        if places.is_empty() {
            return Ok(trainer);
        }
        Ok(trainer.validation_rows(places).patience((epochs / 4).max(10)))
    }

    /// Trains on the targets as `map` scales them, and undoes that in the last layer.
    pub(super) fn train_network(
        &self,
        data: &TrainingSet<'_>,
        map: Affine,
        monitor: &Monitor<'_>,
    ) -> Result<Fit<MlpNetwork, MlpReport>, Error> {
        let (architecture, settings) = (self.architecture(data)?, self.settings(data.rows.len()));
        let targets = Vec::from_iter(data.targets.iter().map(|&target| map.apply(target)));
        let objective = MlpObjective { targets: &targets, ..data.objective() };
        let init = if self.activation == Activation::Relu { Init::he } else { Init::xavier };
        let build = |seed| {
            let init = &mut init(seed);
            architecture.widths.windows(2).map(|ends| Dense::new(ends[0], ends[1], init)).collect()
        };
        let trainer = self
            .trainer(settings, data)?
            .oversight(self.oversight.after(monitor.progress().elapsed));
        let loss = |layers: &Vec<Dense>, places: &[usize], pass: &mut _| {
            let parameters = layers.iter().flat_map(|it| [&it.weight].into_iter().chain(&it.bias));
            let tensors = Vec::from_iter(parameters.map(|it| it.get(pass)));
            let rows = Vec::from_iter(places.iter().map(|&place| data.rows[place]));
            architecture.loss(&tensors, objective, &rows, 1.0)
        };
        let (layers, mut training) =
            trainer.fit_best(self.restarts, build, data.rows.len(), loss)?;

        // A wide network's weights are copied just once, since this may come after the time limit.
        let tensors = layers.snapshot();
        let (hidden, last) = tensors.split_at(tensors.len() - 2);
        let hidden = hidden.iter().map(|it| it.values());
        let matrix = widened(last[0].values()).into_iter().map(|weight| weight * map.divisor);
        let last = matrix.chain(widened(last[1].values()).into_iter().map(|bias| map.undo(bias)));
        for epoch in &mut training.epochs {
            let losses = [&mut epoch.training_loss].into_iter().chain(&mut epoch.validation_loss);
            losses.for_each(|loss| *loss *= map.divisor * map.divisor);
        }
        let weights = match suits_f32(map) {
            true => {
                let last = Vec::from_iter(last.map(|weight| weight as f32));
                Values::F32(Vec::from_iter(hidden.chain([&last[..]])).concat())
            }
            false => Values::F64(hidden.flat_map(widened).chain(last).collect()),
        };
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
