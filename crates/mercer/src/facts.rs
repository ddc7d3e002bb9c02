//! What the commands report, under the names that `--json` gives it.

use std::time::Duration;

use mercer_data::{Affine, Method};
use mercer_pipeline::{Certificate, Evaluation, Pipeline, StandardKernel, SvmRecipe, Task};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// Named values, in order.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Facts(pub(crate) Map<String, Value>);

impl Facts {
    pub(crate) fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.insert(name.into(), json!(value));
        self
    }

    pub(crate) fn with_some(self, name: &str, value: Option<impl Serialize>) -> Self {
        if value.is_some() { self.with(name, value) } else { self }
    }

    pub(crate) fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }
}

/// The data, the settings and the outcome of training.
pub(crate) fn training(pipeline: &Pipeline) -> Facts {
    let (encoder, training) = (pipeline.encoder(), pipeline.training());
    let is_classifier = encoder.task() == Task::Classify;
    let target = Some(encoder.target_scaling()).filter(|&map| map != Affine::IDENTITY);
    Facts::default()
        .with("model", "svm")
        .with("task", if is_classifier { "classify" } else { "regress" })
        .with("training_rows", training.rows.saturating_sub(training.held_out.len()))
        .with_some("features", encoder.feature_count())
        .with_some("classes", is_classifier.then(|| encoder.class_names()))
        .and(scaling(encoder.scaling()))
        .with_some("target_shift", target.map(|map| map.shift))
        .with_some("target_divisor", target.map(|map| map.divisor))
        .and(recipe(&training.recipe))
        .with("status", training.report.status)
        .and(certificate(&training.report.certificate))
        .with("support_vectors", pipeline.support().len())
        .with("iterations", training.report.iterations)
        .with("fit_seconds", training.report.elapsed.as_secs_f64())
}

fn scaling(method: Method) -> Facts {
    let named = |name| Facts::default().with("scaling", name);
    match method {
        Method::None => named("none"),
        Method::MinMax => named("minmax"),
        Method::Standard => named("standard"),
        Method::Shared(divisor) => named("shared").with("feature_divisor", divisor),
        Method::ByColumn => named("by_column"),
    }
}

fn recipe(recipe: &SvmRecipe) -> Facts {
    let weights = &recipe.class_weights;
    let by_label = weights.by_label.iter().map(|(label, weight)| (label.clone(), json!(weight)));
    kernel(recipe.kernel)
        // JSON has no infinity.
        .with("c", if recipe.c.is_finite() { json!(recipe.c) } else { json!("inf") })
        .with_some("epsilon", recipe.epsilon)
        .with_some("balanced", weights.balanced.then_some(true))
        .with_some("class_weights", Some(Map::from_iter(by_label)).filter(|map| !map.is_empty()))
        .with("tolerance", recipe.tolerance)
}

fn kernel(kernel: StandardKernel) -> Facts {
    let named = |name| Facts::default().with("kernel", name);
    match kernel {
        StandardKernel::Linear => named("linear"),
        StandardKernel::Polynomial { degree, gamma, coef0 } => {
            named("poly").with("degree", degree).with("gamma", gamma).with("coef0", coef0)
        }
        StandardKernel::Rbf { gamma } => named("rbf").with("gamma", gamma),
        StandardKernel::Sigmoid { gamma, coef0 } => {
            named("sigmoid").with("gamma", gamma).with("coef0", coef0)
        }
        StandardKernel::Precomputed => named("precomputed"),
    }
}

pub(crate) fn certificate(certificate: &Certificate) -> Facts {
    Facts::default()
        // LIBSVM minimises the dual's negative, and users compare with what it prints.
        .with("objective", 0.0 - certificate.dual_objective)
        .with("primal_objective", certificate.primal_objective)
        .with("duality_gap", certificate.duality_gap)
        .with("kkt_violation", certificate.kkt_violation)
}

pub(crate) fn evaluation(evaluation: Evaluation, elapsed: Duration) -> Facts {
    let facts = Facts::default();
    match evaluation {
        Evaluation::Classes { rows, accuracy, .. } => {
            facts.with("test_rows", rows).with("accuracy", accuracy)
        }
        Evaluation::Numbers { rows, mse, r2 } => {
            facts.with("test_rows", rows).with("mse", mse).with("r2", r2)
        }
    }
    .with("predict_seconds", elapsed.as_secs_f64())
}
