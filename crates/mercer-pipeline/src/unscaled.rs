//! Models on borrowed arrays, with no scaling and no choice made for the caller.

use std::borrow::Cow;
use std::sync::Arc;

use mercer_data::metrics::SelectionScore;
use mercer_data::{Affine, ClassNames, Scaler, Split, SplitConstraints};
use mercer_kernel::Error::NotSymmetric;
use mercer_linalg::MatrixView;
use mercer_monitor::Oversight;
use mercer_perceptron::Weighted;
use mercer_svm::{Features, Predictions, Score, Search, Trials, Validation};

use crate::encoder::Inputs;
use crate::kinds::{mlp, perceptron, svm};
use crate::numbering::Numbering;
use crate::precomputed::{Serials, symmetrised};
use crate::problem::Problem;
use crate::targets::TargetEncoding;
use crate::{
    Encoder, Epoch, Error, KernelKind, MlpNetwork, Origin, Pipeline, Settings, Targets, Training,
};

/// Borrowed training data, for a front that has its own conventions, as the Python package has. What
/// comes out is an ordinary [`Pipeline`], which the command opens.
///
/// ```
/// use mercer_pipeline::{MatrixView, Predictions, Settings, Targets, Unscaled};
///
/// let (x, class_names) = (MatrixView::from(&[[0.0], [5.0]]), &["cat".into(), "dog".into()]);
/// let data = Unscaled { x, targets: Some(Targets::Classes(vec![0, 1])), class_names, weights: None };
/// let pipeline = data.fit(&Settings::default(), Default::default())?;
/// let predictions = pipeline.predict(&pipeline.encoder().encode_view(x)?)?;
/// assert_eq!(predictions, Predictions::Classes(vec!["cat", "dog"]));
/// # Ok::<(), mercer_pipeline::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Unscaled<'a> {
    /// One point a row.
    pub x: MatrixView<'a>,
    /// One-class learning has none.
    pub targets: Option<Targets>,
    /// A classifier's: distinct, and in the order of [`ClassNames`].
    pub class_names: &'a [String],
    /// Sample weights. 1, if unset.
    pub weights: Option<&'a [f64]>,
}

impl Unscaled<'_> {
    /// Trains the model and options of `settings`, with its seed. An unset γ is 1.
    pub fn fit(&self, settings: &Settings, oversight: Oversight) -> Result<Pipeline, Error> {
        self.fit_by(settings, oversight, &settings.model.fit)
    }

    /// Trains a primal perceptron by `weighted` steps, with the options of `settings`.
    pub fn fit_perceptron(
        &self,
        settings: &Settings,
        weighted: Weighted<'_>,
        oversight: Oversight,
    ) -> Result<Pipeline, Error> {
        let fit = |problem: &Problem<'_>| perceptron::fit_weighted(problem, weighted);
        let mut pipeline = self.fit_by(settings, oversight, &fit)?;
        if let Some((training, patience)) = pipeline.training.as_mut().zip(weighted.patience) {
            training.held_out = patience.held_out.into();
        }
        Ok(pipeline)
    }

    /// Scores an SVM classifier's hyperparameters on these splits. Ties go by the AUC.
    pub fn search(
        &self,
        settings: &Settings,
        (search, splits): (&Search, &[Split]),
        score: Score<'_, u32>,
        oversight: Oversight,
    ) -> Result<Trials, Error> {
        self.solve(&Settings { model: svm::KIND, ..settings.clone() }, oversight, &|problem| {
            let (features, classes) = (Features::Shared(problem.x), problem.targets.classes()?);
            let score = |found: &Predictions<'_, u32>| {
                let auc = found.outcomes(classes, self.class_names.len(), |&it| it).ranking.auc();
                SelectionScore { tie_break: auc.unwrap_or(0.0), ..score(found).into() }
            };
            let validation = Validation { features, splits, weights: problem.weights };
            Ok(svm::svc(problem)?.search_by(search, &validation, classes, &score)?)
        })
    }

    fn fit_by(
        &self,
        settings: &Settings,
        oversight: Oversight,
        fit: &dyn Fn(&Problem<'_>) -> crate::kind::Fitted,
    ) -> Result<Pipeline, Error> {
        self.solve(settings, oversight, &|problem| {
            let (model, status) = fit(problem)?;
            let training = Training::new(status, self.x.rows(), self.weights.is_some());
            Ok(Pipeline::new(problem.encoder.clone(), model, Some(training)))
        })
    }

    fn solve<T>(
        &self,
        settings: &Settings,
        oversight: Oversight,
        solve: &dyn Fn(&Problem<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (x, options, family) = (self.x, &settings.options, settings.kernel());
        let target = match &self.targets {
            Some(Targets::Classes(classes)) => classes_named(self.class_names, classes)?,
            Some(Targets::Numbers(_)) => TargetEncoding::Number(Affine::IDENTITY),
            None => TargetEncoding::one_class(),
        };
        let inputs = match family {
            Some(KernelKind::Precomputed) => Inputs::KernelValues(Serials::in_order(x.rows())),
            _ => array_of(x.cols()),
        };
        let encoder = Encoder::new(None, inputs, target);
        Settings { task: Some(encoder.task()), ..settings.clone() }.check()?;
        options.refuse(&["learn-scales"], "features that are taken as they are")?;
        let all_inliers = || Cow::Owned(vec![true; x.rows()].into());
        let problem = Problem {
            options,
            kernel: family.map(|family| family.with(options, &|| None)),
            noise: None,
            seed: settings.seed,
            encoder: &encoder,
            x,
            targets: &self.targets.as_ref().map_or_else(all_inliers, Cow::Borrowed),
            weights: &self.weights.map_or_else(|| vec![1.0; x.rows()].into(), Cow::from),
            constraints: &SplitConstraints::default(),
            oversight,
        };
        match solve(&problem) {
            // Symmetrising takes a copy, so it waits until the solver's own check has found the need.
            Err(error @ Error::Svm(mercer_svm::Error::Kernel(NotSymmetric { .. }))) => {
                solve(&Problem { x: symmetrised(x).ok_or(error)?.view(), ..problem })
            }
            outcome => outcome,
        }
    }
}

impl Pipeline {
    /// A `network` that its caller trained in these `epochs`: a classifier of the sorted
    /// `class_names`, or with none a regression.
    pub fn from_network(
        network: MlpNetwork,
        class_names: &[String],
        training: Training,
        epochs: Vec<Epoch>,
    ) -> Result<Self, Error> {
        let target = match class_names {
            [] => TargetEncoding::Number(Affine::IDENTITY),
            names => classes_named(names, &[])?,
        };
        let inputs = array_of(network.widths()[0]);
        let classes = (0..class_names.len() as u32).collect();
        let history = mlp::History::Imported(training.status, epochs);
        let model = Arc::new(mlp::Trained::new(network, classes, history)?);
        Ok(Self::new(Encoder::new(None, inputs, target), model, Some(training)))
    }
}

fn classes_named(names: &[String], classes: &[u32]) -> Result<TargetEncoding, Error> {
    let sorted = ClassNames::of(&names.iter().collect()).0;
    let is_sound = sorted.names() == names && classes.iter().all(|&it| (it as usize) < names.len());
    is_sound.then_some(TargetEncoding::Classes(sorted)).ok_or(Error::ClassNames)
}

fn array_of(cols: usize) -> Inputs {
    Inputs::Features(Numbering { origin: Origin::Array, cols }, Scaler::default())
}
