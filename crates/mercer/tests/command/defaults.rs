//! What `train` chooses with no flags.

use crate::sandbox::{DIGITS_TEST, DIGITS_TRAIN, Sandbox, TEXTBOOK, assert_near, lines};

#[test]
fn the_sample_needs_no_flags_and_the_choices_are_told() {
    let sandbox = Sandbox::new(DIGITS_TRAIN).with("test", DIGITS_TEST);
    let notes = sandbox.run("train data").exits(0, "classification into 10 classes").stderr;
    assert!(notes.contains("divided by 16") && notes.contains("gamma: "), "{notes}");
    assert!(sandbox.json("evaluate data.mercer test")["accuracy"].as_f64().unwrap() > 0.95);
}

#[test]
fn gamma_is_one_over_the_sum_of_the_variances() {
    let report = Sandbox::new(TEXTBOOK).json("train data --scale none");
    assert_near(&report["gamma"], 1.0 / (14.0 / 9.0 + 8.0 / 9.0), 1e-12);
}

#[test]
fn a_small_feature_counts_beside_a_large_one() {
    let row = |row: usize| format!("{} 1:{} 2:{}e-3", row % 2, row * 7919 % 50_000, 2 + row % 2);
    let report = Sandbox::new(lines(200, row)).json("train data --validation 0.25");
    assert_eq!((&report["test_rows"], &report["accuracy"]), (&50.into(), &1.0.into()));
}

#[test]
fn a_target_near_200000_is_learnt_and_predicted_in_its_own_units() {
    let sandbox = Sandbox::new(lines(200, |row| format!("{} 1:{row}", 150_000 + 500 * row)));
    let report = sandbox.json("train data -o model --test data");
    assert_eq!(report["task"], "regress");
    assert!(report["r2"].as_f64().unwrap() > 0.98);
    let sandbox = sandbox.with("new", "1:100\n");
    assert_near(&sandbox.json("predict model new")["predictions"][0], 200_000.0, 5_000.0);
}

#[test]
fn unclear_labels_ask_for_the_task() {
    let sandbox = Sandbox::new(lines(225, |row| format!("{} 1:{row}", 1 + row / 15 + row % 15)));
    sandbox.run("train data").exits(1, "--task classify or --task regress");
    assert_eq!(sandbox.json("train data --task regress")["task"], "regress");
    assert_eq!(sandbox.json("train data --task classify")["task"], "classify");
    // A perceptron has only one task to choose from.
    sandbox.run("train data --model perceptron").exits(3, "passes ran out");
}

#[test]
fn every_row_its_own_class_is_refused() {
    let sandbox = Sandbox::new(lines(500, |row| format!("id{row} 1:{row}")));
    sandbox.run("train data").exits(1, "classes");
}

#[test]
fn constant_features_and_targets_are_harmless() {
    let sandbox = Sandbox::new("2.5 1:7\n2.5 1:7\n2.5 1:7\n").trained("");
    assert_eq!(sandbox.ok("predict model data"), "2.5\n2.5\n2.5\n");
    assert!(sandbox.json("evaluate model data")["r2"].is_null());
}
