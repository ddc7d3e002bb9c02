//! LIBLINEAR's `train`, under the name that Debian gives it.
#![forbid(unsafe_code)]

use std::process::ExitCode;
use std::{env, io};

fn main() -> ExitCode {
    mercer_libsvm::run(mercer_libsvm::liblinear::TRAIN, env::args_os(), io::stdout(), io::stderr())
}
