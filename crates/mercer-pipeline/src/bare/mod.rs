//! Models on borrowed arrays, with no scaling and no choice made for the caller. This is the way in
//! for a front that has its own conventions, as the Python package has. What comes out is an
//! ordinary [`Pipeline`], which the command opens.
//!
//! ```
//! use mercer_linalg::MatrixView;
//! use mercer_pipeline::bare::{Answer, Details, Rows, Targets};
//! use mercer_pipeline::Settings;
//!
//! let x = MatrixView::from(&[[0.0], [1.0], [5.0], [6.0]]);
//! let targets = Targets::Classes { names: &["cat".into(), "dog".into()], of_rows: &[0, 0, 1, 1] };
//! let rows = Rows { x, targets, weights: None };
//! let pipeline = rows.fit(&Settings::default(), Details::default(), Default::default())?;
//! assert_eq!(pipeline.answer(Answer::Prediction, x)?, [0.0, 0.0, 1.0, 1.0]);
//! # Ok::<(), mercer_pipeline::Error>(())
//! ```

mod answers;
mod network;
mod objective;
mod symmetry;
mod training;

use std::borrow::Cow;
use std::sync::Arc;

use mercer_data::input::check_features;
use mercer_data::{Affine, ClassNames, FeatureSummary, Scaler, SplitConstraints};
use mercer_linalg::{Matrix, MatrixView};
use mercer_linear::Method;
use mercer_monitor::{Oversight, Status};
use mercer_perceptron::{Perceptron, Weighted};
use mercer_svm::{Features, Merit, Predictions, Score, Search, Split, Trials, Validation};

pub use self::answers::Answer;
pub use self::network::{Link, Network};
pub use self::objective::Lesson;
use self::symmetry::symmetrised;
pub use self::training::Moments;
use crate::encoder::{Inputs, Target, Truth};
use crate::job::Job;
use crate::kinds::{perceptron, svm};
use crate::model::Model;
use crate::numbering::Numbering;
use crate::precomputed::Serials;
use crate::{Encoder, Error, KernelKind, Origin, Pipeline, Settings, Training};

/// What is to be learnt.
#[derive(Clone, Copy, Debug)]
pub enum Targets<'a> {
    /// Classes.
    Classes {
        /// Distinct, and in the order of [`ClassNames`].
        names: &'a [String],
        /// Each row's place among them.
        of_rows: &'a [u32],
    },
    /// A number for each row.
    Numbers(&'a [f64]),
    /// Where the rows lie.
    OneClass,
}

/// Settings that the command has no flag for.
#[derive(Clone, Copy, Debug)]
pub struct Details {
    /// Whether an SVM sets aside rows that seem settled.
    pub shrinking: bool,
    /// Whether there may be more classes than half the rows.
    pub allows_any_class_count: bool,
    /// Whether a linear model weighs a class also where it is among the rest.
    pub weighs_the_rest: bool,
    /// How a linear model is solved.
    pub method: Method,
}

impl Default for Details {
    fn default() -> Self {
        let method = Method::Auto;
        Self { shrinking: true, allows_any_class_count: false, weighs_the_rest: true, method }
    }
}

/// Training data.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    /// One point a row.
    pub x: MatrixView<'a>,
    /// What to learn of them.
    pub targets: Targets<'a>,
    /// How many times each counts. Once, if unset.
    pub weights: Option<&'a [f64]>,
}

impl Rows<'_> {
    /// Trains the model and options of `settings`, with its seed. An unset γ is 1.
    pub fn fit(
        &self,
        settings: &Settings,
        details: Details,
        oversight: Oversight,
    ) -> Result<Pipeline, Error> {
        self.with_job(settings, details, oversight, |job| {
            let (model, status) = (settings.model.fit)(job)?;
            Ok(self.pipeline(job.encoder.clone(), model, status))
        })
    }

    /// Scores an SVM classifier's settings on these splits. Ties go by the AUC.
    pub fn search(
        &self,
        (settings, details): (&Settings, Details),
        (search, splits): (&Search, &[Split]),
        score: Score<'_, u32>,
        oversight: Oversight,
    ) -> Result<Trials, Error> {
        let settings = Settings { model: Default::default(), ..settings.clone() };
        self.with_job(&settings, details, oversight, |job| {
            let validation =
                Validation { features: Features::Shared(job.x), splits, weights: job.weights };
            let (classes, count) = (job.truth.classes()?, job.encoder.class_names().len());
            let judge = |found: &Predictions<'_, u32>| {
                let auc = found.outcomes(classes, count, |&class| class).ranking.auc();
                Merit { tie_break: auc.unwrap_or(0.0), ..score(found).into() }
            };
            Ok(svm::svc(job)?.search_by(search, &validation, classes, &judge)?)
        })
    }

    /// Trains a primal perceptron by `weighted` steps, with the rate, passes and shuffling of
    /// `settings`.
    pub fn fit_perceptron(
        &self,
        settings: &Settings,
        weighted: Weighted<'_>,
        oversight: Oversight,
    ) -> Result<Pipeline, Error> {
        self.with_job(settings, Details::default(), oversight, |job| {
            let (options, found) = (job.options, weighted.class_weights.len());
            let (rate, seed) = (options.rate.unwrap_or(1.0), options.shuffle.then_some(job.seed));
            if found != job.encoder.class_names().len() {
                return Err(Error::ClassNames);
            }
            let learner = options.passes.into_iter().fold(Perceptron::primal(), Perceptron::passes);
            let learner = seed.into_iter().fold(learner.rate(rate), Perceptron::shuffled);
            let fit = learner.oversight(job.oversight.clone()).fit_weighted(
                job.x,
                job.truth.classes()?,
                weighted,
            )?;
            let status = fit.report.status;
            let mut pipeline =
                self.pipeline(job.encoder.clone(), perceptron::primal(fit, rate, seed), status);
            if let Some((training, patience)) = pipeline.training.as_mut().zip(weighted.patience) {
                training.held_out = patience.held_out.into();
            }
            Ok(pipeline)
        })
    }

    fn with_job<T>(
        &self,
        settings: &Settings,
        details: Details,
        oversight: Oversight,
        work: impl Fn(&Job<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (x, options, family) = (self.x, &settings.options, settings.kernel());
        let (target, truth) = match self.targets {
            Targets::Classes { names, of_rows } => {
                let is_named = of_rows.iter().all(|&class| (class as usize) < names.len());
                is_named.then_some(()).ok_or(Error::ClassNames)?;
                (classes_named(names)?, Truth::Classes(of_rows.into()))
            }
            Targets::Numbers(numbers) => {
                (Target::Number(Affine::IDENTITY), numbers.to_vec().into())
            }
            Targets::OneClass => (Target::one_class(), vec![true; x.rows()].into()),
        };
        let inputs = match family {
            Some(KernelKind::Precomputed) => Inputs::KernelValues(Serials::in_order(x.rows())),
            _ => array_of(x.cols()),
        };
        let mut encoder = Encoder { columns: None, inputs, target };
        Settings { task: Some(encoder.task()), ..settings.clone() }.check()?;
        let mut centred = None;
        if settings.may_centre(encoder.task())
            && let Some(scaler) = FeatureSummary::of(x, self.weights)?.centring()
        {
            check_features(x)?;
            centred = Some(scaler.apply(x.select_rows(&Vec::from_iter(0..x.rows())))?);
            encoder.inputs = Inputs::Features(numbering_of(x.cols()), scaler);
        }
        let job = Job {
            options,
            details,
            kernel: family.map(|family| family.with(options, || 1.0)),
            seed: settings.seed,
            encoder: &encoder,
            x: centred.as_ref().map_or(x, Matrix::view),
            truth: &truth,
            weights: &self.weights.map_or_else(|| vec![1.0; x.rows()].into(), Cow::from),
            ties: &SplitConstraints::default(),
            oversight,
        };
        match work(&job) {
            // Mending takes a copy, so it waits until the solver's own check has found the need.
            Err(error) if symmetry::is_missed_in(&error) => match symmetrised(x) {
                Some(mean) => work(&Job { x: mean.view(), ..job }),
                None => Err(error),
            },
            outcome => outcome,
        }
    }

    fn pipeline(&self, encoder: Encoder, model: Arc<dyn Model>, status: Status) -> Pipeline {
        let training = Some(Training::new(status, self.x.rows(), self.weights.is_some()));
        Pipeline::new(encoder, model, training)
    }
}

fn classes_named(names: &[String]) -> Result<Target, Error> {
    let sorted = ClassNames::of(&names.iter().collect()).0;
    if sorted.names() == names { Ok(Target::Classes(sorted)) } else { Err(Error::ClassNames) }
}

fn array_of(cols: usize) -> Inputs {
    Inputs::Features(numbering_of(cols), Scaler::default())
}

fn numbering_of(cols: usize) -> Numbering {
    Numbering { origin: Origin::Array, cols }
}
