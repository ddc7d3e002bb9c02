//! Cross-validation, on the folds that the original draws.

use rayon::prelude::*;

use super::fit::{Rows, Start, fit};
use super::{Options, log};
use crate::folds::Folds;
use crate::{Console, Error};

pub(super) struct Validation<'a> {
    rows: Rows<'a>,
    folds: Folds,
    starts: Vec<Option<Start>>,
    /// The scores of the held-out rows in the last round.
    pub(super) scores: Vec<f64>,
}

impl<'a> Validation<'a> {
    pub(super) fn new(rows: Rows<'a>, count: usize, log: &mut Console<'_>) -> Result<Self, Error> {
        let len = rows.y.len();
        if len < 2 {
            return Err(Error::failed("cross-validation needs at least two rows"));
        } else if count > len {
            writeln!(log.err, "WARNING: there are only {len} rows, so each is a fold of its own")?;
        }
        let folds = Folds::plain(len, count.min(len));
        let starts = folds.0.iter().map(|_| None).collect();
        Ok(Self { rows, folds, starts, scores: Vec::new() })
    }

    /// Each row's prediction by a model that did not see it.
    pub(super) fn held_out(
        &mut self,
        options: &Options,
        log: &mut Console<'_>,
    ) -> Result<Vec<f64>, Error> {
        let (Rows { x, y }, folds) = (self.rows, &self.folds);
        let run = |(fold, start): (usize, &mut Option<Start>)| -> Result<_, Error> {
            let seen = folds.training_rows(fold);
            let targets: Vec<f64> = seen.iter().map(|&row| y[row]).collect();
            let rows = x.select_rows(&seen);
            let (model, parts) = fit(options, Rows { x: rows.view(), y: &targets }, start)?;
            let (mut out, mut err) = (Vec::new(), Vec::new());
            log::print(&model, &parts, &mut Console { out: &mut out, err: &mut err })?;
            let unseen = x.select_rows(&folds.0[fold]);
            let scores = if options.searches { model.scores(&unseen)? } else { Vec::new() };
            Ok((model.predict(&unseen)?, scores, out, err))
        };
        let done: Vec<_> = self.starts.par_iter_mut().enumerate().map(run).collect();

        let mut predicted = vec![0.0; y.len()];
        self.scores.clear();
        for (rows, fold) in folds.0.iter().zip(done) {
            let (answers, scores, out, err) = fold?;
            rows.iter().zip(answers).for_each(|(&row, answer)| predicted[row] = answer);
            self.scores.extend(scores);
            log.out.write_all(&out)?;
            log.err.write_all(&err)?;
        }
        Ok(predicted)
    }

    /// Makes the next round start from 0.
    pub(super) fn forget(&mut self) {
        self.starts.fill_with(|| None);
        self.scores.clear();
    }
}
