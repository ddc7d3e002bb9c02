//! LIBSVM's `svm-scale`.
#![forbid(unsafe_code)]

use std::process::ExitCode;
use std::{env, io};

fn main() -> ExitCode {
    mercer_libsvm::run(mercer_libsvm::svm::SCALE, env::args_os(), io::stdout(), io::stderr())
}
