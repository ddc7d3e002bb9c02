//! Makes every choice that the settings leave open, before the long part starts.

use std::cell::LazyCell;
use std::sync::Arc;

use mercer_data::{Affine, ClassNames, FeatureSummary, Scaler, Scaling, SplitConstraints};
use mercer_linalg::Matrix;
use mercer_monitor::{Limits, Observer, Oversight};
use mercer_table::Encoding;

use crate::data::{Raw, leave_out};
use crate::encoder::{Inputs, Target, Truth};
use crate::job::Job;
use crate::numbering::Numbering;
use crate::precomputed::Serials;
use crate::{
    Data, EncodedExamples, Encoder, Error, Evidence, Examples, Features, KernelKind, Pipeline,
    Settings, StandardKernel, Study, Task, Training,
};

/// Scaled training data and complete settings, ready to fit.
#[derive(Debug)]
pub struct Plan {
    encoder: Encoder,
    examples: EncodedExamples,
    /// One for each row, whether or not any were given.
    weights: Vec<f64>,
    settings: Settings,
    kernel: Option<StandardKernel>,
    evidence: Option<Evidence>,
    is_weighted: bool,
    ties: SplitConstraints,
    /// The rows that the fit leaves out, and those of them that are to score it.
    absent: Vec<usize>,
    held_out: Vec<usize>,
}

impl Plan {
    /// Chooses the task, the scaling and γ, and scales the features in their own memory.
    pub fn new(settings: &Settings, data: impl Into<Data>) -> Result<Self, Error> {
        Study::new(settings, data)?.into_plan()
    }

    pub(crate) fn of(
        Study { settings, data, task, evidence, split }: Study,
    ) -> Result<Self, Error> {
        let (rows, is_weighted) = (data.rows(), data.weights.is_some());
        let is_absent = |row: &usize| split.train.binary_search(row).is_err();
        let absent: Vec<_> = data.present_rows().filter(is_absent).collect();
        let Data { raw, labels, mut weights, ties } = data;
        leave_out(&mut weights, &absent, rows);

        let (columns, features) = match raw {
            Raw::Matrix(features) => (None, features),
            Raw::Table(table) => {
                let columns = Encoding::fit(&table, weights.as_deref());
                let features = Features::array(columns.matrix(&table)?);
                (Some(columns), features)
            }
        };
        let has_dummies = columns.as_ref().is_some_and(Encoding::has_dummies);
        let examples = Examples { features, labels, weights };
        let (target, truth) = encode_labels(task, settings.scaling, &examples)?;
        let (inputs, kernel) = choose_inputs(&settings, task, &examples, has_dummies)?;
        let encoder = Encoder { columns, inputs, target };
        let features = encoder.scale(examples.features)?;
        let (truth, outlier_label) =
            truth.map_or_else(|| encoder.training_sides(&examples.labels), |truth| (truth, None));
        let examples =
            EncodedExamples { features, truth, weights: examples.weights, outlier_label };
        let (weights, held_out) =
            (examples.weights.clone().unwrap_or_else(|| vec![1.0; rows]), split.test);
        Ok(Self {
            encoder,
            examples,
            weights,
            settings,
            kernel,
            evidence,
            is_weighted,
            ties,
            absent,
            held_out,
        })
    }

    /// The task, the scaling and the classes.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// The kernel, on the scaled features, if the model has one.
    pub fn kernel(&self) -> Option<StandardKernel> {
        self.kernel
    }

    /// What decided the task, unless the settings did.
    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// Every row, scaled. Those that are held out have weight 0.
    pub fn examples(&self) -> &EncodedExamples {
        &self.examples
    }

    /// A copy of the rows that the fit leaves out, if the settings asked for any.
    pub fn held_out(&self) -> Option<EncodedExamples> {
        (!self.held_out.is_empty()).then(|| self.examples.select(&self.held_out))
    }

    /// Trains the model. Stopping short is not an error: the status in [`Pipeline::training`] says so.
    pub fn fit(
        &self,
        limits: Limits,
        observer: Option<Arc<dyn Observer>>,
    ) -> Result<Pipeline, Error> {
        let (model, status) = (self.settings.model.fit)(&self.job(Oversight { limits, observer }))?;
        let (rows, is_weighted, held_out) =
            (self.weights.len(), self.is_weighted, self.absent.clone());
        let training = Some(Training { status, rows, is_weighted, held_out });
        Ok(Pipeline::new(self.encoder.clone(), model, training))
    }

    /// Takes options that a search has changed. Those change nothing about the data.
    pub(crate) fn adopt(&mut self, options: &crate::Options) {
        self.settings.options = options.clone();
        self.kernel = self.kernel.map(|own| options.gamma.map_or(own, |new| own.with_gamma(new)));
    }

    pub(crate) fn job(&self, oversight: Oversight) -> Job<'_> {
        Job {
            options: &self.settings.options,
            details: Default::default(),
            kernel: self.kernel,
            seed: self.settings.seed,
            encoder: &self.encoder,
            x: self.matrix().view(),
            truth: &self.examples.truth,
            weights: &self.weights,
            ties: &self.ties,
            oversight,
        }
    }

    pub(crate) fn matrix(&self) -> &Matrix {
        &self.examples.features.0
    }

    pub(crate) fn into_matrix(self) -> Matrix {
        self.examples.features.0
    }
}

/// One class learns nothing from its labels, so it has no truth yet.
fn encode_labels(
    task: Task,
    scaling: Scaling,
    examples: &Examples,
) -> Result<(Target, Option<Truth>), Error> {
    if task == Task::Classify {
        let (names, classes) = ClassNames::of(&examples.labels);
        return Ok((Target::Classes(names), Some(Truth::Classes(classes))));
    } else if task == Task::OneClass {
        return Ok((Target::one_class(), None));
    }
    let mut targets = examples.labels.numbers()?;
    let map = match scaling {
        Scaling::None => Affine::IDENTITY,
        _ => Affine::standardising(&targets, examples.weights.as_deref())?,
    };
    targets.iter_mut().for_each(|target| *target = map.apply(*target));
    Ok((Target::Number(map), Some(Truth::Numbers(targets))))
}

/// The scaling, and the kernel, whose γ depends on it.
fn choose_inputs(
    settings: &Settings,
    task: Task,
    examples: &Examples,
    has_dummies: bool,
) -> Result<(Inputs, Option<StandardKernel>), Error> {
    let (features, family) = (&examples.features, settings.kernel());
    let view = features.matrix.view();
    // Measuring takes two passes over the data, and full settings need neither.
    let summary = LazyCell::new(|| {
        FeatureSummary::of(view, examples.weights.as_deref()).expect("the weights were checked")
    });
    let is_precomputed = family == Some(KernelKind::Precomputed);
    // One class is parted from the origin, which centring would move into its midst.
    let needs_origin = task == Task::OneClass && family != Some(KernelKind::Rbf);
    let scaler = match settings.scaling {
        Scaling::None if settings.may_centre(task) => summary.centring().unwrap_or_default(),
        Scaling::None => Scaler::default(),
        Scaling::Auto if is_precomputed || needs_origin => Scaler::default(),
        _ if is_precomputed => return Err(Error::ScaledKernel),
        Scaling::Auto if has_dummies => summary.scaler_beside_dummies(),
        scaling => summary.scaler(scaling),
    };
    let kernel =
        family.map(|kind| kind.with(&settings.options, || summary.total_variance(&scaler)));
    let inputs = match is_precomputed {
        true => Inputs::KernelValues(Serials::of(features)?),
        false => Inputs::Features(Numbering { origin: features.origin, cols: view.cols() }, scaler),
    };
    Ok((inputs, kernel))
}
