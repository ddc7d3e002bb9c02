//! A multi-layer perceptron, while it learns.

use mercer_linalg::Values;
use mercer_monitor::Limits;
use mercer_nn::{MlpNetwork, MlpObjective};
use mercer_optim::descent::{Adam, Sgd};
use mercer_pipeline::{Epoch, Pipeline, Training};
use mercer_store::{Reader, Section, Writer};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Array, Floats, Matrix};
use crate::error::{invalid, of_file, of_pipeline};
use crate::model::Model;
use crate::pool::Pool;
use crate::settings::{named, spelled};

const STATE: Section = Section::required("moments", 1);

/// `_network.Objective`.
#[derive(FromPyObject)]
pub(crate) struct Objective<'py> {
    x: Matrix<'py>,
    targets: PyReadonlyArray1<'py, f64>,
    weights: PyReadonlyArray1<'py, f64>,
    penalty: f64,
}

impl Objective<'_> {
    fn view(&self) -> PyResult<MlpObjective<'_>> {
        let (targets, weights) = (self.targets.as_slice()?, self.weights.as_slice()?);
        Ok(MlpObjective { x: self.x.view()?, targets, weights, penalty: self.penalty })
    }
}

#[pyclass(module = "mercer._mercer")]
pub(crate) struct OptimiserState(mercer_nn::OptimiserState);

#[pymethods]
impl OptimiserState {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        let state = Reader::read_from(bytes).and_then(|mut file| file.take(STATE));
        state.map_err(of_file)?.map(Self).ok_or_else(|| invalid("this is no optimiser state"))
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        let mut bytes = Vec::new();
        Writer::new().add(STATE, &self.0).write_to(&mut bytes).map_err(of_file)?;
        Ok((bytes,))
    }

    #[staticmethod]
    fn sgd(momentum: f64, is_nesterov: bool) -> Self {
        Self(mercer_nn::OptimiserState::new(Sgd { momentum, is_nesterov, weight_decay: 0.0 }))
    }

    #[staticmethod]
    fn adam(betas: [f64; 2], epsilon: f64) -> Self {
        Self(mercer_nn::OptimiserState::new(Adam { betas, epsilon, ..Adam::default() }))
    }
}

#[pyclass(module = "mercer._mercer")]
pub(crate) struct Network(MlpNetwork);

#[pymethods]
impl Network {
    #[new]
    fn new(
        widths: Vec<usize>,
        activation: &str,
        link: &str,
        weights: Floats<'_>,
    ) -> PyResult<Self> {
        let weights = match weights {
            Floats::F64(values) => Values::F64(values.as_slice()?.into()),
            Floats::F32(values) => Values::F32(values.as_slice()?.into()),
        };
        let network = MlpNetwork::new(widths, named(activation)?, named(link)?, weights);
        network.map(Self).map_err(of_pipeline)
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyAny> {
        match self.0.weights() {
            Values::F64(values) => values.into_pyarray(py).into_any(),
            Values::F32(values) => values.into_pyarray(py).into_any(),
        }
    }

    fn outputs(&self, pool: &Pool, x: Matrix<'_>) -> PyResult<Array<f64>> {
        x.outputs(pool, |x| Ok(self.0.outputs(x)?))
    }

    fn train_epoch(
        &mut self,
        pool: &Pool,
        objective: Objective<'_>,
        order: PyReadonlyArray1<'_, usize>,
        batch_size: std::num::NonZeroUsize,
        state: &mut OptimiserState,
        rate: f64,
    ) -> PyResult<f64> {
        let (objective, batches) = (objective.view()?, order.as_slice()?.chunks(batch_size.get()));
        let loss = pool.run(|cancellation| {
            let oversight = cancellation.oversight(Limits::default());
            self.0.train_epoch(objective, batches, &mut state.0, rate, &oversight.monitor(1))
        })?;
        loss.map_err(of_pipeline)
    }

    fn minimise(
        &mut self,
        pool: &Pool,
        objective: Objective<'_>,
        tolerance: f64,
        most_steps: u64,
        most_calls: u64,
    ) -> PyResult<(String, f64, u64)> {
        let (objective, iterations) = (objective.view()?, Some(most_steps));
        let solution = pool.run(|cancellation| {
            let oversight = cancellation.oversight(Limits { iterations, ..Limits::default() });
            self.0.minimise(objective, tolerance, most_calls, &oversight.monitor(1))
        })?;
        let solution = solution.map_err(of_pipeline)?;
        Ok((spelled(solution.status), solution.value, solution.iterations))
    }

    fn to_model(
        &self,
        classes: Vec<String>,
        status: &str,
        rows: usize,
        is_weighted: bool,
        losses: Vec<f64>,
    ) -> PyResult<Model> {
        let epoch = |training_loss| Epoch { training_loss, validation_loss: None };
        let epochs = losses.into_iter().map(epoch).collect();
        let training = Training::new(named(status)?, rows, is_weighted);
        let pipeline = Pipeline::from_network(self.0.clone(), &classes, training, epochs);
        pipeline.map(Model).map_err(of_pipeline)
    }
}
