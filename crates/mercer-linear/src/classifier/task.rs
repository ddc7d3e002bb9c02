//! Turns classes into problems, for fitting and for checking alike.

use mercer_data::Classes;
use mercer_linalg::threads::par_map;
use mercer_monitor::Monitor;
use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::problem::{Objective, Problem};
use crate::settings::Settings;
use crate::solver::{self, CrammerSinger, Run};
use crate::term::{LossKind, Term};
use crate::trained::Trained;
use crate::{Certificate, Error, Loss, Method, Part};

/// The class and the weight of each row that counts.
pub(super) type Targets = [(usize, f64)];

pub(super) fn targets<L: PartialOrd + Clone>(
    classes: &Classes<L>,
    labels: &[L],
    kept: &[usize],
    weights: &[f64],
) -> Result<Box<Targets>, Error> {
    let target = |&row: &usize| Some((classes.index_of(&labels[row])?, weights[row]));
    kept.iter().map(target).collect::<Option<_>>().ok_or(Error::NotTrainingData)
}

/// What a classifier minimises.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) loss: Loss,
    pub(super) objective: Objective,
    pub(super) class_weights: Vec<f64>,
    pub(super) weighs_the_rest: bool,
}

impl Task {
    pub(super) fn check(&self, method: Method) -> Result<(), Error> {
        if self.loss == Loss::CrammerSinger
            && (method == Method::Newton || !self.objective.has_box_dual())
        {
            let needs = "the dual method, the L2 penalty, and no free intercept";
            return Err(Error::Combination { what: "Crammer and Singer's loss", needs });
        }
        let are_positive = self.class_weights.iter().all(|weight| *weight > 0.0);
        are_positive.then_some(()).ok_or(Error::Overflow)?;
        self.objective.check(self.kind(), method)
    }

    /// Two classes share one function.
    pub(super) fn functions(&self) -> usize {
        if self.class_weights.len() == 2 { 1 } else { self.class_weights.len() }
    }

    pub(super) fn problems(&self) -> usize {
        if self.loss == Loss::CrammerSinger { 1 } else { self.functions() }
    }

    fn is_joint(&self) -> bool {
        self.problems() < self.functions()
    }

    fn kind(&self) -> LossKind {
        match self.loss {
            Loss::Hinge | Loss::CrammerSinger => LossKind::Linear,
            Loss::SquaredHinge => LossKind::Squared,
            Loss::Logistic => LossKind::Logistic,
        }
    }

    /// With two classes, Crammer and Singer's functions are ∓f/2. Their objective is then half that
    /// of the hinge for f, with twice the C.
    fn scale(&self) -> f64 {
        if self.loss == Loss::CrammerSinger && !self.is_joint() { 2.0 } else { 1.0 }
    }

    fn reduced(&self, certificate: Certificate) -> Certificate {
        let factor = self.scale();
        Certificate::new(certificate.primal_objective / factor, certificate.duality_gap / factor)
    }

    fn problem<'a>(&self, design: &'a Design, targets: &Targets, number: usize) -> Problem<'a> {
        let is_pair = self.functions() == 1;
        let (kind, c) = (self.kind(), self.objective.c * self.scale());
        let term = |&(class, weight): &(usize, f64)| {
            let is_positive = class == if is_pair { 1 } else { number };
            let is_weighted = is_pair || self.weighs_the_rest || is_positive;
            let class_weight = if is_weighted { self.class_weights[class] } else { 1.0 };
            Term::of_class(kind, is_positive, c * class_weight * weight)
        };
        let (terms, workers) =
            (targets.iter().map(term).collect(), design.workers(self.problems()));
        Problem { design, objective: self.objective, terms, workers }
    }

    fn joint<'a>(&self, design: &'a Design, targets: &Targets) -> CrammerSinger<'a> {
        let (c, class_weights) = (self.objective.c, &self.class_weights);
        let rows =
            targets.iter().map(|&(class, weight)| (class, c * class_weights[class] * weight));
        CrammerSinger { design, classes: self.functions(), rows: rows.collect() }
    }

    pub(super) fn solve(
        &self,
        mut design: Design,
        targets: &Targets,
        start: Option<&Trained>,
        settings: &Settings,
        monitor: &Monitor<'_>,
    ) -> Result<(Trained, Vec<Part>), Error> {
        let (solved, mut parts) = if self.is_joint() {
            let (solved, part) = self.joint(&design, targets).solve(Run::new(settings, monitor))?;
            (solved, vec![part])
        } else {
            solver::prepare(&mut design, self.objective, self.problems());
            solver::solve_all(self.problems(), &design, settings, monitor, &|number| {
                let start = start.map(|start| start.weights(number, &design));
                (self.problem(&design, targets, number), start)
            })?
        };
        parts.iter_mut().for_each(|part| part.certificate = self.reduced(part.certificate));
        Ok((Trained::new(&design, solved, 0.0)?, parts))
    }

    pub(super) fn certify(
        &self,
        design: &Design,
        targets: &Targets,
        trained: &Trained,
    ) -> Result<Certificate, Error> {
        trained.check_training_data(design)?;
        if self.is_joint() {
            return Ok(self.joint(design, targets).certify(trained));
        }
        let certify = |number| {
            let weights = trained.weights(number, design);
            self.problem(design, targets, number).certify(&weights, trained.beta(number))
        };
        Ok(self.reduced(par_map(0..self.problems(), certify).into_iter().sum()))
    }
}
