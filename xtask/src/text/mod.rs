//! Language models of Shakespeare and of Mercer's own source, and their page in a real browser.

mod page;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use walkdir::WalkDir;

use crate::command::{mercer, number};
use crate::conformance::Checks;
use crate::data::Data;
use crate::workspace;

pub(crate) fn conformance(checks: &mut Checks<'_>, data: &Data) {
    checks.check("text-page", page::check);
    if checks.is_full() {
        checks.check("text-source", source);
        for (cell, most_loss) in [("lstm", 1.52), ("gru", 1.55), ("rnn", 1.65)] {
            let name = format!("text-shakespeare-{cell}");
            checks.check(&name, || shakespeare(data, cell, most_loss));
        }
    }
}

/// What `mercer text train` printed. The model is left under `target/`, to be looked into.
fn train(name: &str, files: &[PathBuf], flags: &[&str]) -> Result<(PathBuf, Value)> {
    let (model, mut run) = (workspace::target()?.join(format!("{name}.mercer")), mercer("text")?);
    run.args(["train", "--time-limit", "20m", "-o"]).arg(&model).args(files).args(flags);
    let before = workspace::children_seconds();
    let mut printed: Value = workspace::json_from(&mut run)?;
    let spent = workspace::children_seconds().zip(before).map(|(after, before)| after - before);
    printed["processor_seconds"] = spent.into();
    Ok((model, printed))
}

fn summary(printed: &Value) -> Result<String> {
    Ok(format!(
        "{} × {}, {} weights, {} epochs of {} characters in {:.0} s ({} s of processor time); \
         loss {:.3}, held out {:.3}",
        printed["layers"],
        printed["units"],
        printed["weights"],
        printed["epochs"],
        printed["training_characters"],
        number(printed, "fit_seconds")?,
        printed["processor_seconds"],
        number(printed, "training_loss")?,
        number(printed, "validation_loss")?,
    ))
}

fn shakespeare(data: &Data, cell: &str, most_loss: f64) -> Result<String> {
    let name = format!("text-shakespeare-{cell}");
    let (_, printed) = train(&name, &[data.shakespeare_file()], &["--cell", cell])?;
    let measured = summary(&printed)?;
    ensure!(printed["validation_characters"] == 111_540, "another part was held out: {printed}");
    ensure!((3.3e5..3.5e5).contains(&number(&printed, "weights")?), "not of like size: {measured}");
    ensure!(number(&printed, "validation_loss")? <= most_loss, measured);
    Ok(measured)
}

/// Every tenth file is kept from training. Half of their text chooses a cell, and half scores it.
fn source() -> Result<String> {
    let entries = WalkDir::new(workspace::root().join("crates")).sort_by_file_name().into_iter();
    let mut files = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    files.retain(|path| path.extension() == Some(OsStr::new("rs")));
    let mut is_tenth = (1..).map(|number| number % 10 == 0);
    let unseen: Vec<_> = files.extract_if(.., |_| is_tenth.next() == Some(true)).collect();

    let (model, trained) = train("text-source", &files, &[])?;
    let printed = cells(&model, &unseen, &model.with_extension("html"))?;
    let mut measured = format!("{}; on {} characters", summary(&trained)?, printed["characters"]);
    let mut is_tracked = false;
    for (property, found) in printed["properties"].as_object().context("no properties")? {
        let (r, untrained) = (number(found, "correlation")?.abs(), number(found, "untrained")?);
        measured += &format!(", {property} {r:.2} (untrained {untrained:.2})");
        is_tracked |= r >= 0.7 && r >= untrained + 0.3;
    }
    ensure!(is_tracked, measured);
    Ok(measured)
}

fn cells(model: &Path, files: &[PathBuf], page: &Path) -> Result<Value> {
    workspace::json_from(mercer("text")?.arg("cells").arg(model).args(files).arg("-o").arg(page))
}
