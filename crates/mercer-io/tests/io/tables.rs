use mercer_io::table::{Dialect, Expected, Quote, Skipped, Table, TableReader};
use mercer_io::{Opened, Place};
use mercer_table::{Choices, Encoding, TableBuilder};
use proptest::collection::vec;
use proptest::prelude::*;

pub(crate) fn reader<'a>(bytes: &'a [u8], dialect: &Dialect) -> Result<TableReader<'a>, String> {
    match mercer_io::open_from(bytes, "data", dialect).map_err(|error| error.to_string())? {
        Opened::Table(reader) => Ok(reader),
        Opened::Matrix(_) => Err("a matrix".into()),
    }
}

pub(crate) fn open(bytes: impl AsRef<[u8]>, dialect: &Dialect) -> Result<Table, String> {
    reader(bytes.as_ref(), dialect)?.read_all().map_err(|error| error.to_string())
}

fn skipped(text: &str) -> Vec<Skipped> {
    let mut reader = reader(text.as_bytes(), &Dialect::default()).unwrap();
    reader.read_all().map(|_| reader.skipped()).unwrap()
}

/// The names and then the rows, each with a bar between its cells.
pub(crate) fn shown(table: &Table) -> Vec<String> {
    let row = |row| Vec::from_iter(table.columns().iter().map(|cells| cells.get(row))).join("|");
    [table.names().join("|")].into_iter().chain((0..table.rows()).map(row)).collect()
}

#[track_caller]
pub(crate) fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    shown(&open(text, &Dialect::default()).unwrap())
}

pub(crate) fn error(text: impl AsRef<[u8]>) -> String {
    open(text, &Dialect::default()).unwrap_err()
}

fn expecting(names: &[&str]) -> Dialect {
    let names = names.iter().map(|&name| name.into()).collect();
    Dialect { expected: Expected::Names(names), ..Dialect::default() }
}

const CLEAN: &str = "name,size,age\n\"Oak, red\",1.5,30\nAsh,2.5,40\nElm,3.5,50\n";

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let (head, body) = CLEAN.split_once('\n').unwrap();
    let with =
        |separator: &str| CLEAN.replace(',', separator).replace(&format!("k{separator} "), "k, ");
    let quoted = |line: &str| format!("\"{}\"\n", line.replace('"', "\"\""));
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(CLEAN), ["name|size|age", "Oak, red|1.5|30", "Ash|2.5|40", "Elm|3.5|50"]);
    assert_eq!(read(utf16), read(CLEAN));
    for text in [
        with(";"),
        with("\t"),
        with("|"),
        with("   "),
        with("::"),
        format!("sep=^\n{}", with("^")),
        with(" , ").replace('\n', "\n "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().into(),
        format!("{CLEAN}\x1a"),
        CLEAN.replace('\n', "\n\n  \n") + ",,\n",
        format!("{head}\n----,--,---\n{body}"),
        format!("\u{feff}{CLEAN}"),
        format!("Trees\n\n{CLEAN}"),
        format!("\"Trees, by size\",,\n,,\n{CLEAN}"),
        format!("sep=,\nExported,2024-01-31\n{CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        format!("# {CLEAN}# the end\n"),
        format!("{head},\n{body}"),
        format!("{head}\n{}", body.replace('\n', ",\n")),
        format!("{head}\n,m,years\n{body}"),
        format!("{CLEAN}{head}\nTotal,7.5,120\n"),
        format!("{CLEAN}Summe,7.5,120\nAverage,2.5,40\n,,\nSource: the park,,\n"),
        format!("{CLEAN}\nNotes,,\n* measured in May\n"),
        // psql and mysql
        format!("{}(3 rows)\n\n", with(" | ").replacen('\n', "\n-----+-----+----\n", 1)),
        format!("+---+\n{}+---+\n3 rows in set (0.01 sec)\n", with(" | ")),
        // Excel, after opening it as one column
        CLEAN.lines().map(quoted).collect(),
        format!("{head}\n{}", String::from_iter(body.lines().map(quoted))),
        CLEAN.replace("\"Oak, red\",1.5,30\n", &quoted("\"Oak, red\",1.5,30")),
        CLEAN.replace("\"Oak, red\"", "Oak\\, red"),
        format!("\"Trees\n{}", CLEAN.replace("\"Oak, red\",1.5,30", "Oak,1.5,30"))
            .replace(",", "\t")
            .replace("Oak", "Oak, red"),
    ] {
        assert_eq!(read(&text), read(CLEAN), "{text:?}");
    }
}

#[test]
fn backslashes_escape_only_in_rows_that_need_them_to() {
    for (written, meant) in [
        (r#""say \"hi\", Jo""#, r#"say "hi", Jo"#),
        (r#""pipe 3\"""#, r#"pipe 3""#),
        (r#""3\", wide""#, r#"3", wide"#),
        ("two\\\nlines", "two\nlines"),
        (r#""C:\dir\""#, r"C:\dir\"),
        (r"C:\dir\", r"C:\dir\"),
        (r#""3\"", wide""#, r#"3\", wide"#),
    ] {
        for row in [format!("{written},2,0\n"), format!("{written},2,0\n").repeat(400)] {
            let text = format!("note,x,y\n{}{row}\"b\",3,1\n", "a,1,1\n".repeat(row.len() % 400));
            assert_eq!(read(&text).iter().nth_back(1), Some(&format!("{meant}|2|0")));
            assert_eq!(typed(&text, true), typed(&text, false));
        }
    }
    assert_eq!(read("path,y\nC:\\,1,\nD:\\a,2,\n")[1], "C:\\|1");
}

#[test]
fn subtotals_are_told_from_rows_with_such_a_name_by_their_blanks() {
    let rows = "North,oak,1\nNorth,ash,2\nNorth Total,,3\nSouth,elm,4\nSubtotal,,4\n\
        Colgate Total,oak,5\nTotal,ash,6\nSouth,yew,1\nGrand Total,,19\n";
    let text = format!("plot,tree,y\n{rows}");
    assert!(read(&text).iter().map(|row| row.chars().last().unwrap()).eq("y124561".chars()));
    assert_eq!(skipped(&text), [Skipped::Totals(4), Skipped::MoreTotals(2)]);
    assert_eq!(typed(&text, true), typed(&text, false));
}

#[test]
fn a_row_with_one_cell_is_a_note_only_below_a_blank_line_at_the_end() {
    let rows = |text: String| read(text).len() - 1;
    assert_eq!(rows(format!("{CLEAN}\nFir,,\n")), 3);
    assert_eq!(rows(format!("{CLEAN}Fir,,\n")), 4);
    assert_eq!(rows(format!("{CLEAN}\nFir,,\nYew,5,60\n")), 5);
    assert_eq!(rows(format!("{CLEAN}Fir,,\n").replace('\n', "\r\r\n")), 4);
    assert_eq!(skipped(&format!("{CLEAN}\nFir,,\n")), [Skipped::Below(6)]);
}

#[test]
fn two_colons_separate_cells_that_have_colons_bars_and_quotes() {
    let films = "1::Up: Part 2 (1995)::Drama|War\n2::\"Live\" at Home, The::Music\n3::::Drama\n";
    let rows = ["1|Up: Part 2 (1995)|Drama|War", "2|\"Live\" at Home, The|Music", "3||Drama"];
    assert_eq!(read(films)[1..], rows);
    assert_eq!(read("1::1193::5::978300760\n1::661::3::978302109\n")[2], "1|661|3|978302109");
    assert_eq!(read("fe80::1,5\nfe80::2,6\nfe80::3,2\n")[1], "fe80::1|5");
    let bars = Dialect { separator: Some(b'|'), is_doubled: true, ..Dialect::default() };
    assert_eq!(open(b"a||b\nx|y||2\n", &bars).unwrap().columns()[0].get(0), "x|y");
}

/// A header and `count` rows, with these cells in the given lines and columns.
fn with_cells(separator: &str, count: usize, odd: &[(usize, usize, &str)]) -> String {
    let line = |line: usize| {
        let size = format!("{}.5", line % 7);
        let mut cells = match line {
            1 => ["part", "size", "finish"],
            _ => [["bolt m 4", "nut m 6"][line % 2], &size, "raw"],
        };
        odd.iter().filter(|it| it.0 == line).for_each(|it| cells[it.1] = it.2);
        cells.join(separator) + "\n"
    };
    (1..=count + 1).map(line).collect()
}

#[test]
fn stray_quotes_around_rows_are_an_error_with_both_lines() {
    let unquoted = Dialect { quote: Some(Quote::None), ..Dialect::default() };
    for separator in ["\t", ",", ", ", ";", "|"] {
        for (first, last) in [(20, 120), (2, 501), (20, 21), (400, 402)] {
            let inch = [(2, 2), (0, 2), (2, 0)].map(|(opening, closing)| (opening, closing, "3\""));
            let words = [(0, 0, "pipe 3\""), (2, 2, "3\" pipe")];
            for &(opening, closing, cell) in words.iter().chain(&inch) {
                let odd = [(first, opening, "\"odd"), (last, closing, cell)];
                let text = with_cells(separator, 500, &odd);
                let message = error(&text);
                let lines = [format!("line {first}:"), format!("line {last},")];
                assert!(lines.iter().all(|line| message.contains(line)), "{message}");
                let table = open(text, &unquoted).unwrap();
                assert_eq!((table.rows(), table.columns()[opening].get(first - 2)), (500, "\"odd"));
            }
        }
    }
    let joined = error(with_cells("\t", 9, &[(5, 0, "\"odd"), (5, 2, "3\"")]));
    assert!(joined.contains("line 5: quotes join this row's 3 cells into 1"), "{joined}");
}

#[test]
fn a_stray_quote_hides_neither_the_header_nor_the_separator() {
    assert_eq!(read(with_cells("\t", 50, &[(1, 2, "\"finish"), (30, 2, "3\"")])).len(), 51);
    let titled = format!("\"Parts\n{}", with_cells("\t", 50, &[(30, 0, "3\"")]));
    assert_eq!((read(&titled).len(), &*read(&titled)[0]), (51, "part|size|finish"));
    // Without the quote's cell, every row has two commas and the header none.
    let commas = with_cells("\t", 50, &[(3, 2, "\"odd")]).replace(" m ", ",m,");
    assert!(error(commas).contains("line 3: a quote opens here"));
}

#[test]
fn cells_of_several_lines_are_no_stray_quotes() {
    let addresses =
        "town;y\n".to_owned() + &"\"1 High St,Flat 2\nLeeds,UK\nNorth,GB\";5\n".repeat(9);
    assert_eq!((read(&addresses).len(), &*read(&addresses)[0]), (10, "town|y"));
    // Each of these lines has as many commas as a row.
    assert_eq!(read("id,text,y\n1,a,0\n2,\"b,c\nd,e\",1\n3,f,0\n")[2], "2|b,c\nd,e|1");
    assert_eq!(read("kind,text\nham,a\nspam,\"hi\nwell, bye\"\nham,b\n").len(), 4);

    let unclear = b"id,text\n1,a\n2,\"b\n3,c\"\n4,d\n";
    assert!(error(unclear).contains("look like whole rows"));
    let quoted = Dialect { quote: Some(Quote::Double), ..Dialect::default() };
    assert_eq!(shown(&open(unclear, &quoted).unwrap())[2], "2|b\n3,c");
}

#[test]
fn a_last_row_called_total_is_data_unless_it_sums_up() {
    let rows = |last: &str| read(format!("{CLEAN}{last}\n")).len() - 1;
    assert_eq!(["Total,2,45", "total,9,45"].map(rows), [4, 3]);
    assert_eq!(["Total,,45", "Total,2", "Total,2.5,40", "Total:,2,120"].map(rows), [3; 4]);
    assert_eq!(read("year,size\n2020,3\n2021,5\nTotal,4.5\n").len(), 3);
}

#[test]
fn a_header_is_told_from_a_first_row() {
    for (text, names) in [
        ("1.5,2,a\n2.5,3,b\n3.5,4,a\n", "column 1|column 2|column 3"),
        ("|1x3 junk\n1, a\n2, b\n3, a\n", "column 1|column 2"),
        ("1,a,\n2,b,\n3,a,\n", "column 1|column 2"),
        ("1,5;2,5\n3,5;4,5\n", "column 1|column 2"),
        ("?,,a\n2,3,b\n3,4,a\n4,5,b\n", "column 1|column 2|column 3"),
        ("p,x\ne,x\np,b\ne,b\n", "column 1|column 2"),
        ("class,cap\ne,x\np,b\ne,b\n", "class|cap"),
        (",0,1\n0,0.5,0.5\n", "(index)|0|1"),
        ("400,410,class\n0.1,0.2,a\n0.3,0.1,b\n", "400|410|class"),
        ("region,2019,2020\na,5,6\nb,7,2\nc,1,3\n", "region|2019|2020"),
        ("1,2,3\n4,5,6\n7,8,9\n10,11,12\n", "column 1|column 2|column 3"),
        ("\"a\" \"b\"\n\"1\" 5 6\n\"2\" 7 2\n", "(index)|a|b"),
        (",a,b\n0,1,2\n1,5,3\n", "(index)|a|b"),
        ("shop,sales\nAldi,3\nTarget,5\nAldi,4\n", "shop|sales"),
        ("Exported,2024-01-31\nsize,age\n1,5\n2,3\n", "size|age"),
        ("age,pay,Post,Mail\n1,2,Post,Mail\n3,4,,Mail\n5,6,Post,\n", "age|pay|Post|Mail"),
        ("0,1,2\n5,3,1\n4,4,0\n", "0|1|2"),
        ("y,2019,2020\n1,5,6\n0,7,2\n", "y|2019|2020"),
        (",a,a\n0,x,y\n1,y,y\n", "(index)|a|a (3)"),
        ("2024-01-31 10:30,5\n2024-02-01 11:30,6\n", "column 1|column 2"),
    ] {
        assert_eq!(read(text)[0], names, "{text:?}");
    }
    assert_eq!(read("?,,a\n2,3,b\n3,4,a\n4,5,b\n").len(), 5);
}

#[test]
fn expected_names_settle_what_the_cells_cannot() {
    let named = |text: &str, names| shown(&open(text, &expecting(names)).unwrap());
    assert_eq!(named("kind,400,402\na,5,6\nb,7,2\n", &["kind"])[0], "kind|400|402");
    assert_eq!(named("size\n1,5\n2,5\n", &["size"]), ["size", "1,5", "2,5"]);
    let towns = named("home town\nNew York\n\"\"\nLe Mans\n", &["home town"]);
    assert_eq!(towns, ["home town", "New York", "", "Le Mans"]);
    assert_eq!(named("tags\n\"a,b,c\"\n\"d,e,f\"\n", &["tags"]), ["tags", "a,b,c", "d,e,f"]);
    assert_eq!(named("\"New York\"\n\"Le Mans\"\n\"Le Mans\"\n", &["town"])[1], "Le Mans");
    assert_eq!(named("City\nNew York\nLe Mans\n", &["city"]).len(), 3);
    assert_eq!(named("rooms,floor\nstudio,ground\n1,2\n2,3\n", &["rooms"]).len(), 4);
    // A cell that happens to be the name is no header.
    assert_eq!(named("1,2,y\n3,4,n\n5,6,y\n", &["y"]).len(), 4);
}

#[test]
fn libsvm_text_is_never_taken_for_a_table() {
    let rows = ["1 1:2 3:4\n", "1\t1:2\t3:4 # a, b\n", "1:2\n", "1\n0\n1 1:2\n"];
    for text in rows.into_iter().chain(["a # b c\n", "2024-01 1:0.5\n", "a|b 1:2\n"]) {
        assert_eq!(error(text), "a matrix", "{text:?}");
    }
    assert!(error("1 1:0,5 2:1,5\n").contains("write decimals with a point"));
    assert!(error("1,2 1:5\n").contains("one label a row"));
}

#[test]
fn rows_keep_their_lines_across_blocks_and_batches() {
    let note = format!("\"{}\"", "long\r\n".repeat(60_000));
    let text = format!("Title\n\nx,note\n1,a\n\n2,{note}\n,\n3,b\n");
    let mut reader = reader(text.as_bytes(), &expecting(&["x"])).unwrap();
    let batches = [1, 1, 2, 1].map(|count| reader.read_batch(count).unwrap());
    assert_eq!([0, 1, 2].map(|at| batches[at].places.of(0)), [4, 6, 60_007].map(Place::Line));
    assert!(shown(&batches[2]) == ["x|note", "|", "3|b"] && batches[3].rows() == 0);
    assert_eq!(reader.skipped(), [Skipped::Above(3)]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (end, message) in [
        (&b"Fir,4"[..], "line 5: this row has 2 cells, and the table has 3 columns"),
        (b"#ff0,4\n", "line 5: this row has 2 cells"),
        (b"Fir,4,5,60\n", "line 5: this row has 4 cells"),
        (b"Fir,4,\"60\nYew,5,70\n", "line 5: a quote opens here"),
        (b"\"Fir,4,60\n\"Yew\",5,70\n", "line 5: a quote opens here"),
        (b"\r\nH\xeatre,4,60\n", "line 6: the text is not UTF-8"),
    ] {
        let found = error([CLEAN.as_bytes(), end].concat());
        assert!(found.contains(message), "{found}");
    }
    assert!(error("a,b\n").contains("no rows"));
    assert!(error("1,".repeat(100_001)).contains("more columns than the limit"));
    let long = format!("{CLEAN}a,{},1\n", "x".repeat(65 << 20));
    assert!(error(long).contains("line 5: the line is longer"));
}

#[test]
fn a_named_encoding_is_decoded() {
    let named = |name: &str| Dialect { encoding: Some(name.into()), ..Dialect::default() };
    let text = b"tree,size\nH\xeatre,4\n";
    assert_eq!(shown(&open(text, &named("latin1")).unwrap())[1], "Hêtre|4");
    assert!(open(text, &named("utf-8")).unwrap_err().contains("not UTF-8"));
    assert!(open(text, &named("latin-99")).unwrap_err().contains("no encoding called"));
}

/// The labels, the matrix and each row's place, or the fault.
fn typed(text: &str, is_fast: bool) -> Result<String, String> {
    let attempt = || {
        let mut reader = TableReader::from_text(text.as_bytes(), "data", &expecting(&["y"]))?;
        let choices = Choices { target: Some("y".into()), ..Choices::default() };
        let mut builder = TableBuilder::new(&reader.read_batch(0)?, &choices)?;
        match is_fast {
            true => reader.read_into(&mut builder)?,
            false => builder.add(&reader.read_all()?)?,
        }
        let typed = builder.finish()?;
        let matrix = Encoding::fit(&typed, None).matrix(&typed)?;
        Ok(format!("{:?}", (&typed.labels, matrix, &typed.places, reader.skipped())))
    };
    attempt().map_err(|error: Box<dyn std::error::Error>| error.to_string())
}

#[test]
fn the_fast_path_through_many_blocks_agrees_with_the_slow_one() {
    let padding = "p".repeat(200);
    let row =
        |row: usize| format!("{}.25, \"k,{}\",{padding},{}\r\n", row % 97, row / 1000, row % 2);
    let rows: String = (0..4000).map(row).collect();
    let good = ["", "\n", ",,,\n", "x,k,p,y\n", "1,\"a\nb\",p,0\n", ",\"a\"\"b\",p,\n"];
    let bad = ["1,2,3\n", "4O,k,p,0\n"];
    for line in good.into_iter().chain(bad) {
        let text = format!("x,k,p,y\n{rows}{line}{rows}Total,,,9\n");
        let fast = typed(&text, true);
        assert!(fast == typed(&text, false), "{line:?}");
        assert_eq!(fast.is_err(), bad.contains(&line));
    }
}

proptest! {
    #[test]
    fn what_the_csv_crate_writes_is_read_back(
        words in vec("[a-z][a-zé ,;\"\n\t]{0,6}[a-z]", 4..30),
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        let rows = words.iter().enumerate().map(|(row, word)| [row.to_string(), word.clone(), "0".into()]);
        let rows: Vec<_> = [["N", "WORD", "ZERO"].map(String::from)].into_iter().chain(rows).collect();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        prop_assert_eq!(read(writer.into_inner().unwrap()), Vec::from_iter(rows.iter().map(|row| row.join("|"))));
    }

    #[test]
    fn the_fast_path_agrees_with_the_slow_one_on_any_last_lines(
        lines in "(( ?-?[01]{1,2}(\\.5|\\.250|e1)?|\"?[ax ]?\"?),[ \t]?\"?[ab]?\"?,[01y]?\r?\n){1,3}",
    ) {
        let text = format!("x,k,y\n{}{lines}", "1,a,0\n2,b,1\n".repeat(20));
        prop_assert_eq!(typed(&text, true), typed(&text, false));
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "([a1,;\" \t\n\r#éÿ\\\\]|Total){0,40}") {
        if let Ok(table) = open(&text, &expecting(&["a"])) {
            prop_assert!(table.rows() <= text.split(['\n', '\r']).count());
        }
    }
}
