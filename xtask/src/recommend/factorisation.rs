//! Weighted matrix factorisation beside `implicit`'s, each timed to the loss that its defaults reach.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::cast_slice;
use mercer_linalg::Matrix;
use mercer_nn::Limits;
use mercer_recommend::factorisation::{Confidence, Factorisation};
use mercer_recommend::{Interactions, Log, Repeats};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;
use serde_json::json;

use super::sets::SETS;
use crate::bench::Options;
use crate::data::Data;
use crate::missing::Missing;
use crate::python::Python;
use crate::rows::Rows;
use crate::stopwatch::{RULE, Time};
use crate::svm::handover::write_rows;
use crate::{table, workspace};

const FACTORS: usize = 64;
const ALPHA: f64 = 10.0;

struct Set {
    name: &'static str,
    load: fn(&Data) -> Result<Interactions>,
    /// About the median amount.
    epsilon: f64,
    regularisation: f64,
}

#[derive(Deserialize)]
struct Peer {
    fit: Time,
    sweeps: u64,
    steps: u64,
    loss: f64,
}

fn sets() -> Vec<Set> {
    let set = |name, load, epsilon, regularisation| Set { name, load, epsilon, regularisation };
    let movielens: fn(&Data) -> _ = |data| SETS[0].read(data);
    vec![
        set("wmf-movielens", movielens, 3.5, 10.0),
        set("wmf-movielens-0.01", movielens, 3.5, 0.01),
        set("wmf-lastfm", |data| SETS[1].read(data), 260.0, 10.0),
        set("wmf-generated", |_| generated(), 3.0, 10.0),
    ]
}

pub(crate) fn bench(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    let columns =
        ["set", "pairs", "fit", "sweeps", "loss", "implicit", "sweeps × steps", "loss", "ratio"];
    for set in options.start(("Matrix factorisation", &columns), sets(), |set| set.name) {
        table::try_row(set.name, || {
            let python = python.ok_or(Missing("it is timed to the loss of its peer".into()))?;
            python.require(&["implicit"])?;
            race(&set, &(set.load)(data)?, python)
        })?;
    }
    Ok(())
}

fn race(set: &Set, plays: &Interactions, python: &Python) -> Result<Vec<String>> {
    let Set { name, epsilon, regularisation, .. } = *set;
    let (folder, threads) = (tempfile::tempdir()?, rayon::current_num_threads());
    hand_over(plays, &folder.path().join("amounts"))?;
    let problem = json!({
        "items": plays.items().len(), "factors": FACTORS, "regularisation": regularisation,
        "alpha": ALPHA, "epsilon": epsilon, "threads": threads, "rule": RULE,
    });
    let script = |task: &str| {
        let mut script = python.script("factorisation_race.py", threads);
        script.env("OPENBLAS_NUM_THREADS", "1").env("MKL_NUM_THREADS", "1");
        script.arg(task).arg(folder.path()).arg(problem.to_string());
        script
    };
    let peer: Peer = workspace::json_from(&mut script("race"))?;

    let fit = |sweeps| {
        Factorisation::new(FACTORS)
            .regularisation(regularisation)
            .confidence(Confidence::Logarithmic { alpha: ALPHA, epsilon: Some(epsilon) })
            .tolerance(0.0)
            .limits(Limits { iterations: Some(sweeps), ..Limits::default() })
            .fit(plays)
    };
    let sweeps = (1..=30).find(|&sweeps| fit(sweeps).is_ok_and(|it| it.report.loss <= peer.loss));
    let sweeps = sweeps.context("30 sweeps do not reach the peer's loss")?;
    let (time, ours) = RULE.best(|| Ok(fit(sweeps)?))?;

    fs::write(folder.path().join("users"), cast_slice(ours.model.users()))?;
    fs::write(folder.path().join("items"), cast_slice(ours.model.items()))?;
    let (judged, claimed): (f64, _) =
        (workspace::json_from(&mut script("judge"))?, ours.report.loss);
    ensure!((claimed / judged - 1.0).abs() < 1e-5, "the loss is {judged}, not {claimed}");
    ensure!(judged <= peer.loss, "the loss is {judged}, and the peer's {}", peer.loss);
    Ok(vec![
        name.into(),
        plays.pairs().to_string(),
        time.to_string(),
        sweeps.to_string(),
        format!("{judged:.0}"),
        peer.fit.to_string(),
        format!("{} × {}", peer.sweeps, peer.steps),
        format!("{:.0}", peer.loss),
        format!("{:.1}×", peer.fit.seconds / time.seconds),
    ])
}

fn hand_over(plays: &Interactions, stem: &Path) -> Result<()> {
    let (mut starts, mut items, mut amounts) = (vec![0], Vec::new(), Vec::<f32>::new());
    for history in plays.histories() {
        items.extend(history.items);
        amounts.extend(history.amounts);
        starts.push(items.len());
    }
    let x = Matrix::sparse(starts, items, amounts, plays.items().len())?;
    write_rows(stem, &Rows { x, y: vec![0.0; plays.users().len()] })
}

/// 50,000 users and 20,000 items, in 200 scenes. A user takes most from three scenes, and both scenes
/// and the items within one are popular by a power law.
fn generated() -> Result<Interactions> {
    let (mut random, mut log) = (Xoshiro256PlusPlus::seed_from_u64(0), Log::default());
    let mut skewed = |count: f64| (count * random.random::<f64>().powi(2)) as usize;
    for user in 0..50_000 {
        let (user, scenes) = (user.to_string(), [(); 3].map(|()| skewed(200.0)));
        for _ in 0..5 + skewed(120.0) {
            let scene = scenes.get(skewed(4.0)).copied().unwrap_or_else(|| skewed(200.0));
            let item = format!("{}.{scene}", skewed(100.0));
            log.add(&user, &item, 1.0 + skewed(10.0) as f64, None)?;
        }
    }
    Ok(log.finish(Repeats::Add)?)
}
