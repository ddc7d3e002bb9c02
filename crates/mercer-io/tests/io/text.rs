use std::io::{self, Read};

use mercer_io::{Format, Place};

use crate::{entries, error, read};

const CLEAN: &str = "1 1:0.5 3:2\n-1 2:1\n1\n";

#[test]
fn index_i_is_column_i() {
    let data = read(CLEAN);
    assert_eq!(entries(&data), [vec![(1, 0.5), (3, 2.0)], vec![(2, 1.0)], vec![]]);
    assert_eq!(data.format, Format::Libsvm { has_index_zero: false });
    let data = read("1 0:7 1:0.5\n");
    assert_eq!(entries(&data), [[(0, 7.0), (1, 0.5)]]);
    assert_eq!(data.format, Format::Libsvm { has_index_zero: true });
}

#[test]
fn untidy_files_equal_the_clean_one() {
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let untidy: [Vec<u8>; 10] = [
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace(' ', " \t").into(),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}").into(),
        utf16,
        b"# caf\xe9\n\n  1 1:0.5 3:2 # 4:4\n \n-1 2:1#x\n1 \n\n".into(),
        "1 qid:3 1:0.5 3:2\n-1 qid:3 2:1\n1 qid:4\n".into(),
        "+1 3:2 1:.5\n-1.0 2:+1e0\n1\n".into(),
        "1 1:0.5 2:0 3:2\n-1 2:1\n1 3:0\n".into(),
    ];
    for text in untidy {
        let data = read(&text);
        assert_eq!(data.features, read(CLEAN).features, "{}", String::from_utf8_lossy(&text));
        assert_eq!(data.labels.unwrap().numbers().unwrap(), [1.0, -1.0, 1.0]);
    }
}

#[test]
fn labels_keep_their_spelling_and_may_be_absent() {
    let labels = read("+1 1:1\ncafé 1:2\nDESC:manner 1:3\n").labels.unwrap();
    assert_eq!(labels.iter().collect::<Vec<_>>(), ["+1", "café", "DESC:manner"]);
    let data = read("1:1 2:2\nqid:1 2:3\n");
    assert_eq!((data.features.view().rows(), data.labels), (2, None));
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    for (line, cause) in [
        ("1 1:nan", "\"1:nan\" is not a finite number"),
        ("1 1:-inf", "not a finite number"),
        ("1 1:1e999", "not a finite number"),
        ("NaN 1:1", "not a finite number"),
        ("1 1:0,5", "write decimals with a point"),
        ("1,2 1:5", "one label a row"),
        ("1 1:4O", "not a number"),
        ("1 1:1e", "not a number"),
        ("1 1:2 2:", "cut short"),
        ("1 1:2 2", "cut short"),
        ("1 2:1 1:1 2:0", "index 2 occurs twice"),
        ("1 -1:1", "not a whole number"),
        ("1 1.5:1", "not a whole number"),
        ("1 99999999999999999999999:1", "not a whole number"),
        ("1:1 2:1", "no label"),
        ("1\u{a0}1:1", "not a whole number"),
        ("\u{1a}", "not printable"),
    ] {
        let message = error(format!("1 1:1\r\n\r\n{line}\r\n1 x\r\n"));
        assert!(message.starts_with("data, line 3: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn other_formats_are_named() {
    for table in ["a,b,c\n1,2,3\n", "1;2,5\n", "1\t2\t3\n", "1, 2\n", "\"a b\",c\n"] {
        assert!(error(table).contains("CSV"), "{table}");
    }
    assert!(error(b"PK\x03\x04....").contains("zip"));
    assert!(error("# nothing\n\n").contains("no data"));
    assert!(error("").contains("no data"));
}

#[test]
fn memory_follows_the_non_zeros() {
    let data = read("1 2000000000:1\n");
    assert_eq!((data.features.view().cols(), data.features.view().stored()), (2_000_000_001, 1));
}

#[test]
fn an_endless_line_is_refused() {
    let endless = b"1 1:1\n".chain(io::repeat(b'1'));
    let message = mercer_io::read_from(endless, "data").unwrap_err().to_string();
    assert_eq!(message, "data, line 2: the line is longer than the limit of 64 MiB");
}

#[test]
fn rows_and_line_numbers_hold_across_many_blocks() {
    let text: String = (0..400_000).map(|row| format!("{row} 7:{row}.5\r\n#\r\n")).collect();
    let data = read(&text);
    let labels = data.labels.unwrap().numbers().unwrap();
    let view = data.features.view();
    assert!((0..400_000).all(|row| labels[row] == row as f64));
    assert!((0..400_000).all(|row| view.row(row).get(7) == row as f64 + 0.5));
    assert_eq!(data.places.of(399_999), Place::Line(799_999));
    assert!(error(text + "1 oops").starts_with("data, line 800001: "));
}

#[test]
fn a_label_file_has_one_label_a_line_in_quotes_or_not() {
    let text = "\u{feff}# species\r\nIris setosa\r\n\r\n \"1.5\" \nC# # a comment\n#N/A\ntype 2";
    let labels = mercer_io::read_labels_from(text.as_bytes(), "labels").unwrap();
    assert_eq!(labels.iter().collect::<Vec<_>>(), ["Iris setosa", "1.5", "C#", "#N/A", "type 2"]);
}

#[test]
fn a_label_file_with_more_columns_is_refused_in_its_own_terms() {
    for (line, cause) in [
        ("0 1 0", "one value a row"),
        ("7\tcat", "one value a row"),
        ("cat 1:0.5", "one value a row"),
        ("\"\"", "the value is empty"),
        ("7,cat", "give one label a row"),
        ("\"1,5\"", "write decimals with a point"),
    ] {
        let error = mercer_io::read_labels_from(format!("a\n\n{line}").as_bytes(), "labels");
        let message = error.unwrap_err().to_string();
        assert!(message.starts_with("labels, line 3: ") && message.contains(cause), "{message}");
    }
}
