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

use super::{Fitted, Kind, load};
use crate::encoder::Truth;
use crate::job::Job;
use crate::model::{Function, Functions, Model, OUTSIDE_AND_INSIDE};
use crate::tuning::{Candidate, Contest, Standings};
use crate::{Check, ClassWeights, Error, Facts, Intercept, Loss, Options, Penalty, Sides, Task};

const SECTION: Section = Section::required(KIND.name, 1);
const USUAL_C: f64 = 1.0;

pub(super) const KIND: Kind = Kind {
    name: "linear",
    summary: "A linear SVM or logistic regression, for very many rows or features",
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
    default_kernel: None,
    check,
    fit,
    tune: Some(tune),
    load: |file| load::<Linear>(file, SECTION),
};

#[derive(Serialize, Deserialize)]
struct Linear {
    tolerance: f64,
    report: Report,
    /// Summed over the classes.
    support_vectors: usize,
    machine: Machine,
    #[serde(skip)]
    iterations: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
enum Machine {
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
        Self { loss, penalty, intercept, c: options.c.unwrap_or(USUAL_C) }
    }

    fn facts(self) -> Facts {
        let intercept = match self.intercept {
            Intercept::Penalised(constant) => json!(constant),
            other => json!(other),
        };
        (Facts::of("loss", self.loss).with("penalty", self.penalty))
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

fn tune(contest: &Contest<'_>) -> Result<Standings, Error> {
    let usual = || (-4..=4).map(|power| 4f64.powi(power)).collect();
    let costs: Vec<f64> = contest.study.settings.options.c.map_or_else(usual, |c| vec![c]);
    let candidate = |c| Candidate { c: Some(c), ..Candidate::default() };
    contest.race_against(costs.into_iter().map(candidate).collect(), Some(&candidate(USUAL_C)))
}

fn fit(job: &Job<'_>) -> Fitted {
    let (&Job { options, x, weights, seed, .. }, task) = (job, job.encoder.task());
    let objective @ Objective { loss, penalty, intercept, c } = Objective::new(options, task);
    let tolerance = options.tolerance.unwrap_or(1e-4);
    let (machine, report, parts) = match job.truth {
        _ if task == Task::OneClass => {
            let nu = options.nu.unwrap_or(0.5);
            let fit = OneClass::new(nu)
                .tolerance(tolerance)
                .oversight(job.oversight.clone())
                .fit_weighted(x, weights)?;
            (Machine::OneClass(fit.model, nu), fit.report, fit.parts)
        }
        Truth::Classes(classes) => {
            let mut model = Classifier::new(match loss {
                Loss::Hinge => linear::Loss::Hinge,
                Loss::Logistic => linear::Loss::Logistic,
                Loss::CrammerSinger => linear::Loss::CrammerSinger,
                _ => linear::Loss::SquaredHinge,
            });
            if options.class_weights.balanced {
                model = model.balanced();
            }
            if job.details.allows_any_class_count {
                model = model.any_class_count();
            }
            if !job.details.weighs_the_rest {
                model = model.unweighted_rest();
            }
            for (class, weight) in job.class_weights()? {
                model = model.class_weight(class, weight);
            }
            let model = model.c(c).penalty(penalty).intercept(intercept).tolerance(tolerance);
            let fit = model
                .method(job.details.method)
                .seed(seed)
                .oversight(job.oversight.clone())
                .fit_weighted(x, classes, weights)?;
            let class_weights = options.class_weights.clone();
            (Machine::Classes(fit.model, objective, class_weights), fit.report, fit.parts)
        }
        Truth::Numbers(targets) => {
            let (scaled, own) = job.epsilon();
            let model = Regressor::new(match loss {
                Loss::Absolute => RegressionLoss::Absolute,
                _ => RegressionLoss::Squared,
            });
            let model = model.c(c).penalty(penalty).intercept(intercept).tolerance(tolerance);
            let fit = model
                .method(job.details.method)
                .seed(seed)
                .epsilon(scaled)
                .oversight(job.oversight.clone())
                .fit_weighted(x, targets, weights)?;
            (Machine::Numbers(fit.model, objective, own), fit.report, fit.parts)
        }
    };
    let support_vectors = parts.iter().map(|part| part.support_vectors).sum();
    let iterations = parts.iter().map(|part| part.iterations).collect();
    Ok((
        Arc::new(Linear { tolerance, report, support_vectors, machine, iterations }),
        report.status,
    ))
}

impl Linear {
    fn planes(&self) -> &linear::Functions {
        match &self.machine {
            Machine::Classes(model, ..) => model.functions(),
            Machine::Numbers(model, ..) => model.functions(),
            Machine::OneClass(model, _) => model.functions(),
        }
    }
}

impl Model for Linear {
    fn name(&self) -> &'static str {
        KIND.name
    }

    fn task(&self) -> Task {
        match self.machine {
            Machine::Classes(..) => Task::Classify,
            Machine::Numbers(..) => Task::Regress,
            Machine::OneClass(..) => Task::OneClass,
        }
    }

    fn classes(&self) -> &[u32] {
        match &self.machine {
            Machine::Classes(model, ..) => model.classes(),
            Machine::Numbers(..) => &[],
            Machine::OneClass(..) => &OUTSIDE_AND_INSIDE,
        }
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Truth, Error> {
        Ok(match &self.machine {
            Machine::Classes(model, ..) => model.predict(x)?.into(),
            Machine::Numbers(model, ..) => model.predict(x)?.into(),
            Machine::OneClass(model, _) => model.predict(x)?.into(),
        })
    }

    fn function_count(&self) -> usize {
        self.planes().count()
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        Ok(self.planes().scores(x)?)
    }

    fn has_probabilities(&self) -> bool {
        matches!(&self.machine, Machine::Classes(model, ..) if model.loss() == linear::Loss::Logistic)
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let Machine::Classes(model, ..) = &self.machine else { return Err(Error::NoProbabilities) };
        Ok((model.predict(x)?, model.probabilities(x)?))
    }

    fn facts(&self) -> Facts {
        let settings = match &self.machine {
            Machine::Classes(_, objective, weights) => objective.facts().and(weights.into()),
            Machine::Numbers(_, objective, epsilon) => objective.facts().with("epsilon", epsilon),
            Machine::OneClass(_, nu) => Facts::of("nu", nu),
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
            let sides = match &self.machine {
                Machine::Classes(model, ..) => Sides::of(model.classes(), number, planes.count()),
                _ => Sides::None,
            };
            Function { sides, weights: Some(weights), bias, ..Function::default() }
        }))
    }

    fn check(&self, x: MatrixView<'_>, truth: &Truth, weights: &[f64]) -> Result<Check, Error> {
        let found = match &self.machine {
            Machine::Classes(model, ..) => model.certify_weighted(x, truth.classes()?, weights)?,
            Machine::Numbers(model, ..) => model.certify_weighted(x, truth.numbers()?, weights)?,
            Machine::OneClass(model, _) => model.certify_weighted(x, weights)?,
        };
        Ok(Check::within(self.tolerance, found.relative_gap(), certificate(found)))
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}

fn certificate(certificate: Certificate) -> Facts {
    Facts::of("objective", 0.0 - certificate.dual_objective)
        .with("primal_objective", certificate.primal_objective)
        .with("duality_gap", certificate.duality_gap)
        .with("relative_gap", certificate.relative_gap())
}
