//! LIBSVM text, and a column of labels.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| mercer_fuzz::read_data(text));
