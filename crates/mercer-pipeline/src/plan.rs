//! Makes every choice that the settings leave open, before the long part starts.

use std::cell::LazyCell;
use std::sync::Arc;

use mercer_data::{Affine, ClassNames, FeatureSummary, Holdout, Scaler, Scaling};
use mercer_monitor::{Limits, Observer};

use crate::encoder::{Inputs, Target, Truth};
use crate::examples::leave_out;
use crate::numbering::Numbering;
use crate::precomputed::Serials;
use crate::{
    EncodedExamples, Encoder, Error, Evidence, Examples, KernelKind, Pipeline, Settings, SvmRecipe,
    Task, Training,
};

/// Scaled training data and complete settings, ready to fit.
#[derive(Debug)]
pub struct Plan {
    encoder: Encoder,
    examples: EncodedExamples,
    recipe: SvmRecipe,
    evidence: Option<Evidence>,
    is_weighted: bool,
    held_out: Vec<usize>,
}

impl Plan {
    /// Chooses the task, the scaling and γ, and scales the features in their own memory.
    pub fn new(settings: &Settings, mut examples: Examples) -> Result<Self, Error> {
        examples.check()?;
        if let Some((row, column)) = examples.features.matrix.view().find_non_finite() {
            return Err(Error::NotFinite { row, column });
        }
        let (task, evidence) = match settings.task {
            Some(task) => (task, None),
            None => {
                let evidence = Evidence::of(&examples.labels, examples.present_rows())?;
                (evidence.task(), Some(evidence))
            }
        };
        let (rows, is_weighted) = (examples.rows(), examples.weights.is_some());
        let held_out = settings
            .holdout
            .map_or(Ok(Vec::new()), |holdout| hold_out(holdout, task, &examples))?;
        leave_out(&mut examples.weights, &held_out, rows);

        let (target, truth) = encode_labels(task, settings.scaling, &examples)?;
        let (inputs, recipe) = choose_inputs(settings, &target, &examples)?;
        let encoder = Encoder { inputs, target };
        let features = encoder.encode(examples.features)?;
        let examples = EncodedExamples { features, truth, weights: examples.weights };
        Ok(Self { encoder, examples, recipe, evidence, is_weighted, held_out })
    }

    /// The task, the scaling and the classes.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// The model's settings.
    pub fn recipe(&self) -> &SvmRecipe {
        &self.recipe
    }

    /// What decided the task, unless the settings did.
    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// A copy of the rows that the fit leaves out, if the settings asked for any.
    pub fn held_out(&self) -> Option<EncodedExamples> {
        (!self.held_out.is_empty()).then(|| self.examples.select(&self.held_out))
    }

    /// Trains the model. Stopping short is not an error: the report in [`Pipeline::training`] says so.
    pub fn fit(
        &self,
        limits: Limits,
        observer: Option<Arc<dyn Observer>>,
    ) -> Result<Pipeline, Error> {
        let (model, report) = self.recipe.fit(&self.encoder, &self.examples, limits, observer)?;
        let training = Training {
            recipe: self.recipe.clone(),
            report,
            rows: self.examples.features.rows(),
            is_weighted: self.is_weighted,
            held_out: self.held_out.clone(),
        };
        Ok(Pipeline { encoder: self.encoder.clone(), model, training })
    }
}

fn hold_out(holdout: Holdout, task: Task, examples: &Examples) -> Result<Vec<usize>, Error> {
    let classes = (task == Task::Classify).then(|| ClassNames::of(&examples.labels).1);
    let class_of = |row: usize| classes.as_ref().map_or(0, |classes| classes[row]);
    let rows = holdout.pick(examples.present_rows().collect(), class_of);
    if rows.is_empty() { Err(Error::EmptyHoldout(examples.rows())) } else { Ok(rows) }
}

fn encode_labels(
    task: Task,
    scaling: Scaling,
    examples: &Examples,
) -> Result<(Target, Truth), Error> {
    if task == Task::Classify {
        let (names, classes) = ClassNames::of(&examples.labels);
        return Ok((Target::Classes(names), Truth::Classes(classes)));
    }
    let mut targets = examples.labels.numbers()?;
    let map = match scaling {
        Scaling::None => Affine::IDENTITY,
        _ => Affine::standardising(&targets, examples.weights.as_deref()),
    };
    targets.iter_mut().for_each(|target| *target = map.apply(*target));
    Ok((Target::Number(map), Truth::Numbers(targets)))
}

/// The scaling, and the recipe, whose γ depends on it.
fn choose_inputs(
    settings: &Settings,
    target: &Target,
    examples: &Examples,
) -> Result<(Inputs, SvmRecipe), Error> {
    let features = &examples.features;
    let view = features.matrix.view();
    // Measuring takes two passes over the data, and full settings need neither.
    let summary = LazyCell::new(|| FeatureSummary::of(view, examples.weights.as_deref()));
    let is_precomputed = settings.svm.kernel == KernelKind::Precomputed;
    let scaler = match (settings.scaling, is_precomputed) {
        (Scaling::None, _) | (Scaling::Auto, true) => Scaler::default(),
        (_, true) => return Err(Error::ScaledKernel),
        (scaling, false) => summary.scaler(scaling),
    };
    let recipe = SvmRecipe::new(&settings.svm, target, || summary.total_variance(&scaler))?;
    let inputs = match is_precomputed {
        true => Inputs::KernelValues(Serials::of(features)?),
        false => Inputs::Features(Numbering { origin: features.origin, cols: view.cols() }, scaler),
    };
    Ok((inputs, recipe))
}
