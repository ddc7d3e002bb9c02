//! Fits that end without meeting their tolerance.

use crate::sandbox::{Sandbox, XOR, digits};

#[test]
fn a_fit_that_meets_a_limit_is_saved_and_says_so() {
    let sandbox = Sandbox::new(digits(600));
    for (flag, status) in
        [("--iteration-limit 1", "iteration_limit"), ("--time-limit 0s", "time_limit")]
    {
        let outcome = sandbox.run(&format!("train data -o model --task regress --json {flag}"));
        assert_eq!(outcome.exits(3, "limit came before").json()["status"], status);
        assert_eq!(
            sandbox.run("inspect model --json").exits(0, "did not finish").json()["status"],
            status
        );
    }
}

#[test]
fn an_infeasible_fit_goes_beside_the_old_model() {
    let sandbox = Sandbox::new(XOR).trained("");
    let old = sandbox.read("model");
    let report = sandbox
        .run("train data -o model --kernel linear -c inf --json")
        .exits(3, "not separable")
        .json();
    assert_eq!([&report["status"], &report["model_file"]], ["infeasible", "model.partial"]);
    assert_eq!(sandbox.read("model"), old);
    sandbox.ok("inspect model.partial");
}
