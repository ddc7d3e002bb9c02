mod failpoint;

use std::ops::ControlFlow;
use std::sync::Arc;

use indicatif::ProgressBar;
use mercer_monitor::{Limits, Observer, Oversight, Progress};
use mercer_report::Trace;

use crate::interrupt;
use crate::text::number;

/// Shows the solver's progress, and passes Ctrl-C on to it.
pub(crate) struct Watcher {
    pub(crate) bar: ProgressBar,
    pub(crate) is_network: bool,
    /// For `--report`.
    pub(crate) trace: Option<Arc<Trace>>,
}

impl Watcher {
    pub(crate) fn new(bar: ProgressBar) -> Self {
        Self { bar, is_network: false, trace: None }
    }

    /// One that counts epochs, and shows the loss.
    pub(crate) fn of_network(bar: ProgressBar) -> Self {
        Self { is_network: true, ..Self::new(bar) }
    }

    pub(crate) fn within(self, limits: Limits) -> Oversight {
        Oversight { limits, observer: Some(Arc::new(self)) }
    }
}

impl Observer for Watcher {
    fn observe(&self, progress: &Progress) -> ControlFlow<()> {
        failpoint::note_look();
        self.trace.iter().for_each(|trace| trace.record(progress));
        // The bar's position is the tick last shown, so that most calls format nothing.
        let tick = progress.elapsed.as_millis() as u64 / 100;
        if tick != self.bar.position() {
            let Progress { iterations, violation, solved, problems, .. } = *progress;
            self.bar.set_position(tick);
            self.bar.set_message(match problems {
                _ if self.is_network => {
                    format!(": {solved} of {problems} epochs, loss {}", number(violation, 3))
                }
                1 => format!(": {iterations} steps, violation {}", number(violation, 2)),
                _ => format!(": {solved} of {problems} problems, {iterations} steps"),
            });
        }
        unless_interrupted()
    }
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
