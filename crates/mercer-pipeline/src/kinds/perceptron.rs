//! Perceptrons, from `mercer-perceptron`: primal, or dual where there is a kernel.

use std::iter::repeat_n;
use std::sync::Arc;

use mercer_linalg::MatrixView;
use mercer_perceptron::{
    Certificate, DEFAULT_PASSES, DualModel, Fit, Perceptron, PrimalModel, Report,
};
use mercer_store::{Section, Writer};
use serde::{Deserialize, Serialize};

use super::{Fitted, Kind, load};
use crate::encoder::Truth;
use crate::job::Job;
use crate::model::{Function, Functions, Model};
use crate::{Check, Error, Facts, Sides, StandardKernel, Task};

const SECTION: Section = Section::required(KIND.name, 1);
/// The most visits that row weights may add to a pass.
const MOST_REPEATS: f64 = 1e8;

pub(super) const KIND: Kind = Kind {
    name: "perceptron",
    summary: "A perceptron: primal, or dual if it is given a kernel",
    tasks: &[Task::Classify],
    options: &["kernel", "gamma", "degree", "coef0", "rate", "passes", "average", "shuffle"],
    default_kernel: None,
    check: |_, _| Ok(()),
    fit,
    tune: None,
    load: |file| load::<Trained>(file, SECTION),
};

#[derive(Serialize, Deserialize)]
struct Trained {
    recipe: Recipe,
    report: Report,
    form: Form,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Recipe {
    rate: f64,
    is_averaged: bool,
    /// None if the rows came in their own order.
    seed: Option<u64>,
}

#[derive(Serialize, Deserialize)]
enum Form {
    Primal(PrimalModel<u32>),
    Dual(Box<DualModel<StandardKernel, u32>>),
}

/// Runs one expression on either form.
macro_rules! either {
    ($form:expr, $model:ident => $body:expr) => {
        match $form {
            Form::Primal($model) => $body,
            Form::Dual($model) => $body,
        }
    };
}

impl Recipe {
    fn apply<F>(self, perceptron: Perceptron<F>, job: &Job<'_>) -> Perceptron<F> {
        let passes = job.options.passes.unwrap_or(DEFAULT_PASSES);
        let perceptron = perceptron.rate(self.rate).passes(passes).averaged(self.is_averaged);
        self.seed
            .into_iter()
            .fold(perceptron, Perceptron::shuffled)
            .oversight(job.oversight.clone())
    }
}

fn fit(job: &Job<'_>) -> Fitted {
    let (&Job { options, x, .. }, classes, rows) =
        (job, job.truth.classes()?, visits(job.weights)?);
    let (rate, seed) = (options.rate.unwrap_or(1.0), options.shuffle.then_some(job.seed));
    let recipe = Recipe { rate, is_averaged: options.average, seed };
    let (form, report) = match job.kernel {
        None => {
            let fit = recipe.apply(Perceptron::primal(), job).fit_rows(x, classes, &rows)?;
            (Form::Primal(fit.model), fit.report)
        }
        Some(kernel) => {
            let fit = recipe.apply(Perceptron::dual(kernel), job).fit_rows(x, classes, &rows)?;
            (Form::Dual(fit.model.into()), fit.report)
        }
    };
    Ok((Arc::new(Trained { recipe, report, form }), report.status))
}

/// A primal perceptron that was trained at this rate, and shuffled by this seed if any.
pub(crate) fn primal(fit: Fit<PrimalModel<u32>>, rate: f64, seed: Option<u64>) -> Arc<dyn Model> {
    let recipe = Recipe { rate, is_averaged: false, seed };
    Arc::new(Trained { recipe, report: fit.report, form: Form::Primal(fit.model) })
}

/// Each row as many times as its weight.
fn visits(weights: &[f64]) -> Result<Vec<usize>, Error> {
    let (mut rows, mut repeats) = (Vec::with_capacity(weights.len()), 0.0);
    for (row, &weight) in weights.iter().enumerate() {
        repeats += (weight - 1.0).max(0.0);
        if weight.fract() != 0.0 || repeats > MOST_REPEATS {
            return Err(Error::Repeats { row, weight });
        }
        rows.extend(repeat_n(row, weight as usize));
    }
    Ok(rows)
}

impl Model for Trained {
    fn name(&self) -> &'static str {
        KIND.name
    }

    fn task(&self) -> Task {
        Task::Classify
    }

    fn classes(&self) -> &[u32] {
        either!(&self.form, model => model.classes())
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Truth, Error> {
        Ok(either!(&self.form, model => model.predict(x)?.into()))
    }

    fn function_count(&self) -> usize {
        if self.classes().len() == 2 { 1 } else { self.classes().len() }
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        Ok(either!(&self.form, model => model.scores(x)?))
    }

    fn facts(&self) -> Facts {
        let (Self { recipe, report, .. }, named) = (self, |form| Facts::of("form", form));
        let (form, support_vectors) = match &self.form {
            Form::Primal(_) => (named("primal"), None),
            Form::Dual(model) => {
                (named("dual").and((*model.kernel()).into()), Some(model.support().len()))
            }
        };
        form.with("rate", recipe.rate)
            .with("averaged", recipe.is_averaged)
            .with_some("shuffle_seed", recipe.seed)
            .with("status", report.status)
            .with("passes", report.passes)
            .with("mistakes", report.mistakes)
            .and(certificate(report.certificate))
            .with_some("support_vectors", support_vectors)
            .with("fit_seconds", report.elapsed.as_secs_f64())
    }

    fn functions(&self) -> Functions<'_> {
        let function = |number, weights, bias| {
            let sides = Sides::of(self.classes(), number, self.function_count());
            Function { sides, weights, bias, ..Function::default() }
        };
        match &self.form {
            Form::Primal(model) => Box::new(
                (model.planes().enumerate())
                    .map(move |(number, plane)| function(number, Some(plane.weights), plane.bias)),
            ),
            Form::Dual(model) => {
                Box::new(model.machines().enumerate().map(move |(number, machine)| {
                    let expansion = Some((machine.support, machine.coefficients.into()));
                    Function { expansion, ..function(number, machine.weights, machine.bias) }
                }))
            }
        }
    }

    fn check(&self, x: MatrixView<'_>, truth: &Truth, weights: &[f64]) -> Result<Check, Error> {
        let (classes, rows) = (truth.classes()?, visits(weights)?);
        let found = either!(&self.form, model => model.certify_rows(x, classes, &rows)?);
        Ok(Check { facts: certificate(found), holds: found.is_separated() })
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}

fn certificate(certificate: Certificate) -> Facts {
    Facts::of("mistake_bound", certificate.mistake_bound)
        .with("unseparated_rows", certificate.unseparated)
        .with("functional_margin", certificate.functional_margin)
        .with("geometric_margin", certificate.geometric_margin)
        .with("radius", certificate.radius)
}
