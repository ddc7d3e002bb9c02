//! What a pipeline tells of itself, as named values that a front can print in its own way.

use mercer_data::Method;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{ClassWeights, StandardKernel};

/// Named values, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary(pub Map<String, Value>);

impl Summary {
    /// One value.
    pub fn of(name: &str, value: impl Serialize) -> Self {
        Self::default().with(name, value)
    }

    /// Adds one. A number that is not finite becomes null.
    pub fn with(self, name: &str, value: impl Serialize) -> Self {
        self.with_value(name, json!(value))
    }

    /// Apart, so that it is compiled once and not for every type of value.
    fn with_value(mut self, name: &str, value: Value) -> Self {
        self.0.insert(name.into(), value);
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

impl From<Method> for Summary {
    fn from(method: Method) -> Self {
        let named = |name| Self::of("scaling", name);
        match method {
            Method::None => named("none"),
            Method::MinMax => named("minmax"),
            Method::Standard => named("standard"),
            Method::Shared(divisor) => named("shared").with("feature_divisor", divisor),
            Method::ByColumn => named("by_column"),
            Method::Learnt => named("learnt"),
        }
    }
}

impl From<StandardKernel> for Summary {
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
            StandardKernel::Laplace { gamma } => named("laplace").with("gamma", gamma),
            StandardKernel::Matern { gamma } => named("matern").with("gamma", gamma),
        }
    }
}

impl From<&ClassWeights> for Summary {
    fn from(weights: &ClassWeights) -> Self {
        let entry = |(label, weight): &(String, f64)| (label.clone(), json!(weight));
        let by_label = Some(Map::from_iter(weights.by_label.iter().map(entry)));
        Self::default()
            .with_some("balanced", weights.balanced.then_some(true))
            .with_some("class_weights", by_label.filter(|map| !map.is_empty()))
    }
}
