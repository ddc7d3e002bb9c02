use crate::sandbox::{DIGITS_TEST, DIGITS_TRAIN, Sandbox, XOR, assert_near, lines};

#[test]
fn with_no_other_flag_it_learns_xor_and_scores_the_later_class() {
    let sandbox = Sandbox::new(XOR).trained("--model mlp");
    assert_eq!(sandbox.ok("predict model data"), "a\na\nb\nb\n");
    let score = sandbox.json("predict model data --scores")["scores"][2][0].as_f64().unwrap();
    let probability = &sandbox.json("predict model data --probability")["probabilities"][2][1];
    assert!(score > 3.0);
    assert_near(probability, 1.0 / (1.0 + (-score).exp()), 1e-12);
}

#[test]
fn every_optimizer_learns_the_digits_and_the_loss_is_what_evaluate_finds() {
    let sandbox = Sandbox::new(DIGITS_TRAIN).with("test", DIGITS_TEST);
    for optimizer in ["sgd", "momentum", "adam"] {
        let flags = format!("--model mlp --hidden 64 --epochs 15 --optimizer {optimizer}");
        let report = sandbox.json(&format!("train data -o model {flags} --test test"));
        assert_eq!(report["status"], "trained");
        assert!(report["accuracy"].as_f64() > Some(0.88), "{report}");
        assert_near(&sandbox.json("evaluate model data")["log_loss"], &report["loss"], 1e-5);
    }
    sandbox.ok("inspect model --check data");
    let swapped =
        DIGITS_TRAIN.replace("\n3 ", "\n@ ").replace("\n4 ", "\n3 ").replace("\n@ ", "\n4 ");
    sandbox.with("other", swapped).run("inspect model --check other").exits(3, "loss");
}

#[test]
fn a_regression_is_in_the_target_s_own_units_and_the_seed_decides_it() {
    let curve =
        lines(300, |row| format!("{} 2000000000:{row}", 2e5 + 1e4 * (row as f64 / 50.0).sin()));
    let sandbox = Sandbox::new(curve);
    let train = |seed| {
        let flags = "--model mlp --hidden 32,32 --epochs 60 --restarts 2";
        sandbox.ok(&format!("train data -o model {flags} --seed {seed}"));
        sandbox.ok("predict model data")
    };
    assert!(train(1) == train(1) && train(1) != train(2));
    assert!(sandbox.json("evaluate model data")["r2"].as_f64() > Some(0.98));
}

#[test]
fn weights_set_the_odds_and_weight_0_is_absence() {
    let sandbox =
        Sandbox::new("a 1:1\nb 1:1\nb 1:1\nc 1:1 2:1\n").with("weights", "3\n1\n0.5\n0\n");
    for (flags, share) in
        [("", 1.5 / 4.5), ("--class-weight balanced", 0.5), ("--class-weight b=6", 0.75)]
    {
        sandbox.ok(&format!("train data -o model --model mlp --hidden 4 --learning-rate 0.02 --weights weights {flags}"));
        let said = sandbox.json("predict model data --probability");
        assert_near(&said["probabilities"][3][1], share, 0.01);
    }
}

#[test]
fn a_loss_that_overflows_stops_training_and_replaces_no_model() {
    let sandbox = Sandbox::new(XOR).trained("--model mlp --epochs 1");
    let earlier = sandbox.read("model");
    let outcome = sandbox.run("train data -o model --model mlp --learning-rate 1e30 --json");
    assert_eq!(outcome.exits(3, "lower --learning-rate").json()["status"], "not_finite");
    assert_eq!(sandbox.read("model"), earlier);
    sandbox.ok("predict model.partial data");
    sandbox.with("huge", "a 1:1\na 1:1e300\n").run("predict model huge").exits(1, "huge, line 2");
}

#[test]
fn what_cannot_be_trained_is_refused() {
    let sandbox = Sandbox::new(XOR);
    sandbox.run("train data --model mlp --hidden 100000,100000").exits(1, "memory limit");
    for flags in
        ["--model mlp --hidden 8,0", "--model mlp -c 2", "--epochs 3", "--model mlp --batch-size 0"]
    {
        sandbox.run(&format!("train data {flags}")).exits(2, "");
    }
}
