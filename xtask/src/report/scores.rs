//! `mercer evaluate` says what scikit-learn says of `mercer predict`'s output.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use crate::command::{mercer, number};
use crate::python::Python;
use crate::workspace::{self, json_from};

pub(super) fn check(python: &Python) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let [train, test, model, predicted] =
        ["train", "test", "model", "predicted"].map(|name| folder.path().join(name));
    let mut compared = 0;
    for (classes, flags, output) in [
        (10, "", "--scores"),
        (2, "", "--scores"),
        (10, "--model linear", "--scores"),
        (10, "--probability", "--probability"),
        (2, "--model linear --probability", "--probability"),
        (10, "--task regress", ""),
    ] {
        for (name, path) in [("digits.train", &train), ("digits.test", &test)] {
            let digits = fs::read_to_string(workspace::root().join("samples").join(name))?;
            let relabel =
                |line: &str| format!("{}{}\n", (line.as_bytes()[0] - b'0') % classes, &line[1..]);
            fs::write(path, digits.lines().map(relabel).collect::<String>())?;
        }
        json_from::<Value>(
            mercer("train")?.arg(&train).arg("-o").arg(&model).args(flags.split_whitespace()),
        )?;
        let said: Value =
            json_from(mercer("predict")?.args([&model, &test]).args(output.split_whitespace()))?;
        fs::write(&predicted, said.to_string())?;

        let ours: Value = json_from(mercer("evaluate")?.args([&model, &test]))?;
        let theirs: Map<String, Value> =
            json_from(python.script("scores.py", 1).args([&train, &test, &predicted]))?;
        for (name, value) in theirs {
            let agrees = match value.as_f64() {
                Some(value) => (number(&ours, &name)? - value).abs() < 1e-9,
                None => ours[&name] == value,
            };
            ensure!(agrees, "{name} is {}, not {value}, with `{flags}`", ours[&name]);
            compared += 1;
        }
    }
    Ok(format!("{compared} figures agree to 1e-9"))
}
