use crate::sandbox::Sandbox;

/// Two overlapping classes, and the first row's is not the lowest.
const PAIR: &str = "\
7 1:1 2:0.5\n3 1:-1 3:0.2\n7 1:0.8 3:-0.4\n3 1:-0.6 2:-0.5\n7 1:-0.2 2:0.9\n3 1:0.3 2:-0.8\n\
7 1:-0.5 2:-0.1\n3 1:0.4 3:0.1\n";

/// Each class has a feature of its own.
const THREE: &str = "5 1:1\n-2 2:1\n9 3:1\n5 1:2\n-2 2:2\n9 3:2\n";

/// The numbers after the line `w`.
fn weights(model: &str) -> Vec<f64> {
    let (_, weights) = model.split_once("\nw\n").unwrap();
    weights.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn assert_close(found: &[f64], wanted: &[f64]) {
    assert_eq!(found.len(), wanted.len());
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
}

#[test]
fn the_default_fit_has_the_closed_form_and_the_original_s_file_and_lines() {
    // ½w² + 2(1 − w)² is least at w = 0.8, where it is 0.4.
    let sandbox = Sandbox::new("-1 2:-1\n+1 2:1\n");
    let printed = sandbox.ok("liblinear-train data");
    assert!(printed.ends_with("\nObjective value = -0.400000\nnSV = 2\n"), "{printed}");
    let model = sandbox.read("data.model");
    let head =
        "solver_type L2R_L2LOSS_SVC_DUAL\nnr_class 2\nlabel 1 -1\nnr_feature 2\nbias -1\nw\n0 \n";
    assert!(model.starts_with(head), "{model}");
    assert_close(&weights(&model), &[0.0, 0.8]);
}

#[test]
fn every_classifier_keeps_the_labels_in_their_order_of_appearance() {
    for solver in 0..8 {
        for (data, labels) in [(THREE, "label 5 -2 9\n"), ("7 1:1\n3 1:-1\n", "label 7 3\n")] {
            let sandbox = Sandbox::new(data);
            assert_eq!(sandbox.ok(&format!("liblinear-train -q -s {solver} -c 9 -B 1 data m")), "");
            assert!(sandbox.read("m").contains(labels));
            assert!(sandbox.ok("liblinear-predict data m out").starts_with("Accuracy = 100%"));
        }
    }
}

#[test]
fn the_constant_s_weight_is_free_only_with_r() {
    let sandbox = Sandbox::new("10\n10\n");
    let weight = |flags: &str| {
        sandbox.ok(&format!("liblinear-train -s 11 -p 0 {flags} data m"));
        weights(&sandbox.read("m"))
    };
    // ½w² + 2(Bw − 10)² is least at 40B/(1 + 4B²).
    assert_close(&weight("-B 2"), &[80.0 / 17.0]);
    assert_close(&weight("-B 1 -R"), &[10.0]);
    assert_close(&weight("-B 0"), &[0.0]);
    assert_close(&weight(""), &[]);
}

#[test]
fn weights_for_both_classes_multiply_c() {
    let sandbox = Sandbox::new(PAIR);
    sandbox.ok("liblinear-train -s 0 -c 6 data a");
    sandbox.run("liblinear-train -s 0 -w7 2 -w7 3 -w3 6 -w8 1 data b").exits(0, "-w8");
    assert_close(&weights(&sandbox.read("a")), &weights(&sandbox.read("b")));
    sandbox.ok("liblinear-train -s 0 -B 9 -w3 0 data c");
    sandbox.ok("liblinear-predict data c out");
    assert_eq!(sandbox.read("out"), "7\n".repeat(8));
}

#[test]
fn a_single_class_gives_a_model_that_predicts_it() {
    let sandbox = Sandbox::new("4 1:1\n4 1:-1\n");
    sandbox.ok("liblinear-train -s 0 data m");
    sandbox.ok("liblinear-predict -b 1 data m out");
    assert_eq!(sandbox.read("out"), "labels 4\n4 1\n4 1\n");
}

#[test]
fn validation_and_search_print_their_scores_and_write_no_model() {
    let sandbox = Sandbox::new(THREE);
    let outcome = sandbox.run("liblinear-train -q -v 9 data").exits(0, "only 6 rows");
    assert_eq!(outcome.stdout, "Cross Validation Accuracy = 100%\n");
    let outcome = sandbox.run("liblinear-train -C -v 6 data").exits(0, "Using -s 2");
    // The first C is the power of 2 below 1/(2·6·4).
    assert!(outcome.stdout.contains("validation.\nlog2c=  -6.00\trate=100\n"), "{outcome:?}");
    assert!(outcome.stdout.ends_with("\nBest C = 0.015625  CV accuracy = 100%\n"));
    assert!(sandbox.ok("liblinear-train -q -C -s 11 data").contains(" Best p = 0  CV MSE = "));
    assert!(!sandbox.path("data.model").exists());
}

#[test]
fn mistakes_are_refused_before_any_model_is_written() {
    let sandbox = Sandbox::new(PAIR).with("zero", "1 1:1\n2 0:1\n").with("empty", "");
    for (flags, message) in [
        ("-s 8 data", "-s must be"),
        ("-c 0 data", "-c must be"),
        ("-e -1 data", "-e must be"),
        ("-v 1 data", "at least 2"),
        ("-s 11 -p -1 data", "ε must be"),
        ("-s 21 -n 2 data", "ν must be"),
        ("-s 21 -B 1 data", "takes no -B"),
        ("-s 0 -R data", "-R needs -B 1"),
        ("-B 1 -R data", "-R needs -s"),
        ("-C -s 1 data", "-C needs"),
        ("zero", "zero, line 2: LIBLINEAR's indices start at 1"),
        ("empty", "no data"),
    ] {
        sandbox.run(&format!("liblinear-train {flags} m")).exits(1, message);
        assert!(!sandbox.path("m").exists());
    }
}

#[test]
fn too_many_classes_are_judged_on_the_whole_file_and_not_on_a_fold() {
    let rows =
        |count| -> String { (0..count).map(|row| format!("{0} {0}:1\n", 1 + row % 20)).collect() };
    let sandbox = Sandbox::new(rows(40)).with("fewer", rows(39));
    assert!(sandbox.ok("liblinear-train -q -v 5 data").starts_with("Cross Validation Accuracy"));
    sandbox.run("liblinear-train fewer").exits(1, "20 classes in 39 rows are too many");
}
