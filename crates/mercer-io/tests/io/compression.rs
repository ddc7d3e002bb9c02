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
fn a_small_file_that_unpacks_past_the_memory_is_refused_with_the_limit() {
    // A zstd frame of one row and then 64 GiB of comments, which takes 4 MiB.
    // RFC 8878: a block's header has its size, its type (0 is raw, 1 a run) and whether it is last.
    let header = |size: usize, kind: usize| (size << 3 | kind << 1).to_le_bytes()[..3].to_vec();
    let line = [&header(128 << 10, 1)[..], b"#", &header(1, 1), b"\n"].concat();
    let (frame, row) = ([0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3], b"1 1:1\n");
    let parts = [&frame[..], &header(row.len(), 0), row, &line.repeat(1 << 19), &[1, 0, 0]];
    let message = error(parts.concat());
    assert!(message.starts_with("data: it unpacks to more than the limit of"), "{message}");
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
