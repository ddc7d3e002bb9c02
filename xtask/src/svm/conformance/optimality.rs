//! Before the naive judge, Mercer's solution is feasible, is what its certificate says, and is no
//! worse than LIBSVM's.

use anyhow::{Result, ensure};
use mercer_svm::{Report, Status};

use super::cases::{self, Case};
use super::judge::{Machine, Verdict, judge};
use super::libsvm;
use crate::conformance::Checks;
use crate::data::Data;
use crate::python::Python;
use crate::rows::{Rows, Split};
use crate::svm::problem::{Model, Settings};

/// How much worse than LIBSVM's an objective may be, relative to it.
const SLACK: f64 = 1e-6;
/// How far a certificate's objectives may lie from the judge's, relative to them.
const CERTIFICATE_SLACK: f64 = 1e-6;

pub(super) fn run(checks: &mut Checks, data: &Data, python: &Python) {
    for case in cases::convex(checks.is_full()) {
        checks.check(&format!("optimum, {case}"), || no_worse_than_libsvm(&case, data, python));
    }
    for case in cases::indefinite() {
        checks.check(&format!("KKT conditions, {case}"), || stationary(&case, data));
    }
}

fn no_worse_than_libsvm(case: &Case, data: &Data, python: &Python) -> Result<String> {
    let (settings, Split { train, test }) = (&case.settings, case.load(data)?);
    let (report, ours) = judged_fit(settings, &train)?;
    let status = report.status;
    // Where even the judge's rounding exceeds the tolerance, saying so is the right answer.
    let is_past_f64 = ours.iter().any(|it| it.verdict.rounding > settings.tolerance);
    let ended_well = status == Status::Optimal || status == Status::PrecisionLimit && is_past_f64;
    ensure!(ended_well, "status {status}");
    ensure!(report.certificate.duality_gap.is_some(), "a convex problem has no duality gap");

    let theirs = libsvm::solve(python, settings, &train, &test)?.machines;
    let pairs = ours.iter().map(|it| it.classes);
    ensure!(pairs.eq(theirs.iter().map(|it| it.classes)), "the pairs of classes differ");
    let mut worst = f64::NEG_INFINITY;
    for (ours, theirs) in ours.iter().zip(&theirs) {
        // A Σβ that has drifted from 0 buys objective at the rate b, so each side pays it back.
        let repaired = |verdict: &Verdict| verdict.objective + ours.bias * verdict.imbalance;
        let reference = repaired(&judge(settings, &train, theirs, ours.bias)?);
        let objective = repaired(&ours.verdict);
        let excess = (objective - reference) / reference.abs();
        ensure!(excess <= SLACK, "objective {objective} against LIBSVM's {reference}");
        worst = worst.max(excess);
    }
    Ok(format!("{status}, objective {worst:+.1e} from LIBSVM's"))
}

fn stationary(case: &Case, data: &Data) -> Result<String> {
    let (report, _) = judged_fit(&case.settings, &case.load(data)?.train)?;
    ensure!(report.status == Status::Stationary, "status {}", report.status);
    ensure!(report.certificate.duality_gap.is_none(), "a duality gap without convexity");
    Ok(format!("violation {:.1e}", report.certificate.kkt_violation))
}

struct Judged {
    classes: Option<(f64, f64)>,
    bias: f64,
    verdict: Verdict,
}

/// Fits, and checks all that needs no LIBSVM.
fn judged_fit(settings: &Settings, train: &Rows) -> Result<(Report, Vec<Judged>)> {
    let (model, report) = settings.fit(train)?;
    let mut judged = Vec::new();
    for (machine, bias) in machines(&model) {
        let verdict = judge(settings, train, &machine, bias)?;
        let Verdict { is_in_box, imbalance, mass, kkt_violation, rounding, .. } = verdict;
        ensure!(is_in_box, "a coefficient lies outside its box");
        ensure!(imbalance.abs() <= 1e-12 * mass, "Σαy is {imbalance:e} where Σα is {mass:e}");
        if report.status.is_success() {
            let is_met = kkt_violation <= settings.tolerance + rounding;
            ensure!(is_met, "{} with a KKT violation of {kkt_violation:e}", report.status);
        }
        judged.push(Judged { classes: machine.classes, bias, verdict });
    }
    check_certificate(&report, &judged, settings.tolerance)?;
    Ok((report, judged))
}

fn check_certificate(report: &Report, judged: &[Judged], tolerance: f64) -> Result<()> {
    let each = |term: fn(&Verdict) -> f64| judged.iter().map(move |it| term(&it.verdict));
    let agree = |name: &str, stated: f64, judged: f64, allowed: f64| {
        ensure!(
            (stated - judged).abs() <= allowed,
            "{name} is stated as {stated}, but is {judged}"
        );
        Ok(())
    };
    let (dual, primal): (f64, f64) = (each(|it| -it.objective).sum(), each(|it| it.primal).sum());
    let rounding: f64 = each(|it| it.rounding * it.total_cost).sum();
    let allowed = CERTIFICATE_SLACK * dual.abs() + rounding;

    let certificate = &report.certificate;
    agree("the dual objective", certificate.dual_objective, dual, allowed)?;
    agree("the primal objective", certificate.primal_objective, primal, allowed)?;
    if let Some(gap) = certificate.duality_gap {
        agree("the duality gap", gap, primal - dual, allowed)?;
    }
    let violation = each(|it| it.kkt_violation).fold(0.0, f64::max);
    let allowed = tolerance / 100.0 + each(|it| it.rounding).fold(0.0, f64::max);
    agree("the KKT violation", certificate.kkt_violation, violation, allowed)
}

/// Each machine of the model, with its bias.
fn machines(model: &Model) -> Vec<(Machine, f64)> {
    let machine = |classes, support: &[usize], betas: &[f64]| Machine {
        classes,
        terms: support.iter().copied().zip(betas.iter().copied()).collect(),
    };
    match model {
        Model::OneClass(_) => unreachable!("no case has one class"),
        Model::Regressor(model) => {
            vec![(machine(None, model.support(), model.coefficients()), model.bias())]
        }
        Model::Classifier(model) => model
            .pairs()
            .map(|pair| {
                let classes = Some((*pair.classes().0, *pair.classes().1));
                (machine(classes, &pair.support(), pair.coefficients()), pair.bias())
            })
            .collect(),
    }
}
