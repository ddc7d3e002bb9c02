use crate::{error, file, read};

const TOOLS: [&str; 4] = ["gzip", "bzip2", "xz", "zstd"];

#[test]
fn every_stream_of_a_compressed_file_is_read() {
    for tool in TOOLS {
        let data = mercer_io::read(file(&format!("rows.{tool}"))).unwrap();
        assert_eq!(data, read("1 1:0.5 3:2\n-1 2:1\n"), "{tool}");
    }
}

/// A zstd frame of `start` and then 64 GiB in lines of one byte, which takes 4 MiB.
fn bomb(start: &[u8], byte: u8) -> Vec<u8> {
    // RFC 8878: a block's header has its size, its type (0 is raw, 1 a run) and whether it is last.
    let header = |size: usize, kind: usize| (size << 3 | kind << 1).to_le_bytes()[..3].to_vec();
    let line = [&header(128 << 10, 1)[..], &[byte], &header(1, 1), b"\n"].concat();
    let frame = [0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3];
    [&frame[..], &header(start.len(), 0), start, &line.repeat(1 << 19), &[1, 0, 0]].concat()
}

#[test]
fn a_small_file_that_unpacks_past_the_memory_is_refused_with_the_limit() {
    let message = error(bomb(b"1 1:1\n", b'#'));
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
