mod failpoint;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar};
use mercer_monitor::{Limits, Observer, Oversight, Progress};
use mercer_pipeline::Criterion;
use mercer_report::Trace;

use crate::interrupt;
use crate::text::number;

/// Shows the solver's progress, and passes Ctrl-C on to it.
pub(crate) struct Watcher {
    pub(crate) bar: ProgressBar,
    pub(crate) criterion: Criterion,
    /// For `--report`.
    pub(crate) trace: Option<Arc<Trace>>,
}

impl Watcher {
    pub(crate) fn new(bar: ProgressBar) -> Self {
        Self { bar, criterion: Criterion::Tolerance, trace: None }
    }

    /// One that counts epochs, and shows the loss.
    pub(crate) fn of_network(bar: ProgressBar) -> Self {
        Self { criterion: Criterion::Epochs, ..Self::new(bar) }
    }

    pub(crate) fn within(self, limits: Limits) -> Oversight {
        Oversight { limits, observer: Some(Arc::new(self)) }
    }
}

impl Observer for Watcher {
    fn observe(&self, progress: &Progress) -> ControlFlow<()> {
        failpoint::note_look(progress.iterations);
        self.trace.iter().for_each(|trace| trace.record(progress));
        // The bar's position is the tick last shown, so that most calls format nothing.
        let tick = progress.elapsed.as_millis() as u64 / 100;
        if tick != self.bar.position() {
            let Progress { iterations, violation, solved, problems, .. } = *progress;
            self.bar.set_position(tick);
            let done = match (self.criterion, problems) {
                (Criterion::CrossValidation, _) => format!(": {}%", 100 * solved / problems.max(1)),
                (Criterion::Epochs, _) => {
                    format!(": {solved} of {problems} epochs, loss {}", number(violation, 3))
                }
                (_, 1) => format!(": {iterations} steps, violation {}", number(violation, 2)),
                _ => format!(": {solved} of {problems} problems, {iterations} steps"),
            };
            let left = time_left(solved, problems, progress.elapsed);
            let left = left.map(|left| format!(", about {} left", HumanDuration(left)));
            self.bar.set_message(done + &left.unwrap_or_default());
        }
        unless_interrupted()
    }
}

/// At the pace so far, once that has had a second to show.
fn time_left(done: usize, all: usize, elapsed: Duration) -> Option<Duration> {
    let seconds = elapsed.as_secs_f64() * all.checked_sub(done)? as f64 / done as f64;
    Duration::try_from_secs_f64(seconds).ok().filter(|left| elapsed.min(*left).as_secs() >= 1)
}

/// Shows how many `things` are done, and passes Ctrl-C on.
pub(crate) fn counter(things: &'static str, bar: &ProgressBar) -> Arc<dyn Observer> {
    let bar = bar.downgrade();
    Arc::new(move |progress: &Progress| {
        if let Some(bar) = bar.upgrade() {
            bar.set_message(format!(": {} of {} {things}", progress.iterations, progress.problems));
        }
        unless_interrupted()
    })
}

pub(crate) fn unless_interrupted() -> ControlFlow<()> {
    if interrupt::is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_done_leaves_three_times_as_long() {
        let left = |done| time_left(done, 8, Duration::from_secs(10)).map(|left| left.as_secs());
        assert_eq!([0, 2, 8, 9].map(left), [None, Some(30), None, None]);
    }
}
