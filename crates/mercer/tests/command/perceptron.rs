use serde_json::json;

use crate::sandbox::{DIGITS_TEST, DIGITS_TRAIN, Sandbox, TEXTBOOK, XOR};

#[test]
fn both_forms_end_where_the_textbook_does() {
    for kernel in ["", "--kernel linear"] {
        let sandbox =
            Sandbox::new(TEXTBOOK).trained(&format!("--model perceptron --scale none {kernel}"));
        let report = sandbox.json("inspect model --check data");
        let decision = &report["decisions"][0];
        let plane = [&decision["w"], &decision["intercept"]];
        assert_eq!(plane, [&json!([[1, 1.0], [2, 1.0]]), &json!(-3.0)]);
        assert_eq!(decision["coefficients"] == json!([2.0, -5.0]), !kernel.is_empty());
        assert!(report["status"] == "optimal" && report["mistakes"] == 7, "{report}");
        assert!(report["mistake_bound"] == 286.0 && report["check"]["mistake_bound"] == 286.0);
    }
}

#[test]
fn xor_needs_a_kernel() {
    let sandbox = Sandbox::new(XOR);
    let outcome = sandbox.run("train data -o model --model perceptron --passes 7 --json");
    let report = outcome.exits(3, "before the rows were separated").json();
    assert!(report["status"] == "iteration_limit" && report["passes"] == 7, "{report}");
    sandbox.run("inspect model --check data").exits(3, "does not separate");

    let sandbox = sandbox.trained("--model perceptron --kernel poly --degree 2");
    assert_eq!(sandbox.ok("predict model data"), "a\na\nb\nb\n");
}

#[test]
fn many_classes_have_a_score_each_and_the_seed_decides_the_order() {
    let sandbox = Sandbox::new(DIGITS_TRAIN).with("test", DIGITS_TEST);
    let train = |seed| {
        let flags = "--model perceptron --average --shuffle --passes 10 --test test --json";
        sandbox.run(&format!("train data -o model {flags} --seed {seed}")).exits(3, "").json()
    };
    let [first, again, other] = [1, 1, 2].map(train);
    assert!(first["mistakes"] == again["mistakes"] && first["mistakes"] != other["mistakes"]);
    assert!(first["accuracy"].as_f64().unwrap() > 0.88, "{first}");
    let scores = &sandbox.json("predict model test --scores")["scores"];
    assert_eq!(scores[0].as_array().unwrap().len(), 10);
    assert_eq!(sandbox.json("inspect model")["decisions"][9]["class"], "9");
}

#[test]
fn a_weight_repeats_its_row() {
    let sandbox = Sandbox::new(format!("{TEXTBOOK}-1 1:9 2:9\n"))
        .with("repeated", format!("{TEXTBOOK}-1 1:1 2:1\n"))
        .with("weights", "1\n1\n2\n0\n")
        .with("halves", "1\n0.5\n1\n1\n");
    let scores = |data| {
        sandbox.ok(&format!("train {data} -o model --model perceptron --scale none"));
        sandbox.ok("predict model data --scores")
    };
    assert_eq!(scores("repeated"), scores("data --weights weights"));
    sandbox.ok("inspect model --check data --weights weights");
    sandbox.run("train data --model perceptron --weights halves").exits(1, "halves, row 2: ");
}
