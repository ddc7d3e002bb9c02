//! The warning for a fit that did not succeed.

use mercer_monitor::Status;
use mercer_pipeline::{Criterion, Settings};

pub(super) fn warning(status: Status, settings: &Settings) -> Option<&'static str> {
    let Settings { model, options, .. } = settings;
    Some(match (status, model.info.criterion) {
        (Status::Optimal | Status::Stationary | Status::Trained, _) => return None,
        (Status::IterationLimit, Criterion::Separation)
            if !(options.average && options.shuffle) =>
        {
            "the passes ran out before the rows were separated; on such data, --average with \
             --shuffle usually predicts far better"
        }
        (_, Criterion::Separation) => "training stopped before the rows were separated",
        (Status::TimeLimit | Status::Cancelled, Criterion::CrossValidation) => {
            "training was stopped, so the blend has only what was fitted by then"
        }
        (_, Criterion::CrossValidation) => {
            "a model in the blend stopped short; see the leaderboard"
        }
        (Status::NotFinite, _) => {
            "the loss turned NaN or infinite, so the last good weights were kept; lower --learning-rate"
        }
        (_, Criterion::Epochs) => "training was stopped before its last epoch",
        (Status::PrecisionLimit, _) => {
            "precision ran out before the tolerance was met; scale the features, or lower -c"
        }
        (Status::IterationLimit, _) => "the iteration limit came before the tolerance was met",
        (Status::TimeLimit, _) => "the time limit came before the tolerance was met",
        (Status::Cancelled, _) => "the fit was cancelled before the tolerance was met",
        (Status::Infeasible, _) if options.nu.is_some() => {
            "the classes overlap too much to leave a margin at this ν; raise --nu"
        }
        (Status::Infeasible, _) => {
            "the data is not separable with this kernel, or fits no tube this narrow; give a finite -c"
        }
        (Status::Unbounded | Status::NotConvex, _) => {
            "the problem has no optimum that the solver can reach"
        }
    })
}
