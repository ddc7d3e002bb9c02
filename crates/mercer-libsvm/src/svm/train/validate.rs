//! Cross-validation: each row predicted by a model that never saw it.

use mercer_linalg::MatrixView;
use rayon::prelude::*;

use super::options::Settings;
use super::{fit, whole_labels};
use crate::folds::Folds;
use crate::svm::Model;
use crate::{Console, Error};

/// A fold's predictions, and what it has to print.
struct Outcome {
    predicted: Vec<f64>,
    out: Vec<u8>,
    err: Vec<u8>,
}

pub(super) fn held_out(
    settings: &Settings,
    x: MatrixView<'_>,
    y: &[f64],
    count: usize,
    log: &mut Console<'_>,
) -> Result<Vec<f64>, Error> {
    let rows = y.len();
    if rows < 2 {
        return Err(Error::failed("cross-validation needs at least two rows"));
    } else if count > rows {
        writeln!(
            log.err,
            "WARNING: {count} folds are more than {rows} rows; each is left out once"
        )?;
    }
    let folds = if settings.kind.is_classification() && count < rows {
        Folds::stratified(&whole_labels(y), count)
    } else {
        Folds::plain(rows, count.min(rows))
    };

    // A fold on each thread keeps them all busy on small problems. The folds share the memory.
    let workers = rayon::current_num_threads().min(folds.0.len());
    let mut settings = settings.clone();
    settings.limits.memory /= workers;
    settings.probability &= settings.kind.is_classification();
    let work = |worker| {
        let own =
            (worker..folds.0.len()).step_by(workers).filter(|&fold| !folds.0[fold].is_empty());
        own.map(|fold| Ok((fold, predict_fold(&settings, x, y, &folds, fold)?)))
    };
    let outcomes = (0..workers).into_par_iter().with_max_len(1).flat_map_iter(work);
    let mut outcomes = outcomes.collect::<Result<Vec<_>, Error>>()?;
    outcomes.sort_by_key(|&(fold, _)| fold);

    let mut predicted = vec![0.0; rows];
    for (fold, outcome) in outcomes {
        log.err.write_all(&outcome.err)?;
        log.out.write_all(&outcome.out)?;
        folds.0[fold]
            .iter()
            .zip(outcome.predicted)
            .for_each(|(&row, value)| predicted[row] = value);
    }
    Ok(predicted)
}

fn predict_fold(
    settings: &Settings,
    x: MatrixView<'_>,
    y: &[f64],
    folds: &Folds,
    fold: usize,
) -> Result<Outcome, Error> {
    let (rows, held) = (folds.training_rows(fold), x.select_rows(&folds.0[fold]));
    let (mut out, mut err) = (Vec::new(), Vec::new());
    if rows.is_empty() {
        // Where each row is its own class, one fold gets them all, and none can be right.
        return Ok(Outcome { predicted: vec![f64::NAN; y.len()], out, err });
    }
    let targets: Vec<f64> = rows.iter().map(|&row| y[row]).collect();
    let log = &mut Console { out: &mut out, err: &mut err };
    let model = Model::of(&fit(settings, x.select_rows(&rows).view(), &targets, log)?);
    let predicted =
        if settings.probability { model.probabilities(&held)?.0 } else { model.predict(&held)? };
    Ok(Outcome { predicted, out, err })
}
