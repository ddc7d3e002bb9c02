//! Trying again after a failure that may pass, on huggingface_hub's schedule.

use std::ops::ControlFlow;
use std::thread;
use std::time::{Duration, Instant};

use super::Hub;
use crate::Error;

/// Before each retry.
const PAUSES: [Duration; 5] = {
    let seconds = Duration::from_secs;
    [seconds(1), seconds(2), seconds(4), seconds(8), seconds(8)]
};
/// The longest that a server may ask for. The hub's rate limits last five minutes.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// How often a pause looks for a cancellation.
const POLL: Duration = Duration::from_millis(50);

pub(super) type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A failure that may pass.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Transient {
    pub(super) cause: String,
    /// What the server asks for.
    pub(super) pause: Option<Duration>,
}

/// The bytes of a download so far, and in all if that is known.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) received: u64,
    pub(super) total: Option<u64>,
}

impl Progress {
    /// Tells the watcher, and fails if that cancels.
    pub(super) fn report(&self, hub: &Hub) -> Result<(), Error> {
        match hub.watcher.as_ref().map(|watch| watch(self.received, self.total)) {
            Some(ControlFlow::Break(())) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

/// Repeats `attempt` while its failure is [`Transient`]. One that receives something is repeated at
/// once, and starts the count of retries afresh.
pub(super) fn retried<T>(
    hub: &Hub,
    mut attempt: impl FnMut(&mut Progress) -> Outcome<T>,
) -> Outcome<T> {
    let (mut progress, mut pauses, mut first_cause) = (Progress::default(), PAUSES.iter(), None);
    loop {
        let before = progress.received;
        let failure = match attempt(&mut progress) {
            Err(failure) if !failure.is::<Error>() => failure,
            outcome => return outcome,
        };
        let pause = match failure.downcast_ref::<Transient>() {
            Some(_) if progress.received > before => {
                pauses = PAUSES.iter();
                Some(Duration::ZERO)
            }
            Some(Transient { pause: asked, .. }) => {
                pauses.next().map(|&own| asked.unwrap_or(own.min(hub.timeout)))
            }
            None => None,
        };
        match (pause, &first_cause) {
            (Some(pause), _) if pause > LONGEST_PAUSE => {
                return Err(format!("{failure}; try again in {} s", pause.as_secs()).into());
            }
            (Some(pause), _) => wait(pause, hub, &progress)?,
            (None, Some(first)) if *first != failure.to_string() => {
                return Err(format!("{first}; and on trying again, {failure}").into());
            }
            (None, _) => return Err(failure),
        }
        first_cause.get_or_insert(failure.to_string());
    }
}

fn wait(pause: Duration, hub: &Hub, progress: &Progress) -> Result<(), Error> {
    let start = Instant::now();
    while let Some(left) = pause.checked_sub(start.elapsed()) {
        progress.report(hub)?;
        thread::sleep(left.min(POLL));
    }
    Ok(())
}
