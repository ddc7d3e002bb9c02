//! LIBSVM's `svm-train`.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    mercer_libsvm::programs::SVM_TRAIN.main()
}
