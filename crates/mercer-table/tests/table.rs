//! From cells to features, as a caller sees it.

use mercer_table::Value::*;
use mercer_table::{
    Choices, Column, Conventions, DateOrder, Decimal, Encoding, Error, Fault, Origin, Place,
    Schema, Table, TimeUnit, Typed, Value,
};

/// Columns as `name: cell|cell|…`.
fn table(columns: &[&str]) -> Table {
    let (mut names, mut cells) = (Vec::new(), Vec::new());
    for (name, text) in columns.iter().map(|text| text.split_once(": ").unwrap()) {
        names.push(name.into());
        cells.push(text.split('|').map(Untyped).collect());
    }
    Table::from_columns(Some(&names), cells).unwrap()
}

fn column(name: &str, rows: usize, cell: impl Fn(usize) -> String) -> String {
    format!("{name}: {}", Vec::from_iter((0..rows).map(cell)).join("|"))
}

fn rows(encoding: &Encoding, typed: &Typed) -> Vec<Vec<f64>> {
    let matrix = encoding.matrix(typed).unwrap();
    let row = |row| (0..encoding.width()).map(|at| matrix.view().row(row).get(at)).collect();
    (0..typed.rows()).map(row).collect()
}

fn infer(columns: &[&str], choices: &Choices) -> Result<Typed, Error> {
    Typed::infer(&table(columns), choices)
}

fn fitted(columns: &[&str]) -> Encoding {
    encoding(&table(columns), &[])
}

fn schema<'a>(encoding: &'a Encoding, later: &Table) -> Result<Schema<'a>, Error> {
    Schema::new(encoding, later, &Conventions::default())
}

/// The first feature of each row.
fn first(columns: &[&str], conventions: Conventions) -> Result<Vec<f64>, Error> {
    let typed = infer(columns, &Choices { conventions, ..Choices::default() })?;
    Ok(rows(&Encoding::fit(&typed, None), &typed).iter().map(|row| row[0]).collect())
}

fn fault(columns: &[&str]) -> (Place, Fault) {
    match first(columns, Conventions::default()) {
        Err(Error::Cell { place, fault, .. }) => (place, fault),
        other => panic!("{other:?}"),
    }
}

#[test]
fn means_and_categories_are_learnt_from_the_training_rows_alone() {
    let typed = infer(&["x: 1|?|4|1000", "city: Oslo|oslo.||Rome"], &Choices::default()).unwrap();
    let encoding = Encoding::fit(&typed, Some(&[2.0, 1.0, 1.0, 0.0]));
    assert_eq!(encoding.feature_names(), ["x", "x is missing", "city=Oslo", "city is missing"]);
    let expected =
        [[1.0, 0.0, 1.0, 0.0], [2.0, 1.0, 1.0, 0.0], [4.0, 0.0, 0.0, 1.0], [1e3, 0.0, 0.0, 0.0]];
    assert_eq!(rows(&encoding, &typed), expected);
}

#[test]
fn many_categories_make_a_sparse_matrix() {
    let shops = column("shop", 300, |row| format!("s{}", row % 100));
    let matrix = fitted(&[&shops]).matrix(&infer(&[&shops], &Choices::default()).unwrap()).unwrap();
    assert_eq!((matrix.view().cols(), matrix.view().stored()), (100, 300));
}

#[test]
fn an_unclear_mark_follows_its_column_then_its_table_and_else_is_asked_for() {
    let read = |columns| first(columns, Conventions::default()).unwrap();
    assert_eq!(read(&["x: 1,250|2,5"]), [1.25, 2.5]);
    assert_eq!(read(&["x: 1,250|2.5"]), [1250.0, 2.5]);
    assert_eq!(read(&["x: 1.250|3", "z: 0,5|1"]), [1250.0, 3.0]);
    assert_eq!(read(&["x: 1.250|3"]), [1.25, 3.0]);
    assert_eq!(fault(&["x: 3|1,250"]), (Place::Row(2), Fault::UnclearDecimal));
    assert_eq!(fault(&["x: 1.250|3", "y: 0.5|1", "z: 0,5|1"]).1, Fault::UnclearDecimal);
    assert_eq!(fault(&["x: 1.5|2,5|3.5"]), (Place::Row(2), Fault::OtherDecimal));
    let comma = Conventions { decimal: Some(Decimal::Comma), ..Conventions::default() };
    assert_eq!(first(&["x: 3|1,250"], comma).unwrap(), [3.0, 1.25]);
}

#[test]
fn an_unclear_date_follows_its_column_and_else_is_asked_for() {
    assert_eq!(first(&["x: 02/01/1970|13/01/1970"], Conventions::default()).unwrap(), [1.0, 12.0]);
    assert_eq!(first(&["x: 02/01/1970|01/13/1970"], Conventions::default()).unwrap(), [31.0, 12.0]);
    assert_eq!(fault(&["x: 01/01/1970|02/01/1970"]), (Place::Row(2), Fault::UnclearOrder));
    let order = Conventions { date_order: Some(DateOrder::MonthFirst), ..Conventions::default() };
    assert_eq!(first(&["x: 01/01/1970|02/01/1970"], order).unwrap(), [0.0, 31.0]);
}

#[test]
fn a_typo_among_numbers_is_an_error_and_never_a_category() {
    let typos = |rows: usize, every: usize, number: fn(usize) -> String| {
        column("x", rows, |row| if row % every == 7 { "4O".into() } else { number(row) })
    };
    for column in [
        typos(2000, 20, |row| (row % 9).to_string()),
        typos(12, 20, |row| (row % 9).to_string()),
        typos(100, 8, |row| format!("{row}.5")),
    ] {
        assert_eq!(fault(&[&column]), (Place::Row(8), Fault::NotANumber));
    }
    assert_eq!(first(&["x: 1.5 mm|NA|2.5mm"], Conventions::default()).unwrap(), [1.5, 2.0, 2.5]);
}

#[test]
fn only_what_tells_rows_apart_is_an_identifier() {
    let described = |name, cell: fn(usize) -> String| {
        let other = column("other", 60, |row| (row % 2).to_string());
        fitted(&[&column(name, 60, cell), &other]).sources().remove(0).description
    };
    assert!(described("n", |row| (1000 + row * 7 % 60).to_string()).contains("ID"));
    assert!(described("userId", |row| (row * row).to_string()).contains("ID"));
    assert!(described("mail", |row| format!("{row}@a{row}.org")).contains("ID"));
    assert_eq!(described("id", |row| format!("{row}.5")), "numbers");
    assert_eq!(described("paid", |row| (row * row).to_string()), "numbers");
    assert_eq!(described("year", |row| (1950 + row).to_string()), "numbers");
    assert_eq!(described("shop_id", |row| (row % 4).to_string()), "4 categories");
    assert_eq!(described("gene", |row| ["AA", "Aa", "aa"][row % 3].into()), "3 categories");
    assert_eq!(described("zip", |row| format!("0213{}", row % 3)), "3 categories");
    assert_eq!(described("code", |row| ["1", "01", "001"][row % 3].into()), "3 categories");
    assert_eq!(described("month", |row| ["1", "01", "10"][row % 3].into()), "numbers");
    assert_eq!(described("children", |row| ["0", "1", "2", "3+"][row % 4].into()), "4 categories");
    assert_eq!(described("letter", |row| "abcABC"[row % 6..][..1].into()), "6 categories");
}

#[test]
fn too_many_categories_are_refused() {
    let many = column("x", 300_003, |row| format!("c{}", row / 3));
    let refusal = infer(&[&many], &Choices::default()).unwrap_err();
    assert_eq!(refusal, Error::ManyCategories("x".into()));
}

#[test]
fn rows_with_no_target_are_skipped_and_the_rest_keep_their_places() {
    let choices = Choices { target: Some("Y".into()), ..Choices::default() };
    let typed = infer(&["x: 1|2|3|4|5", "y: Yes|NA|YES|none|Yes"], &choices).unwrap();
    assert!(typed.labels.unwrap().iter().eq(["Yes", "Yes", "none", "Yes"]));
    assert_eq!((typed.skipped, typed.places.of(1)), (1, Place::Row(3)));
    let leak = Choices { numeric: vec!["y".into()], ..choices };
    assert_eq!(infer(&["x: 1|2", "y: 1|2"], &leak).unwrap_err(), Error::TwoUses("y".into()));
}

#[test]
fn a_later_table_is_read_by_name_and_its_unseen_and_missing_values_are_counted() {
    let encoding = fitted(&["Body Mass: 1|2|6", "x+: a|b|b", "x-: 1|2|3"]);
    let later = table(&["x-: 7|8|9", "extra: p|q|r", "x+: A|new|", "body_mass: 0,5||1"]);
    let mut schema = self::schema(&encoding, &later).unwrap();
    let expected = [[0.5, 1.0, 0.0, 7.0], [3.0, 0.0, 0.0, 8.0], [1.0, 0.0, 1.0, 9.0]];
    assert_eq!(rows(&encoding, &schema.features(&later).unwrap()), expected);
    let messages = schema.warnings().messages();
    assert!(messages[0].contains(r#""x+": 1 row with an unseen category, such as "new""#));
    assert_eq!(Vec::from_iter(schema.warnings().missing.values().copied()), [1, 1]);

    // The comma of the first batch holds for the second.
    let more = table(&["x-: 7", "extra: p", "x+: a", "body_mass: 1.250"]);
    assert_eq!(rows(&encoding, &schema.features(&more).unwrap())[0][0], 1250.0);

    let lacking = self::schema(&encoding, &table(&["Body Mass: 1", "x+: a"])).unwrap_err();
    assert_eq!(lacking.to_string(), "it lacks the column \"x-\", which the model needs");
}

#[test]
fn one_column_is_read_in_the_style_that_all_of_it_shows_even_if_it_is_constant() {
    let table = table(&["a: 1.500|2,5", "b: 1.000,5|1.000,5", "c: 4|"]);
    let numbers = |column| table.numbers(column, &Conventions::default());
    assert_eq!((numbers(0).unwrap(), numbers(1).unwrap()), (vec![1500.0, 2.5], vec![1000.5; 2]));
    assert!(matches!(numbers(2), Err(Error::Cell { fault: Fault::Missing, .. })));
}

fn typed(columns: &[(&str, &[Value<'_>])]) -> Table {
    let names: Vec<String> = columns.iter().map(|column| column.0.into()).collect();
    let columns = columns.iter().map(|column| column.1.iter().copied().collect());
    Table::from_columns(Some(&names), columns.collect()).unwrap()
}

fn encoding(table: &Table, categorical: &[&str]) -> Encoding {
    let categorical = categorical.iter().map(|&name| name.into()).collect();
    let choices = Choices { categorical, ..Choices::default() };
    Encoding::fit(&Typed::infer(table, &choices).unwrap(), None)
}

fn asked(encoding: &Encoding, later: &Table) -> Result<Vec<Vec<f64>>, Fault> {
    match self::schema(encoding, later).unwrap().features(later) {
        Ok(typed) => Ok(rows(encoding, &typed)),
        Err(Error::Cell { fault, .. }) => Err(fault),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn a_typed_number_neither_follows_a_decimal_mark_nor_shows_one() {
    let mixed = typed(&[
        ("w", &[Number(1.125), Number(2.375)]),
        ("x", &[Number(0.5), Number(1.0)]),
        ("price", &[Untyped("0,5"), Untyped("1.250")]),
    ]);
    let expected = vec![vec![1.125, 0.5, 0.5], vec![2.375, 1.0, 1250.0]];
    assert_eq!(asked(&encoding(&mixed, &[]), &mixed), Ok(expected.clone()));
    let commas = fitted(&["w: 0,5|1", "x: 1|2", "price: 2,5|3"]);
    assert_eq!(asked(&commas, &mixed), Ok(expected));
}

#[test]
fn known_text_is_categories_unless_it_is_dates_or_varied_fractions() {
    let described = |cell: fn(usize) -> String| {
        let cells: Vec<_> = (0..30).map(cell).collect();
        let cells: Vec<_> = cells.iter().map(|cell| Text(cell)).collect();
        let other: Vec<_> = (0..30).map(|row| Boolean(row % 2 == 0)).collect();
        encoding(&typed(&[("x", &cells), ("z", &other)]), &[]).sources().remove(0).description
    };
    assert_eq!(described(|row| ["1", "01", "001"][row % 3].into()), "3 categories");
    assert_eq!(described(|row| ["1.1", "1.10", "1.2"][row % 3].into()), "3 categories");
    let regions = described(|row| ["NA", "EU", ""][row % 3].into());
    assert_eq!(regions, "2 categories; 10 missing, flagged");
    assert_eq!(described(|row| format!("2024-01-0{}", 1 + row % 3)), "dates, as days");
    assert_eq!(described(|row| format!("{row},5")), "numbers, with a decimal comma");
    assert!(described(|row| format!("1.{row}")).contains("ID"));

    let choices = Choices { target: Some("y".into()), ..Choices::default() };
    let table = typed(&[("x", &[Integer(1), Integer(2)]), ("y", &[Text("1.5"), Text("NA")])]);
    let labels = Typed::infer(&table, &choices).unwrap().labels.unwrap();
    assert!(labels.are_names() && labels.iter().eq(["1.5", "NA"]));
    let mut columns = vec![Column::from_iter([Integer(1), Integer(2)]); 2];
    columns[1].origin = Origin::Categorical;
    let table = Table::from_columns(Some(&["x".into(), "y".into()]), columns).unwrap();
    assert!(Typed::infer(&table, &choices).unwrap().labels.unwrap().are_names());
}

#[test]
fn codes_keep_their_zeros_and_symbols_their_case_and_merged_spellings_are_told() {
    let codes =
        table(&["x: 250.1|250.10|250.0|250.00|250", "u: Mb|MB|mW|MW|Mb", "a: No|NO|No|1|1.0"]);
    let encoding = encoding(&codes, &["x"]);
    let described: Vec<_> = encoding.sources().into_iter().map(|it| it.description).collect();
    let merged = r#"2 categories; "1.0" is read as "1", "NO" as "No""#;
    assert_eq!(described, ["5 categories", "4 categories", merged]);

    let names = encoding.feature_names();
    let set = |later: &Table| {
        let row = asked(&encoding, later)?.remove(0);
        Ok(Vec::from_iter(names.iter().zip(row).filter(|it| it.1 == 1.0).map(|it| it.0.as_str())))
    };
    assert_eq!(set(&table(&["x: 250.10", "u: MB", "a: no"])), Ok(vec!["x=250.10", "u=MB", "a=No"]));
    assert_eq!(set(&table(&["x: 250.1000", "u: mb", "a: 1.0"])), Ok(vec!["a=1"]));
    let parsed = typed(&[("x", &[Number(250.1)]), ("u", &[Null]), ("a", &[Null])]);
    assert_eq!(set(&parsed), Err(Fault::UnclearCode));
}

#[test]
fn a_typed_value_finds_the_category_that_spells_it() {
    let text = table(&["zip: 02134|10001", "day: 2 Jan 1970|3 Jan 1970", "paid: 1|0"]);
    let later = typed(&[
        ("zip", &[Integer(2134), Number(10001.0)]),
        ("day", &[Instant(86_400, TimeUnit::Second), Instant(2, TimeUnit::Day)]),
        ("paid", &[Boolean(true), Boolean(false)]),
    ]);
    let encoding = encoding(&text, &["day"]);
    assert_eq!(asked(&encoding, &later), asked(&encoding, &text));
}

#[test]
fn a_percent_or_currency_sign_must_be_that_of_training() {
    let ask = |training: &str, later: Value<'_>| {
        let encoding = fitted(&[training]);
        asked(&encoding, &typed(&[("x", &[later])])).map(|rows| rows[0][0])
    };
    assert_eq!(ask("x: 0|50%|99%", Untyped("10 %")), Ok(0.1));
    assert_eq!(ask("x: 0|50%|99%", Number(0.1)), Ok(0.1));
    assert_eq!(ask("x: 0|50%|99%", Untyped("10")), Err(Fault::NoPercent));
    assert_eq!(ask("x: 0|50%|99%", Number(10.5)), Err(Fault::NoPercent));
    assert_eq!(ask("x: 0|50|99", Untyped("10%")), Err(Fault::Percent));
    assert_eq!(ask("x: $5|7", Untyped("US$900")), Ok(900.0));
    assert_eq!(ask("x: $5|7", Untyped("900")), Ok(900.0));
    assert_eq!(ask("x: $5|7", Untyped("¥900")), Err(Fault::OtherCurrency));
    assert_eq!(ask("x: $5|7", Untyped("R$ 900")), Err(Fault::OtherCurrency));
    assert_eq!(fault(&["x: $5|7|9 €"]), (Place::Row(3), Fault::OtherCurrency));
    assert_eq!(fault(&["x: 5|7%"]), (Place::Row(1), Fault::NoPercent));
}

#[test]
fn a_duration_is_no_bare_number_but_matches_its_text() {
    let hours =
        typed(&[("x", &[Duration(36 * 3600, TimeUnit::Second), Duration(0, TimeUnit::Day)])]);
    for text in ["x: 37:00:00|01:00:00", "x: 02:00:00|01:00:00", "x: 3 days|4 days"] {
        assert_eq!(asked(&fitted(&[text]), &hours), Ok(vec![vec![1.5], vec![0.0]]));
    }
    assert_eq!(asked(&fitted(&["x: 3|4"]), &hours), Err(Fault::NotANumber));
    assert_eq!(asked(&encoding(&hours, &[]), &table(&["x: 3"])), Err(Fault::NotADuration));
    let ancient = table(&["x: 0001-01-01|infinity|1970-01-03"]);
    assert_eq!(asked(&encoding(&ancient, &[]), &ancient).unwrap()[0], [-719_162.0, 0.0]);
}

#[test]
fn a_missing_value_is_the_category_that_pandas_reads_as_missing_if_training_had_none() {
    let null = typed(&[("x", &[Null])]);
    let encoding = fitted(&["x: Brick|Brick|None"]);
    let mut schema = self::schema(&encoding, &null).unwrap();
    assert_eq!(rows(&encoding, &schema.features(&null).unwrap()), [[0.0, 1.0]]);
    assert_eq!(schema.warnings(), &Default::default());

    let both = fitted(&["x: Brick||None"]);
    let mut schema = self::schema(&both, &null).unwrap();
    assert_eq!(rows(&both, &schema.features(&null).unwrap()), [[0.0, 0.0, 1.0]]);
    assert_eq!(schema.warnings().conflated["x"], "None");
}

#[test]
fn longer_lists_than_those_of_training_are_refused() {
    let lists = |length: usize| {
        let names: Vec<_> = (0..length).map(|at| format!("e[{at}]")).collect();
        let mut column = Column::from_iter([Number(0.5), Number(1.5)]);
        column.origin = Origin::Element;
        Table::from_columns(Some(&names), vec![column; length]).unwrap()
    };
    assert_eq!(lists(3).find_all(&["e".into()]).unwrap(), [0, 1, 2]);
    let encoding = encoding(&lists(2), &[]);
    let refusal = self::schema(&encoding, &lists(3)).unwrap_err();
    assert_eq!(refusal, Error::LongerLists("e".into()));
}

#[test]
fn a_numeric_encoding_finds_its_columns_by_name_and_imputes_their_means() {
    let columns = [("a".into(), 0.1), ("b".into(), 7.0)];
    let encoding = Encoding::numeric(&columns, Some("y")).unwrap();
    assert_eq!((encoding.target(), encoding.is_consistent()), (Some("y"), true));
    assert_eq!(asked(&encoding, &table(&["b: 2,5", "a: NA"])), Ok(vec![vec![0.1, 2.5]]));
    assert!(Encoding::numeric(&[("a".into(), f64::NAN)], None).is_err());
}

#[test]
fn text_is_counted_by_words_and_n_grams_that_two_training_rows_have() {
    let table = Table::from_rows(["note"], [["Ab ab 17"], ["ab, 42"], ["zz 42"], [""]]).unwrap();
    let choices = Choices { text: vec!["note".into()], ..Choices::default() };
    let typed = Typed::infer(&table, &choices).unwrap();
    let encoding = Encoding::fit(&typed, Some(&[1.0, 1.0, 0.0, 1.0]));
    let (names, counts) = (encoding.feature_names(), rows(&encoding, &typed));
    let of = |name: &str| {
        let at = names.iter().position(|it| it.strip_prefix("note has ") == Some(name))?;
        Some(Vec::from_iter(counts.iter().map(|row| row[at])))
    };
    assert_eq!(of("the word 'ab'"), Some(vec![2.0, 1.0, 0.0, 0.0]));
    assert_eq!(of("' 00 '"), Some(vec![1.0, 1.0, 1.0, 0.0]));
    assert_eq!([of("the word '42'"), of("'ab '"), of("'zz'")], [None, None, None]);

    let derived = Encoding::fit_derived(&typed, None, Default::default());
    let lengths = rows(&derived, &typed).into_iter().map(|row| row.iter().map(|it| it * it).sum());
    assert!(lengths.zip([1.0, 1.0, 1.0, 0.0]).all(|(a, b): (f64, f64)| (a - b).abs() < 1e-12));
}

#[test]
fn sentences_are_free_text_and_names_addresses_and_codes_are_not() {
    for (cell, is_text) in [
        ("Call me at # if you can", true),
        ("The Quick Brown Fox Jumps Over The Lazy Dog #", true),
        ("今天天气很好我们去公园#", true),
        ("Braund, Mr. Owen Harris #", false),
        ("# Main Street, Apt. 4, New York NY", false),
        ("ann.lee#@example.com", false),
        ("a# b# c# d#", false),
    ] {
        let row = |row: usize| [cell.replace('#', &row.to_string()), (row % 3).to_string()];
        let table = Table::from_rows(["cell", "x"], (0..40).map(row)).unwrap();
        let sources = encoding(&table, &[]).sources();
        let expected = if is_text { "free text" } else { "left out" };
        assert!(sources[0].description.starts_with(expected), "{cell}");
    }
}

#[test]
fn a_date_gets_only_the_cycles_that_training_shows_and_plain_features_get_none() {
    let cases: [(&dyn Fn(usize) -> String, _); 4] = [
        (&|row| format!("{}-01-01", 1980 + row), "days"),
        (&|row| format!("{}-{:02}-01", 2020 + row / 12, row % 12 + 1), "their season"),
        (&|row| format!("2024-01-{:02}", row + 1), "their weekday"),
        (&|row| format!("2024-01-{:02} {:02}:00", row + 1, row % 24), "their hour and weekday"),
    ];
    for (cell, ending) in cases {
        let table = Table::from_rows(["when"], (0..30).map(|row| [cell(row)])).unwrap();
        let typed = Typed::infer(&table, &Choices::default()).unwrap();
        let derived = Encoding::fit_derived(&typed, None, Default::default());
        assert!(derived.sources()[0].description.ends_with(ending), "{ending}");
        assert_eq!(Encoding::fit(&typed, None).width(), 1);
    }
}

#[test]
fn a_rows_calendar_features_follow_from_its_days() {
    let when = column("when", 30, |row| format!("2024-01-{:02} {:02}:00", row + 1, row % 24));
    let size = column("size", 30, |row| format!("{row}.5"));
    let typed = infer(&[&size, &when], &Choices::default()).unwrap();
    let derived = Encoding::fit_derived(&typed, None, Default::default());
    for row in rows(&derived, &typed) {
        let mut written = row.clone();
        written[2..].fill(9.0);
        derived.write_calendar(&mut written);
        assert_eq!(written, row);
    }
}
