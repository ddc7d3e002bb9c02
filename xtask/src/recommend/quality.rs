//! Recall@20 and NDCG@20 of `mercer recommend`, beside most-popular and the ALS of `implicit`.

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::sets::{SETS, Set};
use crate::command::mercer;
use crate::conformance::Checks;
use crate::data::Data;
use crate::python::Python;
use crate::workspace;

#[derive(Clone, Copy, Deserialize)]
struct Quality {
    recall: f64,
    ndcg: f64,
    /// The peer's script leaves it out.
    amount_share: Option<f64>,
}

#[derive(Deserialize)]
struct Scores {
    #[serde(flatten)]
    model: Quality,
    first_stage: Option<Quality>,
    most_popular: Quality,
    fit_seconds: f64,
}

#[derive(Deserialize)]
struct Peer {
    settings: Value,
    als: Quality,
    popularity: Quality,
}

impl Quality {
    fn reaches(self, factor: f64, other: Self) -> bool {
        self.recall >= factor * other.recall && self.ndcg >= factor * other.ndcg
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.4} / {:.4}", self.recall, self.ndcg)?;
        self.amount_share
            .iter()
            .try_for_each(|share| write!(formatter, " ({share:.4} of the amount)"))
    }
}

pub(crate) fn run(checks: &mut Checks<'_>, data: &Data, python: &Python) {
    for set @ Set { name, .. } in &SETS {
        checks.check(&format!("recommend-published-{name}"), || as_published(set, data));
        checks.check(&format!("recommend-small-{name}"), || {
            let flags = "--dimensions 32 --epochs 5 --no-ranking";
            let Scores { model, most_popular, .. } = validate(set.split(data)?.path(), flags)?;
            Ok(format!("recall / NDCG {model}, most popular {most_popular}"))
        });
        if checks.is_full() {
            checks.check(&format!("recommend-depth-{name}"), || depths(set, data));
            checks.check(&format!("recommend-test-{name}"), || against_als(set, data, python));
        }
    }
}

/// The publisher's files need no flag.
fn as_published(set: &Set, data: &Data) -> Result<String> {
    let (model, mut train) = (tempfile::NamedTempFile::new()?, mercer("recommend")?);
    train.arg("train").arg(data.ratings_file(set.file)).arg("-o").arg(model.path());
    train.arg("--names").arg(data.ratings_file(set.names_file));
    let printed: Value =
        workspace::json_from(train.args(["--dimensions=2", "--epochs=1", "--no-ranking"]))?;
    let size = json!([printed["users"], printed["items"], printed["pairs"]]);
    ensure!(size == json!(set.size) && printed["named_items"] == set.size[1], "{printed}");
    let mut similar = mercer("recommend")?;
    let found: Value =
        workspace::json_from(similar.arg("similar").arg(model.path()).arg(set.first_name))?;
    ensure!(found["item"] == "1", "{found}");
    Ok(format!("users, items and pairs {size}, columns {}", printed["columns"]))
}

/// Trains in the folder of a split. It fails unless most-popular is beaten by 30%.
fn train(folder: &Path, arguments: &str) -> Result<Scores> {
    let mut command = mercer("recommend")?;
    command.arg("train").args(arguments.split(' ')).current_dir(folder);
    let scores @ Scores { model, most_popular, .. } = workspace::json_from(&mut command)?;
    ensure!(model.reaches(1.3, most_popular), "{model} against most-popular's {most_popular}");
    Ok(scores)
}

fn validate(folder: &Path, flags: &str) -> Result<Scores> {
    train(folder, &format!("fit.csv --test validation.csv {flags}"))
}

fn depths(set: &Set, data: &Data) -> Result<String> {
    let folder = set.split(data)?;
    let of_depth = |depth| {
        let scores = validate(folder.path(), &format!("--no-ranking --depth {depth}"))?;
        Ok(format!("depth {depth} {}", scores.model))
    };
    let found: Vec<_> = (0..=2).map(of_depth).collect::<Result<_>>()?;
    Ok(format!("recall / NDCG of the first stage, on validation: {}", found.join(", ")))
}

/// The only check that scores the test split.
fn against_als(set: &Set, data: &Data, python: &Python) -> Result<String> {
    let folder = set.split(data)?;
    let Peer { settings, als, popularity } =
        workspace::json_from(python.script("recommend_als.py", 1).arg(folder.path()))?;
    let Scores { model, first_stage, most_popular, fit_seconds } =
        train(folder.path(), "train.csv --test test.csv")?;
    let found = format!(
        "recall / NDCG {model} after {fit_seconds:.0} s, first stage {}, most popular \
         {most_popular}, ALS {als} with {settings}",
        first_stage.unwrap_or(model)
    );
    // The peer's script has its own arithmetic, so this checks the measures too.
    let agree = popularity.reaches(1.0 - 1e-9, most_popular)
        && most_popular.reaches(1.0 - 1e-9, popularity);
    ensure!(agree, "the peer scores most-popular at {popularity}; {found}");
    ensure!(model.reaches(1.0, als), "ALS does better: {found}");
    Ok(found)
}
