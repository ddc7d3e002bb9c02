//! The automatic model on tables with little or nothing to learn.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_near, lines};

/// A number in [0, 1) that is independent of those for other keys.
fn uniform(key: [usize; 3]) -> f64 {
    let split_mix = |state: u64, part: usize| {
        let z = (state ^ part as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    };
    (key.into_iter().fold(0, split_mix) >> 11) as f64 / (1u64 << 53) as f64
}

/// Random columns, and then a target made from the row's number and its cells.
fn table([rows, columns, seed]: [usize; 3], target: impl Fn(usize, &[f64]) -> String) -> String {
    let header: String = (0..columns).map(|column| format!("x{column},")).collect();
    let line = |row| {
        let x = Vec::from_iter((0..columns).map(|column| uniform([seed, row, column])));
        x.iter().map(|value| format!("{value:.4},")).collect::<String>() + &target(row, &x)
    };
    format!("{header}target\n{}", lines(rows, line))
}

fn one_in(period: usize) -> impl Fn(usize, &[f64]) -> String {
    move |row, _| if row % period == 0 { "yes" } else { "no" }.into()
}

const TABLES: u8 = 4;

/// The mean of the printed scores on so many tables of noise.
fn mean_score(
    [rows, columns]: [usize; 2],
    target: impl Fn(usize, &[f64]) -> String,
    flags: &str,
) -> f64 {
    let score = |seed| {
        let tuned =
            Sandbox::new(table([rows, columns, seed], &target)).json(&format!("tune data {flags}"));
        assert_eq!(tuned["model"], "auto");
        tuned["cv_score"].as_f64().unwrap()
    };
    (0..TABLES.into()).map(score).sum::<f64>() / f64::from(TABLES)
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[test]
fn the_score_on_noise_is_within_three_standard_errors_of_chance() {
    // The variance of a balanced accuracy at chance is (1/yes + 1/no)/16.
    let limit =
        |yes: f64, no: f64| 0.5 + 3.0 * ((1.0 / yes + 1.0 / no) / 16.0 / f64::from(TABLES)).sqrt();
    for (shape, period, metric) in [([200, 5], 5, "balanced-accuracy"), ([38, 300], 2, "accuracy")]
    {
        let score = mean_score(shape, one_in(period), &format!("--metric {metric}"));
        let yes = (shape[0] / period) as f64;
        assert!(score < limit(yes, shape[0] as f64 - yes), "{metric} {score} on {shape:?}");
    }
    let r2 = mean_score([200, 5], |row, _| uniform([9, row, 9]).to_string(), "");
    assert!((-0.1..0.02).contains(&r2), "{r2}");
}

#[test]
fn seven_thousand_columns_of_38_rows_give_a_model_that_predicts_new_rows() {
    // As in a microarray, some hundreds of the columns differ between the classes.
    let rows = |seed| {
        let header: String = (0..7000).map(|column| format!("x{column},")).collect();
        let line = |row: usize| {
            let shift = |column| f64::from(column % 20 == 0 && row.is_multiple_of(3));
            let cell = |column| format!("{:.3},", uniform([seed, row, column]) + shift(column));
            (0..7000).map(cell).collect::<String>() + &one_in(3)(row, &[])
        };
        format!("{header}target\n{}", lines(38, line))
    };
    let sandbox = Sandbox::new(rows(0)).with("new", rows(1));
    sandbox.ok("tune data -o model");
    assert_near(&sandbox.json("evaluate model new")["accuracy"], 1, 0.06);
}

#[test]
fn a_class_of_two_rows_is_kept_and_spoils_no_other() {
    let label = |row, x: &[f64]| match row {
        0 | 1 => "rare".into(),
        _ => if x[0] > 0.5 { "high" } else { "low" }.to_owned(),
    };
    let sandbox = Sandbox::new(table([100, 3, 0], label));
    assert_near(&sandbox.json("tune data -o model")["cv_score"], 0.95, 0.05);
    let predicted = sandbox.json("predict model data --probability");
    assert_eq!(predicted["classes"][2], "rare");
    let rows = predicted["probabilities"].as_array().unwrap();
    let rare = rows.iter().map(|row| numbers(row)[2]).sum::<f64>() / 100.0;
    assert!((0.005..0.06).contains(&rare), "{rare}");

    let sandbox = Sandbox::new(table([100, 3, 0], one_in(50)));
    assert_near(&sandbox.json("tune data")["cv_score"], 0.98, 0.011);
}

#[test]
fn a_constant_target_is_predicted_or_refused_as_one_class() {
    let sandbox = Sandbox::new(table([40, 2, 0], |_, _| "2.5".into()));
    sandbox.run("tune data --task classify").exits(1, "class");
    sandbox.ok("tune data -o model");
    let predicted = numbers(&sandbox.json("predict model data")["predictions"]);
    assert!(predicted.iter().all(|value| (value - 2.5).abs() < 1e-6), "{predicted:?}");
}

#[test]
fn a_column_of_missing_values_changes_nothing_and_alone_is_an_error() {
    let plain = table([60, 2, 0], |_, x| format!("{:.3}", x[0] + x[1] * x[1]));
    let with_gaps =
        format!("gaps{}", plain.lines().map(|line| format!(",{line}\n")).collect::<String>());
    let sandbox = Sandbox::new(plain).with("gaps", with_gaps);
    let [without, with] = ["data", "gaps"].map(|file| {
        sandbox.ok(&format!("tune {file} -o model"));
        sandbox.ok(&format!("predict model {file}"))
    });
    assert_eq!(with, without);
    sandbox.run("tune gaps --ignore x0,x1").exits(1, "\"gaps\" is left out: empty");
}
