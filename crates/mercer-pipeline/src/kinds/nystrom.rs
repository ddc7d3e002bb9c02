//! Kernel ridge and kernel logistic regression on landmarks, from `mercer-nystrom`.

use std::sync::Arc;

use mercer_linalg::MatrixView;
use mercer_nystrom::{
    Certificate, KernelLogistic, KernelLogisticModel, KernelRidge, KernelRidgeModel, Report,
};
use mercer_store::{Section, Writer};
use serde::{Deserialize, Serialize};

use crate::kind::{Fitted, load};
use crate::model::{Function, Functions, Model, likeliest};
use crate::problem::Problem;
use crate::search::Search;
use crate::{
    Check, ClassWeights, Criterion, Error, KernelKind, Kind, KindInfo, Options, StandardKernel,
    Summary, Targets, Task, Tuning,
};

const SECTION: Section = Section::required(KIND.info.name, 1);
const DEFAULT_LANDMARKS: usize = 2000;
const DEFAULT_C: f64 = 10.0;

pub(super) const KIND: Kind = Kind {
    info: KindInfo {
        name: "nystrom",
        noun: "A kernel machine on landmarks",
        criterion: Criterion::Tolerance,
    },
    help: "Kernel ridge or logistic regression on landmarks, in time linear in the rows",
    tasks: &[Task::Classify, Task::Regress],
    options: &[
        "kernel",
        "gamma",
        "degree",
        "coef0",
        "learn-scales",
        "landmarks",
        "cost",
        "tolerance",
        "class-weight",
        "probability",
    ],
    encodes_columns: false,
    default_kernel: Some(KernelKind::Laplace),
    check,
    fit,
    forecast: |_| None,
    tune: Some(tune),
    load: |file| load::<Nystrom>(file, SECTION),
};

mercer_data::checked_serde! {
    struct Nystrom {
        c: f64,
        class_weights: ClassWeights,
        tolerance: f64,
        report: Report,
        form: Form,
    }
}

#[derive(Serialize, Deserialize)]
enum Form {
    Classes(KernelLogisticModel<StandardKernel, u32>),
    Numbers(KernelRidgeModel<StandardKernel>),
}

/// Runs one expression on either form.
macro_rules! either {
    ($form:expr, $model:ident => $body:expr) => {
        match $form {
            Form::Classes($model) => $body,
            Form::Numbers($model) => $body,
        }
    };
}

fn check(options: &Options, _: Task) -> Result<(), Error> {
    let refused = |option, to: &str| Err(Error::Inapplicable { option, to: to.into() });
    let is_indefinite = match options.kernel {
        Some(KernelKind::Sigmoid | KernelKind::Precomputed) => true,
        Some(KernelKind::Polynomial) => options.coef0.is_some_and(|coef0| coef0 < 0.0),
        _ => false,
    };
    if is_indefinite {
        refused("kernel", "the nystrom model unless it is known to be positive semi-definite")
    } else if options.c == Some(f64::INFINITY) {
        refused("cost", "the nystrom model unless it is finite")
    } else {
        Ok(())
    }
}

/// 1/λ. Learnt scales come with the λ of the squared loss. The logistic loss curves a quarter as much.
fn default_c(problem: &Problem<'_>) -> f64 {
    problem.noise.map_or(DEFAULT_C, |noise| match problem.targets {
        Targets::Classes(_) => (4.0 / noise).min(100.0),
        Targets::Numbers(_) => noise.recip(),
    })
}

fn tune(search: &Search<'_>) -> Result<Tuning, Error> {
    let (problem, given) = (search.problem, search.problem.options);
    let around = |centre: f64, factors: &[f64]| factors.iter().map(|it| it * centre).collect();
    let usual_c = default_c(problem);
    let costs: Vec<f64> =
        given.c.map_or_else(|| around(usual_c, &[0.01, 0.1, 1.0, 10.0, 100.0]), |c| vec![c]);
    let usual_gamma = problem.kernel.as_ref().and_then(mercer_kernel::Kernel::gamma);
    let gammas: Vec<Option<f64>> = match usual_gamma {
        Some(gamma) if given.gamma.is_none() && !given.learn_scales => {
            around(gamma, &[0.0625, 0.25, 1.0, 4.0]).into_iter().map(Some).collect()
        }
        gamma => vec![gamma],
    };
    let settings = gammas.iter().flat_map(|&gamma| costs.iter().map(move |&c| (c, gamma)));
    let untuned = settings.clone().position(|setting| setting == (usual_c, usual_gamma));
    let candidate = |(c, gamma)| {
        let options = Options { c: Some(c), gamma, ..given.clone() };
        (Summary::of("c", c).with_some("gamma", gamma), options)
    };
    search.race(&Vec::from_iter(settings.map(candidate)), untuned)
}

fn fit(problem: &Problem<'_>) -> Fitted {
    let &Problem { options, x, weights, seed, .. } = problem;
    let (kernel, oversight) =
        (problem.kernel.expect("it has a default"), problem.oversight.clone());
    let c = options.c.unwrap_or_else(|| default_c(problem));
    let landmarks = options.landmarks.unwrap_or(DEFAULT_LANDMARKS);
    let tolerance = options.tolerance.unwrap_or(1e-4);
    let (form, report) = match problem.targets {
        Targets::Classes(classes) => {
            let mut model = KernelLogistic::new(kernel).lambda(c.recip()).landmarks(landmarks);
            if options.class_weights.balanced {
                model = model.balanced();
            }
            if options.solver.allows_any_class_count {
                model = model.any_class_count();
            }
            for (class, weight) in problem.class_weights()? {
                model = model.class_weight(class, weight);
            }
            let model = model.tolerance(tolerance).seed(seed).oversight(oversight);
            let fit = model.fit_weighted(x, classes, weights)?;
            (Form::Classes(fit.model), fit.report)
        }
        Targets::Numbers(targets) => {
            let model = KernelRidge::new(kernel).lambda(c.recip()).landmarks(landmarks);
            let model = model.tolerance(tolerance).seed(seed).oversight(oversight);
            let fit = model.fit_weighted(x, targets, weights)?;
            (Form::Numbers(fit.model), fit.report)
        }
    };
    let class_weights = options.class_weights.clone();
    Ok((Arc::new(Nystrom { c, class_weights, tolerance, report, form }), report.status))
}

impl Nystrom {
    fn is_consistent(&self) -> bool {
        !matches!(&self.form, Form::Numbers(model) if model.intercepts().len() != 1)
    }
}

impl Model for Nystrom {
    fn kind(&self) -> KindInfo {
        KIND.info
    }

    fn classes(&self) -> &[u32] {
        if let Form::Classes(model) = &self.form { model.classes() } else { &[] }
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        Ok(either!(&self.form, model => model.predict(x)?.into()))
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        Ok(match &self.form {
            Form::Classes(model) => model.scores(x)?,
            Form::Numbers(model) => model.predict(x)?,
        })
    }

    fn has_probabilities(&self) -> bool {
        matches!(self.form, Form::Classes(_))
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let Form::Classes(model) = &self.form else { return Err(Error::NoProbabilities) };
        let all = model.probabilities(x)?;
        Ok((likeliest(model.classes(), &all), all))
    }

    fn summary(&self) -> Summary {
        Summary::from(either!(&self.form, model => *model.kernel()))
            .with("c", self.c)
            .and((&self.class_weights).into())
            .with_some("probability", self.has_probabilities().then_some(true))
            .with("tolerance", self.tolerance)
            .with("status", self.report.status)
            .and(certificate(self.report.certificate))
            .with("landmarks", either!(&self.form, model => model.landmarks().rows()))
            .with("iterations", self.report.iterations)
            .with("fit_seconds", self.report.elapsed.as_secs_f64())
    }

    fn has_learnt(&self) -> bool {
        let coefficients = either!(&self.form, model => model.coefficients());
        coefficients.into_iter().flatten().any(|&coefficient| coefficient != 0.0)
    }

    fn functions(&self) -> Functions<'_> {
        let (rows, coefficients, biases) = either!(
            &self.form,
            model => (model.landmark_rows(), model.coefficients(), model.intercepts())
        );
        Box::new(coefficients.into_iter().zip(biases).map(move |(coefficients, &bias)| {
            let expansion = Some((rows.to_vec(), coefficients.to_vec()));
            Function { expansion, bias, ..Function::default() }
        }))
    }

    fn check(&self, x: MatrixView<'_>, targets: &Targets, weights: &[f64]) -> Result<Check, Error> {
        let found = match &self.form {
            Form::Classes(model) => model.certify_weighted(x, targets.classes()?, weights)?,
            Form::Numbers(model) => model.certify_weighted(x, targets.numbers()?, weights)?,
        };
        Ok(Check::within(self.tolerance, found.relative_gap(), certificate(found)))
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}

fn certificate(certificate: Certificate) -> Summary {
    Summary::of("objective", 0.0 - certificate.dual_objective)
        .with("primal_objective", certificate.primal_objective)
        .with("duality_gap", certificate.duality_gap)
        .with("relative_gap", certificate.relative_gap())
}
