//! What a user asks for. Whatever is unset is chosen from the data.

use mercer_data::{Holdout, Scaling};
use serde::{Deserialize, Serialize};

use crate::Task;

/// How to get from examples to a model.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Classes or regression. If unset, the labels decide.
    pub task: Option<Task>,
    /// Any scaling but `None` also standardises the target of a regression.
    pub scaling: Scaling,
    /// Rows to keep from training, and from the choice of scaling.
    pub holdout: Option<Holdout>,
    /// The model.
    pub svm: SvmSettings,
}

/// A family of kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KernelKind {
    /// x·z
    Linear,
    /// (γ x·z + coef0)^degree
    Polynomial,
    /// exp(−γ‖x − z‖²)
    #[default]
    Rbf,
    /// tanh(γ x·z + coef0)
    Sigmoid,
    /// The features are kernel values.
    Precomputed,
}

/// What multiplies C in each class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassWeights {
    /// Whether every class gets the same total weight.
    pub balanced: bool,
    /// A further factor for some classes, each in any of its spellings.
    pub by_label: Vec<(String, f64)>,
}

/// The settings of a kernel SVM.
#[derive(Clone, Debug)]
pub struct SvmSettings {
    /// The family of the kernel.
    pub kernel: KernelKind,
    /// The cost of a margin violation; infinity for a hard margin. 1 by default.
    pub c: f64,
    /// If unset, 1 over the sum of the scaled features' variances.
    pub gamma: Option<f64>,
    /// The degree of a polynomial kernel. 3 by default.
    pub degree: u32,
    /// The constant in a polynomial or sigmoid kernel. 0 by default.
    pub coef0: f64,
    /// The error that a regression ignores, in the target's own units. If unset, 0.1 of the scaled target.
    pub epsilon: Option<f64>,
    /// The KKT violation at which the solver stops. 0.001 by default.
    pub tolerance: f64,
    /// What multiplies C in each class.
    pub class_weights: ClassWeights,
}

impl Default for SvmSettings {
    fn default() -> Self {
        Self {
            kernel: KernelKind::default(),
            c: 1.0,
            gamma: None,
            degree: 3,
            coef0: 0.0,
            epsilon: None,
            tolerance: 1e-3,
            class_weights: ClassWeights::default(),
        }
    }
}
