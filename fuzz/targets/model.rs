//! Mercer's model files, with their length and checksums put right so that the sections are read.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(body) = file.get(24..file.len().saturating_sub(4)) else { return };
    let header = [&b"\x89MERCER\n\x01\0\0\0"[..], &(body.len() as u64).to_le_bytes()].concat();
    let summed = |bytes: &[u8]| [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    mercer_fuzz::use_model(&[summed(&header), summed(body)].concat());
});
