//! LIBSVM's and LIBLINEAR's model files.

use crate::sandbox::{Sandbox, TEXTBOOK};

/// w = (½, ½) and b = −2.
const LIBSVM: &str = "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 2\n\
                      label 1 -1\nnr_sv 1 1\nSV\n0.25 1:3 2:3\n-0.25 1:1 2:1\n";
const LIBLINEAR: &str =
    "solver_type L2R_LR\nnr_class 2\nlabel -1 1\nnr_feature 2\nbias 1\nw\n-0.5\n-0.5\n2\n";

#[test]
fn they_predict_and_are_scored_like_any_other() {
    for model in [LIBSVM, LIBLINEAR] {
        let sandbox = Sandbox::new(TEXTBOOK).with("model", model);
        assert_eq!(sandbox.ok("predict model data --scores"), "1\t1\n1\t1.5\n-1\t-1\n");
        assert_eq!(sandbox.json("evaluate model data")["accuracy"], 1.0);
        assert_eq!(sandbox.json("inspect model")["task"], "classify");
        sandbox.run("inspect model --check data").exits(2, "no record of its training");
    }
}

#[test]
fn a_broken_one_is_traced_to_its_line() {
    let sandbox = Sandbox::new(TEXTBOOK).with("model", LIBSVM.replace("rho 2", "rho two"));
    sandbox.run("predict model data").exits(1, "model: the model is malformed: line 5");
}
