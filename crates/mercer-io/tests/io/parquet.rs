use mercer_io::Opened;
use mercer_io::table::{Dialect, Table};
use mercer_table::{Choices, Encoding, Origin, Schema, Typed};

use crate::file;
use crate::tables::{open, read, shown};

const FILES: [&str; 5] = ["snappy", "brotli", "zstd", "zstd-v2", "int96"];

#[test]
fn every_type_and_compression_gives_the_cells_of_a_csv_file() {
    let expected = [
        "name|size|count|paid|price|day|moment|tags",
        "élan|0.1|4294967295|true|-1.25|1969-12-31|2024-01-31 18:30:00|",
        "|2.5||false|3|||",
        "élan||0|||2024-01-31||",
    ];
    for name in FILES.map(|name| format!("{name}.parquet")) {
        assert_eq!(shown(&table(&name)), expected);
        assert_eq!(read(std::fs::read(file(&name)).unwrap()), expected);
    }
}

#[test]
fn a_damaged_file_never_panics_and_one_cut_short_is_refused() {
    for name in FILES.into_iter().chain(["wait-polars", "nested"]) {
        let whole = std::fs::read(file(&format!("{name}.parquet"))).unwrap();
        for at in 5..whole.len() {
            assert!(open(&whole[..at], &Dialect::default()).is_err());
            for bit in [1, 128] {
                let mut damaged = whole.clone();
                damaged[at] ^= bit;
                _ = open(&damaged, &Dialect::default());
            }
        }
    }
}

fn table(name: &str) -> Table {
    match mercer_io::open(file(name), &Dialect::default()).unwrap() {
        Opened::Table(mut reader) => reader.read_all().unwrap(),
        Opened::Matrix(_) => panic!("{name} is no table"),
    }
}

/// The features of `later`, by row, for an encoding of `training`.
fn features(training: &Table, later: &Table) -> Vec<Vec<f64>> {
    let encoding = Encoding::fit(&Typed::infer(training, &Choices::default()).unwrap(), None);
    let mut schema = Schema::new(&encoding, later, &Default::default()).unwrap();
    let matrix = encoding.matrix(&schema.features(later).unwrap()).unwrap();
    let row = |row| (0..encoding.width()).map(|at| matrix.view().row(row).get(at)).collect();
    (0..later.rows()).map(row).collect()
}

#[test]
fn a_duration_is_the_same_number_of_days_from_any_writer_and_in_any_unit() {
    let text = Table::from_rows(["wait"], [["1 days 06:00:00"], ["18:00:00"]]).unwrap();
    let long = 1.0 + 13.0 / 24.0;
    for name in ["s", "ms", "us", "ns", "polars", "fastparquet"] {
        let found = features(&text, &table(&format!("wait-{name}.parquet")));
        assert_eq!(found, [[long], [1.0], [-0.25]], "{name}");
    }
    assert_eq!(features(&text, &table("duckdb.parquet")), [[long], [1.0], [30.0]]);
    assert_eq!(shown(&table("wait-ms.parquet"))[1], "1 days 13:00:00|1|1 days 13:00:00");
}

#[test]
fn infinite_dates_are_missing_and_long_decimals_keep_their_digits() {
    let expected = [
        "wait|day|moment|price",
        "1 days 13:00:00|0001-01-01||1.1",
        "||1970-01-02 06:00:00|12345678901234567",
        "30 days 00:00:00|||",
    ];
    assert_eq!(shown(&table("duckdb.parquet")), expected);
}

#[test]
fn integers_of_128_bits_are_numbers_and_pandass_categoricals_are_categories() {
    let long = table("int128.parquet");
    assert_eq!(features(&long, &long), [[-2.0], [258.0], [1e20]]);
    let (training, text) =
        (table("categorical.parquet"), Table::from_rows(["k"], [["7"]]).unwrap());
    assert_eq!(features(&training, &text), [[0.0, 1.0]]);
}

#[test]
fn lists_of_one_length_are_columns_and_other_lists_and_maps_are_named() {
    let table = table("nested.parquet");
    let expected = [
        "pair[0]|pair[1]|grid[0]|grid[1]|ragged|point.x|point.tags[0]|map|clock|half",
        "0.5||1|2||1|a||18:00:00|0.5",
        "||3|4||||||",
        "2.5|3.5||||2|b||06:00:00|-2",
    ];
    assert_eq!(shown(&table), expected);
    let nested = (0..10).filter(|&at| table.columns()[at].origin == Origin::Nested);
    assert!(nested.eq([4, 7]));
}

#[test]
fn a_folder_is_its_parts_in_order_with_the_keys_of_their_folders_and_without_pandass_index() {
    let table = table("parts");
    let expected = ["x|y|__index_level_0__|city", "1.125|a|r|New York", "2.5|b||New York", "3|a||"];
    assert_eq!(shown(&table), expected);
    let plain = Table::from_rows(["x", "y", "city"], [["7", "b", "New York"]]).unwrap();
    assert_eq!(features(&table, &plain), [[7.0, 0.0, 1.0, 1.0, 0.0]]);
}

#[test]
fn a_folder_of_other_files_or_of_unlike_tables_is_refused_by_the_parts_name() {
    let refusal = |names: [&str; 2]| {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            std::fs::copy(file(name), folder.path().join(name)).unwrap();
        }
        mercer_io::open(folder.path(), &Dialect::default()).err().unwrap().cause.to_string()
    };
    assert!(refusal(["snappy.parquet", "workshop.qps"]).starts_with("its part workshop.qps: "));
    assert_eq!(
        refusal(["wait-polars.parquet", "wait-s.parquet"]),
        "its part wait-s.parquet: it has the column \"order.n\", which the first part lacks"
    );
}
