//! Results go to standard output; progress, notes and warnings to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mercer_pipeline::Summary;
use mercer_store::{Escaping, printable};
use serde::Serialize;

use crate::error::{Error, Exit};
use crate::text;

pub(crate) struct Console {
    pub(crate) quiet: bool,
    pub(crate) json: bool,
}

impl Console {
    pub(crate) fn note(&self, message: impl Display) {
        if !self.quiet {
            tell(message);
        }
    }

    pub(crate) fn warn(&self, message: impl Display) {
        tell(format_args!("warning: {message}"));
    }

    /// `kind` is in the singular.
    pub(crate) fn warn_of_skipped(&self, kind: &str, paths: &[impl AsRef<Path>]) {
        const SHOWN: usize = 3;
        let count = paths.len();
        let shown: Vec<_> =
            paths.iter().take(SHOWN).map(|path| path.as_ref().to_string_lossy()).collect();
        let (plural, more) =
            (if count == 1 { "" } else { "s" }, if count > SHOWN { ", …" } else { "" });
        if count > 0 {
            self.warn(format_args!("skipped {count} {kind}{plural}: {}{more}", shown.join(", ")));
        }
    }

    pub(crate) fn error(&self, error: &Error) {
        tell(format_args!("error: {error}"));
    }

    /// A line that shows what is going on until it is dropped. It is drawn only on a terminal.
    pub(crate) fn progress(&self, activity: impl Into<String>) -> ProgressBar {
        let bar = if self.quiet { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
        let style = ProgressStyle::with_template("{spinner} {elapsed} {prefix}{wide_msg}");
        let bar = bar
            .with_style(style.expect("a valid template"))
            .with_prefix(printable(&activity.into()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar.with_finish(ProgressFinish::AndClear)
    }

    pub(crate) fn print(&self, summary: &Summary) -> Result<(), Error> {
        if self.json { print_json(summary) } else { print(|sink| text::write(sink, &summary.0, 0)) }
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Error> {
    print(|sink| write_json(sink, value))
}

pub(crate) fn write_json(sink: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *sink, value)?;
    writeln!(sink)
}

pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    print_any(write)
}

/// [`print`], for work that can fail in other ways than by writing.
pub(crate) fn print_any<E: Into<Error>>(
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), Error> {
    let mut sink = BufWriter::new(Escaping::if_terminal(io::stdout().lock()));
    match write(&mut sink).map_err(Into::into).and_then(|()| Ok(sink.flush()?)) {
        // The exit code still says how the work went.
        Err(Error::Write(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(Error::Write(error)) => Err(Error::Stdout(error)),
        result => result,
    }
}

/// Shows help, or a mistake in the arguments.
pub(crate) fn explain_usage(error: &clap::Error) -> ExitCode {
    // clap quotes an argument as it stands, among the escape codes of its own colours.
    let is_printable = |text: &str| printable(text) == text;
    if !error.use_stderr() || std::env::args_os().all(|it| is_printable(&it.to_string_lossy())) {
        error.exit();
    }
    tell(error.render().to_string().trim_end());
    ExitCode::from(Exit::Usage as u8)
}

/// `eprintln!` would panic on a closed pipe.
fn tell(message: impl Display) {
    let lines: Vec<_> = message.to_string().split('\n').map(printable).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}
