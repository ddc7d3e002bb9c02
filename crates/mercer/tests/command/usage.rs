use crate::sandbox::{Sandbox, XOR};

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::new(XOR);
    for flags in [
        "-c 0",
        "-c nan",
        "-c -1",
        "--gamma inf",
        "--degree 0",
        "--epsilon -1",
        "--tolerance 0",
        "--validation 1",
        "--threads 0",
        "--memory lots",
        "--time-limit soon",
        "--class-weight a",
        "--model forest",
        "--test-labels data",
        "--labels - --weights -",
        "-o -",
    ] {
        sandbox.run(&format!("train data {flags}")).exits(2, "error: ");
    }
    sandbox.run("").exits(2, "Usage");
}

#[test]
fn a_flag_that_the_kernel_ignores_gets_a_warning() {
    Sandbox::new(XOR).run("train data --degree 2").exits(0, "--degree has no effect");
}

#[test]
fn a_regression_has_no_scores() {
    Sandbox::new("0.5 1:1\n1.5 1:2\n")
        .trained("")
        .run("predict model data --scores")
        .exits(2, "regression");
}
