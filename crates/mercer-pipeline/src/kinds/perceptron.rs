//! Perceptrons, from `mercer-perceptron`: primal, or dual where there is a kernel.

use std::iter::repeat_n;
use std::sync::Arc;

use mercer_linalg::MatrixView;
use mercer_perceptron::{
    Certificate, DEFAULT_PASSES, DualModel, Perceptron, PrimalModel, Report, Weighted,
};
use mercer_store::{Section, Writer};
use serde::{Deserialize, Serialize};

use crate::kind::{Fitted, load};
use crate::model::{Function, Functions, Model};
use crate::problem::Problem;
use crate::{Check, Criterion, Error, Kind, KindInfo, StandardKernel, Summary, Targets, Task};

const SECTION: Section = Section::required(KIND.info.name, 1);
/// The most visits that sample weights may add to a pass.
const MOST_REPEATS: f64 = 1e8;

pub(super) const KIND: Kind = Kind {
    info: KindInfo { name: "perceptron", noun: "A perceptron", criterion: Criterion::Separation },
    help: "A perceptron: primal, or dual if it is given a kernel",
    tasks: &[Task::Classify],
    options: &[
        "kernel",
        "gamma",
        "degree",
        "coef0",
        "learning-rate",
        "epochs",
        "average",
        "shuffle",
    ],
    encodes_columns: false,
    default_kernel: None,
    check: |_, _| Ok(()),
    fit,
    forecast: |_| None,
    tune: None,
    load: |file| load::<Trained>(file, SECTION),
};

#[derive(Serialize, Deserialize)]
struct Trained {
    schedule: Schedule,
    report: Report,
    form: Form,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Schedule {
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

impl Schedule {
    fn of(&Problem { options, seed, .. }: &Problem<'_>) -> Self {
        let (rate, seed) = (options.learning_rate.unwrap_or(1.0), options.shuffle.then_some(seed));
        Self { rate, is_averaged: options.average, seed }
    }

    fn apply<F>(self, perceptron: Perceptron<F>, problem: &Problem<'_>) -> Perceptron<F> {
        let passes = problem.options.epochs.map_or(DEFAULT_PASSES, |epochs| epochs as u64);
        let perceptron = perceptron.rate(self.rate).passes(passes).averaged(self.is_averaged);
        let perceptron = self.seed.into_iter().fold(perceptron, Perceptron::shuffled);
        perceptron.oversight(problem.oversight.clone())
    }
}

fn fit(problem: &Problem<'_>) -> Fitted {
    let (x, classes, rows) = (problem.x, problem.targets.classes()?, visits(problem.weights)?);
    let schedule = Schedule::of(problem);
    let (form, report) = match problem.kernel {
        None => {
            let fit = schedule.apply(Perceptron::primal(), problem).fit_rows(x, classes, &rows)?;
            (Form::Primal(fit.model), fit.report)
        }
        Some(kernel) => {
            let fit =
                schedule.apply(Perceptron::dual(kernel), problem).fit_rows(x, classes, &rows)?;
            (Form::Dual(fit.model.into()), fit.report)
        }
    };
    Ok((Arc::new(Trained { schedule, report, form }), report.status))
}

/// A primal perceptron whose steps are `weighted`, in place of repeating its rows.
pub(crate) fn fit_weighted(problem: &Problem<'_>, weighted: Weighted<'_>) -> Fitted {
    let (schedule, classes) = (Schedule::of(problem), problem.targets.classes()?);
    if weighted.class_weights.len() != problem.encoder.class_names().len() {
        return Err(Error::ClassNames);
    }
    let fit =
        schedule.apply(Perceptron::primal(), problem).fit_weighted(problem.x, classes, weighted)?;
    let (form, report) = (Form::Primal(fit.model), fit.report);
    Ok((Arc::new(Trained { schedule, report, form }), report.status))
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
    fn kind(&self) -> KindInfo {
        KIND.info
    }

    fn classes(&self) -> &[u32] {
        either!(&self.form, model => model.classes())
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        Ok(either!(&self.form, model => model.predict(x)?.into()))
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        Ok(either!(&self.form, model => model.scores(x)?))
    }

    fn summary(&self) -> Summary {
        let (Self { schedule, report, .. }, named) = (self, |form| Summary::of("form", form));
        let (form, support_vectors) = match &self.form {
            Form::Primal(_) => (named("primal"), None),
            Form::Dual(model) => {
                (named("dual").and((*model.kernel()).into()), Some(model.support().len()))
            }
        };
        form.with("rate", schedule.rate)
            .with("averaged", schedule.is_averaged)
            .with_some("shuffle_seed", schedule.seed)
            .with("status", report.status)
            .with("passes", report.passes)
            .with("mistakes", report.mistakes)
            .and(certificate(report.certificate))
            .with_some("support_vectors", support_vectors)
            .with("fit_seconds", report.elapsed.as_secs_f64())
    }

    fn functions(&self) -> Functions<'_> {
        let function = |weights, bias| Function { weights, bias, ..Function::default() };
        match &self.form {
            Form::Primal(model) => {
                Box::new(model.planes().map(move |plane| function(Some(plane.weights), plane.bias)))
            }
            Form::Dual(model) => Box::new(model.machines().map(move |machine| Function {
                expansion: Some((machine.support, machine.coefficients.into())),
                ..function(machine.weights, machine.bias)
            })),
        }
    }

    fn check(&self, x: MatrixView<'_>, targets: &Targets, weights: &[f64]) -> Result<Check, Error> {
        let (classes, rows) = (targets.classes()?, visits(weights)?);
        let found = either!(&self.form, model => model.certify_rows(x, classes, &rows)?);
        Ok(Check { summary: certificate(found), holds: found.is_separated() })
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}

fn certificate(certificate: Certificate) -> Summary {
    Summary::of("mistake_bound", certificate.mistake_bound)
        .with("unseparated_rows", certificate.unseparated)
        .with("functional_margin", certificate.functional_margin)
        .with("geometric_margin", certificate.geometric_margin)
        .with("radius", certificate.radius)
}
