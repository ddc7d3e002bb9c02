//! LIBSVM's `svm-predict`.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    mercer_libsvm::programs::SVM_PREDICT.main()
}
