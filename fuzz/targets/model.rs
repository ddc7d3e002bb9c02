//! The model files of pipelines.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| mercer_fuzz::use_model(&mercer_fuzz::sealed(file)));
