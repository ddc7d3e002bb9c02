//! Linear models on w itself, from `mercer-linear`.

use std::sync::Arc;

use mercer_linalg::MatrixView;
use mercer_linear::{
    self as linear, Certificate, Classifier, ClassifierModel, OneClass, OneClassModel,
    RegressionLoss, Regressor, RegressorModel, Report,
};
use mercer_store::{Section, Writer};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::kind::{Fitted, load};
use crate::model::{Function, Functions, Model, OUTLIER_AND_INLIER};
use crate::options::ONE_CLASS_NU;
use crate::problem::Problem;
use crate::search::Search;
use crate::{
    Check, ClassWeights, Criterion, Error, Intercept, Kind, KindInfo, Loss, Options, Penalty,
    Summary, Targets, Task, Tuning,
};

const SECTION: Section = Section::required(KIND.info.name, 1);
const DEFAULT_C: f64 = 1.0;

pub(super) const KIND: Kind = Kind {
    info: KindInfo { name: "linear", noun: "A linear model", criterion: Criterion::Tolerance },
    help: "A linear SVM or logistic regression, for very many rows or features",
    tasks: &[Task::Classify, Task::Regress, Task::OneClass],
    options: &[
        "cost",
        "nu",
        "epsilon",
        "tolerance",
        "class-weight",
        "probability",
        "loss",
        "penalty",
        "intercept",
    ],
    encodes_columns: false,
    default_kernel: None,
    check,
    fit,
    forecast: |_| None,
    tune: Some(tune),
    load: |file| load::<Linear>(file, SECTION),
};

#[derive(Serialize, Deserialize)]
struct Linear {
    tolerance: f64,
    report: Report,
    /// Summed over the classes.
    support_vectors: usize,
    form: Form,
    #[serde(skip)]
    iterations: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
enum Form {
    Classes(ClassifierModel<u32>, Objective, ClassWeights),
    /// With ε in the target's own units.
    Numbers(RegressorModel, Objective, f64),
    /// With ν.
    OneClass(OneClassModel, f64),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Objective {
    loss: Loss,
    penalty: Penalty,
    intercept: Intercept,
    c: f64,
}

impl Objective {
    fn new(options: &Options, task: Task) -> Self {
        let loss = options.loss.unwrap_or(match task {
            Task::Regress => Loss::Squared,
            _ if options.probability => Loss::Logistic,
            _ => Loss::SquaredHinge,
        });
        let (penalty, intercept) = (options.penalty, options.intercept);
        let (penalty, intercept) = (penalty.unwrap_or_default(), intercept.unwrap_or_default());
        Self { loss, penalty, intercept, c: options.c.unwrap_or(DEFAULT_C) }
    }

    fn summary(self) -> Summary {
        let intercept = match self.intercept {
            Intercept::Penalised(constant) => json!(constant),
            other => json!(other),
        };
        (Summary::of("loss", self.loss).with("penalty", self.penalty))
            .with("intercept_feature", intercept)
            .with("c", self.c)
    }
}

fn check(options: &Options, task: Task) -> Result<(), Error> {
    let Objective { loss, .. } = Objective::new(options, task);
    if task == Task::OneClass {
        return options.refuse(&["loss", "penalty", "intercept"], task);
    } else if matches!(loss, Loss::Absolute | Loss::Squared) != (task == Task::Regress) {
        return Err(Error::OtherLoss(task));
    } else if loss != Loss::Logistic {
        options.refuse(&["probability"], "any loss but the logistic")?;
    }
    options.refuse(&["nu"], format_args!("linear {task}"))
}

fn tune(search: &Search<'_>) -> Result<Tuning, Error> {
    let given = search.problem.options;
    let usual = || (-4..=4).map(|power| 4f64.powi(power)).collect();
    let costs: Vec<f64> = given.c.map_or_else(usual, |c| vec![c]);
    let candidate = |&c| (Summary::of("c", c), Options { c: Some(c), ..given.clone() });
    let untuned = costs.iter().position(|&c| c == DEFAULT_C);
    search.race(&Vec::from_iter(costs.iter().map(candidate)), untuned)
}

fn fit(problem: &Problem<'_>) -> Fitted {
    let (&Problem { options, x, weights, seed, .. }, task) = (problem, problem.encoder.task());
    let objective @ Objective { loss, penalty, intercept, c } = Objective::new(options, task);
    let tolerance = options.tolerance.unwrap_or(1e-4);
    let (method, oversight) = (options.solver.method, problem.oversight.clone());
    let (form, report, parts) = match problem.targets {
        _ if task == Task::OneClass => {
            let nu = options.nu.unwrap_or(ONE_CLASS_NU);
            let model = OneClass::new(nu).tolerance(tolerance);
            let fit = model.oversight(oversight).fit_weighted(x, weights)?;
            (Form::OneClass(fit.model, nu), fit.report, fit.parts)
        }
        Targets::Classes(classes) => {
            let mut model = Classifier::new(match loss {
                Loss::Hinge => linear::Loss::Hinge,
                Loss::Logistic => linear::Loss::Logistic,
                Loss::CrammerSinger => linear::Loss::CrammerSinger,
                _ => linear::Loss::SquaredHinge,
            });
            if options.class_weights.balanced {
                model = model.balanced();
            }
            if options.solver.allows_any_class_count {
                model = model.any_class_count();
            }
            if !options.solver.weighs_the_rest {
                model = model.unweighted_rest();
            }
            for (class, weight) in problem.class_weights()? {
                model = model.class_weight(class, weight);
            }
            let model = model.c(c).penalty(penalty).intercept(intercept).tolerance(tolerance);
            let model = model.method(method).seed(seed);
            let fit = model.oversight(oversight).fit_weighted(x, classes, weights)?;
            let class_weights = options.class_weights.clone();
            (Form::Classes(fit.model, objective, class_weights), fit.report, fit.parts)
        }
        Targets::Numbers(targets) => {
            let (scaled, own) = problem.epsilon();
            let model = Regressor::new(match loss {
                Loss::Absolute => RegressionLoss::Absolute,
                _ => RegressionLoss::Squared,
            });
            let model = model.c(c).penalty(penalty).intercept(intercept).tolerance(tolerance);
            let model = model.method(method).seed(seed);
            let fit =
                model.epsilon(scaled).oversight(oversight).fit_weighted(x, targets, weights)?;
            (Form::Numbers(fit.model, objective, own), fit.report, fit.parts)
        }
    };
    let support_vectors = parts.iter().map(|part| part.support_vectors).sum();
    let iterations = parts.iter().map(|part| part.iterations).collect();
    Ok((Arc::new(Linear { tolerance, report, support_vectors, form, iterations }), report.status))
}

impl Linear {
    fn planes(&self) -> &linear::Functions {
        match &self.form {
            Form::Classes(model, ..) => model.functions(),
            Form::Numbers(model, ..) => model.functions(),
            Form::OneClass(model, _) => model.functions(),
        }
    }
}

impl Model for Linear {
    fn kind(&self) -> KindInfo {
        KIND.info
    }

    fn task(&self) -> Task {
        match self.form {
            Form::Classes(..) => Task::Classify,
            Form::Numbers(..) => Task::Regress,
            Form::OneClass(..) => Task::OneClass,
        }
    }

    fn classes(&self) -> &[u32] {
        match &self.form {
            Form::Classes(model, ..) => model.classes(),
            Form::Numbers(..) => &[],
            Form::OneClass(..) => &OUTLIER_AND_INLIER,
        }
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        Ok(match &self.form {
            Form::Classes(model, ..) => model.predict(x)?.into(),
            Form::Numbers(model, ..) => model.predict(x)?.into(),
            Form::OneClass(model, _) => model.predict(x)?.into(),
        })
    }

    fn has_margins(&self) -> bool {
        let Form::Classes(model, Objective { loss, .. }, _) = &self.form else { return false };
        model.classes().len() == 2 && matches!(loss, Loss::Hinge | Loss::SquaredHinge)
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        Ok(self.planes().scores(x)?)
    }

    fn has_probabilities(&self) -> bool {
        matches!(&self.form, Form::Classes(model, ..) if model.loss() == linear::Loss::Logistic)
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        match &self.form {
            Form::Classes(model, ..) if self.has_probabilities() => {
                Ok((model.predict(x)?, model.probabilities(x)?))
            }
            _ => Err(Error::NoProbabilities),
        }
    }

    fn summary(&self) -> Summary {
        let settings = match &self.form {
            Form::Classes(_, objective, weights) => objective.summary().and(weights.into()),
            Form::Numbers(_, objective, epsilon) => objective.summary().with("epsilon", epsilon),
            Form::OneClass(_, nu) => Summary::of("nu", nu),
        };
        settings
            .with_some("probability", self.has_probabilities().then_some(true))
            .with("tolerance", self.tolerance)
            .with("status", self.report.status)
            .and(certificate(self.report.certificate))
            .with("support_vectors", self.support_vectors)
            .with("nonzero_weights", self.planes().weights().iter().filter(|&&w| w != 0.0).count())
            .with("iterations", self.report.iterations)
            .with("fit_seconds", self.report.elapsed.as_secs_f64())
    }

    fn iterations(&self) -> &[u64] {
        &self.iterations
    }

    fn functions(&self) -> Functions<'_> {
        let planes = self.planes();
        Box::new(planes.biases().iter().enumerate().map(move |(number, &bias)| {
            let own = planes.weights().iter().copied().skip(number).step_by(planes.count());
            let weights = planes.columns().iter().map(|&column| column as usize).zip(own).collect();
            Function { weights: Some(weights), bias, ..Function::default() }
        }))
    }

    fn check(&self, x: MatrixView<'_>, targets: &Targets, weights: &[f64]) -> Result<Check, Error> {
        let found = match &self.form {
            Form::Classes(model, ..) => model.certify_weighted(x, targets.classes()?, weights)?,
            Form::Numbers(model, ..) => model.certify_weighted(x, targets.numbers()?, weights)?,
            Form::OneClass(model, _) => model.certify_weighted(x, weights)?,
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
