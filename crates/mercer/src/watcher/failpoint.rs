//! Lets a test choose the moment of Ctrl-C, and count what follows it.
//!
//! With `MERCER_PAUSE_AT=N`, each time that a solver looks at its observer is told on standard error,
//! with the steps so far. From the Nth on, a look waits for Ctrl-C, and the next outlasts the time
//! that a cancelled solver has for measuring. So the outcome does not depend on the machine's speed.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Duration;

use crate::interrupt;

static PAUSE_AT: LazyLock<Option<u64>> =
    LazyLock::new(|| std::env::var("MERCER_PAUSE_AT").ok()?.parse().ok());
static LOOKS: AtomicU64 = AtomicU64::new(1);
static HAS_PAUSED: AtomicBool = AtomicBool::new(false);

pub(super) fn note_look(steps: u64) {
    let Some(pause_at) = *PAUSE_AT else { return };
    let pauses = LOOKS.fetch_add(1, SeqCst) >= pause_at && !interrupt::is_requested();
    let _ = writeln!(io::stderr(), "{} {steps}", if pauses { "paused" } else { "look" });
    while pauses && !interrupt::is_requested() {
        sleep(Duration::from_millis(1));
    }
    if HAS_PAUSED.swap(pauses, SeqCst) {
        sleep(Duration::from_millis(250));
    }
}
