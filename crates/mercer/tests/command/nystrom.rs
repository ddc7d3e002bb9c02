use serde_json::Value;

use crate::sandbox::{DIGITS_TEST, Sandbox, assert_near, digits, lines};

/// The target waves along `signal`, and steps with `shop`. The other six columns are noise.
fn table(target: fn(f64) -> String) -> Sandbox {
    let rows = |first: usize| {
        let line = |row: usize| {
            let cell = |column: usize| ((7 * (first + row) + column) as f64).powf(2.5).sin();
            let (cells, shop) = (Vec::from_iter((0..7).map(|at| cell(at).to_string())), row % 3);
            let y = (5.0 * cell(0)).sin() + [0.0, 0.3, -0.3][shop];
            format!("{},shop{shop},{}", cells.join(","), target(y))
        };
        format!("signal,a,b,c,d,e,f,shop,y\n{}", lines(120, line))
    };
    Sandbox::new(rows(0)).with("test", rows(500))
}

fn number(report: &Value, name: &str) -> f64 {
    report[name].as_f64().unwrap_or_else(|| panic!("no {name} in {report}"))
}

#[test]
fn two_rows_have_the_closed_form_of_kernel_ridge() {
    // About their mean 2 the targets are ∓1, and K + I/C has the eigenvalue 1.5 − e⁻² there.
    let flags = "--model nystrom --task regress --scale none --gamma 4 -c 2 --tolerance 1e-12";
    let report = Sandbox::new("1 1:1\n3 1:2\n").trained(flags).json("inspect model --check data");
    let (alpha, decision) = ((1.5 - (-2f64).exp()).recip(), &report["decisions"][0]);
    assert_near(&decision["coefficients"][0], -alpha, 1e-6);
    assert_near(&decision["coefficients"][1], alpha, 1e-6);
    assert_near(&decision["b"], 2.0, 1e-12);
    assert_near(&report["check"]["primal_objective"], alpha / 2.0, 1e-9);
    assert!(report["kernel"] == "laplace" && report["landmarks"] == 2, "{report}");
}

#[test]
fn classes_get_probabilities_a_report_and_a_certificate_that_can_be_checked() {
    let other = digits(300).replacen('0', "1", 1);
    let sandbox = Sandbox::new(digits(300)).with("test", DIGITS_TEST).with("other", other);
    let flags = "--model nystrom --kernel matern --landmarks 100 --class-weight balanced";
    let report = sandbox.json(&format!("train data -o model {flags} --test test --report page"));
    assert!(number(&report, "accuracy") > 0.85 && report["landmarks"] == 100, "{report}");
    assert!(sandbox.text("page").contains("Convergence"));
    let first = &sandbox.json("predict model test --probability")["probabilities"][0];
    let total: f64 = first.as_array().unwrap().iter().filter_map(Value::as_f64).sum();
    assert!((total - 1.0).abs() < 1e-9);

    let check = &sandbox.json("inspect model --check data")["check"];
    assert_near(&check["relative_gap"], number(&report, "relative_gap"), 1e-9);
    sandbox.run("inspect model --check other").exits(3, "does not meet its tolerance");
}

#[test]
fn learnt_scales_find_the_columns_that_matter_for_either_model() {
    let sandbox = table(|y| y.to_string());
    for model in ["nystrom", "svm -c 30"] {
        let train = format!("train data -t y -o model --test test --model {model}");
        let plain = number(&sandbox.json(&train), "rmse");
        let report = sandbox.json(&format!("{train} --learn-scales"));
        assert!(number(&report, "rmse") < 0.5 * plain, "{report} against {plain}");
        assert!(report["scaling"] == "learnt" && report["gamma"] == 1.0, "{report}");
        assert_eq!(sandbox.json("evaluate model test")["rmse"], report["rmse"]);
        sandbox.ok("inspect model --check data");
    }
}

#[test]
fn each_fold_learns_its_own_scales_so_noise_stays_at_chance() {
    let sandbox = table(|y| ((y * 1e6) as i64 % 2 == 0).to_string());
    let report = sandbox.json("train data -t y --model nystrom --learn-scales --folds 3");
    assert!(number(&report, "accuracy") < 0.62, "{report}");
}

#[test]
fn a_search_varies_what_is_not_given() {
    let sandbox = table(|y| y.to_string());
    let tried = |flags| sandbox.json(&format!("tune data -t y --model nystrom --folds 2 {flags}"));
    for (flags, count) in [("", 20), ("-g 1", 5), ("-c 1", 4), ("--kernel linear", 5)] {
        assert_eq!(tried(flags)["settings_tried"], count, "{flags}");
    }
}

#[test]
fn flags_that_it_cannot_honour_are_wrong_usage() {
    let sandbox = table(|y| y.to_string());
    for (flags, message) in [
        ("--model nystrom --kernel sigmoid", "positive semi-definite"),
        ("--model nystrom -c inf", "unless it is finite"),
        ("--learn-scales --kernel poly", "--learn-scales does not apply to any kernel but"),
        ("--learn-scales --task one-class", "--learn-scales does not apply"),
        ("--landmarks 5", "--landmarks does not apply to the svm model"),
    ] {
        sandbox.run(&format!("train data -t y {flags}")).exits(2, message);
    }
}
