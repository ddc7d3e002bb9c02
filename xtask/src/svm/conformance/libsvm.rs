//! LIBSVM's answer to a problem.

use std::iter;

use anyhow::Result;
use serde::Deserialize;

use super::judge::Machine;
use crate::python::Python;
use crate::rows::Rows;
use crate::svm::handover;
use crate::svm::problem::Settings;
use crate::workspace;

#[derive(Deserialize)]
pub(super) struct Answer {
    /// In Mercer's order of pairs.
    pub(super) machines: Vec<Machine>,
    pub(super) predictions: Vec<f64>,
    /// Of each class in rising order, one row after another. Empty unless they were asked for.
    pub(super) probabilities: Vec<f64>,
}

/// Row weights must be whole: LIBSVM has none, and gets each row that many times instead.
pub(super) fn solve(
    python: &Python,
    settings: &Settings,
    train: &Rows,
    test: &Rows,
) -> Result<Answer> {
    let copies = |row| settings.row_weights.as_ref().map_or(1, |weights| weights[row] as usize);
    let mut rows: Vec<usize> =
        (0..train.len()).flat_map(|row| iter::repeat_n(row, copies(row))).collect();
    // LIBSVM gives a tied vote to the class that it met first, and Mercer to the least.
    rows.sort_by(|&a, &b| train.y[a].total_cmp(&train.y[b]));

    let unweighted = Settings { row_weights: None, ..settings.clone() };
    let folder = handover::write(&unweighted, &train.select(&rows), test)?;
    // On small problems OpenMP only adds waiting.
    let threads = if rows.len() > 20_000 { rayon::current_num_threads() } else { 1 };
    let mut script = python.script("svm_libsvm.py", threads);
    let mut answer: Answer = workspace::json_from(script.arg(folder.path()))?;
    for (row, _) in answer.machines.iter_mut().flat_map(|machine| &mut machine.terms) {
        *row = rows[*row];
    }
    Ok(answer)
}
