use crate::{error, file, read};

const TOOLS: [&str; 4] = ["gzip", "bzip2", "xz", "zstd"];

#[test]
fn every_stream_of_a_compressed_file_is_read() {
    for tool in TOOLS {
        let data = mercer_io::read(file(&format!("rows.{tool}"))).unwrap();
        assert_eq!(data, read("1 1:0.5 3:2\n-1 2:1\n"), "{tool}");
    }
}

#[test]
fn a_compressed_file_that_is_cut_or_damaged_is_refused() {
    for tool in TOOLS {
        let mut bytes = std::fs::read(file(&format!("rows.{tool}"))).unwrap();
        assert!(error(&bytes[..bytes.len() - 3]).contains(tool), "{tool}");
        let in_last_stream = bytes.len() - 7;
        bytes[in_last_stream] ^= 1;
        assert!(error(&bytes).contains(tool), "{tool}");
    }
}
