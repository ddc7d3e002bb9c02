//! LIBLINEAR's model files.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| mercer_fuzz::use_model(&mercer_fuzz::starting(
    b"solver_type ",
    text
)));
