//! What every executable does around its work.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use mercer_store::{CtrlC, Escaping, discard_drafts_on_signals};

use crate::Error;

/// Where a program prints.
pub struct Console<'a> {
    /// Standard output.
    pub out: &'a mut dyn Write,
    /// Standard error.
    pub err: &'a mut dyn Write,
}

/// One executable.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    /// Printed after a mistake in the arguments.
    pub help: &'static str,
    /// Its work, given the arguments that follow its name.
    pub work: fn(&[OsString], &mut Console<'_>) -> Result<(), Error>,
}

/// The whole of an executable: [`run`], with the process's own arguments, streams and signals.
pub fn main(program: Program) -> ExitCode {
    let (out, mut err) = (Escaping::if_terminal(io::stdout()), Escaping::if_terminal(io::stderr()));
    if let Err(error) = discard_drafts_on_signals(CtrlC::Ends) {
        let _ = writeln!(err, "ERROR: cannot listen for signals: {error}");
        return ExitCode::FAILURE;
    }
    run(program, std::env::args_os(), out, err)
}

/// Runs a program on a whole command line, its own name first, and reports any failure.
pub fn run(
    program: Program,
    command_line: impl IntoIterator<Item = OsString>,
    mut out: impl Write,
    mut err: impl Write,
) -> ExitCode {
    let args: Vec<_> = command_line.into_iter().skip(1).collect();
    let outcome = (program.work)(&args, &mut Console { out: &mut out, err: &mut err });
    // A failure to report a failure has nowhere left to go.
    let _ = match outcome.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Error::Console(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(Error::Usage(mistake)) if mistake.is_empty() => write!(out, "{}", program.help),
        Err(Error::Usage(mistake)) => {
            writeln!(err, "ERROR: {mistake}").and(write!(out, "{}", program.help))
        }
        Err(error) => writeln!(err, "ERROR: {error}"),
    };
    ExitCode::FAILURE
}
