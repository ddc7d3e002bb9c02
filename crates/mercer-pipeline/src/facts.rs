//! What a pipeline tells of itself, as named values that a front can print in its own way.

use mercer_data::{Affine, Method};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::rule::Rule;
use crate::{ClassWeights, Pipeline, StandardKernel, Task};

/// Named values, in order.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Facts(pub Map<String, Value>);

impl Facts {
    /// One fact.
    pub fn of(name: &str, value: impl Serialize) -> Self {
        Self::default().with(name, value)
    }

    /// Adds one. A number that is not finite becomes null.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.insert(name.into(), json!(value));
        self
    }

    /// Adds one, if there is a value.
    pub fn with_some(self, name: &str, value: Option<impl Serialize>) -> Self {
        if value.is_some() { self.with(name, value) } else { self }
    }

    /// Adds several.
    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }
}

impl Pipeline {
    /// The data, the settings and the outcome of training.
    pub fn facts(&self) -> Facts {
        let (encoder, training) = (self.encoder(), self.training());
        let target = Some(encoder.target_scaling()).filter(|&map| map != Affine::IDENTITY);
        let rows = training.map(|training| training.rows.saturating_sub(training.held_out.len()));
        Facts::of("model", self.model.name())
            .with("task", encoder.task())
            .with_some("target", encoder.columns().and_then(|columns| columns.target()))
            .with_some("training_rows", rows)
            .with_some("features", training.and(encoder.feature_count()))
            .with_some("classes", (encoder.task() == Task::Classify).then(|| encoder.class_names()))
            .and(scaling(encoder.scaling()))
            .with_some("target_shift", target.map(|map| map.shift))
            .with_some("target_divisor", target.map(|map| map.divisor))
            .and(self.model.facts())
            .with_some("decision_rule", self.rule.as_ref().map(Rule::name))
    }
}

fn scaling(method: Method) -> Facts {
    let named = |name| Facts::of("scaling", name);
    match method {
        Method::None => named("none"),
        Method::MinMax => named("minmax"),
        Method::Standard => named("standard"),
        Method::Shared(divisor) => named("shared").with("feature_divisor", divisor),
        Method::ByColumn => named("by_column"),
        Method::Centred => named("centred"),
    }
}

impl From<StandardKernel> for Facts {
    fn from(kernel: StandardKernel) -> Self {
        let named = |name| Self::of("kernel", name);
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
}

impl From<&ClassWeights> for Facts {
    fn from(weights: &ClassWeights) -> Self {
        let by_label =
            weights.by_label.iter().map(|(label, weight)| (label.clone(), json!(weight)));
        Self::default().with_some("balanced", weights.balanced.then_some(true)).with_some(
            "class_weights",
            Some(Map::from_iter(by_label)).filter(|map| !map.is_empty()),
        )
    }
}
