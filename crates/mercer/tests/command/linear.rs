use crate::sandbox::{Sandbox, assert_near, lines};

/// With no intercept, both rows cost the same loss of w, which gives closed forms.
#[test]
fn each_loss_and_penalty_reaches_its_own_optimum() {
    let sandbox = Sandbox::new("+1 1:1\n-1 1:-1\n");
    for (flags, w) in [
        ("", 0.8),
        ("--loss hinge -c 0.25", 0.5),
        ("--penalty l1", 0.75),
        // w = 2/(1 + eʷ).
        ("--loss logistic", 0.674832),
        ("--task regress --epsilon 0.5", 0.4),
        ("--task regress --loss absolute --epsilon 0.5", 0.5),
    ] {
        let common = "--model linear --intercept none --scale none --tolerance 1e-9";
        sandbox.ok(&format!("train data -o model {common} {flags}"));
        assert_near(&sandbox.json("inspect model")["decisions"][0]["w"][0][1], w, 1e-4);
    }
}

#[test]
fn there_is_an_intercept_and_w_is_in_the_units_of_the_file() {
    let row = |row: usize| format!("{}.5 1:{row}", 7000 + 30 * row);
    let sandbox = Sandbox::new(lines(50, row)).trained("--model linear -c 1e4 --epsilon 0");
    let decision = &sandbox.json("inspect model")["decisions"][0];
    assert_near(&decision["w"][0][1], 30.0, 0.01);
    assert_near(&decision["intercept"], 7000.5, 0.5);
}

#[test]
fn other_labels_fail_the_check() {
    let sandbox = Sandbox::new("a 1:1\nb 1:-1\n").with("swapped", "b 1:1\na 1:-1\n");
    sandbox.trained("--model linear").run("inspect model --check swapped").exits(3, "tolerance");
}
