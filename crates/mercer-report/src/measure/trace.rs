use std::sync::Mutex;

use mercer_monitor::Progress;

/// With this many, every other one is dropped, and half as many are taken from then on.
const MOST_SAMPLES: usize = 512;

/// How a fit went, in bounded memory. The fit's observer hands it each [`Progress`].
#[derive(Debug, Default)]
pub struct Trace(Mutex<Record>);

#[derive(Debug, Default)]
struct Record {
    samples: Vec<Sample>,
    latest: Option<Sample>,
    changes: usize,
    halvings: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) seconds: f64,
    pub(crate) iterations: u64,
    pub(crate) violation: f64,
    pub(crate) solved: usize,
    pub(crate) problems: usize,
}

impl Trace {
    /// Keeps `progress`, if it is news.
    pub fn record(&self, progress: &Progress) {
        // No solver waits for the record: another thread is adding much the same.
        let Ok(mut record) = self.0.try_lock() else { return };
        let &Progress { iterations, violation, solved, problems, elapsed, .. } = progress;
        if record.latest.is_some_and(|last| (last.violation, last.solved) == (violation, solved)) {
            return;
        }
        let sample =
            Sample { seconds: elapsed.as_secs_f64(), iterations, violation, solved, problems };
        if record.changes.trailing_zeros() >= record.halvings {
            record.samples.push(sample);
        }
        (record.latest, record.changes) = (Some(sample), record.changes + 1);
        if record.samples.len() == MOST_SAMPLES {
            record.samples = record.samples.iter().copied().step_by(2).collect();
            record.halvings += 1;
        }
    }

    pub(crate) fn samples(&self) -> Vec<Sample> {
        self.0.lock().map(|record| record.samples.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use mercer_monitor::Monitor;

    use super::*;

    #[test]
    fn a_long_fit_is_thinned_evenly() {
        let (trace, mut progress) = (Trace::default(), Monitor::default().progress());
        for step in 0..20_000 {
            progress.violation = f64::from(step / 2);
            trace.record(&progress);
        }
        let kept = trace.samples().into_iter().map(|sample| sample.violation);
        assert!(kept.eq((0..10_000).step_by(32).map(f64::from)));
    }
}
