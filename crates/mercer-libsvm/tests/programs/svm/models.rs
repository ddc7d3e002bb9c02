//! Model files that are odd, damaged or hostile.

use mercer_libsvm::svm::Model;

use super::TEXTBOOK_MODEL;

const ROWS: [[f64; 3]; 2] = [[0.0, 1.0, 1.0], [0.0, 4.0, 3.0]];

#[test]
fn line_ends_and_spacing_do_not_matter() {
    let windows = format!("\u{feff}{}", TEXTBOOK_MODEL.replace('\n', "\r\n"));
    for text in [&windows, &TEXTBOOK_MODEL.replace(' ', " \t"), TEXTBOOK_MODEL.trim_end()] {
        assert!(Model::recognises(&text.as_bytes()[..16]));
        assert_eq!(Model::read(text.as_bytes()).unwrap().scores(&ROWS).unwrap(), [-1.0, 1.5]);
    }
    assert!(!Model::recognises(b"solver_type L2R_LR"));
}

#[test]
fn each_fault_is_reported_with_its_line() {
    let faults = [
        ("c_svc", "svc", 1, "one of c_svc"),
        ("linear", "rbf", 8, "lacks gamma"),
        ("linear", "precomputed", 9, "0:serial"),
        ("nr_class 2", "nr_class -2", 3, "whole number"),
        ("nr_class 2", "nr_class 4000000000", 6, "values of rho"),
        ("nr_class 2\n", "", 4, "nr_class must precede rho"),
        ("rho 2", "rho 2\nnr_class 3", 6, "given twice"),
        ("rho 2", "rho -nan", 5, "a number"),
        ("rho 2", "rho 2\ncolour 1", 6, "no field"),
        ("total_sv 2", "total_sv 4000000000", 8, "adds up to 2"),
        ("-0.25 1:1 2:1 \n", "", 9, "but 1 support"),
        ("1:1 2:1 \n", "1:1 2:1 \n1 1:1\n", 11, "but 3 support"),
        ("-0.25 ", "", 10, "a coefficient"),
        ("1:3 2:3", "2:3 1:3", 9, "out of order"),
        ("2:1", "2:", 10, "index:value"),
    ];
    for (good, bad, line, problem) in faults {
        let error = Model::read(TEXTBOOK_MODEL.replace(good, bad).as_bytes()).unwrap_err();
        assert!(error.line == line && error.problem.contains(problem), "{bad}: {error}");
    }
}

#[test]
fn a_fault_far_down_has_its_line_too() {
    let header = "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 50001\nrho 0\nSV\n";
    let text = [header, &"0.5 1:1 2:1\n".repeat(50_000), "0.5 1:x\n"].concat();
    assert_eq!(Model::read(text.as_bytes()).unwrap_err().line, 50_007);
}

#[test]
fn a_huge_index_costs_no_memory() {
    let text = TEXTBOOK_MODEL.replace("2:3", "2:3 4000000000:1");
    assert_eq!(Model::read(text.as_bytes()).unwrap().scores(&ROWS).unwrap(), [-1.0, 1.5]);
}

mod properties {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_change_of_words_makes_a_panic(
            changes in prop::collection::vec((0..200usize, 0..100usize), 1..4),
        ) {
            let text = "svm_type c_svc \n kernel_type polynomial \n degree 2 \n gamma 1 \n coef0 1 \n \
                        nr_class 2 \n total_sv 2 \n rho 2 \n label 1 -1 \n probA -1 \n probB 0 \n \
                        nr_sv 1 1 \n SV \n 0.25 0:1 2:3 \n -0.25 0:2 2:1 \n";
            let others = [
                "", "\n", "0", "1", "3", "-1", "1e308", "-1e-320", "inf", "4294967295", "2:1e300",
                "4294967294:1", "0:1e30", "one_class", "nu_svr", "rbf", "sigmoid", "precomputed", "SV",
            ];
            let mut words: Vec<&str> = text.split(' ').collect();
            for (place, other) in changes {
                let place = place % words.len();
                words[place] = others[other % others.len()];
            }
            if let Ok(model) = Model::read(words.join(" ").as_bytes()) {
                let labels = [model.predict(&ROWS), model.probabilities(&ROWS).map(|both| both.0)];
                prop_assert!(labels.iter().flatten().all(|labels| labels.len() == ROWS.len()));
            }
        }
    }
}
