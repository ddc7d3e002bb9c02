//! LIBSVM's `svm-scale`.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    mercer_libsvm::programs::SVM_SCALE.main()
}
