//! The search over C and γ: the grid against `grid.py` and against our own fits from cold, and the
//! adaptive search against the grid.

mod cold;

use anyhow::Result;
use mercer_data::{FeatureSummary, Folds, Scaling};
use mercer_svm::{Features, Rbf, Search, Split, Svc, Validation};
use serde::Deserialize;

use crate::bench::Options;
use crate::data::Data;
use crate::libsvm::{Folder, Side, text};
use crate::python::Python;
use crate::rows::Rows;
use crate::stopwatch::{RULE, Time};
use crate::{table, workspace};

const ROWS: usize = 5000;
/// Without `--full`, `grid.py` is cut off when it has taken this many times as long as our grid.
const CUT_OFF: f64 = 32.0;
const COLUMNS: [&str; 12] = [
    "set",
    "grid",
    "best",
    "`grid.py`",
    "best",
    "ratio",
    "from cold",
    "ratio",
    "equal cells",
    "adaptive",
    "best",
    "ratio",
];

type Set = (&'static str, fn(&Data) -> Result<Rows>);

#[derive(Deserialize)]
struct Peer {
    time: Time,
    best: Option<f64>,
}

pub(crate) fn run(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    let sets: Vec<Set> = vec![
        ("search-svmguide1", |data| Ok(data.svm("svmguide1")?.scaled(-1.0).train)),
        ("search-letter", |data| Ok(first_rows(data.svm("letter.scale")?.train))),
        ("search-a9a", |data| Ok(first_rows(data.svm("a9a")?.train))),
    ];
    for (name, load) in options.start(("The search", &COLUMNS), sets, |set| set.0) {
        table::try_row(name, || race(name, &load(data)?, python, options.full))?;
    }
    Ok(())
}

fn first_rows(rows: Rows) -> Rows {
    rows.select(&(0..ROWS.min(rows.len())).collect::<Vec<_>>())
}

fn race(name: &str, rows: &Rows, python: Option<&Python>, is_full: bool) -> Result<Vec<String>> {
    let class_of = |row: usize| rows.y[row] as i32 as u32;
    let folds = Folds { count: 5, seed: 0 }.split((0..rows.len()).collect(), class_of);
    let (splits, weights) = (Split::of_folds(&folds), vec![1.0; rows.len()]);
    let features = Features::Shared(rows.x.view());
    let validation = Validation { features, splits: &splits, weights: &weights };
    let summary = FeatureSummary::try_of(rows.x.view(), None)?;
    let svc = Svc::new(Rbf::new(summary.total_variance(&summary.scaler(Scaling::None)).recip()));
    let time = |search| RULE.best(|| Ok(svc.search(&search, &validation, &rows.y, None)?));
    let ((adaptive_time, adaptive), (grid_time, grid)) =
        (time(Search::adaptive())?, time(Search::grid())?);
    let (cold_time, equal) = cold::check(rows, &splits, &grid.all)?;

    let percent = |score: Option<f64>| score.map_or("".into(), |s| format!("{:.2}%", 100.0 * s));
    let ratio = |slow: Time, fast: Time| {
        let bound = if slow.is_lower_bound { "> " } else { "" };
        format!("{bound}{:.1}×", slow.seconds / fast.seconds)
    };
    let cut_off = if is_full { 1e6 } else { CUT_OFF * grid_time.seconds };
    let peer = python
        .map(|python| peer(python, rows, cut_off))
        .transpose()?
        .map(|peer| [peer.time.to_string(), percent(peer.best), ratio(peer.time, grid_time)]);
    let [best, found] = [&grid, &adaptive].map(|trials| percent(trials.best.map(|t| t.score)));
    Ok([
        [name.into(), grid_time.to_string(), best],
        peer.unwrap_or_default(),
        [cold_time.to_string(), ratio(cold_time, grid_time), equal],
        [adaptive_time.to_string(), found, ratio(grid_time, adaptive_time)],
    ]
    .concat())
}

fn peer(python: &Python, rows: &Rows, cut_off: f64) -> Result<Peer> {
    let folder = Folder::with(&[("rows", &text(rows))])?;
    let mut script = python.script("search_grid.py", 1);
    script.arg(Side::Original.path("svm-grid")?).arg(Side::Original.path("svm-train")?);
    script.arg(folder.path().join("rows")).arg(rayon::current_num_threads().to_string());
    workspace::json_from(script.arg(cut_off.to_string()))
}
