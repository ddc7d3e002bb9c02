use std::fs::File;

use mercer_libsvm::svm::Model;

use super::{TEXTBOOK, TEXTBOOK_MODEL, clusters};
use crate::sandbox::Sandbox;

/// Three classes whose pairs have the constant scores −rho.
fn constant(rho: &str) -> String {
    format!(
        "svm_type c_svc\nkernel_type rbf\ngamma 1\nnr_class 3\ntotal_sv 0\nrho {rho}\n\
         label 9 3 6\nprobA -1 -1 -1\nprobB 0 0 0\nnr_sv 0 0 0\nSV\n"
    )
}

#[test]
fn a_tied_vote_goes_to_the_first_label_and_a_score_of_zero_to_the_second() {
    let winner = |rho| Model::read(constant(rho).as_bytes()).unwrap().predict(&[[1.0]]).unwrap()[0];
    assert_eq!(["-1 1 -1", "0 0 0", "inf -1 -inf"].map(winner), [9.0, 6.0, 3.0]);
}

#[test]
fn only_with_b_1_does_the_likeliest_class_replace_the_vote() {
    let sandbox = Sandbox::new("9 1:1\n").with("model", constant("-0.01 -0.01 -5"));
    assert!(sandbox.ok("svm-predict data model out").contains("but disabled in prediction"));
    assert_eq!(sandbox.read("out"), "9\n");
    sandbox.ok("svm-predict -b 1 data model out");
    assert!(sandbox.read("out").starts_with("labels 9 3 6\n3 "));
}

#[test]
fn rows_too_near_the_boundary_for_single_precision_get_the_label_of_their_score() {
    let text = "svm_type c_svc\nkernel_type rbf\ngamma 0.3\nnr_class 2\ntotal_sv 2\nrho 0\n\
                label 1 -1\nnr_sv 1 1\nSV\n1 0:0.1 1:0.3\n-1 0:0.7 1:0.3\n";
    let rows: Vec<_> = (1..200).map(|step| [0.4 + (f64::from(step) - 99.5) * 1e-11, 0.2]).collect();
    let expected: Vec<_> = rows.iter().map(|row| if row[0] < 0.4 { 1.0 } else { -1.0 }).collect();
    assert_eq!(Model::read(text.as_bytes()).unwrap().predict(&rows).unwrap(), expected);
}

#[test]
fn a_long_output_keeps_the_order_of_the_rows() {
    let sandbox = Sandbox::new(clusters(30)).with("long", clusters(30_000));
    sandbox.ok("svm-train data model");
    assert!(sandbox.ok("svm-predict -q long model /dev/stdout") == "7\n-2\n4\n".repeat(10_000));
}

#[test]
fn standard_output_may_be_a_file_under_either_name() {
    for name in ["/dev/stdout", "log"] {
        let sandbox = Sandbox::new(TEXTBOOK).with("model", TEXTBOOK_MODEL);
        let log = File::create(sandbox.path("log")).unwrap();
        let mut command = sandbox.command(&format!("svm-predict data model {name}"));
        assert!(command.stdout(log).status().unwrap().success());
        assert_eq!(sandbox.read("log"), "-1\n1\n1\nAccuracy = 100% (3/3) (classification)\n");
    }
}

#[test]
fn a_bad_line_leaves_the_old_output_and_an_empty_file_empties_it() {
    let sandbox = Sandbox::new("1 1:1\n1 1:\n").with("model", TEXTBOOK_MODEL).with("out", "old");
    sandbox.run("svm-predict data model out").exits(1, "data, line 2");
    assert_eq!(sandbox.read("out"), "old");
    let sandbox = sandbox.with("data", "");
    assert!(sandbox.ok("svm-predict data model out").contains("(0/0)"));
    assert_eq!(sandbox.read("out"), "");
}
