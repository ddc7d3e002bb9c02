//! The workbooks come from `workbooks/make.py`.

use std::io::{Cursor, Read, Write};

use mercer_io::Place;
use mercer_io::table::{Dialect, Skipped, Table, TableReader};
use mercer_table::{TimeUnit, Value};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::tables::{reader, shown};

const LAYOUTS: &[u8] = include_bytes!("workbooks/layouts.xlsx");
const UNCOMPUTED: &[u8] = include_bytes!("workbooks/uncomputed.xlsx");
const EPOCHS: [&[u8]; 2] =
    [include_bytes!("workbooks/1900.xlsx"), include_bytes!("workbooks/1904.xlsx")];

fn open<'a>(file: &'a [u8], sheet: Option<&str>) -> Result<TableReader<'a>, String> {
    reader(file, &Dialect { sheet: sheet.map(Into::into), ..Dialect::default() })
}

fn read(file: &[u8], sheet: Option<&str>) -> Result<Table, String> {
    open(file, sheet)?.read_all().map_err(|error| error.to_string())
}

/// The workbook with one `part` put in, or replaced.
fn with_part(file: &[u8], part: &str, content: impl FnOnce(String) -> String) -> Vec<u8> {
    let mut old = ZipArchive::new(Cursor::new(file)).unwrap();
    let (mut new, mut text) = (ZipWriter::new(Cursor::new(Vec::new())), String::new());
    for index in 0..old.len() {
        match old.by_index(index).unwrap() {
            mut own if own.name_raw() == part.as_bytes() => _ = own.read_to_string(&mut text),
            other => new.raw_copy_file(other).unwrap(),
        }
    }
    new.start_file(part, SimpleFileOptions::default()).unwrap();
    new.write_all(content(text).as_bytes()).unwrap();
    new.finish().unwrap().into_inner()
}

/// A workbook of one sheet, with these rows and then this XML.
fn with_rows(rows: &str, after: &str) -> Vec<u8> {
    let sheet = format!("<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>");
    with_part(UNCOMPUTED, "xl/worksheets/sheet1.xml", |_| sheet)
}

#[test]
fn a_table_is_the_same_however_its_sheet_is_laid_out() {
    let expected = [
        "tree|plot|size|planted",
        "Oak|North|1.125|1999-12-31",
        "Ash|North|2.5|2024-02-29",
        "Elm|South|3|1969-07-20",
        "Yew|South|4.25|2001-01-01",
    ];
    for sheet in ["Plain", "Titled", "Merged", "Sums", "Table"] {
        assert_eq!(shown(&read(LAYOUTS, Some(sheet)).unwrap()), expected, "{sheet}");
    }
}

#[test]
fn rows_keep_their_numbers_and_what_is_skipped_is_reported() {
    let mut reader = open(LAYOUTS, Some("Titled")).unwrap();
    let batches = [2, 9].map(|count| reader.read_batch(count).unwrap());
    assert_eq!(batches.map(|batch| batch.places.of(1)), [7, 10].map(Place::Row));
    let outside = Skipped::Outside { count: 2, row: 7, column: 8 };
    let rest = [Skipped::Totals(11), Skipped::Below(13), Skipped::Among(1)];
    assert_eq!(reader.skipped(), [&[Skipped::Above(5), outside], &rest[..]].concat());
    assert!(outside.describe("row").ends_with("such as H7"));
}

#[test]
fn the_first_visible_sheet_with_cells_is_read_unless_another_is_named() {
    let name = |sheet| open(LAYOUTS, sheet).map(|reader| reader.sheets()[0].clone());
    let names = [None, Some("merged"), Some("3"), Some("Hidden")].map(name).map(Result::unwrap);
    assert_eq!(names, ["Plain", "Merged", "Titled", "Hidden"]);
    assert!(name(Some("Empty")).unwrap_err().contains("no data"));
    let message = name(Some("0")).unwrap_err();
    assert!(message.contains("no sheet \"0\"; its sheets are [\"Empty\", \"Plain\""));
}

#[test]
fn cells_have_the_same_typed_values_in_both_epochs() {
    // 31 January 2024 is 54 years with 13 leap days, and 30 days, after the start of 1970.
    let seconds = (54 * 365 + 13 + 30) * 86_400 + 18 * 3600 + 1;
    let expected = [
        Value::Instant(seconds * 1000, TimeUnit::Millisecond),
        Value::Instant(-1, TimeUnit::Day),
        Value::Time(390 * 60_000, TimeUnit::Millisecond),
        Value::Duration(36 * 3_600_000, TimeUnit::Millisecond),
        Value::Boolean(true),
        Value::Null,
        Value::Untyped("007"),
        Value::Number(0.0),
    ];
    for file in EPOCHS {
        assert_eq!(Vec::from_iter(read(file, None).unwrap().columns()[1].values()), expected);
    }
}

#[test]
fn a_formula_that_was_never_computed_is_an_error_and_not_a_zero_or_missing() {
    let messages = [read(UNCOMPUTED, None), read(EPOCHS[0], Some("Zeros"))].map(Result::unwrap_err);
    assert!(messages[0].contains("row 3: the formula in column B"), "{messages:?}");
    assert!(messages[1].contains("row 2: the formula in column B"), "{messages:?}");
    let computed =
        with_part(EPOCHS[0], "xl/workbook.xml", |xml| xml.replace("fullCalcOnLoad=\"1\"", ""));
    assert_eq!(shown(&read(&computed, Some("Zeros")).unwrap()), ["size|twice", "1|0"]);
}

#[test]
fn a_sheet_with_no_header_keeps_its_empty_columns_in_place() {
    let row =
        |row| format!("<row><c r='B{row}'><v>{row}.5</v></c><c r='D{row}'><v>1</v></c></row>");
    let table = read(&with_rows(&(1..=3).map(row).collect::<String>(), ""), None).unwrap();
    assert_eq!((table.has_header(), &*shown(&table)[1]), (false, "1.5||1"));
}

#[test]
fn a_number_padded_by_its_format_is_the_code_that_it_shows() {
    let styles = r"<styleSheet><numFmts><numFmt numFmtId='164' formatCode='000\-00'/></numFmts>
        <cellXfs><xf numFmtId='0'/><xf numFmtId='164'/></cellXfs></styleSheet>";
    let cells =
        "<c r='A1' s='1'><v>2134</v></c><c r='B1'><v>7</v></c><c r='C1' s='1'><v>0.5</v></c>
        <c r='D1' t='str'><f>T(B1)</f><v></v></c><c r='E1' s='1'><v>1234567</v></c>";
    let file = with_part(&with_rows(cells, ""), "xl/styles.xml", |_| styles.into());
    assert_eq!(shown(&read(&file, None).unwrap())[1], "021-34|7|0.5||12345-67");
}

#[test]
fn a_zip_archive_of_one_file_is_that_file() {
    let empty = ZipWriter::new(Cursor::new(Vec::new())).finish().unwrap().into_inner();
    let hidden = with_part(&empty, "__MACOSX/._a.csv", |_| "\0".into());
    let one = with_part(&hidden, "data/a.csv", |_| "x,y\n1,2\n".into());
    assert_eq!(shown(&read(&one, None).unwrap()), ["x|y", "1|2"]);
    let two = with_part(&one, "b.csv", |_| "x,y\n3,4\n".into());
    assert!(read(&two, None).unwrap_err().contains("unpack the one meant"));
}

#[test]
fn a_small_workbook_that_would_fill_the_memory_is_refused() {
    let refusal = |file: &[u8]| open(file, None).err().unwrap();
    // 20,000 rows, each with a cell in the first column and one in the last of 16,384.
    let row = |row| format!("<c r='A{row}'><v>1.5</v></c><c r='XFD{row}'><v>1</v></c>");
    let wide = with_rows(&(1..=20_000).map(row).collect::<String>(), "");
    let long = format!("<c r='A1' t='str'><v>{}</v></c>", "x".repeat(30_000));
    let merged = with_rows(&long, "<mergeCells><mergeCell ref='A1:A1048576'/></mergeCells>");
    for file in [wide, merged] {
        assert!(refusal(&file).contains("unpacks to more than the limit of"));
    }

    let mut styled = with_part(UNCOMPUTED, "xl/styles.xml", |xml| xml + &" ".repeat(33 << 20));
    assert!(refusal(&styled).contains("more than the limit of 32 MiB"));
    // The last entry of the central directory has the part's unpacked size at byte 24.
    let entry = memchr::memmem::rfind(&styled, b"PK\x01\x02").unwrap();
    styled[entry + 24..][..4].copy_from_slice(&100u32.to_le_bytes());
    let message = refusal(&styled);
    assert!(message.contains("limit") || message.contains("damaged"), "{message}");
}

#[test]
fn other_spreadsheets_and_archives_are_named() {
    let with = |part| with_part(UNCOMPUTED, part, |_| String::new());
    for (file, words) in [
        (with("content.xml"), "(ods), which cannot be read here; save it as xlsx or CSV"),
        (with("xl/workbook.bin"), "(xlsb)"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".into(), "an xls workbook"),
        (b"<HTML><table>\n<tr><td>1,5</td></tr>\n".into(), "an HTML or XML document"),
        (LAYOUTS[..LAYOUTS.len() / 2].into(), "damaged or cut short"),
    ] {
        let message = read(&file, None).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn no_damage_to_a_sheet_makes_the_reader_panic() {
    for cut in (0..1500).step_by(7) {
        let damage = |mut xml: String| {
            let at = xml.len().saturating_sub(cut + 3);
            xml.replace_range(at..at + 1 + cut % 3, ["", "9", "-"][cut / 3 % 3]);
            xml
        };
        let _ = read(&with_part(LAYOUTS, "xl/worksheets/sheet5.xml", damage), Some("Merged"));
    }
}
