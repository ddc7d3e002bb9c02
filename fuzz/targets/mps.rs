//! MPS and QPS.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let Ok(program) = mercer_io::read_program_from(text, "input") else { return };
    let (a, p, size) = (program.matrix.view(), program.quadratic.view(), program.linear.len());
    assert_eq!([a.cols(), p.rows(), p.cols(), program.columns.names.len()], [size; 4]);
    assert_eq!(a.rows(), program.rows.names.len());
    assert!(a.find_non_finite().is_none() && p.find_non_finite().is_none());
});
