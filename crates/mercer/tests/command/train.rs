use crate::sandbox::{DIGITS_TEST, Sandbox, TEXTBOOK, XOR, assert_near, digits, lines};

/// The objectives and scores are LIBSVM 3.24's, with `-e 1e-7`.
#[test]
fn explicit_settings_give_the_answers_of_libsvm() {
    let sandbox = Sandbox::new(digits(200)).with("test", DIGITS_TEST);
    for (flags, objective, metric, score) in [
        ("-c 10 --gamma 0.001", -200.293162, "accuracy", 386.0 / 450.0),
        ("--kernel linear -c 0.001", -0.130343, "accuracy", 371.0 / 450.0),
        ("--kernel poly --degree 2 --gamma 0.001 --coef0 1", -16.800066, "accuracy", 376.0 / 450.0),
        ("--gamma 0.001 --class-weight 3=0.1,8=5", -185.782294, "accuracy", 346.0 / 450.0),
        ("--task regress --gamma 0.001 --epsilon 0.5 -c 10", -211.424482, "mse", 3.01313),
    ] {
        let report =
            sandbox.json(&format!("train data --test test --scale none --tolerance 1e-6 {flags}"));
        assert_eq!(report["status"], "optimal");
        assert_near(&report["objective"], objective, 1e-4);
        assert_near(&report[metric], score, 1e-4);
    }
}

#[test]
fn json_has_the_certificate_and_quiet_says_nothing_else() {
    let outcome = Sandbox::new(XOR).run("train data --test data --json --quiet").exits(0, "");
    assert_eq!(outcome.stderr, "");
    let certificate = ["objective", "kkt_violation", "duality_gap", "support_vectors"];
    for field in certificate.into_iter().chain(["fit_seconds", "predict_seconds"]) {
        assert!(outcome.json()[field].is_number(), "{field}");
    }
}

#[test]
fn a_sigmoid_kernel_is_stationary_with_no_gap() {
    let report = Sandbox::new(XOR).json("train data --kernel sigmoid --coef0 -1");
    assert!(report["status"] == "stationary" && report["duality_gap"].is_null());
}

#[test]
fn threads_and_memory_do_not_change_the_answer() {
    let sandbox = Sandbox::new(digits(200));
    let objective =
        |flags| sandbox.json(&format!("train data --tolerance 1e-6 {flags}"))["objective"].clone();
    assert_near(&objective("--threads 1 --memory 1KiB"), objective("--threads 3"), 1e-5);
}

#[test]
fn weights_count_in_the_scaling_as_well_as_in_the_fit() {
    let sandbox = Sandbox::new("1 1:5\n1 1:9000\n2 1:6\n2 1:30\n1 1:8\n")
        .with("weights", "1\n0\n2\n1\n1\n")
        .with("repeated", "1 1:5\n2 1:6\n2 1:6\n2 1:30\n1 1:8\n");
    let weighted = sandbox.json("train data --weights weights --tolerance 1e-9");
    let repeated = sandbox.json("train repeated --tolerance 1e-9");
    for field in ["gamma", "objective"] {
        assert_near(&weighted[field], &repeated[field], 1e-7);
    }
}

#[test]
fn bad_weights_are_located() {
    let run = |weights| Sandbox::new(TEXTBOOK).with("w", weights).run("train data --weights w");
    run("1\n-1\n1\n").exits(1, "w, row 2: the weight -1");
    run("1\n1\nx\n").exits(1, "w, row 3: \"x\" is not a number");
    run("1\n1\n").exits(1, "w: there are 3 rows but 2 weights");
    run("0\n0\n0\n").exits(1, "no row has a weight");
}

#[test]
fn class_weights_tip_a_tie_and_must_name_a_class() {
    let sandbox = Sandbox::new("+1 1:1\n+1 1:1\n-1 1:1\n").trained("--class-weight -1.0=5");
    assert_eq!(sandbox.ok("predict model data"), "-1\n-1\n-1\n");
    assert_eq!(sandbox.json("train data --class-weight balanced")["balanced"], true);
    sandbox.run("train data --class-weight 7=2").exits(1, "no class \"7\"");
    let outcome = sandbox.run("train data --class-weight balanced --task regress");
    outcome.exits(2, "not apply to regression");
}

#[test]
fn the_seed_decides_the_held_out_rows() {
    let sandbox = Sandbox::new(digits(200));
    let objective = |seed| {
        sandbox.json(&format!("train data --validation 0.2 --seed {seed}"))["objective"].clone()
    };
    assert_eq!(objective(1), objective(1));
    assert_ne!(objective(1), objective(2));
    let both = sandbox.json("train data --validation 0.2 --test data");
    let rows = [&both["training_rows"], &both["validation"]["test_rows"], &both["test_rows"]];
    assert_eq!(rows, [160, 40, 200]);
}

#[test]
fn a_wide_epsilon_leaves_a_constant_model() {
    let sandbox = Sandbox::new(lines(5, |row| format!("{}.5 1:{row}", 100 * row)));
    assert_eq!(sandbox.json("train data -o model --epsilon 250")["support_vectors"], 0);
    assert_near(&sandbox.json("predict model data")["predictions"][4], 200.5, 1e-9);
}

#[test]
fn a_precomputed_kernel_in_any_row_order_equals_the_linear_one() {
    // The textbook's points, with serial numbers 2, 4 and 1. No row has the number 3.
    let kernel = "+1 0:2 1:6 2:18 3:99 4:21\n+1 0:4 1:7 2:21 3:99 4:25\n-1 0:1 1:2 2:6 3:99 4:7\n";
    let sandbox =
        Sandbox::new(kernel).with("new", "0:0 1:10 2:30 3:0 4:35\n").with("narrow", "1:1\n");
    let report = sandbox.json("train data -o model --kernel precomputed --tolerance 1e-9");
    assert_near(&report["objective"], -0.25, 1e-8);
    assert_near(&sandbox.json("predict model new --scores")["scores"][0][0], 3.0, 1e-6);
    sandbox.run("predict model narrow").exits(1, "the model needs 4");
    sandbox.run("train data --kernel precomputed --scale minmax").exits(1, "cannot be scaled");
    Sandbox::new(TEXTBOOK).run("train data --kernel precomputed").exits(1, "data, line 1: ");
}

#[test]
fn nu_bounds_the_support_vectors_and_one_too_large_is_told_the_largest() {
    let row = |row: usize| format!("{} 1:{}", u8::from(row.is_multiple_of(4)), row % 4 * 30 + row);
    let sandbox = Sandbox::new(lines(80, row));
    for task in ["classify", "regress"] {
        let report = sandbox.json(&format!("train data -o model --nu 0.45 --task {task}"));
        assert_eq!(report["nu"], 0.45);
        assert!(report["support_vectors"].as_u64().unwrap() >= 36, "{report}");
        assert_eq!(report["epsilon"].is_number(), task == "regress");
        sandbox.ok("inspect model --check data");
    }
    sandbox.run("train data --nu 0.6").exits(1, "the largest feasible ν is 0.5");
}
