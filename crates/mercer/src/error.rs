use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::advice::reading_advice;

/// The command's exit codes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Exit {
    Success = 0,
    Failure = 1,
    Usage = 2,
    /// A solver stopped short of its tolerance, or proved the problem infeasible.
    StoppedShort = 3,
    /// What a shell reports for a program that Ctrl-C ended.
    Interrupted = 130,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("{place}: {cause}")]
    At { place: String, cause: String },
    /// The cause starts with the column.
    #[error("{place}, {cause}")]
    Cell { place: String, cause: String },
    #[error("{0}{advice}", advice = reading_advice(&.0.cause))]
    Read(#[from] mercer_io::Error),
    #[error(transparent)]
    Pipeline(mercer_pipeline::Error),
    #[error(transparent)]
    Vision(mercer_vision::Error),
    #[error(transparent)]
    Recommend(mercer_recommend::Error),
    #[error(transparent)]
    Text(mercer_text::Error),
    #[error("standard output: {0}")]
    Stdout(io::Error),
    /// Whoever knows where it was writing puts that in its place.
    #[error(transparent)]
    Write(#[from] io::Error),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot listen for signals: {0}")]
    Signal(#[from] ctrlc::Error),
    #[error("interrupted")]
    Interrupted,
}

impl From<mercer_pipeline::Error> for Error {
    /// Words a misuse in terms of the flags.
    fn from(error: mercer_pipeline::Error) -> Self {
        use mercer_pipeline::Error::*;
        Self::Usage(match error {
            Inapplicable { option, to } => format!("--{option} does not apply to {to}"),
            OtherLoss(task) => format!("that --loss is not for {task}"),
            NoProbabilities => format!("{error}; train one with --probability"),
            NoIntervals => format!("{error}; train one with --model auto --task regress"),
            _ if error.is_misuse() => error.to_string(),
            _ => return Self::Pipeline(error),
        })
    }
}

impl From<mercer_vision::Error> for Error {
    fn from(error: mercer_vision::Error) -> Self {
        match error {
            mercer_vision::Error::Setting(message) => Self::Usage(message),
            mercer_vision::Error::Cancelled => Self::Interrupted,
            _ => Self::Vision(error),
        }
    }
}

/// A system's bad setting is a misuse of the flags.
macro_rules! from_system {
    ($($system:ident => $variant:ident),*) => {$(
        impl From<$system::Error> for Error {
            fn from(error: $system::Error) -> Self {
                match error {
                    $system::Error::Setting(message) => Self::Usage(message),
                    _ => Self::$variant(error),
                }
            }
        }
    )*};
}

from_system!(mercer_recommend => Recommend, mercer_text => Text);

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::At { place: mercer_io::name_of(path), cause: cause.to_string() }
    }
}
