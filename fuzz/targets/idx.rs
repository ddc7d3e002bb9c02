//! IDX arrays.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| mercer_fuzz::read_data(&mercer_fuzz::starting(
    &[0, 0],
    file
)));
