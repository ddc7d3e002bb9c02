//! A multi-layer perceptron, while it learns.

use mercer_monitor::Limits;
use mercer_optim::descent::{Adam, Sgd};
use mercer_pipeline::{Epoch, Training, bare};
use mercer_store::{Reader, Section, Writer};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::{Array, Floats, Matrix, floats};
use crate::error::{invalid, of_file, of_pipeline};
use crate::model::Model;
use crate::pool::Pool;
use crate::settings::{named, spelled};

const MOMENTS: Section = Section::required("moments", 1);

/// `_network.Lesson`.
#[derive(FromPyObject)]
pub(crate) struct Lesson<'py> {
    x: Matrix<'py>,
    targets: PyReadonlyArray1<'py, f64>,
    weights: PyReadonlyArray1<'py, f64>,
    penalty: f64,
}

impl Lesson<'_> {
    fn view(&self) -> PyResult<bare::Lesson<'_>> {
        let (targets, weights) = (self.targets.as_slice()?, self.weights.as_slice()?);
        Ok(bare::Lesson { x: self.x.view()?, targets, weights, penalty: self.penalty })
    }
}

#[pyclass(module = "mercer._mercer")]
pub(crate) struct Moments(bare::Moments);

#[pymethods]
impl Moments {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        let moments = Reader::read_from(bytes).and_then(|mut file| file.take(MOMENTS));
        moments.map_err(of_file)?.map(Self).ok_or_else(|| invalid("these are no moments"))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        let mut bytes = Vec::new();
        Writer::new().add(MOMENTS, &self.0).write_to(&mut bytes).map_err(of_file)?;
        Ok((PyBytes::new(py, &bytes),))
    }

    #[staticmethod]
    fn sgd(momentum: f64, is_nesterov: bool) -> Self {
        Self(bare::Moments::new(Sgd { momentum, is_nesterov, weight_decay: 0.0 }))
    }

    #[staticmethod]
    fn adam(betas: [f64; 2], epsilon: f64) -> Self {
        Self(bare::Moments::new(Adam { betas, epsilon, ..Adam::default() }))
    }
}

#[pyclass(module = "mercer._mercer")]
pub(crate) struct Network(bare::Network);

#[pymethods]
impl Network {
    #[new]
    fn new(
        widths: Vec<usize>,
        activation: &str,
        link: &str,
        weights: Floats<'_>,
    ) -> PyResult<Self> {
        let network =
            bare::Network::new(widths, named(activation)?, named(link)?, weights.to_values()?);
        network.map(Self).map_err(of_pipeline)
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyAny> {
        floats(py, self.0.clone().into_weights())
    }

    fn outputs<'py>(
        &self,
        py: Python<'py>,
        pool: &Pool,
        x: Matrix<'_>,
    ) -> PyResult<Array<'py, f64>> {
        Ok(x.answers(py, pool, |x| self.0.outputs(x))?.into_pyarray(py))
    }

    fn take_pass(
        &mut self,
        pool: &Bound<'_, Pool>,
        lesson: Lesson<'_>,
        order: PyReadonlyArray1<'_, usize>,
        batch_size: std::num::NonZeroUsize,
        moments: &mut Moments,
        rate: f64,
    ) -> PyResult<f64> {
        let (lesson, batches) = (lesson.view()?, order.as_slice()?.chunks(batch_size.get()));
        pool.get().run(pool.py(), |alarm| {
            let oversight = alarm.oversight(Limits::default());
            let loss = self.0.pass(lesson, batches, (&mut moments.0, rate), &oversight.monitor(1));
            loss.map_err(of_pipeline)
        })
    }

    fn minimise(
        &mut self,
        py: Python<'_>,
        pool: &Pool,
        lesson: Lesson<'_>,
        tolerance: f64,
        most_steps: u64,
        most_calls: u64,
    ) -> PyResult<(String, f64, u64)> {
        let (lesson, iterations) = (lesson.view()?, Some(most_steps));
        let solution = pool.run(py, |alarm| {
            let oversight = alarm.oversight(Limits { iterations, ..Limits::default() });
            self.0
                .minimise(lesson, (tolerance, most_calls), &oversight.monitor(1))
                .map_err(of_pipeline)
        })?;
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
        self.0.clone().into_pipeline(&classes, training, epochs).map(Model).map_err(of_pipeline)
    }
}
