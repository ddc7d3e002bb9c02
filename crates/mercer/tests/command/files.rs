//! Data files, model files, and what must never happen to them.

use crate::sandbox::{Sandbox, TEXTBOOK, XOR, idx, lines};

#[test]
fn a_bad_line_is_named_and_the_old_model_is_kept() {
    let sandbox = Sandbox::new("1 1:1\n\n2 1:0,5\n").with("model", "old");
    sandbox.run("train data -o model").exits(1, "data, line 3: \"1:0,5\" has a comma");
    assert_eq!(sandbox.read("model"), b"old");
}

#[test]
fn a_label_that_is_no_number_is_traced_to_its_line() {
    let sandbox = Sandbox::new("# prices\n1.5 1:1\n\n4O 1:2\n2.5 1:3\n");
    sandbox.run("train data").exits(1, "data, line 4: the label \"4O\"");
    sandbox.run("train data --task regress").exits(1, "data, line 4: regression needs numbers");
}

#[test]
fn a_spreadsheet_and_a_missing_file_are_named() {
    let sandbox = Sandbox::new("PK\x03\x04 and so on");
    sandbox.run("train data").exits(1, "xlsx");
    sandbox.run("train absent").exits(1, "absent: ");
}

#[test]
fn a_workbook_is_the_same_data_as_its_csv_file() {
    let csv = "tree,plot,size,planted\nOak,North,1.125,1999-12-31\nAsh,North,2.5,2024-02-29\n\
        Elm,South,3,1969-07-20\nYew,South,4.25,2001-01-01\n";
    let workbook = include_bytes!("../../../mercer-io/tests/io/workbooks/layouts.xlsx");
    let sandbox = Sandbox::new(csv).with("book", workbook).trained("-t size");
    let expected = sandbox.ok("predict model data");
    assert_eq!(sandbox.ok("predict model book --sheet Merged"), expected);
    sandbox.run("train book -t size -o other").exits(0, "reading the sheet \"Plain\"; --sheet");
    assert_eq!(sandbox.ok("predict other data"), expected);
    sandbox.run("evaluate model book --sheet 3").exits(0, "skipped row 11, as it holds totals");
    sandbox.run("predict model book --sheet 9").exits(1, "it has no sheet \"9\"");
}

#[test]
fn stray_quotes_name_the_flag_that_reads_every_row() {
    let part = |row: usize| match row {
        18 => "\"odd",
        118 => "pipe 3\"",
        _ => ["bolt", "nut"][row % 2],
    };
    let rows = lines(200, |row| format!("{}\t{}.5\t{}", part(row), row % 7, ["a", "b"][row % 2]));
    let sandbox = Sandbox::new(format!("part\tsize\tlabel\n{rows}"));
    sandbox.run("train data").exits(1, "line 20: a quote opens here and closes on line 120");
    let sandbox = sandbox.trained("--quote none");
    let predicted = sandbox.run("predict model data").exits(0, "");
    assert_eq!((predicted.stdout.lines().count(), &*predicted.stderr), (200, ""));
}

#[test]
fn a_test_file_without_index_zero_is_not_renumbered() {
    let sandbox = Sandbox::new("a 0:1\nb 1:1\nc 2:1\n").with("new", "1:1\n2:1\n").trained("");
    assert_eq!(sandbox.ok("predict model new"), "b\nc\n");
}

#[test]
fn a_feature_numbered_two_billion_costs_nothing() {
    let sandbox = Sandbox::new("a 2000000000:5\nb 1:5\n");
    for kernel in ["rbf", "linear"] {
        sandbox.ok(&format!("train data -o model --kernel {kernel}"));
        assert_eq!(sandbox.ok("predict model data"), "a\nb\n");
        sandbox.ok("inspect model --check data --json");
    }
}

fn arrays() -> Sandbox {
    Sandbox::new(idx(&[3, 1, 3], &[9, 0, 0, 0, 9, 0, 0, 0, 9]))
        .with("labels", idx(&[3], &[4, 5, 6]))
}

#[test]
fn arrays_take_their_labels_from_a_second_file() {
    let sandbox = arrays().with("two", "4\n5\n").with("wide", idx(&[1, 4], &[0; 4]));
    sandbox.run("train data").exits(1, "--labels FILE");
    sandbox.run("train data --labels two").exits(1, "two: there are 3 rows but 2 labels");
    sandbox.run("train data --labels labels --test data").exits(1, "--test-labels FILE");
    let report =
        sandbox.json("train data -o model --labels labels --test data --test-labels labels");
    assert_eq!(report["accuracy"], 1.0);
    assert_eq!(sandbox.json("evaluate model data --labels labels")["accuracy"], 1.0);
    sandbox.run("predict model wide").exits(1, "4 columns, and the model was trained on 3");
}

#[test]
fn text_and_arrays_meet_at_the_first_index() {
    let sandbox =
        arrays().with("one", "4 1:9\n5 2:9\n6 3:9\n").with("zero", "4 0:9\n5 1:9\n6 2:9\n");
    let sandbox = sandbox.trained("--labels labels");
    assert_eq!(sandbox.run("predict model one").exits(0, "as index 1").stdout, "4\n5\n6\n");
    sandbox.run("predict model zero").exits(1, "--first-index 0");
    assert_eq!(sandbox.ok("predict model zero --first-index 0"), "4\n5\n6\n");
    for text in ["one", "zero"] {
        sandbox.ok(&format!("train {text} -o model"));
        assert_eq!(sandbox.ok("predict model data"), "4\n5\n6\n");
    }
}

#[test]
fn a_broken_model_says_how_it_is_broken() {
    let sandbox = Sandbox::new(XOR).trained("");
    let mut model = sandbox.read("model");
    let sandbox = sandbox.with("short", &model[..100]);
    model[100] ^= 4;
    let sandbox = sandbox.with("flipped", model);
    sandbox.run("predict short data").exits(1, "short: the model is cut short");
    sandbox.run("inspect flipped").exits(1, "flipped: the model is damaged");
    sandbox.run("evaluate data model").exits(1, "data: this is not a Mercer model");
    sandbox.run("train model").exits(1, "this is a Mercer model");
}

#[test]
fn output_never_replaces_an_input() {
    let sandbox = Sandbox::new(TEXTBOOK).with("test", TEXTBOOK).trained("");
    std::fs::hard_link(sandbox.path("data"), sandbox.path("alias")).unwrap();
    for arguments in [
        "train data -o ./data",
        "train data -o alias",
        "train data --test test -o test",
        "predict model data -o data",
        "predict model data -o model",
    ] {
        sandbox.run(arguments).exits(1, "one of the inputs");
    }
    assert_eq!(sandbox.read("data"), TEXTBOOK.as_bytes());
}

#[test]
fn an_unwritable_output_is_found_before_the_data_is_read() {
    let sandbox = Sandbox::new("not, data");
    sandbox.run("train data -o absent/model").exits(1, "absent/model: cannot write it");
    sandbox.run("train data -o .").exits(1, "cannot write it");
}

#[test]
fn a_bad_test_file_is_found_before_the_fit() {
    let sandbox = Sandbox::new(lines(9, |row| format!("{row}.5 1:{row}"))).with("test", "x 1:1\n");
    sandbox.run("train data -o model --test test").exits(1, "test, line 1: ");
    assert!(!sandbox.path("model").exists());
}
