use crate::sandbox::{Outcome, Sandbox, TEXTBOOK, XOR, assert_near, digits, lines};

#[test]
fn predictions_keep_the_spelling_of_the_labels() {
    let sandbox = Sandbox::new(format!("{TEXTBOOK}1 1:5 2:5\n")).trained("-c 100");
    assert_eq!(sandbox.ok("predict model data"), "+1\n+1\n-1\n+1\n");
    let sandbox = Sandbox::new(XOR).trained("");
    assert_eq!(sandbox.ok("predict model data -o out"), "");
    assert_eq!(sandbox.read("out"), b"a\na\nb\nb\n");
}

#[test]
fn rows_need_no_labels_and_may_come_from_standard_input() {
    let sandbox = Sandbox::new("");
    sandbox.pipe(XOR, "train -").exits(0, "");
    assert_eq!(sandbox.pipe("1:1 2:-1\n2:1 1:1", "predict model.mercer -").stdout, "b\na\n");
    sandbox.pipe("1:1\n", "evaluate model.mercer -").exits(1, "standard input: it has no labels");
}

#[test]
fn a_positive_score_means_the_later_class_in_any_row_order() {
    for data in [TEXTBOOK.into(), TEXTBOOK.lines().rev().collect::<Vec<_>>().join("\n")] {
        let sandbox = Sandbox::new(data)
            .with("new", "1:5 2:5\n")
            .trained("--kernel linear -c inf --scale none");
        let line = sandbox.ok("predict model new --scores");
        let (label, score) = line.trim().split_once('\t').unwrap();
        assert!(label == "+1" && (score.parse::<f64>().unwrap() - 3.0).abs() < 1e-2, "{line}");
    }
}

#[test]
fn scores_stay_with_their_rows_across_batches() {
    let sandbox = Sandbox::new(digits(100)).with("many", digits(100).repeat(25)).trained("");
    let scores = &sandbox.json("predict model many --scores")["scores"];
    assert_eq!((scores.as_array().unwrap().len(), scores[0].as_array().unwrap().len()), (2500, 45));
    assert_near(&scores[2499][44], scores[99][44].as_f64().unwrap(), 1e-5);
}

#[test]
fn a_feature_unseen_in_training_counts_in_the_distance() {
    let sandbox =
        Sandbox::new("1 1:1\n-1 1:-1\n").with("new", "1 1:1\n1 1:1 9:1\n1\n").trained("-g 0.5");
    let scores = &sandbox.json("predict model new --scores")["scores"];
    assert_near(&scores[1][0], scores[0][0].as_f64().unwrap() * (-0.5f64).exp(), 1e-6);
    assert_near(&scores[2][0], 0.0, 1e-6);
}

#[test]
fn an_unknown_label_counts_as_wrong_and_is_told() {
    let sandbox = Sandbox::new(XOR).with("test", XOR.replacen('a', "c", 1)).trained("");
    let outcome = sandbox.run("evaluate model test").exits(0, "1 of 4 rows");
    assert!(outcome.stdout.contains("75%"), "{outcome:?}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new(XOR).with("many", lines(100_000, |_| "1:1".into())).trained("");
    for arguments in ["predict model many", "predict model many --json --scores", "inspect model"] {
        let mut child = sandbox.spawn(arguments);
        drop(child.stdout.take());
        assert_eq!(Outcome::of(child).exits(0, "").stderr, "");
    }
}

#[cfg(unix)]
#[test]
fn a_log_that_standard_output_goes_to_is_not_replaced() {
    let sandbox = Sandbox::new(XOR).with("log", "earlier\n").trained("");
    let script = r#""$0" predict model data -o /dev/stdout >> log"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_mercer")]).current_dir(sandbox.path("."));
    assert!(shell.status().unwrap().success());
    assert_eq!(sandbox.read("log"), b"earlier\na\na\nb\nb\n");
}
