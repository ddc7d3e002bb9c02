use mercer_io::Dataset;

use crate::{entries, error, file, read};

fn values(data: &Dataset) -> Vec<f64> {
    entries(data).concat().into_iter().map(|(_, value)| value).collect()
}

fn idx(code: u8, shape: &[u32], data: &[u8]) -> Vec<u8> {
    let lengths = shape.iter().flat_map(|length| length.to_be_bytes());
    [0, 0, code, shape.len() as u8].into_iter().chain(lengths).chain(data.iter().copied()).collect()
}

fn npy(header: &str) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat()
}

#[test]
fn numpy_files_of_every_type_keep_their_values() {
    let check = |name: &str, value: fn(f64) -> f64| {
        let data = mercer_io::read(file(&format!("{name}.npy"))).unwrap();
        assert_eq!(values(&data), (0..24).map(|i| value(i.into())).collect::<Vec<_>>(), "{name}");
        let view = data.features.view();
        let small = ["8", "16", "float32", "bool"].iter().any(|end| name.ends_with(end));
        assert_eq!((view.rows(), view.cols(), view.is_f32()), (2, 12, small), "{name}");
    };
    for name in ["uint8", "uint16", "uint32", "uint64"] {
        check(name, |i| i);
    }
    for name in ["int8", "int16", "int32", "int64", "float16", "float32", "float64"] {
        check(name, |i| i - 5.0);
    }
    check("bool", |i| i % 2.0);
    check("fortran", |i| i / 4.0);
}

#[test]
fn numpy_strings_are_labels() {
    let labels = mercer_io::read_labels(file("names.npy")).unwrap();
    assert_eq!(labels.iter().collect::<Vec<_>>(), ["cat", "élan vital"]);
    assert!(mercer_io::read(file("names.npy")).is_err());
    assert!(mercer_io::read_labels(file("uint8.npy")).is_err());
}

#[test]
fn idx_images_become_rows_and_idx_vectors_labels() {
    let data = read(idx(0x08, &[2, 1, 2], &[0, 255, 7, 9]));
    assert_eq!(values(&data), [0.0, 255.0, 7.0, 9.0]);
    assert_eq!((data.features.view().rows(), data.features.view().is_f32()), (2, true));
    let labels = mercer_io::read_labels_from(&idx(0x0b, &[2], &[0xff, 0xff, 1, 0])[..], "labels");
    assert_eq!(labels.unwrap().iter().collect::<Vec<_>>(), ["-1", "256"]);
}

#[test]
fn a_header_that_lies_allocates_nothing() {
    assert!(error(idx(0x0e, &[u32::MAX, 1 << 30], &[0; 16])).contains("and 2 are there"));
    assert!(error(idx(0x08, &[u32::MAX; 3], &[])).contains("impossibly large"));
    assert!(error(idx(0x08, &[u32::MAX, 0], &[])).contains("no data"));
    assert!(error(idx(0x08, &[1], &[1, 2])).contains("goes on after"));
    let header = "{'descr': '<f8', 'fortran_order': True, 'shape': (99999999999, 99999), }";
    assert!(error(npy(header)).contains("cut short"));
    assert!(error(b"\x93NUMPY\x02\x00\xff\xff\xff\xff").contains("64 KiB"));
    assert!(error(npy(&header.replace("<f8", "|O"))).contains("object"));
}

#[test]
fn a_nan_is_located() {
    let data = [1.0, 2.0, 3.0, f32::NAN].map(f32::to_be_bytes).concat();
    let message = error(idx(0x0d, &[2, 2], &data));
    assert_eq!(message, "data, row 2: column 2 is NaN, not a finite number");
}

#[test]
fn a_written_array_reads_back() {
    let mut bytes = Vec::new();
    mercer_io::write_npy(&mut bytes, &[1.0, -2.5, 3.0, 4.0, 5.0, 6.0], 3).unwrap();
    let data = read(bytes);
    assert_eq!(data.features.view().rows(), 2);
    assert_eq!(values(&data), [1.0, -2.5, 3.0, 4.0, 5.0, 6.0]);
    assert!(mercer_io::write_npy(&mut Vec::new(), &[1.0; 4], 3).is_err());
}
