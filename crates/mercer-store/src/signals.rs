//! Signals that end the process are blocked, and one thread waits for them. It removes the drafts,
//! and then lets the signal do what it would have done.

use std::io;

/// What Ctrl-C does to a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CtrlC {
    /// The same as any other signal.
    Ends,
    /// The program has its own handler, which calls [`discard_drafts`](crate::discard_drafts).
    IsHandled,
}

/// Has SIGTERM, SIGHUP and their like remove any half-written file before they end the process. One
/// that is ignored, as SIGHUP is under `nohup`, stays ignored. Outside Unix this does nothing.
///
/// It is for the start of `main`: a thread that already exists would still take the signals.
pub fn discard_drafts_on_signals(_ctrl_c: CtrlC) -> io::Result<()> {
    #[cfg(unix)]
    unix::listen(_ctrl_c)?;
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::{fs, io, process, thread};

    use nix::sys::signal::Signal::{self, *};
    use nix::sys::signal::{SigSet, raise};

    use super::CtrlC;
    use crate::discard_drafts;

    /// Those that a user, a terminal, a scheduler or a resource limit sends.
    const FATAL: [Signal; 9] =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];

    pub(super) fn listen(ctrl_c: CtrlC) -> io::Result<()> {
        let ignored = ignored();
        let signals: SigSet = (FATAL.into_iter())
            .filter(|&signal| signal != SIGINT || ctrl_c == CtrlC::Ends)
            .filter(|&signal| ignored & (1 << (signal as i32 - 1)) == 0)
            .collect();
        signals.thread_block()?;
        thread::Builder::new()
            .name("signals".into())
            .spawn(move || signals.wait().map(|signal| discard_drafts(|| end_by(signal))))?;
        Ok(())
    }

    /// A bit for each signal that must not be blocked. Linux delivers a blocked signal even if it is
    /// ignored, where macOS and the BSDs drop it.
    fn ignored() -> u128 {
        if cfg!(not(target_os = "linux")) {
            return 0;
        }
        let status = fs::read("/proc/self/status").unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(u128::MAX)
    }

    fn end_by(signal: Signal) {
        let _ = SigSet::from(signal).thread_unblock().and_then(|()| raise(signal));
        // A container's first process survives its own signals.
        process::exit(128 + signal as i32);
    }
}
