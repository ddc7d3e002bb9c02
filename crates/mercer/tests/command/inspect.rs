use std::io::Write;

use serde_json::json;

use crate::sandbox::{Outcome, Sandbox, TEXTBOOK, assert_near, digits, lines};

#[test]
fn the_textbook_margin_is_shown() {
    let sandbox =
        Sandbox::new(TEXTBOOK).trained("--kernel linear -c inf --scale none --tolerance 1e-9");
    let decision = &sandbox.json("inspect model")["decisions"][0];
    let found = (&decision["classes"], &decision["support_rows"]);
    assert_eq!(found, (&json!(["-1", "+1"]), &json!([1, 3])));
    assert_near(&decision["b"], -2.0, 1e-8);
    assert_near(&decision["margin"], 8f64.sqrt(), 1e-8);
    let text = sandbox.ok("inspect model");
    assert!(text.contains("1:0.5 2:0.5") && text.contains("optimal"), "{text}");
}

#[test]
fn w_is_in_the_units_of_the_file() {
    let row = |row: usize| format!("{} 1:{} 2:{}", 7000 + 30 * row - 200 * (row % 5), row, row % 5);
    let sandbox = Sandbox::new(lines(50, row))
        .trained("--task regress --kernel linear -c 100 --epsilon 0 --tolerance 1e-7");
    let decision = &sandbox.json("inspect model")["decisions"][0];
    assert_near(&decision["w"][0][1], 30.0, 1e-2);
    assert_near(&decision["w"][1][1], -200.0, 1e-2);
    assert_near(&decision["intercept"], 7000.0, 1e-2);
}

#[test]
fn the_recomputed_certificate_agrees_with_the_stored_one() {
    let sandbox =
        Sandbox::new(digits(120)).with("weights", lines(120, |row| (row % 3).to_string()));
    for (flags, check_flags) in [
        ("--model linear --class-weight balanced --validation 0.3", ""),
        ("--model linear --loss hinge --class-weight 3=2", ""),
        ("--model linear --loss crammer-singer", ""),
        ("--model linear --probability --penalty l1 --intercept free", ""),
        ("--model linear --task regress", ""),
        ("--model linear --task one-class --nu 0.2", ""),
        ("--class-weight balanced", ""),
        ("--task regress --validation 0.3", ""),
        ("--weights weights --validation 0.2", "--weights weights"),
    ] {
        let stored = sandbox.json(&format!("train data -o model {flags}"));
        let check = &sandbox.json(&format!("inspect model --check data {check_flags}"))["check"];
        let fields: &[_] = match flags.contains("linear") {
            true => &["primal_objective", "duality_gap"],
            false => &["objective", "duality_gap", "kkt_violation"],
        };
        for field in fields {
            assert_near(&check[field], &stored[field], 1e-6);
        }
    }
    sandbox.run("inspect model --check data").exits(1, "sample weights are missing");
}

#[test]
fn other_data_fails_the_check() {
    let sandbox = Sandbox::new(TEXTBOOK).trained("--kernel linear -c 100").with("short", "1 1:1\n");
    sandbox.run("inspect model --check short").exits(1, "another number of rows");
    let sandbox = sandbox.with("moved", TEXTBOOK.replace("1:4 2:3", "1:1 2:1"));
    sandbox.run("inspect model --check moved").exits(3, "does not meet its tolerance");
}

#[test]
fn every_kind_of_model_is_shown_and_no_other_subcommand_takes_it() {
    let crates = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for (system, file, kind, opener) in [
        ("pipeline", "svc-1", "svm", "predict"),
        ("pipeline", "table-1", "svm", "predict"),
        ("vision", "image-1-svm", "image", "image predict"),
        ("vision", "scene-recurrent-1", "scene", "scene predict"),
        ("vision", "caption-1", "caption", "caption predict"),
        ("text", "text-1-gru", "text", "text sample"),
        ("recommend", "version-1", "recommend", "recommend for"),
        ("sound", "sound-1", "sound", "recommend sound for"),
    ] {
        let path = crates.join(format!("mercer-{system}/tests/{system}/files/{file}.mercer"));
        let sandbox = Sandbox::new(TEXTBOOK).with("model", std::fs::read(path).unwrap());
        let shown = sandbox.json("inspect model");
        assert!(shown["model"] == kind && shown["status"].is_string(), "{shown}");
        if cfg!(unix) {
            let mut child = sandbox.spawn("inspect /dev/stdin --json");
            child.stdin.take().unwrap().write_all(&sandbox.read("model")).unwrap();
            assert_eq!(Outcome::of(child).json(), shown);
        }
        let other = if kind == "text" { "predict model data" } else { "text sample model" };
        let outcome = sandbox.run(other);
        outcome.exits(1, &format!("another kind of model; open it with `mercer {opener}`"));
    }
}
