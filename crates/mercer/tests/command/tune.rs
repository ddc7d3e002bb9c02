use serde_json::Value;

use crate::sandbox::{Sandbox, assert_near, lines};
use crate::tables::PENGUINS;

/// The flags that fix a search's winner.
fn winner(tuned: &Value) -> String {
    let flag = |(name, value): (&String, &Value)| {
        let name = if name == "c" { "cost" } else { name };
        format!(" --{name} {}", value.to_string().trim_matches(['[', ']']))
    };
    tuned["best"].as_object().unwrap().iter().map(flag).collect()
}

#[test]
fn the_winners_score_is_that_of_plain_folds_and_its_model_that_of_a_plain_fit() {
    let sandbox = Sandbox::new(PENGUINS);
    for (flags, metric) in [
        ("-t sex --tolerance 1e-6", "accuracy"),
        ("-t island --tolerance 1e-6", "auc"),
        ("-t island --tolerance 1e-6 --class-weight balanced --group year", "f1"),
        ("-t sex --model svm --probability", "log-loss"),
        ("-t bill_depth_mm --tolerance 1e-6 --time year", "rmse"),
        ("-t sex --model linear", "accuracy"),
        ("-t sex --model mlp --epochs 3", "log-loss"),
    ] {
        let tuned = sandbox.json(&format!("tune data {flags} --metric {metric} --folds 3"));
        let plain = sandbox.json(&format!("train data {flags} --folds 3 {}", winner(&tuned)));
        // A search measures the target in one unit, and plain folds each in their own, which moves C.
        let slack = if metric == "rmse" { 1e-2 } else { 1e-3 };
        assert_near(&tuned["cv_score"], &plain[metric.replace('-', "_")], slack);
        let fit = if flags.contains("mlp") { "loss" } else { "objective" };
        assert_near(&tuned[fit], &plain[fit], 1e-6);
        let sign = if matches!(metric, "rmse" | "log-loss") { -1.0 } else { 1.0 };
        let signed = |score: &Value| sign * score.as_f64().unwrap();
        let mut full =
            tuned["trials"].as_array().unwrap().iter().filter(|trial| trial["full"] == true);
        // A score that counts rows may lose a near tie to a finer one.
        let near = if matches!(metric, "accuracy" | "f1") { 0.015 } else { 0.0 };
        let least = signed(&tuned["cv_score"]) + near;
        assert!(full.all(|trial| signed(&trial["score"]) <= least), "{flags}");
    }
}

#[test]
fn the_grid_has_libsvms_settings_and_a_given_one_is_kept() {
    let sandbox = Sandbox::new(lines(40, |row| format!("{} 1:0.{row:02}", row / 10 % 2)));
    assert_eq!(sandbox.json("tune data --grid libsvm")["settings_tried"], 110);
    let tuned = sandbox.json("tune data --grid libsvm -c 3");
    assert_eq!((&tuned["settings_tried"], &tuned["best"]["c"]), (&10.into(), &3.0.into()));
}

#[test]
fn groups_keep_a_model_from_recognising_its_own_rows() {
    // Each patient's label is noise, and the visits are alike.
    let label = |patient: usize| (patient * patient * 7 + patient / 3) % 11 % 2;
    let row = |row: usize| format!("p{0},{0}.5,{1}", row % 60, label(row % 60));
    let sandbox = Sandbox::new(format!("patient,x,y\n{}", lines(300, row)));
    let accuracy =
        |flags| sandbox.json(&format!("train data -g 1e5 {flags}"))["accuracy"].as_f64().unwrap();
    assert!(accuracy("--folds 5 --ignore patient") > 0.99);
    assert!(accuracy("--folds 5 --group patient") < 0.75);
    assert!(accuracy("--validation 0.5 --group patient") < 0.8);

    // Calibrated on patients that it never saw, the model learns that its scores mean little.
    let log_loss = |flags| {
        let scores = sandbox.json(&format!("train data -g 1e5 --probability --test data {flags}"));
        scores["log_loss"].as_f64().unwrap()
    };
    assert!(log_loss("--ignore patient") < 0.05 && log_loss("--group patient") > 0.3);
}

#[test]
fn a_search_that_runs_out_of_time_still_saves_a_model() {
    let sandbox = Sandbox::new(PENGUINS);
    let run = sandbox.run("tune data -t sex --model svm -o model --time-limit 1us --json");
    assert_eq!(run.exits(3, "the search was stopped").json()["search_stopped"], "time_limit");
    assert_eq!(sandbox.ok("predict model data").lines().count(), 344);
}

#[test]
fn what_cannot_be_searched_is_wrong_usage() {
    let sandbox = Sandbox::new(PENGUINS);
    sandbox.run("tune data -t sex --metric rmse").exits(2, "not for classification");
    sandbox.run("tune data -t sex --nu 0.2").exits(2, "--nu does not apply");
    sandbox.run("tune data -t sex --model perceptron").exits(2, "no hyperparameters to tune");
    sandbox.run("tune data --task one-class").exits(2, "no hyperparameters to tune");
}

#[test]
fn a_fold_with_one_class_to_learn_from_is_left_out() {
    let sandbox = Sandbox::new("t,x,y\n1,.1,a\n2,.2,a\n3,.9,b\n4,.3,a\n5,.8,b\n6,.1,a\n");
    assert_eq!(sandbox.json("train data --time t --folds 5")["folds"], 3);
}

#[test]
fn the_best_auc_is_not_that_of_a_model_with_one_answer() {
    // Every C ranks these rows perfectly, and the least leaves them all in the larger class.
    let row = |row: usize| format!("{} 1:0.{:02}", row < 12, row + 9 * usize::from(row >= 12));
    let sandbox = Sandbox::new(lines(60, row));
    for model in ["--grid libsvm", "--kernel linear", "--model linear"] {
        let tuned = sandbox.json(&format!("tune data --metric auc --test data {model}"));
        let share = |name: &str| tuned[name].as_f64().unwrap();
        assert!(share("cv_score") > 0.99 && share("accuracy") >= 0.9, "{model}: {tuned}");
    }
}

#[test]
fn scores_say_which_rows_they_are_from() {
    let sandbox = Sandbox::new(PENGUINS);
    let printed = sandbox.ok("train data -t species --folds 2 --validation 0.25");
    assert!(printed.contains("rows in folds") && printed.contains("held-out rows"), "{printed}");
    assert!(!printed.contains("test rows"), "{printed}");
    assert_eq!(sandbox.json("train data -t species --folds 2")["test_rows"], 344);
}
