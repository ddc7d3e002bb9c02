use super::{TEXTBOOK, TEXTBOOK_MODEL, clusters, numbers};
use crate::sandbox::Sandbox;

#[test]
fn the_textbook_example_gives_the_originals_file_and_lines() {
    let sandbox = Sandbox::new(TEXTBOOK);
    let printed = sandbox.ok("svm-train -t 0 ./data");
    assert_eq!(sandbox.read("data.model"), TEXTBOOK_MODEL);
    let lines =
        "nu = 0.166667\nobj = -0.250000, rho = 2.000000\nnSV = 2, nBSV = 0\nTotal nSV = 2\n";
    assert!(printed.ends_with(lines), "{printed}");
    assert_eq!(sandbox.ok("svm-train -q -t 0 -m 0.5 -h 0 data /dev/stdout"), TEXTBOOK_MODEL);
}

#[test]
fn both_classifiers_keep_the_order_of_labels_with_every_kernel() {
    let sandbox = Sandbox::new(clusters(60));
    let nowhere = if cfg!(unix) { "/dev/null" } else { "unread" };
    for kind in ["-s 0 -c 100", "-s 1 -n 0.1"] {
        for kernel in ["-t 0", "-t 1 -r 1", "-t 2", "-t 3 -g 0.01"] {
            sandbox.ok(&format!("svm-train {kind} {kernel} data model"));
            assert!(sandbox.read("model").contains("\nlabel 7 -2 4\n"));
            let printed = sandbox.ok(&format!("svm-predict data model {nowhere}"));
            assert_eq!(printed, "Accuracy = 100% (60/60) (classification)\n", "{kind} {kernel}");
        }
    }
}

#[test]
fn both_regressions_fit_a_line() {
    let sandbox = Sandbox::new("1 1:0\n3 1:1\n5 1:2\n9 1:4\n").with("new", "7 1:3\n");
    for kind in ["-s 3 -p 0.001", "-s 4"] {
        sandbox.ok(&format!("svm-train {kind} -t 0 -c 100 -b 1 data model"));
        assert!(sandbox.ok("svm-predict -b 1 new model out").contains("sigma="));
        assert!((numbers(&sandbox.read("out"))[0][0] - 7.0).abs() < 0.01);
    }
}

#[test]
fn probabilities_favour_the_true_class() {
    let sandbox = Sandbox::new(clusters(90));
    sandbox.ok("svm-train -b 1 data model");
    let printed = sandbox.ok("svm-predict -q -b 1 data model /dev/stdout");
    assert!(printed.starts_with("labels 7 -2 4\n"));
    for (row, line) in numbers(&printed)[1..].iter().enumerate() {
        assert!(line[1 + row % 3] > 0.6 && (line[1..].iter().sum::<f64>() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn one_class_finds_an_outlier_and_needs_enough_rows_for_probabilities() {
    let sandbox = Sandbox::new(clusters(90)).with("new", "-1 1:50\n").with("few", clusters(6));
    sandbox.ok("svm-train -s 2 -n 0.3 -b 1 data model");
    let printed = sandbox.ok("svm-predict -q -b 1 new model /dev/stdout");
    assert_eq!(printed, "label normal outlier\n-1 0.001 0.999\n");
    sandbox.run("svm-train -s 2 -b 1 few model").exits(0, "5 rows on each side");
    sandbox.run("svm-predict -b 1 new model out").exits(1, "no probabilities");
}

#[test]
fn a_precomputed_kernel_is_read_by_serial() {
    let rows = "1 0:2 1:6 2:18 3:21\n1 0:3 1:7 2:21 3:25\n-1 0:1 1:2 2:6 3:7\n";
    let sandbox =
        Sandbox::new(rows).with("short", "1 0:0 1:6\n").with("stray", "1 0:1 1:1\n2 1:1\n");
    sandbox.ok("svm-train -t 4 data model");
    let end = "rho 2\nlabel 1 -1\nnr_sv 1 1\nSV\n0.25 0:2 \n-0.25 0:1 \n";
    assert!(sandbox.read("model").ends_with(end));
    assert_eq!(sandbox.ok("svm-predict -q data model /dev/stdout"), "1\n1\n-1\n");
    sandbox.run("svm-predict short model out").exits(1, "up to index 2");
    sandbox.run("svm-train -t 4 stray").exits(1, "stray, line 2");
}

#[test]
fn cross_validation_prints_under_q_and_writes_no_model() {
    let sandbox = Sandbox::new(clusters(30));
    assert_eq!(sandbox.ok("svm-train -q -v 5 data"), "Cross Validation Accuracy = 100%\n");
    assert!(sandbox.ok("svm-train -q -s 3 -v 5 data").starts_with("Cross Validation Mean squared"));
    assert!(!sandbox.path("data.model").exists());
}

#[test]
fn a_nu_that_the_whole_file_allows_is_allowed_in_every_fold() {
    let rows: String = (0..20).map(|row| format!("{} 1:{row}\n", i32::from(row < 7))).collect();
    let sandbox = Sandbox::new(rows);
    sandbox.ok("svm-train -s 1 -n 0.69 -v 5 data");
    sandbox.ok("svm-train -s 1 -n 0.7 -b 1 data");
    sandbox.run("svm-train -s 1 -n 0.71 -v 5 data").exits(1, "the largest is 0.7");
}

#[test]
fn a_class_that_is_alone_is_always_predicted_and_one_of_weight_zero_never() {
    let sandbox = Sandbox::new(clusters(6)).with("alone", "5 1:1\n5 1:2\n");
    sandbox.ok("svm-train -b 1 alone model");
    assert_eq!(sandbox.ok("svm-predict -q -b 1 alone model /dev/stdout"), "labels 5\n5 1\n5 1\n");
    sandbox.run("svm-train -w7 0 -w9 2 data model").exits(0, "class label 9");
    assert_eq!(sandbox.ok("svm-predict -q data model /dev/stdout"), "-2\n-2\n4\n-2\n-2\n4\n");
}

#[test]
fn a_mistake_is_named_and_leaves_the_old_model() {
    let sandbox = Sandbox::new(TEXTBOOK).with("model", "old").with("names", "1 1:1\ncat 1:2\n");
    let mistakes = [
        ("-c 1O data", "-c must be a number"),
        ("-c 0 data", "-c must be above 0"),
        ("-t 7 data", "-t must be from 0 to 4"),
        ("-z 1 data", "unknown option -z"),
        ("names", "names, line 2"),
        ("missing", "missing"),
    ];
    for (arguments, message) in mistakes {
        sandbox.run(&format!("svm-train {arguments} model")).exits(1, message);
        assert_eq!(sandbox.read("model"), "old");
    }
    assert!(sandbox.run("svm-train").exits(1, "").stdout.starts_with("Usage: svm-train"));
    assert_eq!(sandbox.run("svm-train data missing/model").exits(1, "cannot write").stdout, "");
}
