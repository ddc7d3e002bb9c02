//! Ctrl-C ends the process at once, except while there is work to save. Then it only makes a
//! request, and a second Ctrl-C ends the process. No signal leaves a half-written file.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use mercer_store::{CtrlC, discard_drafts, discard_drafts_on_signals};

use crate::error::Exit;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static DEFERRED: AtomicBool = AtomicBool::new(false);

/// To be called before any thread is started.
pub(crate) fn listen() -> Result<(), ctrlc::Error> {
    discard_drafts_on_signals(CtrlC::IsHandled).map_err(ctrlc::Error::System)?;
    ctrlc::set_handler(|| {
        if REQUESTED.swap(true, SeqCst) || !DEFERRED.load(SeqCst) {
            discard_drafts(|| std::process::exit(Exit::Interrupted as i32));
        }
    })
}

pub(crate) fn is_requested() -> bool {
    REQUESTED.load(SeqCst)
}

impl Exit {
    pub(crate) fn after_fit(is_success: bool) -> Self {
        match is_success {
            false => Self::StoppedShort,
            true if is_requested() => Self::Interrupted,
            true => Self::Success,
        }
    }
}

/// Takes a request as answered, so that later work can be interrupted anew.
pub(crate) fn forget() {
    REQUESTED.store(false, SeqCst);
}

/// Runs `work`, which must watch [`is_requested`] and end soon after.
pub(crate) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    DEFERRED.store(true, SeqCst);
    let result = work();
    DEFERRED.store(false, SeqCst);
    result
}
