use serde_json::json;

use crate::sandbox::{Sandbox, assert_near, lines};

/// Says `no` below 0 and `yes` above, with a score that rises with x.
fn threshold() -> Sandbox {
    Sandbox::new("no 1:-1\nyes 1:1\n").trained("--kernel linear")
}

#[test]
fn equally_common_classes_are_scored_for_the_later_beside_the_commonest() {
    let test = "no 1:-3\nno 1:-1\nno 1:-2\nno 1:1\nno 1:2\nyes 1:-1\nyes 1:2\nyes 1:3\n";
    let sandbox = threshold().with("test", test);
    let scores = sandbox.json("evaluate model test");
    assert_eq!(scores["positive_class"], "yes");
    assert_eq!(scores["confusion_matrix"], json!([[3, 2], [1, 2]]));
    for (name, model, baseline) in [
        ("accuracy", 5.0 / 8.0, 5.0 / 8.0),
        ("balanced_accuracy", (3.0 / 5.0 + 2.0 / 3.0) / 2.0, 0.5),
        ("recall", 2.0 / 3.0, 0.0),
        ("f1", 4.0 / 7.0, 6.0 / 11.0),
        ("auc", (2.5 + 4.5 + 5.0) / 15.0, 0.5),
        ("average_precision", (1.0 + 2.0 / 3.0 + 3.0 / 6.0) / 3.0, 3.0 / 8.0),
    ] {
        assert_near(&scores[name], model, 1e-12);
        assert_near(&scores["baseline"][name], baseline, 1e-12);
    }
    assert!(scores["precision"] == 0.5 && scores["baseline"]["precision"].is_null());

    let text = sandbox.ok("evaluate model test");
    assert!(text.contains("f1                  57.1429%     baseline 54.5455%\n"), "{text}");
    assert!(text.contains("\n       no  yes\n  no    3    2\n  yes   1    2\n"), "{text}");
}

#[test]
fn the_rarer_class_is_positive_unless_another_is_named() {
    let sandbox = Sandbox::new("fraud 1:-1\nok 1:1\nok 1:2\n")
        .with("test", "fraud 1:-2\nfraud 1:3\nok 1:1\nok 1:2\nok 1:4\n");
    let fit = "train data -o model --kernel linear -c 100";
    for (training, scoring, class, recall) in [
        ("", "", "fraud", 0.5),
        ("--positive ok", "", "ok", 1.0),
        ("--positive ok", "--positive fraud", "fraud", 0.5),
    ] {
        sandbox.ok(&format!("{fit} {training}"));
        let scores = sandbox.json(&format!("evaluate model test {scoring}"));
        assert!(scores["positive_class"] == class && scores["recall"] == recall, "{scores}");
    }
    sandbox.run(&format!("{fit} --positive maybe")).exits(1, "no class \"maybe\"");
    sandbox.run("evaluate model test --threshold 0.2").exits(2, "without probabilities");
    sandbox
        .with("data", "a 1:1\nb 1:2\nc 1:3\n")
        .run("train data --positive a")
        .exits(2, "two classes");
}

#[test]
fn unknown_labels_are_one_more_class_that_is_never_right() {
    let sandbox = threshold().with("test", "no 1:-1\nyes 1:2\nmaybe 1:1\nperhaps 1:-2\n");
    let scores = sandbox.json("evaluate model test");
    assert_eq!(scores["confusion_matrix"], json!([[1, 0], [0, 1], [1, 1]]));
    assert!(scores["unknown_labels"] == 2 && scores["per_class"][2]["class"].is_null());
    assert_near(&scores["balanced_accuracy"], 2.0 / 3.0, 1e-12);
    assert_eq!(scores["baseline"]["accuracy"], 0.25);
}

#[test]
fn rows_of_one_class_have_no_auc() {
    let scores = threshold().with("test", "no 1:-1\nno 1:-2\n").json("evaluate model test");
    assert!(scores["accuracy"] == 1.0 && scores["auc"].is_null() && scores["f1"].is_null());
}

#[test]
fn a_regression_is_scored_beside_the_mean() {
    let sandbox = Sandbox::new("0.5 1:0\n2.5 1:1\n").with("test", "1.5 1:0\n5.5 1:1\n");
    let scores = sandbox.trained("--kernel linear -c 100 --epsilon 0").json("evaluate model test");
    for (name, model, baseline) in
        [("mae", 2.0, 2.0), ("mse", 5.0, 4.0), ("rmse", 5f64.sqrt(), 2.0), ("r2", -0.25, 0.0)]
    {
        assert_near(&scores[name], model, 1e-2);
        assert_near(&scores["baseline"][name], baseline, 1e-12);
    }
}

#[test]
fn control_characters_in_labels_are_spelled_out() {
    let sandbox = Sandbox::new(lines(20, |row| format!("1:{row}")))
        .with("labels", lines(20, |row| ["a", "b\u{202e}c"][row / 10].into()));
    let train = "train data -o model --labels labels --probability --validation 0.2";
    let (trained, predicted) =
        (sandbox.run(train), sandbox.run("predict model data --probability"));
    for text in [trained.exits(0, "").stdout, predicted.stderr] {
        assert!(text.contains(r"b\u{202e}c") && !text.contains('\u{202e}'), "{text}");
    }
}

#[test]
fn long_names_and_many_classes_keep_to_the_terminals_width() {
    for (classes, heading) in [(8, "[8]\n"), (40, "commonest mistakes")] {
        let row = |row: usize| format!("{}{} 1:{}", row % classes, "long".repeat(9), row % 7);
        let text = Sandbox::new(lines(120, row)).trained("").ok("evaluate model data");
        assert!(text.contains(heading) && text.lines().all(|line| line.chars().count() <= 100));
    }
}
