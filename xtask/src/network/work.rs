//! The rows of the benchmark, and one step of each.

use mercer_nn::{Cell, Error, Float, Init, Layer, Optimiser, Pass, Sgd, Tensor, loss, on_threads};
use serde::Serialize;

use super::models::{self, SYMBOLS, Symbols};

pub(super) const RATE: f64 = 0.001;
pub(super) const MOMENTUM: f64 = 0.9;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Model {
    Mlp,
    Lenet,
    Lstm,
    Gru,
    Resnet18,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) model: Model,
    /// The input's, with channels last and steps first.
    pub(super) shape: &'static [usize],
    pub(super) is_training: bool,
}

const fn row(name: &'static str, model: Model, shape: &'static [usize], is_training: bool) -> Row {
    Row { name, model, shape, is_training }
}

pub(super) const ROWS: [Row; 8] = [
    row("nn-mlp-32", Model::Mlp, &[32, 784], true),
    row("nn-mlp-128", Model::Mlp, &[128, 784], true),
    row("nn-lenet", Model::Lenet, &[64, 28, 28, 1], true),
    row("nn-lstm", Model::Lstm, &[50, 50], true),
    row("nn-gru", Model::Gru, &[50, 50], true),
    row("nn-resnet-train", Model::Resnet18, &[16, 224, 224, 3], true),
    row("nn-resnet-infer-1", Model::Resnet18, &[1, 224, 224, 3], false),
    row("nn-resnet-infer-16", Model::Resnet18, &[16, 224, 224, 3], false),
];

/// A network with one random batch.
pub(super) struct Work<T: Float> {
    row: Row,
    pub(super) network: Box<dyn Layer<T>>,
    pub(super) x: Tensor<T>,
    pub(super) classes: Vec<usize>,
    optimiser: Optimiser<T>,
}

impl<T: Float> Work<T> {
    pub(super) fn new(row: Row) -> Result<Self, Error> {
        let init = &mut Init::xavier(0);
        let (network, classes): (Box<dyn Layer<T>>, _) = match row.model {
            Model::Mlp => (Box::new(models::mlp(init)?), 10),
            Model::Lenet => (Box::new(models::lenet(init)?), 10),
            Model::Lstm => (Box::new(Symbols::new(Cell::Lstm, init)?), SYMBOLS),
            Model::Gru => (Box::new(Symbols::new(Cell::Gru, init)?), SYMBOLS),
            Model::Resnet18 => (Box::new(models::resnet18(init)?), 1000),
        };
        let (mut x, mut rows) = (init.uniform::<T>(row.shape, 1.0)?, row.shape[0]);
        let pick = |value: &T| ((*value).into().abs() * 1e6) as usize % classes;
        if matches!(row.model, Model::Lstm | Model::Gru) {
            x.values_mut().iter_mut().for_each(|value| *value = T::from_f64(pick(value) as f64));
            rows = x.values().len();
        }
        let classes = init.uniform(&[rows], 1.0)?.values().iter().map(pick).collect();
        Ok(Self { row, network, x, classes, optimiser: Optimiser::new(Sgd::momentum(MOMENTUM)) })
    }

    pub(super) fn output(&self) -> Result<Tensor<T>, Error> {
        self.network.forward(
            &self.x,
            &mut if self.row.is_training { Pass::training(0) } else { Pass::inference() },
        )
    }

    /// A whole step of training, or one prediction.
    pub(super) fn step(&mut self) -> Result<(), Error> {
        on_threads(|| {
            if !self.row.is_training {
                return self.output().map(drop);
            }
            let loss = loss::cross_entropy(&self.output()?, &self.classes, None)?;
            self.optimiser.step(&*self.network, loss.backward()?, RATE)
        })
    }
}
