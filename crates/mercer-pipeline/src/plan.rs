//! Makes every choice that the settings leave open, before the long part starts.

use std::cell::LazyCell;
use std::sync::Arc;
use std::time::Duration;

use mercer_data::{Affine, ClassNames, FeatureSummary, Labels, Scaler, Scaling, SplitConstraints};
use mercer_linalg::MatrixView;
use mercer_monitor::{Limits, Observer, Oversight};
use mercer_nystrom::LearntScales;
use mercer_table::Encoding;

use crate::encoded::{leave_out, present_rows};
use crate::encoder::Inputs;
use crate::numbering::Numbering;
use crate::options::ONE_CLASS_NU;
use crate::precomputed::Serials;
use crate::problem::Problem;
use crate::scales;
use crate::target_curve::Curve;
use crate::targets::TargetEncoding;
use crate::{
    EncodedExamples, Encoder, Error, Examples, Features, KernelKind, Options, Origin, Pipeline,
    Settings, StandardKernel, TargetScaling, Targets, Task, TaskReason, Training, TrainingSet,
};

/// Scaled training data and complete settings, ready to fit.
#[derive(Debug)]
pub struct Plan {
    encoder: Encoder,
    pub(crate) examples: EncodedExamples,
    /// One for each row, whether or not any were given.
    weights: Vec<f64>,
    settings: Settings,
    kernel: Option<StandardKernel>,
    learnt: Option<LearntScales>,
    task_reason: Option<TaskReason>,
    is_weighted: bool,
    constraints: SplitConstraints,
    /// The rows that the fit leaves out, and those of them that are to score it.
    absent: Vec<usize>,
    held_out: Vec<usize>,
    pub(crate) warnings: Vec<String>,
}

impl Plan {
    /// Chooses the task, the scaling and γ, and scales the features in their own memory.
    pub fn new(settings: &Settings, data: Examples) -> Result<Self, Error> {
        TrainingSet::new(settings, data)?.into_plan()
    }

    pub(crate) fn of(set: TrainingSet) -> Result<Self, Error> {
        let TrainingSet { mut settings, data, task, task_reason, split, oversight } = set;
        if settings.model.encodes_columns {
            (settings.scaling, settings.target_scale) = (Scaling::None, None);
        }
        let Examples { features, labels, mut weights, constraints } = data;
        let (rows, is_weighted) = (features.rows(), weights.is_some());
        let mut absent = present_rows(rows, weights.as_deref());
        absent.retain(|row| split.train.binary_search(row).is_err());
        leave_out(&mut weights, &absent, rows);

        let (matrix, origin, columns) = match features {
            Features::Matrix(matrix, origin) => (matrix, origin, None),
            Features::Table(table) => {
                let columns = match settings.model.encodes_columns {
                    true => Encoding::fit(&table, weights.as_deref()),
                    false => Encoding::fit_derived(&table, weights.as_deref(), settings.numbers),
                };
                (columns.matrix(&table)?, Origin::Array, Some(columns))
            }
        };
        let (target, targets) = encode_labels(task, &settings, &labels, weights.as_deref())?;
        let features = (matrix.view(), origin, columns.as_ref());
        let (inputs, mut kernel) = choose_inputs(&settings, task, features, weights.as_deref())?;
        let mut encoder = Encoder::new(columns, inputs, target);
        if let Some(label) = &settings.options.positive {
            encoder.set_positive(label)?;
        }
        let (targets, outlier_label) =
            targets.map_or_else(|| encoder.training_sides(&labels), |targets| (targets, None));
        let all_weights = weights.clone().unwrap_or_else(|| vec![1.0; rows]);
        let mut learnt = None;
        if let Some(kernel) = kernel.filter(|_| settings.options.learn_scales) {
            let x = encoder.scale(matrix.clone(), origin)?;
            let rows = (x.view(), &targets, &all_weights[..]);
            learnt = Some(scales::learn(&mut encoder, kernel, rows, settings.seed, oversight)?);
        }
        let x = encoder.scale(matrix, origin)?;
        if let (Task::OneClass, Some(StandardKernel::Rbf { gamma }), None) =
            (task, &mut kernel, settings.options.gamma)
        {
            let nu = settings.options.nu.unwrap_or(ONE_CLASS_NU);
            *gamma = mercer_svm::one_class_gamma(x.view(), &all_weights, nu)?;
        }
        Ok(Self {
            weights: all_weights,
            examples: EncodedExamples { x, targets, weights, outlier_label },
            encoder,
            settings,
            kernel,
            learnt,
            task_reason,
            is_weighted,
            constraints,
            absent,
            held_out: split.test,
            warnings: Vec::new(),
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
    pub fn task_reason(&self) -> Option<TaskReason> {
        self.task_reason
    }

    /// What is suspicious in the data, in words: a column that gives the target away, or a target
    /// far from all the others.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    /// Every row, scaled. Those that are held out have weight 0.
    pub fn examples(&self) -> &EncodedExamples {
        &self.examples
    }

    /// A copy of the rows that the fit leaves out, if the settings asked for any.
    pub fn held_out(&self) -> Option<EncodedExamples> {
        (!self.held_out.is_empty()).then(|| self.examples.select(&self.held_out))
    }

    /// About how long the fit will take, for a model that plans its work from the data's size, and
    /// for a large SVM, which times a sample of its rows.
    pub fn forecast(&self, limits: Limits) -> Option<Duration> {
        let problem = self.problem(Oversight { limits, observer: None });
        (self.settings.model.forecast)(&problem)
    }

    /// Trains the model. Stopping short is not an error: the status in [`Pipeline::training`] says so.
    pub fn fit(
        &self,
        limits: Limits,
        observer: Option<Arc<dyn Observer>>,
    ) -> Result<Pipeline, Error> {
        let problem = self.problem(Oversight { limits, observer });
        let (model, status) = (self.settings.model.fit)(&problem)?;
        let stopped = self.learnt.as_ref().map(|it| it.status).filter(|it| it.is_stopped());
        let status = stopped.map_or(status, |stopped| stopped.worse(status));
        let training = Training::new(status, self.weights.len(), self.is_weighted);
        let training = Some(Training { held_out: self.absent.clone(), ..training });
        Pipeline::new(self.encoder.clone(), model, training).settled(&problem)
    }

    /// Takes options that a search has changed. Those change nothing about the data.
    pub(crate) fn set_options(&mut self, options: &Options) {
        self.settings.options = options.clone();
        self.kernel = self.kernel.map(|own| options.gamma.map_or(own, |new| own.with_gamma(new)));
    }

    pub(crate) fn problem(&self, oversight: Oversight) -> Problem<'_> {
        Problem {
            options: &self.settings.options,
            kernel: self.kernel,
            noise: self.learnt.as_ref().map(|learnt| learnt.noise),
            seed: self.settings.seed,
            encoder: &self.encoder,
            x: self.examples.view(),
            targets: &self.examples.targets,
            weights: &self.weights,
            constraints: &self.constraints,
            oversight,
        }
    }
}

/// One class learns nothing from its labels, so it has no targets yet.
fn encode_labels(
    task: Task,
    settings: &Settings,
    labels: &Labels,
    weights: Option<&[f64]>,
) -> Result<(TargetEncoding, Option<Targets>), Error> {
    if task == Task::Classify {
        let (names, classes) = ClassNames::of(labels);
        return Ok((TargetEncoding::Classes(names), Some(Targets::Classes(classes))));
    } else if task == Task::OneClass {
        return Ok((TargetEncoding::one_class(), None));
    }
    let mut targets = labels.numbers()?;
    let scaling = settings.target_scale.unwrap_or(TargetScaling::Linear);
    let curve = Curve::fit(scaling, &targets, &present_rows(targets.len(), weights))?;
    if let Some(curve) = curve {
        targets.iter_mut().for_each(|target| *target = curve.apply(*target));
    }
    let map = match settings.scaling {
        Scaling::None => Affine::IDENTITY,
        _ => Affine::standardising(&targets, weights)?,
    };
    targets.iter_mut().for_each(|target| *target = map.apply(*target));
    let encoding = curve.map_or(TargetEncoding::Number(map), |it| TargetEncoding::Curved(it, map));
    Ok((encoding, Some(Targets::Numbers(targets))))
}

/// The scaling, and the kernel, whose γ depends on it.
fn choose_inputs(
    settings: &Settings,
    task: Task,
    (x, origin, columns): (MatrixView<'_>, Origin, Option<&Encoding>),
    weights: Option<&[f64]>,
) -> Result<(Inputs, Option<StandardKernel>), Error> {
    let (options, family) = (&settings.options, settings.kernel());
    // Measuring takes two passes over the data, and full settings need neither.
    let summary = LazyCell::new(|| {
        let summary = FeatureSummary::of(x, weights);
        let Some(columns) = columns else { return summary };
        // In texts and seasons too, unrelated rows lie about √2 apart.
        let has_derived = columns.scaled_features().next().is_some();
        summary
            .with_one_hot(columns.has_categories() || has_derived)
            .with_scaled(columns.scaled_features())
    });
    let is_precomputed = family == Some(KernelKind::Precomputed);
    // One class is separated from the origin, which centring would move into its midst.
    let needs_origin = task == Task::OneClass && !family.is_some_and(KernelKind::is_radial);
    let scaler = match settings.scaling {
        Scaling::None => Scaler::default(),
        Scaling::Auto if is_precomputed || needs_origin => Scaler::default(),
        _ if is_precomputed => return Err(Error::ScaledKernel),
        scaling => summary.scaler(scaling),
    };
    // With this γ, the mean of γ‖x − z‖² over all pairs of rows is 2.
    let gamma = || (!options.learn_scales).then(|| summary.total_variance(&scaler).recip());
    let kernel = family.map(|kind| kind.with(options, &gamma));
    let inputs = match is_precomputed {
        true => Inputs::KernelValues(Serials::of(x, origin)?),
        false => Inputs::Features(Numbering { origin, cols: x.cols() }, scaler),
    };
    Ok((inputs, kernel))
}
