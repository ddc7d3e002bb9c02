//! The saved model is the scored model.

use serde_json::{Value, from_value};

use crate::sandbox::{Sandbox, assert_near, lines};

/// In [0, 1), with no pattern along the rows or across the columns.
pub(crate) fn noise(row: usize, column: usize) -> f64 {
    let mixed = ((row * 8 + column + 1) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f64 / f64::from(1 << 24)
}

/// `rare` is never the likeliest class. Its chance rises with a, and b is much like a, so only a
/// model that is barely regularised learns to take what they share away.
pub(crate) fn table(first: usize, rows: usize, classes: usize) -> String {
    let line = |row: usize| {
        let [signal, shared, chance, side] = [0, 1, 2, 3].map(|column| noise(first + row, column));
        let class = match chance < 0.3 * signal.powi(3) {
            true => "rare",
            false if classes > 2 && side < 0.4 => "other",
            false => "usual",
        };
        let (a, b, amount) = (shared + signal / 8.0, shared, 50.0 * signal + chance);
        format!("{a:.4},{b:.4},{side:.4},{},{amount:.3},{class}", 1 + row % 3)
    };
    format!("a,b,side,weight,amount,class\n{}", lines(rows, line))
}

const CLASSES: &str = "-t class --ignore amount,weight";

fn flagged(scores: &Value) -> f64 {
    let classes = scores["per_class"].as_array().unwrap();
    classes.iter().find(|class| class["class"] == "rare").unwrap()["recall"].as_f64().unwrap()
}

#[test]
fn train_prints_the_scores_that_evaluate_gives_the_saved_file() {
    let mut cases: Vec<(usize, String)> = Vec::new();
    for rows in ["--ignore amount,weight", "--ignore amount --weight weight"] {
        for model in [
            "",
            "--probability",
            "--nu 0.1 -g 100 --probability",
            "--model linear",
            "--model linear --probability",
            "--model linear --loss crammer-singer",
            "--model mlp --epochs 3",
        ] {
            for weights in ["", "--class-weight balanced", "--class-weight rare=4"] {
                cases.push((2 + cases.len() % 2, format!("-t class {rows} {model} {weights}")));
            }
        }
        for model in ["", "--average --shuffle", "--kernel rbf"] {
            cases.push((3, format!("-t class {rows} --model perceptron --passes 5 {model}")));
        }
    }
    for rows in ["--ignore class,weight", "--ignore class --weight weight"] {
        for model in ["", "--nu 0.3", "--model linear", "--model mlp --epochs 3"] {
            cases.push((2, format!("-t amount {rows} {model}")));
        }
    }
    for rows in ["--ignore amount,weight", "--ignore amount --weight weight"] {
        for model in ["svm", "linear"] {
            cases.push((2, format!("-t class {rows} --task one-class --nu 0.2 --model {model}")));
        }
    }
    for (classes, flags) in cases {
        let sandbox = Sandbox::new(table(0, 200, classes)).with("test", table(200, 200, classes));
        // A perceptron stops short here, and still saves and scores its model.
        let trained = sandbox.run(&format!("train data -o model --test test --json {flags}"));
        assert!(!trained.stdout.is_empty(), "{flags}: {trained:?}");
        let (trained, saved) = (trained.json(), sandbox.json("evaluate model test"));
        let scores =
            saved.as_object().unwrap().iter().filter(|(name, _)| *name != "predict_seconds");
        scores.for_each(|(name, score)| assert_eq!(&trained[name], score, "{name} with {flags}"));
    }
}

#[test]
fn class_weights_multiply_probabilities_that_stay_calibrated() {
    for classes in [2, 3] {
        let sandbox = Sandbox::new(table(0, 600, classes));
        let sandbox = sandbox.trained(&format!("{CLASSES} --probability --class-weight rare=10"));
        let said = sandbox.json("predict model data --probability");
        let names: Vec<String> = from_value(said["classes"].clone()).unwrap();
        let rows: Vec<Vec<f64>> = from_value(said["probabilities"].clone()).unwrap();
        let rare = names.iter().position(|name| name == "rare").unwrap();
        for (row, label) in rows.iter().zip(said["predictions"].as_array().unwrap()) {
            let gain = |class: &usize| row[*class] * if *class == rare { 10.0 } else { 1.0 };
            let best = (0..classes).max_by(|a, b| gain(a).total_cmp(&gain(b))).unwrap();
            assert_eq!(*label, names[best]);
        }
        assert_eq!(sandbox.json("predict model data")["predictions"], said["predictions"]);
        let scores = sandbox.json("evaluate model data");
        let expected: f64 = rows.iter().map(|row| row[rare]).sum();
        assert_near(&scores["per_class"][rare]["rows"], expected, 10.0);
        assert!(flagged(&scores) > 0.2, "{scores}");
    }
}

#[test]
fn a_search_with_probabilities_scores_the_rule_that_is_saved() {
    let sandbox = Sandbox::new(table(0, 400, 2));
    for (weights, metric) in [
        ("--class-weight balanced", "balanced_accuracy"),
        ("--class-weight rare=15", "balanced_accuracy"),
        ("--metric f1", "f1"),
    ] {
        let flags = format!("{CLASSES} --probability --folds 3");
        let tuned = sandbox.json(&format!("tune data --model svm {flags} {weights} --test data"));
        let is_weighted = weights.contains("weight");
        for trial in tuned["trials"].as_array().unwrap() {
            let (c, gamma) = (&trial["c"], &trial["gamma"]);
            let weights = if is_weighted { weights } else { "" };
            let plain = sandbox.json(&format!("train data {flags} {weights} -c {c} -g {gamma}"));
            assert_near(&trial["score"], &plain[metric], 1e-9);
        }
        assert!(!is_weighted || flagged(&tuned) > 0.5, "{tuned}");
    }
}

#[test]
fn where_accuracy_ties_tuning_ranks_the_rows_as_well_as_not_tuning() {
    let sandbox = Sandbox::new(table(0, 1500, 2)).with("test", table(1500, 3000, 2));
    for model in ["--model linear --probability", "--model linear"] {
        let auc = |command: &str| {
            let scores = sandbox.json(&format!("{command} data {CLASSES} {model} --test test"));
            scores["auc"].as_f64().unwrap()
        };
        let (tuned, plain, simplest) = (auc("tune"), auc("train"), auc("train -c 0.004"));
        assert!(tuned >= plain - 0.005 && tuned > simplest + 0.05, "{tuned}, {plain}, {simplest}");
    }
}

#[test]
fn a_linear_kernel_learns_from_unscaled_timestamps() {
    let row = |row: usize| {
        let time = noise(row, 0);
        format!("{:.3} 1:{:.0}", 10.0 * time + noise(row, 1), 1.7e9 + 1e4 * time)
    };
    let sandbox = Sandbox::new(lines(100, row)).trained("--kernel linear --scale none");
    assert!(sandbox.json("evaluate model data")["r2"].as_f64().unwrap() > 0.98);
    sandbox.ok("inspect model --check data");
}
