//! A search against independent fits from cold.

mod cells;
mod choice;
mod limits;
mod refusals;

use std::sync::Mutex;

use mercer_svm::*;

/// Rows with their weights, in three folds that are dealt out in runs of 7.
struct Folded {
    x: Matrix,
    splits: Vec<Split>,
    weights: Vec<f64>,
}

impl Folded {
    /// The rows take their `weights` in turn.
    fn new(x: Matrix, weights: &[f64]) -> Self {
        let rows = 0..x.view().rows();
        let fold = |fold| rows.clone().filter(|row| row / 7 % 3 == fold).collect();
        let splits = Split::of_folds(&[0, 1, 2].map(fold));
        Self { x, splits, weights: rows.map(|row| weights[row % weights.len()]).collect() }
    }

    fn validation(&self) -> Validation<'_> {
        let Self { x, splits, weights } = self;
        Validation { features: Features::Shared(x.view()), splits, weights }
    }
}

fn small_grid() -> Search {
    Search::grid().c([0.05, 1.0, 20.0, 400.0]).gamma([0.1, 2.0])
}

/// One trial's rows, their predictions and their scores.
#[derive(Clone)]
struct Seen<Y>(Vec<usize>, Vec<Y>, Vec<f64>);

/// Runs `search` with a score that keeps what it sees.
fn spy<Y: Clone + Send>(
    search: impl FnOnce(Score<'_, Y>) -> Result<Trials, Error>,
) -> Vec<(Trial, Seen<Y>)> {
    let seen = Mutex::new(Vec::new());
    let trials = search(&|found| {
        let mut seen = seen.lock().unwrap();
        seen.push(Seen(found.rows.to_vec(), found.predicted.to_vec(), found.scores.to_vec()));
        (seen.len() - 1) as f64
    });
    let seen = seen.into_inner().unwrap();
    trials.unwrap().all.iter().map(|&trial| (trial, seen[trial.score as usize].clone())).collect()
}

fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row]).collect()
}
