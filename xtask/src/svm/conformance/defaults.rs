//! What `mercer train` achieves on raw files when it chooses the settings itself.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::command::{mercer, number};
use crate::conformance::Checks;
use crate::data::{Data, FashionMnist};
use crate::rows::{Rows, shuffled};
use crate::workspace::json_from;

pub(super) fn run(checks: &mut Checks, data: &Data) {
    checks.check("command, svmguide1 with no flags", || svmguide1(data));
    checks.check("command, cadata with no flags", || cadata(data));
    let tasks = [("letter.scale", "classify"), ("sector.scale", "classify"), ("cadata", "regress")];
    for (file, task) in tasks {
        checks
            .check(&format!("command, the task of {file}"), || picks(task, &data.svm_file(file)?));
    }
    checks.check("command, the task of abalone", || asks_for_the_task(&data.svm_file("abalone")?));
    if checks.is_full() {
        checks.check("command, Fashion-MNIST", || fashion_mnist(&data.fashion_mnist()?));
    }
}

/// What `mercer evaluate` prints under `key` for the model that `mercer train` writes.
fn held_out(key: &str, train: &[&OsStr], test: &[&OsStr]) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let model = folder.path().join("model");
    let trained: Value = json_from(mercer("train")?.args(train).arg("-o").arg(&model))?;
    ensure!(trained["status"] == "optimal", "status {}", trained["status"]);
    number(&json_from(mercer("evaluate")?.arg(&model).args(test))?, key)
}

fn svmguide1(data: &Data) -> Result<String> {
    let (train, test) = (data.svm_file("svmguide1")?, data.svm_file("svmguide1.t")?);
    let accuracy = held_out("accuracy", &[train.as_ref()], &[test.as_ref()])?;
    ensure!(accuracy >= 0.96, "accuracy {accuracy}, under 0.96");
    Ok(format!("accuracy {accuracy:.4}"))
}

fn cadata(data: &Data) -> Result<String> {
    let rows = data.svm("cadata")?.train;
    let order = shuffled(rows.len());
    let (fifth, rest) = order.split_at(rows.len() / 5);
    let folder = tempfile::tempdir()?;
    let (train, test) = (folder.path().join("train"), folder.path().join("test"));
    fs::write(&train, libsvm_text(&rows.select(rest)))?;
    fs::write(&test, libsvm_text(&rows.select(fifth)))?;
    let r2 = held_out("r2", &[train.as_ref()], &[test.as_ref()])?;
    ensure!(r2 >= 0.65, "R² {r2}, under 0.65");
    Ok(format!("R² {r2:.4} on a random fifth"))
}

fn libsvm_text(rows: &Rows) -> String {
    let line = |(index, label)| {
        let entries = rows.x.view().row(index).entries();
        let features: String =
            entries.map(|(column, value)| format!(" {column}:{value}")).collect();
        format!("{label}{features}\n")
    };
    rows.y.iter().enumerate().map(line).collect()
}

fn picks(task: &str, file: &Path) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let model = folder.path().join("model");
    let trained: Value = json_from(mercer("train")?.arg(file).arg("-o").arg(model))?;
    ensure!(trained["task"] == task, "took {}", trained["task"]);
    Ok(task.to_owned())
}

fn asks_for_the_task(file: &Path) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let model = folder.path().join("model");
    let output = mercer("train")?.arg(file).arg("-o").arg(&model).output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(!output.status.success() && !model.exists(), "trained without asking");
    ensure!(message.contains("--task"), "failed without naming --task: {message}");
    Ok("asks for --task".to_owned())
}

fn fashion_mnist(FashionMnist { train, test }: &FashionMnist) -> Result<String> {
    let flag = OsStr::new;
    let mut flags = vec![train.images.as_ref(), flag("--labels"), train.labels.as_ref()];
    flags.extend(["-c", "10"].map(flag));
    let test = [test.images.as_ref(), flag("--labels"), test.labels.as_ref()];
    let accuracy = held_out("accuracy", &flags, &test)?;
    ensure!(accuracy >= 0.898, "accuracy {accuracy}, under 0.898");
    Ok(format!("accuracy {accuracy:.4}"))
}
