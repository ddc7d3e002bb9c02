//! The automatic model, and the decisions that rest on its out-of-fold predictions.

use serde_json::{Value, from_value};

use crate::sandbox::{Sandbox, assert_near, lines};
use crate::scored::{self, noise};
use crate::tables::PENGUINS;

/// `alarm` has the chance 0.4 x³, so it is never the likelier class. `amount` is 10 x, give or take
/// half of that. `coin` and `drift` are noise.
fn table(first: usize, rows: usize) -> String {
    let line = |row: usize| {
        let [x, z, chance, error] = [0, 1, 2, 3].map(|column| noise(first + row, column));
        let class = if chance < 0.4 * x.powi(3) { "alarm" } else { "quiet" };
        let coin = if error < 0.5 { "heads" } else { "tails" };
        format!("{x:.4},{z:.4},{class},{:.4},{coin},{chance:.4}", 10.0 * x * (0.5 + error))
    };
    format!("x,z,class,amount,coin,drift\n{}", lines(rows, line))
}

/// Tunes for `target` on `x` and `z` alone.
fn tune(target: &str) -> String {
    let others = ["class", "amount", "coin", "drift"].into_iter().filter(|&it| it != target);
    format!("tune data -o model -t {target} --ignore {}", Vec::from_iter(others).join(","))
}

fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_table_gets_the_blend_unless_a_flag_or_the_input_asks_for_the_svm() {
    let sandbox =
        Sandbox::new(table(0, 40)).with("text", lines(20, |it| format!("{} 1:{it}", it / 10)));
    for (flags, model) in [
        ("", "auto"),
        ("--probability --class-weight balanced --metric auc", "auto"),
        ("--model svm -c 1", "svm"),
        ("-c 1", "svm"),
        ("--scale standard", "svm"),
    ] {
        assert_eq!(sandbox.json(&format!("{} {flags}", tune("coin")))["model"], model, "{flags}");
    }
    assert_eq!(sandbox.json("tune text")["model"], "svm");
    sandbox.run(&format!("{} --model auto -c 1", tune("coin"))).exits(2, "--cost does not apply");
}

#[test]
fn the_time_that_orders_the_folds_is_a_feature_too() {
    let line =
        |row: usize| format!("2024-03-{:02} {:02}:00,{}", row / 24 + 1, row % 24, row % 24 * 3);
    let rows = lines(144, |row| format!("{},{:.3}", line(row), noise(row, 0)));
    let sandbox = Sandbox::new(format!("when,y,x\n{rows}"));
    let tune = "tune data -t y --task regress --folds 2 --time when";
    assert!(figure(&sandbox.json(tune)["r2"]) > 0.95);
    assert!(figure(&sandbox.json(&format!("{tune} --ignore when"))["r2"]) < 0.1);
}

#[test]
fn a_target_far_from_the_others_is_named() {
    let sandbox = Sandbox::new(table(0, 60) + "\n0.5,0.5,quiet,99999,heads,0.5\n");
    let train = "train data -t amount --model linear";
    sandbox.run(train).exits(0, "the target 99999 is far from the others");
    assert!(!sandbox.run(&format!("{train} --missing 99999")).stderr.contains("far from"));
}

#[test]
fn the_score_leads_and_the_saved_blend_can_be_inspected_and_checked() {
    let sandbox = Sandbox::new(PENGUINS).with("other", PENGUINS.replacen("Adelie", "Gentoo", 9));
    let run = sandbox.run("tune data -t species -o model").exits(0, "model: auto, in about");
    let first = run.stdout.lines().next().unwrap();
    assert!(first.starts_with("accuracy") && first.ends_with("baseline 44.186%"), "{first}");
    assert!(run.stdout.contains("leaderboard") && !run.stderr.contains("baseline"), "{run:?}");

    let inspected = sandbox.json("inspect model --check data");
    assert_near(&inspected["check"]["loss"], &inspected["loss"], 1e-9);
    let blend = &inspected["leaderboard"][0];
    assert!(blend["model"] == "blend" && figure(&blend["accuracy"]) > 0.97, "{blend}");
    sandbox.run("inspect model --check other").exits(3, "loss that it was saved with");
}

#[test]
fn folds_score_each_weighted_row_once_and_times_only_the_later() {
    let row = |row: usize| format!("{row},{},{1:.3},{1:.1}", row % 3, noise(row, 0));
    let sandbox = Sandbox::new(format!("day,copies,x,y\n{}", lines(90, row)));
    let weighted = sandbox.json("tune data -t y --folds 2 --weight copies --ignore day");
    assert!(weighted["folds"] == 2 && weighted["test_rows"] == 60, "{weighted}");
    let timed = sandbox.json("tune data -t y --folds 2 --time day --ignore copies");
    assert!(figure(&timed["test_rows"]) <= 60.0 && figure(&timed["r2"]) > 0.7, "{timed}");
}

#[test]
fn the_seed_decides_the_model() {
    let sandbox = Sandbox::new(table(0, 80));
    let predictions = |seed: u32| {
        sandbox.ok(&format!("{} --seed {seed}", tune("amount")));
        sandbox.ok("predict model data")
    };
    let first = predictions(1);
    assert!(first == predictions(1) && first != predictions(2));
}

#[test]
fn balanced_accuracy_chooses_the_prevalence_as_a_threshold_that_all_commands_use() {
    let sandbox = Sandbox::new(table(0, 800)).with("test", table(800, 2000));
    let tuned = sandbox.json(&format!("{} --metric balanced-accuracy --test test", tune("class")));
    assert_eq!(tuned["positive_class"], "alarm");
    assert_near(&tuned["threshold"], 0.1, 0.05);
    // The best rule says alarm from x = ∛¼, and scores 76.2%.
    assert_near(&tuned["balanced_accuracy"], 0.762, 0.04);
    assert_near(&tuned["cv_score"], 0.762, 0.06);
    assert_eq!(sandbox.json("evaluate model test")["confusion_matrix"], tuned["confusion_matrix"]);

    for (flags, threshold) in [("", figure(&tuned["threshold"])), ("--threshold 0.2", 0.2)] {
        let said = sandbox.json(&format!("predict model test --probability {flags}"));
        let probabilities: Vec<[f64; 2]> = from_value(said["probabilities"].clone()).unwrap();
        let rule =
            probabilities.iter().map(|it| if it[0] >= threshold { "alarm" } else { "quiet" });
        assert_eq!(said["predictions"], Value::from_iter(rule.clone()));
        let matrix = &sandbox.json(&format!("evaluate model test {flags}"))["confusion_matrix"];
        let alarms = figure(&matrix[0][0]) + figure(&matrix[1][0]);
        assert_eq!(alarms as usize, rule.filter(|&it| it == "alarm").count());
    }
}

#[test]
fn class_weights_move_the_decision_and_leave_the_probabilities() {
    let sandbox = Sandbox::new(table(0, 200));
    let predict = |flags: &str, note| {
        sandbox.run(&format!("{} {flags}", tune("class"))).exits(0, note);
        sandbox.json("predict model data --probability")
    };
    let plain = predict("", "chooses a threshold that finds more");
    let weighted = predict("--class-weight alarm=9", "");
    assert_eq!(plain["probabilities"], weighted["probabilities"]);
    let probabilities: Vec<[f64; 2]> = from_value(plain["probabilities"].clone()).unwrap();
    let rule = probabilities.iter().map(|it| if 9.0 * it[0] >= it[1] { "alarm" } else { "quiet" });
    assert_eq!(weighted["predictions"], Value::from_iter(rule));
    assert_ne!(weighted["predictions"], plain["predictions"]);
}

#[test]
fn balanced_accuracy_finds_the_rarest_of_three_classes() {
    let sandbox = Sandbox::new(scored::table(0, 600, 3)).with("test", scored::table(600, 2000, 3));
    let tuned = sandbox
        .json("tune data -t class --ignore a,b,weight --test test --metric balanced-accuracy");
    // By the classes' true chances the best rule scores 75.5%, and the likeliest class 66.7%.
    assert_near(&tuned["balanced_accuracy"], 0.755, 0.06);
}

#[test]
fn noise_scores_at_chance_with_a_warning() {
    let sandbox = Sandbox::new(table(0, 400));
    for (target, flags, chance) in [("coin", "--metric balanced-accuracy", 0.5), ("drift", "", 0.0)]
    {
        let run = sandbox.run(&format!("{} {flags} --json", tune(target)));
        let score = figure(&run.exits(0, "does not beat the baseline").json()["cv_score"]);
        assert!(score < chance + 0.04, "{target}: {score}");
    }
}

#[test]
fn groups_keep_the_blend_from_recognising_its_own_rows() {
    let row = |row: usize| format!("p{0},ward {0},{1}", row % 60, noise(row % 60, 0) < 0.5);
    let sandbox = Sandbox::new(format!("patient,ward,y\n{}", lines(360, row)));
    let accuracy = |flags| figure(&sandbox.json(&format!("tune data {flags}"))["accuracy"]);
    assert!(accuracy("--ignore patient") > 0.95 && accuracy("--group patient") < 0.7);
}

#[test]
fn intervals_cover_their_share_and_widen_with_the_errors() {
    let test = table(600, 2000);
    let sandbox = Sandbox::new(table(0, 600)).with("test", &test);
    sandbox.ok(&tune("amount"));
    let said = sandbox.json("predict model test --interval 0.9");
    let intervals: Vec<[f64; 2]> = from_value(said["intervals"].clone()).unwrap();
    let truth =
        test.lines().skip(1).map(|it| it.split(',').nth(3).unwrap().parse::<f64>().unwrap());
    let inside = truth.zip(&intervals).filter(|&(y, &[low, high])| low <= y && y <= high).count();
    assert!((1740..=1860).contains(&inside), "{inside} of 2,000");
    let widths = intervals.iter().map(|[low, high]| high - low);
    assert!(widths.clone().fold(0.0, f64::max) > 4.0 * widths.fold(f64::MAX, f64::min));
    assert!(intervals.iter().all(|it| it[0] >= 0.0));

    assert!(
        sandbox.ok("predict model test --interval 0.5 --csv").starts_with("prediction,lower,upper")
    );
    sandbox.run("predict model test --interval 0.9999").exits(2, "too few");
    sandbox.ok("train data -t amount -o model");
    sandbox.run("predict model test --interval 0.9").exits(2, "train one with --model auto");
}

#[test]
fn a_blend_that_runs_out_of_time_still_saves_a_model() {
    let sandbox = Sandbox::new(PENGUINS);
    let run = sandbox.run("tune data -t sex -o model --time-limit 1us --json");
    assert_eq!(run.exits(3, "training was stopped").json()["status"], "time_limit");
    assert_eq!(sandbox.ok("predict model data").lines().count(), 344);
}
