use crate::sandbox::{Sandbox, assert_near, lines};

#[test]
fn rows_need_no_labels_and_nu_is_the_share_outside() {
    let row = |row: usize| format!("1:{} 2:{}", 100 + row * 37 % 101, 100 + row * 53 % 97);
    let sandbox = Sandbox::new(lines(200, row)).with("new", "1 1:150 2:150\n-1 1:1 2:1\n");
    for flags in ["-g 1", "--kernel linear", "--model linear"] {
        let report =
            sandbox.json(&format!("train data -o model --task one-class --nu 0.2 {flags}"));
        assert_eq!(report["task"], "one-class");
        assert_near(&sandbox.json("evaluate model data")["accuracy"], 0.8, 0.03);
        assert_eq!(sandbox.ok("predict model new"), "1\n-1\n");
        assert!(sandbox.json("predict model new --scores")["scores"][1][0].as_f64().unwrap() < 0.0);
        sandbox.ok("inspect model --check data");
    }
}

#[test]
fn labels_play_no_part_in_training_and_only_two_can_be_scored() {
    let sandbox = Sandbox::new("cat 1:1\ndog 1:2\n7 1:3\n").trained("--task one-class");
    sandbox.ok("inspect model --check data");
    sandbox.run("evaluate model data").exits(0, "3 of 3 rows have a label other than 1");
}

/// Two features, with the last rows far from the rest.
fn labelled(header: &str, [usual, odd]: [&str; 2], outliers: usize) -> String {
    let row = |row: usize| match row < 100 - outliers {
        true => format!("{}.5,{}.5,{usual}", row * 37 % 101, row * 53 % 97),
        false => format!("{}.5,{}.5,{odd}", 900 + 50 * row, 700 + 70 * row),
    };
    format!("a,b,{header}\n{}", lines(100, row))
}

#[test]
fn a_column_of_labels_is_no_feature_and_its_rarer_label_is_the_outlier() {
    for (header, labels) in [
        ("label", ["0", "1"]),
        ("Class", ["1", "0"]),
        ("y", ["no", "yes"]),
        ("target", ["1", "-1"]),
    ] {
        let sandbox =
            Sandbox::new(labelled(header, labels, 0)).with("test", labelled(header, labels, 10));
        let trained = sandbox.json("train data -o model --task one-class --nu 0.02 --test test");
        let scores = sandbox.json("evaluate model test");
        assert!(trained["features"] == 2 && trained["accuracy"] == scores["accuracy"], "{trained}");
        assert_eq!(scores["confusion_matrix"][0], serde_json::json!([10, 0]));
        assert!(scores["accuracy"].as_f64().unwrap() >= 0.98);
        assert_eq!(scores["outlier_label"].as_str(), Some(labels[1]).filter(|&odd| odd != "-1"));
        assert!(sandbox.json("evaluate model data")["accuracy"].as_f64().unwrap() >= 0.98);
    }
}

#[test]
fn held_out_rows_keep_their_labels() {
    let sandbox = Sandbox::new(labelled("label", ["ok", "bad"], 30));
    let scores = sandbox.json("train data -t label --task one-class --validation 0.5");
    assert!(scores["outlier_label"] == "bad" && scores["per_class"][0]["rows"].as_u64() > Some(5));
}

#[test]
fn two_labels_that_are_equally_common_name_no_outlier() {
    let sandbox =
        Sandbox::new(labelled("label", ["0", "1"], 50)).trained("-t label --task one-class");
    sandbox.run("evaluate model data").exits(1, "equally common");
}
