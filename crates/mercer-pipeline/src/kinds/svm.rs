//! Kernel SVMs, from `mercer-svm`.

use std::iter::once_with;
use std::sync::Arc;

use mercer_data::Folds;
use mercer_linalg::MatrixView;
use mercer_store::{Section, Writer};
use mercer_svm::{Certificate, OneClass, OneClassModel, Report, Svc, SvcModel, Svr, SvrModel};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Fitted, Kind, load};
use crate::encoder::Truth;
use crate::job::Job;
use crate::model::{Function, Functions, Model, OUTSIDE_AND_INSIDE, likeliest};
use crate::rule::Rule;
use crate::{Check, ClassWeights, Error, Facts, KernelKind, Options, Sides, StandardKernel, Task};

const SECTION: Section = Section::required(KIND.name, 1);

pub(crate) const KIND: Kind = Kind {
    name: "svm",
    summary: "An exact kernel support vector machine",
    tasks: &[Task::Classify, Task::Regress, Task::OneClass],
    options: &[
        "kernel",
        "gamma",
        "degree",
        "coef0",
        "cost",
        "nu",
        "epsilon",
        "tolerance",
        "class-weight",
        "probability",
    ],
    default_kernel: Some(KernelKind::Rbf),
    check,
    fit,
    tune: Some(crate::tuning::svm::tune),
    load: |file| load::<Svm>(file, SECTION),
};

#[derive(Serialize, Deserialize)]
struct Svm {
    c: Option<f64>,
    nu: Option<f64>,
    /// In the target's own units: as given, or as ν chose it.
    epsilon: Option<f64>,
    class_weights: ClassWeights,
    tolerance: f64,
    report: Report,
    machine: Machine,
    #[serde(skip)]
    iterations: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
enum Machine {
    Classes(SvcModel<StandardKernel, u32>),
    Numbers(SvrModel<StandardKernel>),
    OneClass(OneClassModel<StandardKernel>),
}

/// Runs one expression on any kind of machine.
macro_rules! any {
    ($machine:expr, $model:ident => $body:expr) => {
        match $machine {
            Machine::Classes($model) => $body,
            Machine::Numbers($model) => $body,
            Machine::OneClass($model) => $body,
        }
    };
}

fn check(options: &Options, task: Task) -> Result<(), Error> {
    match (task, options.nu) {
        (Task::Classify, Some(_)) => {
            options.refuse(&["cost"], "ν-classification, where ν chooses C")
        }
        (Task::Regress, Some(_)) => options.refuse(&["epsilon"], "ν-regression, where ν chooses ε"),
        _ => Ok(()),
    }
}

/// The job's kernel, C and tolerance.
fn basics(job: &Job<'_>) -> (StandardKernel, f64, f64) {
    let kernel = job.kernel.expect("it has a default");
    (kernel, job.options.c.unwrap_or(1.0), job.options.tolerance.unwrap_or(1e-3))
}

pub(crate) fn svc(job: &Job<'_>) -> Result<Svc<StandardKernel, u32>, Error> {
    let ((kernel, c, tolerance), options) = (basics(job), job.options);
    let svc = Svc::new(kernel).c(c).tolerance(tolerance).seed(job.seed);
    let mut svc = options.nu.into_iter().fold(svc.shrinking(job.details.shrinking), Svc::nu);
    if job.details.allows_any_class_count {
        svc = svc.any_class_count();
    }
    if options.class_weights.balanced {
        svc = svc.balanced();
    }
    for (class, weight) in job.class_weights()? {
        svc = svc.class_weight(class, weight);
    }
    if options.probability {
        let folds =
            job.ties.fold_of_each_row(Folds { count: 5, seed: job.seed }, job.truth.classes()?);
        svc = folds.into_iter().fold(svc, Svc::calibration_folds);
    }
    Ok(svc.probability(options.probability).oversight(job.oversight.clone()))
}

pub(crate) fn svr(job: &Job<'_>) -> Svr<StandardKernel> {
    let (kernel, c, tolerance) = basics(job);
    let svr = Svr::new(kernel).c(c).epsilon(job.epsilon().0).tolerance(tolerance);
    job.options
        .nu
        .into_iter()
        .fold(svr.shrinking(job.details.shrinking), Svr::nu)
        .oversight(job.oversight.clone())
}

fn fit(job: &Job<'_>) -> Fitted {
    let (&Job { options, x, weights, .. }, (kernel, c, tolerance)) = (job, basics(job));
    let (mut nu, mut epsilon) = (options.nu, None);
    let (machine, report, parts) = match job.truth {
        _ if job.encoder.task() == Task::OneClass => {
            let svm = OneClass::new(kernel).nu(*nu.get_or_insert(0.5)).tolerance(tolerance);
            let fit = svm
                .shrinking(job.details.shrinking)
                .oversight(job.oversight.clone())
                .fit_weighted(x, weights)?;
            (Machine::OneClass(fit.model), fit.report, fit.parts)
        }
        Truth::Classes(classes) => {
            let fit = svc(job)?.fit_weighted(x, classes, weights)?;
            (Machine::Classes(fit.model), fit.report, fit.parts)
        }
        Truth::Numbers(targets) => {
            let fit = svr(job).fit_weighted(x, targets, weights)?;
            let chosen = fit.model.epsilon() * job.encoder.target_scaling().divisor;
            epsilon = Some(if nu.is_some() { chosen } else { job.epsilon().1 });
            (Machine::Numbers(fit.model), fit.report, fit.parts)
        }
    };
    let c = (nu.is_none() || epsilon.is_some()).then_some(c);
    let class_weights = options.class_weights.clone();
    let iterations = parts.iter().map(|part| part.iterations).collect();
    let svm = Svm { c, nu, epsilon, class_weights, tolerance, report, machine, iterations };
    Ok((Arc::new(svm), report.status))
}

impl Model for Svm {
    fn name(&self) -> &'static str {
        KIND.name
    }

    fn task(&self) -> Task {
        match self.machine {
            Machine::Classes(_) => Task::Classify,
            Machine::Numbers(_) => Task::Regress,
            Machine::OneClass(_) => Task::OneClass,
        }
    }

    fn classes(&self) -> &[u32] {
        match &self.machine {
            Machine::Classes(model) => model.classes(),
            Machine::Numbers(_) => &[],
            Machine::OneClass(_) => &OUTSIDE_AND_INSIDE,
        }
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Truth, Error> {
        // Class weights are the rule's to apply, so that the file says whether they do.
        if self.has_probabilities() { Ok(self.probabilities(x)?.0.into()) } else { self.vote(x) }
    }

    fn vote(&self, x: MatrixView<'_>) -> Result<Truth, Error> {
        Ok(match &self.machine {
            Machine::Classes(model) => model.vote(x)?.into(),
            Machine::Numbers(model) => model.predict(x)?.into(),
            Machine::OneClass(model) => model.predict(x)?.into(),
        })
    }

    /// Calibration undoes what class weights did to the scores, so they have to act once more.
    fn rule(&self) -> Option<Rule> {
        let Machine::Classes(model) = &self.machine else { return None };
        let weights = model.class_weights();
        let is_weighted = model.has_probabilities() && weights.iter().any(|&weight| weight < 1.0);
        is_weighted.then_some(Rule::WeightedProbability(weights))
    }

    fn function_count(&self) -> usize {
        let classes = self.classes().len().max(2);
        classes * (classes - 1) / 2
    }

    fn scores_pairs(&self) -> bool {
        true
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        Ok(any!(&self.machine, model => model.scores(x)?))
    }

    fn has_probabilities(&self) -> bool {
        matches!(&self.machine, Machine::Classes(model) if model.has_probabilities())
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let Machine::Classes(model) = &self.machine else { return Err(Error::NoProbabilities) };
        let all = model.probabilities(x)?;
        Ok((likeliest(model.classes(), &all), all))
    }

    fn facts(&self) -> Facts {
        Facts::from(any!(&self.machine, model => *model.kernel()))
            // JSON has no infinity.
            .with_some("c", self.c.map(|c| if c.is_finite() { json!(c) } else { json!("inf") }))
            .with_some("nu", self.nu)
            .with_some("epsilon", self.epsilon)
            .and((&self.class_weights).into())
            .with_some("probability", self.has_probabilities().then_some(true))
            .with("tolerance", self.tolerance)
            .with("status", self.report.status)
            .and(certificate(self.report.certificate))
            .with("support_vectors", any!(&self.machine, model => model.support().len()))
            .with("iterations", self.report.iterations)
            .with("fit_seconds", self.report.elapsed.as_secs_f64())
    }

    fn iterations(&self) -> &[u64] {
        &self.iterations
    }

    fn support(&self) -> Option<(&[usize], MatrixView<'_>)> {
        Some(any!(&self.machine, model => (model.support(), model.support_vectors())))
    }

    fn functions(&self) -> Functions<'_> {
        let single = |support: &[usize], coefficients: &[f64], bias, weights| Function {
            expansion: Some((support.into(), coefficients.into())),
            bias,
            weights,
            ..Function::default()
        };
        match &self.machine {
            Machine::Classes(model) => Box::new(model.pairs().map(move |pair| Function {
                sides: Sides::Pair([*pair.classes().0, *pair.classes().1]),
                margin: Some(pair.margin()),
                ..single(&pair.support(), pair.coefficients(), pair.bias(), pair.weights())
            })),
            Machine::Numbers(model) => Box::new(once_with(move || {
                single(model.support(), model.coefficients(), model.bias(), model.weights())
            })),
            Machine::OneClass(model) => Box::new(once_with(move || {
                single(model.support(), model.coefficients(), model.bias(), model.weights())
            })),
        }
    }

    fn check(&self, x: MatrixView<'_>, truth: &Truth, weights: &[f64]) -> Result<Check, Error> {
        let found = match &self.machine {
            Machine::Classes(model) => model.certify_weighted(x, truth.classes()?, weights)?,
            Machine::Numbers(model) => model.certify_weighted(x, truth.numbers()?, weights)?,
            Machine::OneClass(model) => model.certify_weighted(x, weights)?,
        };
        Ok(Check::within(self.tolerance, found.kkt_violation, certificate(found)))
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}

fn certificate(certificate: Certificate) -> Facts {
    // LIBSVM minimises the dual's negative, and users compare with what it prints.
    Facts::of("objective", 0.0 - certificate.dual_objective)
        .with("primal_objective", certificate.primal_objective)
        .with("duality_gap", certificate.duality_gap)
        .with("kkt_violation", certificate.kkt_violation)
}
