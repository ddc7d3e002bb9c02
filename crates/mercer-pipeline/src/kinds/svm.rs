//! Kernel SVMs, from `mercer-svm`.

mod forecast;

use std::iter::once_with;
use std::sync::Arc;

use mercer_data::Folds;
use mercer_linalg::MatrixView;
use mercer_store::{Section, Writer};
use mercer_svm::{Certificate, OneClass, OneClassModel, Report, Svc, SvcModel, Svr, SvrModel};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::kind::{Fitted, load};
use crate::model::{Function, Functions, Model, OUTLIER_AND_INLIER, likeliest};
use crate::options::ONE_CLASS_NU;
use crate::problem::Problem;
use crate::rule::Rule;
use crate::{
    Check, ClassWeights, Criterion, Error, KernelKind, Kind, KindInfo, Options, StandardKernel,
    Summary, Targets, Task,
};

const SECTION: Section = Section::required(KIND.info.name, 1);

pub(crate) const KIND: Kind = Kind {
    info: KindInfo {
        name: "svm",
        noun: "A support vector machine",
        criterion: Criterion::Tolerance,
    },
    help: "An exact kernel support vector machine",
    tasks: &[Task::Classify, Task::Regress, Task::OneClass],
    options: &[
        "kernel",
        "gamma",
        "degree",
        "coef0",
        "learn-scales",
        "cost",
        "nu",
        "epsilon",
        "tolerance",
        "class-weight",
        "probability",
    ],
    encodes_columns: false,
    default_kernel: Some(KernelKind::Rbf),
    check,
    fit,
    forecast: forecast::forecast,
    tune: Some(|search| crate::search::svm::tune(search, svc, svr)),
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
    form: Form,
    #[serde(skip)]
    iterations: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
enum Form {
    Classes(SvcModel<StandardKernel, u32>),
    Numbers(SvrModel<StandardKernel>),
    OneClass(OneClassModel<StandardKernel>),
}

/// Runs one expression on any form.
macro_rules! any {
    ($form:expr, $model:ident => $body:expr) => {
        match $form {
            Form::Classes($model) => $body,
            Form::Numbers($model) => $body,
            Form::OneClass($model) => $body,
        }
    };
}

fn check(options: &Options, task: Task) -> Result<(), Error> {
    match task {
        _ if options.nu.is_none() => Ok(()),
        Task::Classify => options.refuse(&["cost"], "ν-classification, where ν chooses C"),
        Task::Regress => options.refuse(&["epsilon"], "ν-regression, where ν chooses ε"),
        Task::OneClass => Ok(()),
    }
}

/// The problem's kernel, C and tolerance.
fn basics(problem: &Problem<'_>) -> (StandardKernel, f64, f64) {
    let kernel = problem.kernel.expect("it has a default");
    (kernel, problem.options.c.unwrap_or(1.0), problem.options.tolerance.unwrap_or(1e-3))
}

pub(crate) fn svc(problem: &Problem<'_>) -> Result<Svc<StandardKernel, u32>, Error> {
    let ((kernel, c, tolerance), options) = (basics(problem), problem.options);
    let svc = Svc::new(kernel).c(c).tolerance(tolerance).seed(problem.seed);
    let mut svc = options.nu.into_iter().fold(svc.shrinking(options.solver.shrinking), Svc::nu);
    if options.solver.allows_any_class_count {
        svc = svc.any_class_count();
    }
    if options.class_weights.balanced {
        svc = svc.balanced();
    }
    for (class, weight) in problem.class_weights()? {
        svc = svc.class_weight(class, weight);
    }
    if options.probability {
        let folds = Folds { count: 5, seed: problem.seed };
        let folds = problem.constraints.fold_of_each_row(folds, problem.targets.classes()?);
        svc = folds.into_iter().fold(svc, Svc::calibration_folds);
    }
    Ok(svc.probability(options.probability).oversight(problem.oversight.clone()))
}

fn svr(problem: &Problem<'_>) -> Svr<StandardKernel> {
    let ((kernel, c, tolerance), options) = (basics(problem), problem.options);
    let svr = Svr::new(kernel).c(c).epsilon(problem.epsilon().0).tolerance(tolerance);
    let svr = options.nu.into_iter().fold(svr.shrinking(options.solver.shrinking), Svr::nu);
    svr.oversight(problem.oversight.clone())
}

fn fit(problem: &Problem<'_>) -> Fitted {
    let (&Problem { options, x, weights, .. }, (kernel, c, tolerance)) = (problem, basics(problem));
    let (mut nu, mut epsilon) = (options.nu, None);
    let (form, report, parts) = match problem.targets {
        _ if problem.encoder.task() == Task::OneClass => {
            let svm = OneClass::new(kernel).nu(*nu.get_or_insert(ONE_CLASS_NU));
            let svm = svm.tolerance(tolerance).shrinking(options.solver.shrinking);
            let fit = svm.oversight(problem.oversight.clone()).fit_weighted(x, weights)?;
            (Form::OneClass(fit.model), fit.report, fit.parts)
        }
        Targets::Classes(classes) => {
            let fit = svc(problem)?.fit_weighted(x, classes, weights)?;
            (Form::Classes(fit.model), fit.report, fit.parts)
        }
        Targets::Numbers(targets) => {
            let fit = svr(problem).fit_weighted(x, targets, weights)?;
            let chosen = fit.model.epsilon() * problem.encoder.target_scaling().divisor;
            epsilon = Some(if nu.is_some() { chosen } else { problem.epsilon().1 });
            (Form::Numbers(fit.model), fit.report, fit.parts)
        }
    };
    let c = (nu.is_none() || epsilon.is_some()).then_some(c);
    let class_weights = options.class_weights.clone();
    let iterations = parts.iter().map(|part| part.iterations).collect();
    let svm = Svm { c, nu, epsilon, class_weights, tolerance, report, form, iterations };
    Ok((Arc::new(svm), report.status))
}

impl Model for Svm {
    fn kind(&self) -> KindInfo {
        KIND.info
    }

    fn task(&self) -> Task {
        match self.form {
            Form::Classes(_) => Task::Classify,
            Form::Numbers(_) => Task::Regress,
            Form::OneClass(_) => Task::OneClass,
        }
    }

    fn classes(&self) -> &[u32] {
        match &self.form {
            Form::Classes(model) => model.classes(),
            Form::Numbers(_) => &[],
            Form::OneClass(_) => &OUTLIER_AND_INLIER,
        }
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        // Class weights are the rule's to apply, so that the file says whether they do.
        if self.has_probabilities() { Ok(self.probabilities(x)?.0.into()) } else { self.vote(x) }
    }

    fn vote(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        Ok(match &self.form {
            Form::Classes(model) => model.vote(x)?.into(),
            Form::Numbers(model) => model.predict(x)?.into(),
            Form::OneClass(model) => model.predict(x)?.into(),
        })
    }

    /// Platt scaling undoes what class weights did to the scores, so they have to act once more.
    fn rule(&self) -> Option<Rule> {
        let Form::Classes(model) = &self.form else { return None };
        let weights = model.class_weights();
        let is_weighted = model.has_probabilities() && weights.iter().any(|&weight| weight < 1.0);
        is_weighted.then_some(Rule::WeightedProbability(weights))
    }

    fn scores_pairs(&self) -> bool {
        true
    }

    fn has_margins(&self) -> bool {
        matches!(self.form, Form::Classes(_))
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        Ok(any!(&self.form, model => model.scores(x)?))
    }

    fn has_probabilities(&self) -> bool {
        matches!(&self.form, Form::Classes(model) if model.has_probabilities())
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let all = match &self.form {
            Form::Classes(model) if model.has_probabilities() => model.probabilities(x)?,
            _ => return Err(Error::NoProbabilities),
        };
        Ok((likeliest(self.classes(), &all), all))
    }

    fn summary(&self) -> Summary {
        Summary::from(any!(&self.form, model => *model.kernel()))
            // JSON has no infinity.
            .with_some("c", self.c.map(|c| if c.is_finite() { json!(c) } else { json!("inf") }))
            .with_some("nu", self.nu)
            .with_some("epsilon", self.epsilon)
            .and((&self.class_weights).into())
            .with_some("probability", self.has_probabilities().then_some(true))
            .with("tolerance", self.tolerance)
            .with("status", self.report.status)
            .and(certificate(self.report.certificate))
            .with("support_vectors", any!(&self.form, model => model.support().len()))
            .with("iterations", self.report.iterations)
            .with("fit_seconds", self.report.elapsed.as_secs_f64())
    }

    fn iterations(&self) -> &[u64] {
        &self.iterations
    }

    fn support(&self) -> Option<(&[usize], MatrixView<'_>)> {
        Some(any!(&self.form, model => (model.support(), model.support_vectors())))
    }

    fn functions(&self) -> Functions<'_> {
        let single = |support: &[usize], coefficients: &[f64], bias, weights| Function {
            expansion: Some((support.into(), coefficients.into())),
            bias,
            weights,
            ..Function::default()
        };
        match &self.form {
            Form::Classes(model) => Box::new(model.pairs().map(move |pair| Function {
                margin: Some(pair.margin()),
                ..single(&pair.support(), pair.coefficients(), pair.bias(), pair.weights())
            })),
            Form::Numbers(model) => Box::new(once_with(move || {
                single(model.support(), model.coefficients(), model.bias(), model.weights())
            })),
            Form::OneClass(model) => Box::new(once_with(move || {
                single(model.support(), model.coefficients(), model.bias(), model.weights())
            })),
        }
    }

    fn check(&self, x: MatrixView<'_>, targets: &Targets, weights: &[f64]) -> Result<Check, Error> {
        let found = match &self.form {
            Form::Classes(model) => model.certify_weighted(x, targets.classes()?, weights)?,
            Form::Numbers(model) => model.certify_weighted(x, targets.numbers()?, weights)?,
            Form::OneClass(model) => model.certify_weighted(x, weights)?,
        };
        Ok(Check::within(self.tolerance, found.kkt_violation, certificate(found)))
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}

fn certificate(certificate: Certificate) -> Summary {
    // LIBSVM minimises the dual's negative, and users compare with what it prints.
    Summary::of("objective", 0.0 - certificate.dual_objective)
        .with("primal_objective", certificate.primal_objective)
        .with("duality_gap", certificate.duality_gap)
        .with("kkt_violation", certificate.kkt_violation)
}
