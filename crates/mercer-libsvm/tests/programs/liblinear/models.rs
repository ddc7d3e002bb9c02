use mercer_libsvm::liblinear::Model;

use crate::sandbox::Sandbox;

const LOGISTIC: &str =
    "solver_type L2R_LR\nnr_class 2\nlabel 4 2\nnr_feature 2\nbias 2\nw\n1 \n0 \n-0.5 \n";

#[test]
fn an_index_beyond_the_model_is_not_taken_for_its_constant() {
    let sandbox = Sandbox::new("4 1:3 3:100\n4 2:5\n2 1:1\n").with("model", LOGISTIC);
    assert_eq!(sandbox.ok("liblinear-predict data model out"), "Accuracy = 66.6667% (2/3)\n");
    assert_eq!(sandbox.read("out"), "4\n2\n2\n");
    assert_eq!(sandbox.ok("liblinear-predict -q -b 1 data model out"), "");
    let shares = "labels 4 2\n4 0.880797 0.119203\n2 0.268941 0.731059\n2 0.5 0.5\n";
    assert_eq!(sandbox.read("out"), shares);
}

#[test]
fn one_class_subtracts_rho_and_has_no_probabilities() {
    let model = "solver_type ONECLASS_SVM\nnr_class 2\nnr_feature 1\nbias -1\nrho 2\nw\n1\n";
    let sandbox = Sandbox::new("1 1:3\n1 1:1\n").with("model", model);
    sandbox.ok("liblinear-predict data model out");
    assert_eq!(sandbox.read("out"), "1\n-1\n");
    sandbox.run("liblinear-predict -b 1 data model out").exits(1, "only logistic regression");
}

#[test]
fn an_infinite_rho_puts_every_row_on_one_side() {
    for (rho, predictions) in [("inf", "-1\n-1\n"), ("-inf", "1\n1\n")] {
        let text = format!(
            "solver_type ONECLASS_SVM\nnr_class 2\nnr_feature 1\nbias -1\nrho {rho}\nw\n0.5 \n"
        );
        let sandbox = Sandbox::new("1 1:3e300\n1 1:-3e300\n").with("model", &text);
        sandbox.ok("liblinear-predict data model out");
        assert_eq!(sandbox.read("out"), predictions);
        let mut written = Vec::new();
        Model::read(text.as_bytes()).unwrap().write(&mut written).unwrap();
        assert_eq!(written, text.as_bytes());
    }
}

#[test]
fn a_malformed_file_is_an_error_with_its_line() {
    for (from, to, line, problem) in [
        ("L2R_LR", "L3R", 1, "solver_type must be one of"),
        ("nr_class 2", "nr_class -2", 2, "nr_class must be a whole number"),
        ("nr_class 2", "nr_class 4000000000", 4, "a label must be"),
        ("nr_class 2\nlabel 4 2", "nr_class 0\nlabel", 6, "must not be 0"),
        ("label 4 2\n", "", 5, "label must come before w"),
        ("nr_feature 2", "nr_feature 4000000000", 9, "the file ends"),
        ("nr_feature 2", "nr_feature 1", 9, "more weights"),
        ("bias 2", "bias 2\nnr_class 3", 6, "given twice"),
        ("bias 2", "colour 2", 5, "no field"),
        ("\n0 \n", "\nnan\n", 8, "a finite number"),
        ("-0.5", "1e308", 9, "too large"),
    ] {
        let error = Model::read(LOGISTIC.replace(from, to).as_bytes()).unwrap_err();
        assert!(error.line == line && error.problem.contains(problem), "{to}: {error}");
    }
    let sandbox = Sandbox::new("1 1:1\n").with("model", &LOGISTIC[..40]);
    sandbox.run("liblinear-predict data model out").exits(1, "model, line 3");
}

mod properties {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_damaged_file_is_refused_or_predicts(at in 0..LOGISTIC.len(), byte in "[0-9a-z .\n-]?") {
            let text = format!("{}{byte}{}", &LOGISTIC[..at], &LOGISTIC[at + 1..]);
            if let Ok(model) = Model::read(text.as_bytes()) {
                prop_assert_eq!(model.predict(&[[0.0, 1.0, 2.0]]).unwrap().len(), 1);
            }
        }

        #[test]
        fn weights_are_written_so_that_they_read_back_the_same(weight in prop::num::f64::NORMAL) {
            let text = LOGISTIC.replace("\n0 \n", &format!("\n{weight:e}\n"));
            let (model, mut written) = (Model::read(text.as_bytes()).unwrap(), Vec::new());
            model.write(&mut written).unwrap();
            prop_assert!(Model::recognises(&written[..16]));
            prop_assert_eq!(Model::read(&written).unwrap(), model);
        }
    }
}
