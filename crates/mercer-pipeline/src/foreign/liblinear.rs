//! The models that LIBLINEAR's `train` writes.

use std::sync::Arc;

use mercer_libsvm::liblinear;
use mercer_linalg::MatrixView;

use super::Order;
use crate::encoder::Truth;
use crate::model::Model;
use crate::{Error, Facts, Pipeline, Task};

struct Liblinear(liblinear::Model, Order);

pub(super) fn read(text: &[u8]) -> Result<Pipeline, Box<dyn std::error::Error>> {
    let model = liblinear::Model::read(text)?;
    let task = match model.solver().task {
        liblinear::Task::Classify(..) => Task::Classify,
        liblinear::Task::Regress(_) => Task::Regress,
        liblinear::Task::OneClass => Task::OneClass,
    };
    Ok(Order::new(task, model.labels())?.pipeline(|order| Arc::new(Liblinear(model, order))))
}

impl Model for Liblinear {
    fn name(&self) -> &'static str {
        "liblinear"
    }

    fn task(&self) -> Task {
        self.1.task
    }

    fn classes(&self) -> &[u32] {
        &self.1.numbers
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Truth, Error> {
        Ok(self.1.truth(self.0.predict(x)?))
    }

    fn function_count(&self) -> usize {
        if self.classes().len() > 2 { self.classes().len() } else { 1 }
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let scores = self.0.scores(x)?;
        if self.classes().len() != 2 {
            return Ok(self.1.by_class(&scores));
        }
        // Crammer and Singer's model has a second function, which LIBLINEAR does not consult.
        let first: Vec<f64> = scores.into_iter().step_by(self.0.functions().count()).collect();
        Ok(self.1.by_pair(&first))
    }

    fn has_probabilities(&self) -> bool {
        self.0.has_probabilities()
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let (labels, probabilities) = self.0.probabilities(x)?;
        Ok((self.1.classes(&labels), self.1.by_class(&probabilities)))
    }

    fn facts(&self) -> Facts {
        Facts::of("solver_type", self.0.solver().name)
            .with("features", self.0.features())
            .with_some("probability", self.has_probabilities().then_some(true))
    }
}
