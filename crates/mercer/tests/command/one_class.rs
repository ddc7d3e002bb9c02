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
