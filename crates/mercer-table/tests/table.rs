//! From cells to features, as a caller sees it.

use mercer_data::Place;
use mercer_table::{
    Choices, Conventions, DateOrder, Decimal, Encoding, Error, Fault, Intake, Table, Typed,
};

/// Columns as `name: cell|cell|…`.
fn table(columns: &[&str]) -> Table {
    let (names, cells): (Vec<_>, Vec<_>) =
        columns.iter().map(|text| text.split_once(": ").unwrap()).unzip();
    let names: Vec<String> = names.into_iter().map(Into::into).collect();
    Table::new(Some(&names), cells.iter().map(|cells| cells.split('|').collect()).collect())
        .unwrap()
}

fn column(name: &str, rows: usize, cell: impl Fn(usize) -> String) -> String {
    format!("{name}: {}", Vec::from_iter((0..rows).map(cell)).join("|"))
}

fn rows(encoding: &Encoding, typed: &Typed) -> Vec<Vec<f64>> {
    let matrix = encoding.matrix(typed).unwrap();
    let row = |row| (0..encoding.width()).map(|at| matrix.view().row(row).get(at)).collect();
    (0..typed.rows()).map(row).collect()
}

fn fitted(columns: &[&str], choices: &Choices) -> Result<(Encoding, Typed), Error> {
    Typed::infer(&table(columns), choices).map(|typed| (Encoding::fit(&typed, None), typed))
}

/// The first feature of each row.
fn first(columns: &[&str], conventions: Conventions) -> Result<Vec<f64>, Error> {
    let (encoding, typed) = fitted(columns, &Choices { conventions, ..Choices::default() })?;
    Ok(rows(&encoding, &typed).iter().map(|row| row[0]).collect())
}

fn fault(columns: &[&str]) -> (Place, Fault) {
    match first(columns, Conventions::default()) {
        Err(Error::Cell { place, fault, .. }) => (place, fault),
        other => panic!("{other:?}"),
    }
}

#[test]
fn gaps_and_categories_are_learnt_from_the_training_rows_alone() {
    let columns = ["x: 1|?|4|1000", "city: Oslo|oslo.||Rome"];
    let typed = Typed::infer(&table(&columns), &Choices::default()).unwrap();
    let encoding = Encoding::fit(&typed, Some(&[2.0, 1.0, 1.0, 0.0]));
    assert_eq!(encoding.feature_names(), ["x", "x is missing", "city=Oslo", "city is missing"]);
    let expected =
        [[1.0, 0.0, 1.0, 0.0], [2.0, 1.0, 1.0, 0.0], [4.0, 0.0, 0.0, 1.0], [1e3, 0.0, 0.0, 0.0]];
    assert_eq!(rows(&encoding, &typed), expected);
}

#[test]
fn many_categories_make_a_sparse_matrix() {
    let (encoding, typed) =
        fitted(&[&column("shop", 300, |row| format!("s{}", row % 100))], &Choices::default())
            .unwrap();
    let matrix = encoding.matrix(&typed).unwrap();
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
        let columns = [column(name, 60, cell), column("other", 60, |row| (row % 2).to_string())];
        fitted(&[&columns[0], &columns[1]], &Choices::default())
            .unwrap()
            .0
            .sources()
            .remove(0)
            .description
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
    assert_eq!(described("children", |row| ["0", "1", "2", "3+"][row % 4].into()), "4 categories");
    assert_eq!(
        described("letter", |row| ["a", "b", "c", "A", "B", "C"][row % 6].into()),
        "6 categories"
    );
}

#[test]
fn too_many_categories_are_refused() {
    let many = column("x", 300_003, |row| format!("c{}", row / 3));
    assert_eq!(
        fitted(&[&many], &Choices::default()).unwrap_err(),
        Error::ManyCategories("x".into())
    );
}

#[test]
fn rows_with_no_target_are_skipped_and_the_rest_keep_their_places() {
    let choices = Choices { target: Some("Y".into()), ..Choices::default() };
    let (_, typed) = fitted(&["x: 1|2|3|4|5", "y: Yes|NA|YES|none|Yes"], &choices).unwrap();
    assert!(typed.labels.unwrap().iter().eq(["Yes", "Yes", "none", "Yes"]));
    assert_eq!((typed.skipped, typed.places.of(1)), (1, Place::Row(3)));
    let leak = Choices { numeric: vec!["y".into()], ..choices };
    assert_eq!(fitted(&["x: 1|2", "y: 1|2"], &leak).unwrap_err(), Error::TwoUses("y".into()));
}

#[test]
fn a_later_table_is_read_by_name_and_its_surprises_are_counted() {
    let (encoding, _) =
        fitted(&["Body Mass: 1|2|6", "x+: a|b|b", "x-: 1|2|3"], &Choices::default()).unwrap();
    let later = table(&["x-: 7|8|9", "extra: p|q|r", "x+: A|new|", "body_mass: 0,5||1"]);
    let mut intake = Intake::new(&encoding, &later, &Conventions::default()).unwrap();
    let expected = [[0.5, 1.0, 0.0, 7.0], [3.0, 0.0, 0.0, 8.0], [1.0, 0.0, 1.0, 9.0]];
    assert_eq!(rows(&encoding, &intake.features(&later).unwrap()), expected);
    assert_eq!(intake.surprises().unseen["x+"], (1, "new".into()));
    assert_eq!(Vec::from_iter(intake.surprises().gaps.values().copied()), [1, 1]);

    // The comma of the first batch holds for the second.
    let more = table(&["x-: 7", "extra: p", "x+: a", "body_mass: 1.250"]);
    assert_eq!(rows(&encoding, &intake.features(&more).unwrap())[0][0], 1250.0);

    let lacking =
        Intake::new(&encoding, &table(&["Body Mass: 1", "x+: a"]), &Conventions::default());
    assert_eq!(
        lacking.unwrap_err().to_string(),
        "it lacks the column \"x-\", which the model needs"
    );
}

#[test]
fn one_column_is_read_in_the_style_that_all_of_it_shows_even_if_it_is_constant() {
    let table = table(&["a: 1.500|2,5", "b: 1.000,5|1.000,5", "c: 4|"]);
    let amounts = |column| table.amounts(column, &Conventions::default());
    assert_eq!((amounts(0).unwrap(), amounts(1).unwrap()), (vec![1500.0, 2.5], vec![1000.5; 2]));
    assert!(matches!(amounts(2), Err(Error::Cell { fault: Fault::Missing, .. })));
}
