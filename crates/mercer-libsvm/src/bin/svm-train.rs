//! LIBSVM's `svm-train`.
#![forbid(unsafe_code)]

use std::process::ExitCode;
use std::{env, io};

fn main() -> ExitCode {
    mercer_libsvm::run(mercer_libsvm::svm::TRAIN, env::args_os(), io::stdout(), io::stderr())
}
