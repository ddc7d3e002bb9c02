use serde_json::{Value, from_value};

use crate::sandbox::{DIGITS_TEST, Sandbox, XOR, assert_near, digits, lines};

#[test]
fn the_likeliest_class_is_predicted_and_log_loss_is_that_of_the_printed_numbers() {
    let sandbox = Sandbox::new(digits(200)).with("test", DIGITS_TEST);
    for model in ["svm", "linear"] {
        sandbox.ok(&format!("train data -o model --model {model} --probability"));
        let output = sandbox.json("predict model test --probability");
        let rows: Vec<Vec<f64>> = from_value(output["probabilities"].clone()).unwrap();
        let labels: Vec<String> = from_value(output["predictions"].clone()).unwrap();
        let mut loss = 0.0;
        for ((row, label), line) in rows.iter().zip(&labels).zip(DIGITS_TEST.lines()) {
            let of = |digit: &str| row[digit.parse::<usize>().unwrap()];
            assert!(row.iter().all(|&p| p <= of(label)));
            assert!((row.iter().sum::<f64>() - 1.0).abs() < 1e-9);
            loss -= of(&line[..1]).ln() / rows.len() as f64;
        }
        assert_near(&sandbox.json("evaluate model test")["log_loss"], loss, 1e-9);
        assert_eq!(sandbox.json("predict model test")["predictions"], output["predictions"]);
    }
}

#[test]
fn the_columns_are_named_and_leave_out_a_class_with_no_weight() {
    let sandbox = Sandbox::new(lines(30, |row| format!("{} 1:{row}", ["c", "b", "a"][row / 10])))
        .with("weights", lines(30, |row| u8::from(row / 10 != 1).to_string()))
        .trained("--probability --weights weights");
    let text =
        sandbox.run("predict model data --probability").exits(0, "probabilities of: a c").stdout;
    let first: Vec<_> = text.lines().next().unwrap().split('\t').collect();
    assert!(matches!(first[..], ["c", _, p] if p.parse::<f64>().unwrap() > 0.5), "{first:?}");
    assert!(sandbox.json("evaluate model data")["log_loss"].is_number());
}

#[test]
fn the_seed_decides_the_folds() {
    let sandbox = Sandbox::new(digits(100));
    let loss = |seed| -> Value {
        sandbox.json(&format!("train data --probability --test data --seed {seed}"))["log_loss"]
            .take()
    };
    assert!(loss(1) == loss(1) && loss(1) != loss(2));
}

#[test]
fn a_model_without_them_says_how_to_get_them() {
    let sandbox = Sandbox::new(XOR).trained("");
    sandbox.run("predict model data --probability").exits(2, "train one with --probability");
    assert!(sandbox.json("evaluate model data").get("log_loss").is_none());
}
