//! LIBSVM's `svm-scale`.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    mercer_libsvm::main(mercer_libsvm::svm::SCALE)
}
