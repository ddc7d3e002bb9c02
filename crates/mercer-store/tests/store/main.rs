//! The envelope, as a caller sees it.

#[cfg(unix)]
mod outputs;

use std::{fs, io};

use mercer_store::{Error, Reader, Section, Writer, check_writable, write_atomically};

const NAME: Section = Section::required("name", 1);

fn file() -> Vec<u8> {
    let mut bytes = Vec::new();
    Writer::new().add(NAME, &"hi").write_to(&mut bytes).unwrap();
    bytes
}

/// A file built from the description in `docs/contributing/model-format.md`.
fn by_hand(version: u32, body_bytes: Option<u64>, payload: &[u8]) -> Vec<u8> {
    let length = |bytes: &[u8]| (bytes.len() as u64).to_le_bytes();
    let body =
        [&length(b"name")[..], b"name", &[1, 0, 0, 0, 1], &length(payload), payload].concat();
    let body_bytes = body_bytes.map_or(length(&body), u64::to_le_bytes);
    let header = [&b"\x89MERCER\n"[..], &version.to_le_bytes(), &body_bytes].concat();
    let sum = |bytes| crc32fast::hash(bytes).to_le_bytes();
    [&header[..], &sum(&header), &body, &sum(&body)].concat()
}

fn error(bytes: &[u8]) -> Error {
    Reader::read_from(bytes).and_then(|mut file| file.take::<String>(NAME)).unwrap_err()
}

#[test]
fn the_bytes_are_as_documented() {
    assert_eq!(file(), by_hand(1, None, b"\x02\0\0\0\0\0\0\0hi"));
}

#[test]
fn every_prefix_is_cut_short() {
    let bytes = file();
    for length in 0..bytes.len() {
        assert!(matches!(error(&bytes[..length]), Error::CutShort { .. }), "{length}");
    }
}

#[test]
fn every_flipped_bit_is_damage() {
    for bit in 0..file().len() * 8 {
        let mut bytes = file();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(matches!(error(&bytes), Error::Damaged), "{bit}");
    }
}

#[test]
fn other_files_are_told_apart() {
    assert!(matches!(error(b"1 1:0.5\n"), Error::NotAModel));
    assert!(matches!(error(&[0; 100]), Error::NotAModel));
    assert!(matches!(error(&by_hand(2, None, b"")), Error::LaterFormat(2)));
    assert!(matches!(error(&[file(), vec![0]].concat()), Error::Trailing));
}

#[test]
fn a_length_that_lies_allocates_nothing() {
    assert!(matches!(error(&by_hand(1, Some(u64::MAX), b"")), Error::TooLarge));
    assert!(matches!(error(&by_hand(1, Some(60 << 30), b"")), Error::CutShort { .. }));
    let huge = by_hand(1, None, &(1u64 << 50).to_le_bytes());
    assert!(matches!(error(&huge), Error::Malformed(_)));
    assert!(Reader::read_from(&huge[..]).unwrap().take::<Vec<f64>>(NAME).is_err());
}

#[test]
fn an_unknown_section_is_skipped_only_if_optional() {
    let finish = |extra| {
        let mut bytes = Vec::new();
        Writer::new().add(extra, &7u8).add(NAME, &"hi").write_to(&mut bytes).unwrap();
        let mut file = Reader::read_from(&bytes[..]).unwrap();
        assert_eq!(file.take::<String>(NAME).unwrap().unwrap(), "hi");
        file.finish()
    };
    assert!(finish(Section::optional("notes", 1)).is_ok());
    assert!(matches!(finish(Section::required("notes", 1)), Err(Error::LaterSection { .. })));
    assert!(matches!(finish(Section::required("name", 2)), Err(Error::LaterSection { .. })));
}

#[test]
fn a_lone_section_tells_another_kind_from_a_later_version() {
    let folder = tempfile::tempdir().unwrap();
    let load = |saved: Section<'_>| {
        saved.save(folder.path().join("model"), &"12").unwrap();
        NAME.load(folder.path().join("model"), |text: String| text.parse::<u8>())
    };
    assert_eq!(load(NAME).unwrap(), 12);
    assert!(matches!(load(Section::required("name", 2)), Err(Error::LaterSection { .. })));
    let other = load(Section::required("other", 1));
    assert!(matches!(other, Err(Error::OtherKind(it)) if it == "other"));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    fs::write(&path, "old").unwrap();
    let failure = write_atomically(&path, |sink| {
        sink.write_all(&[0; 100_000])?;
        Err(io::Error::other("the disk is full"))
    });
    assert!(failure.is_err() && check_writable(&path).is_ok());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_path_that_cannot_be_a_file_is_not_writable() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["", "missing/model", "missing/", "missing/."] {
        assert!(check_writable(&folder.path().join(name)).is_err(), "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_named_by_its_descriptor_keeps_what_it_held() {
    use std::os::fd::AsRawFd;

    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "before\n").unwrap();
    let name = format!("/dev/fd/{}", log.as_raw_fd());
    write_atomically(name.as_ref(), |sink| sink.write_all(b"after\n")).unwrap();
    assert_eq!(fs::read_to_string(&log).unwrap(), "before\nafter\n");
}
