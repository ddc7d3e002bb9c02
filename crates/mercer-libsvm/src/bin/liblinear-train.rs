//! LIBLINEAR's `train`, under the name that Debian gives it.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    mercer_libsvm::programs::LIBLINEAR_TRAIN.main()
}
