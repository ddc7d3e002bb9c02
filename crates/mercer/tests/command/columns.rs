//! What becomes of text, dates, numbers and a skewed target, and the warnings about columns.

use crate::sandbox::{Sandbox, assert_near, lines};

/// Evenly spread between 0 and 1, in no order. Each `stream` is another sequence.
fn draw(row: usize, stream: usize) -> f64 {
    ((row + 1) as f64 * [2f64, 3.0, 5.0][stream].sqrt()).fract()
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    format!("{header}\n{}", lines(rows, row))
}

fn predictions(sandbox: &Sandbox, file: &str) -> Vec<f64> {
    sandbox.ok(&format!("predict model {file}")).lines().map(|it| it.parse().unwrap()).collect()
}

#[test]
fn free_text_is_learnt_from_and_a_name_only_if_asked() {
    let row = |row: usize| {
        let (word, label) = [("wonderful", "good"), ("dreadful", "bad")][row % 2];
        format!("Ann Lee{row},visit {row} was a {word} one,{label}")
    };
    let sandbox = Sandbox::new(table("name,review,label", 60, row))
        .with("new", "name,review\nBo,Dreadfully slow\nBo,WONDERFUL!\n");
    for model in ["svm", "linear", "auto"] {
        let facts = sandbox.json(&format!("train data -o model --model {model}"));
        assert!(facts["columns"]["name"].as_str().unwrap().starts_with("left out"));
        assert_eq!(sandbox.ok("predict model new"), "bad\ngood\n", "{model}");
    }
    let facts = sandbox.json("train data --text name");
    assert!(facts["columns"]["name"].as_str().unwrap().starts_with("free text"));
}

#[test]
fn a_linear_model_carries_the_hour_and_the_weekend_into_a_later_month() {
    // The first of January 2024 was a Monday, as was the first of April.
    let month = |month: usize| {
        table("when,y", 28 * 24, move |row| {
            let (day, hour) = (row / 24, row % 24);
            let y = (hour as f64 * std::f64::consts::PI / 6.0).cos() + f64::from(day % 7 >= 5);
            format!("2024-{month:02}-{:02} {hour:02}:00,{y:.6}", day + 1)
        })
    };
    let sandbox = Sandbox::new(month(1)).with("later", month(4));
    let sandbox = sandbox.trained("--model linear --epsilon 0 -c 100");
    assert_near(&sandbox.json("evaluate model later")["r2"], 1.0, 1e-3);
}

#[test]
fn pieces_let_a_linear_model_bend_and_ranks_undo_a_long_tail() {
    let r2 = |row: fn(f64) -> [f64; 2], numbers: &str| {
        let row = |at| row(draw(at, 0)).map(|value| format!("{value:.6}")).join(",");
        let command = format!("train data --model linear --folds 3 --numbers {numbers}");
        Sandbox::new(table("x,y", 300, row)).json(&command)["r2"].as_f64().unwrap()
    };
    let (bent, skewed) = (|t: f64| [t, (t - 0.5).abs()], |t: f64| [(20.0 * t).exp(), t]);
    assert!(r2(bent, "values") < 0.1 && r2(bent, "pieces") > 0.98);
    assert!(r2(skewed, "values") < 0.5 && r2(skewed, "ranks") > 0.98);
}

#[test]
fn a_target_scale_is_undone_in_predictions_and_scores_and_never_goes_below_zero() {
    for (scale, target) in [("log", f64::exp as fn(f64) -> f64), ("sqrt", |x| x * x)] {
        let x = |row| 3.0 * draw(row, 0);
        let row = |row| format!("{:.9},{:.9}", x(row), target(x(row)));
        let sandbox = Sandbox::new(table("x,y", 100, row))
            .with("new", format!("x,y\n2,{}\n-1000,-3\n", target(2.0) + 4.0))
            .trained(&format!("--model linear --epsilon 0 -c 1000 --target-scale {scale}"));
        let found = predictions(&sandbox, "new");
        assert!((found[0] - target(2.0)).abs() < 1e-2 && found[1] == 0.0, "{found:?}");
        assert_near(&sandbox.json("evaluate model new")["mae"], 3.5, 1e-2);
        assert_eq!(sandbox.json("inspect model")["target_scale"], scale);
        assert_eq!(sandbox.json("train data --target-scale auto")["target_scale"], scale);
        sandbox.ok("inspect model --check data");
        sandbox
            .run("train new --task regress --target-scale log")
            .exits(1, "line 3: the target -3");
    }
}

#[test]
fn only_a_column_that_gives_the_target_away_is_warned_of() {
    // The file is sorted by its target, and `useful` is far from exact.
    let row = |row: usize| {
        let (price, class) = ((row as f64 / 20.0).exp(), ["no", "yes"][row / 100]);
        let (useful, coin) = (row as f64 + 80.0 * draw(row, 0), draw(row, 1) < 0.5);
        let closed = if row < 100 { "".into() } else { format!("{:.3}", draw(row, 2)) };
        format!("{price:.3},{class},{:.3},{closed},{class}!,{useful:.3},{coin}", 1.2 * price)
    };
    let sandbox = Sandbox::new(table("price,class,taxed,closed,code,useful,coin", 200, row));
    for (flags, expected) in [
        ("-t price", &["taxed"][..]),
        ("-t class --ignore price,taxed", &["closed", "code"]),
        ("-t coin", &[]),
    ] {
        let stderr = sandbox.run(&format!("train data {flags}")).exits(0, "").stderr;
        let warnings = stderr.lines().filter(|line| line.contains("leakage"));
        assert_eq!(Vec::from_iter(warnings.filter_map(|it| it.split('"').nth(1))), expected);
    }
}

#[test]
fn a_value_is_warned_of_only_far_outside_the_training_range() {
    let sandbox = Sandbox::new(table("x,y", 11, |row| format!("{row},{row}.5"))).trained("");
    let sandbox = sandbox.with("near", "x\n-5\n25\n").with("far", "x\n5\n-999\n1000\n");
    assert_eq!(sandbox.run("predict model near").exits(0, "").stderr, "");
    let warning =
        "\"x\": 2 rows far outside the range of the training data (0 to 10), such as -999";
    sandbox.run("predict model far").exits(0, warning);
}

#[test]
fn the_model_remembers_its_quote_and_tries_its_separator() {
    let row = |row: usize| ["\"wide~1~a", "\"slim\"~1~b", "slim~1~c"][row % 3].to_owned();
    let sandbox =
        Sandbox::new(table("pipe~one~label", 30, row)).trained("--quote none --separator ~");
    assert_eq!(sandbox.ok("predict model data"), "a\nb\nc\n".repeat(10));
    let sandbox = sandbox.with("usual", "pipe,one\n\"slim\",1\n");
    assert_eq!(sandbox.ok("predict model usual"), "b\n");
    assert_eq!(sandbox.ok("predict model usual --quote double"), "c\n");
}
