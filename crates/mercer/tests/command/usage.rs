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
        "--nu 0",
        "--model perceptron --rate 2",
        "--model linear --intercept -1",
        "--model linear -c inf",
        "--model linear --penalty l1 --loss hinge",
    ] {
        sandbox.run(&format!("train data {flags}")).exits(2, "error: ");
    }
    sandbox.run("").exits(2, "Usage");
}

#[test]
fn a_flag_that_does_not_apply_is_refused_before_the_data_is_read() {
    let sandbox = Sandbox::new("");
    for (flags, message) in [
        ("--average", "--average does not apply to the svm model"),
        ("--model linear --kernel rbf", "--kernel does not apply to the linear model"),
        ("--model perceptron -c 2", "--cost does not apply to the perceptron model"),
        ("--model perceptron -g 2", "--gamma does not apply to a model with no kernel"),
        ("--model perceptron --task regress", "the perceptron model cannot do regression"),
        ("--task regress --probability", "--probability does not apply to regression"),
        ("--task regress --nu 0.5 --epsilon 1", "--epsilon does not apply to ν-regression"),
        ("--task one-class -c 2", "--cost does not apply to one-class"),
        ("--task one-class --model linear --loss hinge", "--loss does not apply to one-class"),
    ] {
        sandbox.run(&format!("train absent {flags}")).exits(2, message);
    }
}

#[test]
fn so_is_one_that_does_not_apply_to_the_task_that_the_labels_show() {
    let sandbox = Sandbox::new(XOR);
    for (flags, message) in [
        ("--nu 0.5 -c 2", "--cost does not apply to ν-classification"),
        ("--model linear --nu 0.5", "--nu does not apply to linear classification"),
        ("--model linear --loss squared", "--loss is not for classification"),
        ("--model linear --loss hinge --probability", "any loss but the logistic"),
    ] {
        sandbox.run(&format!("train data {flags}")).exits(2, message);
    }
}

#[test]
fn a_flag_that_the_kernel_ignores_gets_a_warning() {
    Sandbox::new(XOR).run("train data --degree 2").exits(0, "--degree has no effect");
}

#[test]
fn a_regression_has_no_scores() {
    let sandbox = Sandbox::new("0.5 1:1\n1.5 1:2\n").trained("");
    sandbox.run("predict model data --scores").exits(2, "regression");
}

#[test]
fn a_name_that_promises_another_format_is_refused_before_the_data_is_read() {
    let sandbox = Sandbox::new("");
    for (arguments, message) in [
        (
            "train absent -o m.onnx",
            "m.onnx: this output cannot be written as .onnx; name it .mercer",
        ),
        ("tune absent -o m.PKL", "as .pkl"),
        ("train absent -o m.json", "as .json"),
        ("train absent --report r.pdf", "name it .html"),
        ("evaluate absent absent --report r.csv", "name it .html"),
        ("predict absent absent -o p.parquet", "name it .tsv or .csv"),
        ("predict absent absent --csv -o p.xlsx", "as .xlsx"),
        ("predict absent absent -o p.csv.gz", "as .gz"),
        ("predict absent absent -o p.npy", "as .npy"),
        ("predict absent absent -o other.mercer", "as .mercer"),
        ("predict absent absent -o p.json", "without --json"),
        ("predict absent absent -o p.csv --json", "under --json"),
        ("qp absent -o s.sol", "name it .csv"),
        ("text train absent -o m.safetensors", "name it .mercer"),
        ("recommend train absent -o m.pt", "name it .mercer"),
        ("recommend for absent 7 -o l.xlsx", "as .xlsx"),
        ("recommend similar absent 7 -o l.parquet", "as .parquet"),
    ] {
        sandbox.run(arguments).exits(2, message);
    }
    assert_eq!(sandbox.path(".").read_dir().unwrap().count(), 1);
}
