//! Kernel SVMs in a pipeline: their complete settings, and their fit.

use std::sync::Arc;

use mercer_monitor::{Limits, Observer};
use mercer_svm::{Report, StandardKernel, Svc, Svr};
use serde::{Deserialize, Serialize};

use crate::encoder::{Target, Truth};
use crate::pipeline::Model;
use crate::{ClassWeights, EncodedExamples, Encoder, Error, KernelKind, SvmSettings};

/// The default ε, on the scaled target.
const EPSILON: f64 = 0.1;

/// [`SvmSettings`] with nothing left open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SvmRecipe {
    /// The kernel, on the scaled features.
    pub kernel: StandardKernel,
    /// The cost of a margin violation.
    pub c: f64,
    /// For a regression, the error that it ignores, in the target's own units.
    pub epsilon: Option<f64>,
    /// The KKT violation at which the solver stops.
    pub tolerance: f64,
    /// What multiplies C in each class.
    pub class_weights: ClassWeights,
}

impl SvmRecipe {
    pub(crate) fn new(
        settings: &SvmSettings,
        target: &Target,
        total_variance: impl Fn() -> f64,
    ) -> Result<Self, Error> {
        let SvmSettings { c, degree, coef0, tolerance, .. } = *settings;
        let class_weights = settings.class_weights.clone();
        // With this γ, the mean of γ‖x − z‖² over all pairs of rows is 2.
        let natural_gamma = || Some(total_variance().recip()).filter(|gamma| gamma.is_normal());
        let gamma = || settings.gamma.or_else(natural_gamma).unwrap_or(1.0);
        let kernel = match settings.kernel {
            KernelKind::Linear => StandardKernel::Linear,
            KernelKind::Polynomial => StandardKernel::Polynomial { degree, gamma: gamma(), coef0 },
            KernelKind::Rbf => StandardKernel::Rbf { gamma: gamma() },
            KernelKind::Sigmoid => StandardKernel::Sigmoid { gamma: gamma(), coef0 },
            KernelKind::Precomputed => StandardKernel::Precomputed,
        };
        let epsilon = match target {
            Target::Classes(_) => None,
            Target::Number(_) if class_weights != ClassWeights::default() => {
                return Err(Error::NeedsClasses("class weights"));
            }
            Target::Number(map) => Some(settings.epsilon.unwrap_or(EPSILON * map.divisor)),
        };
        Ok(Self { kernel, c, epsilon, tolerance, class_weights })
    }

    pub(crate) fn fit(
        &self,
        encoder: &Encoder,
        examples: &EncodedExamples,
        limits: Limits,
        observer: Option<Arc<dyn Observer>>,
    ) -> Result<(Model, Report), Error> {
        // Svc and Svr have the same options and no common trait.
        macro_rules! fit {
            ($settings:expr, $labels:expr) => {{
                let mut settings = $settings.c(self.c).tolerance(self.tolerance).limits(limits);
                if let Some(observer) = observer {
                    settings = settings.observer(observer);
                }
                match &examples.weights {
                    Some(weights) => {
                        settings.fit_weighted(&examples.features.0, $labels, weights)?
                    }
                    None => settings.fit(&examples.features.0, $labels)?,
                }
            }};
        }
        Ok(match &examples.truth {
            Truth::Classes(classes) => {
                let fit = fit!(self.classifier(&encoder.target)?, classes);
                (Model::Svc(fit.model), fit.report)
            }
            Truth::Numbers(targets) => {
                let epsilon =
                    self.epsilon.map_or(EPSILON, |own| own / encoder.target_scaling().divisor);
                let fit = fit!(Svr::new(self.kernel).epsilon(epsilon), targets);
                (Model::Svr(fit.model), fit.report)
            }
        })
    }

    fn classifier(&self, target: &Target) -> Result<Svc<StandardKernel, u32>, Error> {
        let mut svc = Svc::new(self.kernel);
        if self.class_weights.balanced {
            svc = svc.balanced();
        }
        for (label, weight) in &self.class_weights.by_label {
            let class = match target {
                Target::Classes(names) => names.number_of(label),
                Target::Number(_) => None,
            };
            svc =
                svc.class_weight(class.ok_or_else(|| Error::UnknownClass(label.clone()))?, *weight);
        }
        Ok(svc)
    }
}
