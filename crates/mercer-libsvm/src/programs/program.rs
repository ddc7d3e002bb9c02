//! What every executable does around its work.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use mercer_store::{CtrlC, Escaping, discard_drafts_on_signals};

use crate::Error;

/// Where a program prints.
pub(crate) struct Console<'a> {
    pub(crate) out: &'a mut dyn Write,
    pub(crate) err: &'a mut dyn Write,
}

impl Console<'_> {
    /// The same, but for standard output if `is_quiet`.
    pub(crate) fn quiet_if(&mut self, is_quiet: bool) -> Console<'_> {
        // A sink has no size, so nothing leaks.
        let sink = Box::leak(Box::new(io::sink()));
        Console { out: if is_quiet { sink } else { self.out }, err: self.err }
    }
}

/// One executable.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    /// Printed after a mistake in the arguments.
    pub(crate) help: &'static str,
    /// Its work, given the arguments that follow its name.
    pub(crate) work: fn(&[OsString], &mut Console<'_>) -> Result<(), Error>,
}

impl Program {
    /// Runs it with the process's own arguments, streams and signals, and reports any failure.
    pub fn main(self) -> ExitCode {
        let args: Vec<_> = std::env::args_os().skip(1).collect();
        let mut out = Escaping::if_terminal(io::stdout());
        let mut err = Escaping::if_terminal(io::stderr());
        let outcome = discard_drafts_on_signals(CtrlC::Ends)
            .map_err(|error| Error::Failed(format!("cannot listen for signals: {error}")))
            .and_then(|_| (self.work)(&args, &mut Console { out: &mut out, err: &mut err }));
        // A failure to report a failure has nowhere left to go.
        let _ = match outcome.and_then(|()| Ok(out.flush()?)) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(Error::Console(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            Err(Error::Usage(mistake)) if mistake.is_empty() => write!(out, "{}", self.help),
            Err(Error::Usage(mistake)) => {
                writeln!(err, "ERROR: {mistake}").and(write!(out, "{}", self.help))
            }
            Err(error) => writeln!(err, "ERROR: {error}"),
        };
        ExitCode::FAILURE
    }
}
