//! Checked rows, targets and sample weights, in the form that an MLP's loss takes.

use std::collections::BTreeSet;

use mercer_data::input::{
    check_class_count, check_count, check_features, kept_rows, rows_with_targets,
};
use mercer_data::{Classes, Weighting};
use mercer_linalg::{MatrixView, Values};
use mercer_monitor::{Monitor, Status};

use super::architecture::MlpObjective;
use super::model::{MlpNetwork, either, widened};
use crate::Error;

pub(super) struct TrainingSet<'a> {
    pub(super) x: MatrixView<'a>,
    /// Those of weight above 0.
    pub(super) rows: Vec<usize>,
    /// A regression's target, or the number of a class.
    pub(super) targets: Vec<f64>,
    /// Their mean over `rows` is 1.
    weights: Vec<f64>,
    /// 0 in a regression.
    pub(super) class_count: usize,
}

impl<'a> TrainingSet<'a> {
    pub(super) fn of_numbers(
        x: MatrixView<'a>,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<Self, Error> {
        Self::new(x, rows_with_targets(x, targets, weights)?, targets.into(), weights.into(), 0)
    }

    /// Also returns the classes.
    pub(super) fn of_labels<L: PartialOrd + Clone>(
        x: MatrixView<'a>,
        labels: &[L],
        weights: &[f64],
        weighting: &Weighting<L>,
    ) -> Result<(Self, Vec<L>), Error> {
        check_count(x, "labels", labels.len())?;
        let rows = kept_rows(x, weights)?;
        let classes = Classes::to_learn(rows.iter().map(|&row| (row, &labels[row])))?;
        let mut totals = vec![0.0; classes.labels().len()];
        check_class_count(totals.len(), rows.len())?;
        let numbers = Vec::from_iter(labels.iter().map(|it| classes.index_of(it).unwrap_or(0)));
        rows.iter().for_each(|&row| totals[numbers[row]] += weights[row]);
        let by_class = weighting.of(&classes, labels, &totals)?;
        let weights = weights.iter().zip(&numbers).map(|(own, &class)| own * by_class[class]);
        let targets = numbers.iter().map(|&class| class as f64).collect();
        Ok((Self::new(x, rows, targets, weights.collect(), totals.len())?, classes.labels().into()))
    }

    fn new(
        x: MatrixView<'a>,
        rows: Vec<usize>,
        targets: Vec<f64>,
        mut weights: Vec<f64>,
        class_count: usize,
    ) -> Result<Self, Error> {
        check_features(x)?;
        let mean: f64 = rows.iter().map(|&row| weights[row] / rows.len() as f64).sum();
        weights.iter_mut().for_each(|weight| *weight /= mean);
        Ok(Self { x, rows, targets, weights, class_count })
    }

    pub(super) fn objective(&self) -> MlpObjective<'_> {
        MlpObjective { x: self.x, targets: &self.targets, weights: &self.weights, penalty: 0.0 }
    }

    /// The columns in which any row is not 0. With none, there is still one.
    pub(super) fn used_columns(&self) -> Vec<usize> {
        let rows = self.rows.iter().map(|&row| self.x.row(row));
        let used = if self.x.is_sparse() {
            let entries = rows.flat_map(|row| row.entries()).filter(|entry| entry.1 != 0.0);
            BTreeSet::from_iter(entries.map(|entry| entry.0))
        } else {
            let is_used = |&column: &usize| rows.clone().any(|row| row.get(column) != 0.0);
            (0..self.x.cols()).filter(is_used).collect()
        };
        if used.is_empty() { vec![0] } else { used.into_iter().collect() }
    }

    /// The mean loss of all the rows, or why there was no time for it.
    pub(super) fn loss(
        &self,
        network: &MlpNetwork,
        monitor: &Monitor<'_>,
    ) -> Result<Result<f64, Status>, Error> {
        let (architecture, mut sum) = (&network.architecture, 0.0);
        architecture.check_shapes(self.objective())?;
        either!(&network.weights, weights => {
            let tensors = architecture.tensors(weights)?;
            for rows in self.rows.chunks(architecture.batch_size()) {
                if let Err(status) = monitor.may_measure() {
                    return Ok(Err(status));
                }
                let loss = architecture.loss(&tensors, self.objective(), rows, 1.0)?;
                sum += widened(loss.values())[0] * rows.len() as f64;
            }
        });
        Ok(Ok(sum / self.rows.len() as f64))
    }
}
