//! What a multi-layer perceptron is to learn: the rows, what each counts for, and the loss.

use mercer_data::input::{check_class_count, kept_rows};
use mercer_data::{Classes, Weighting};
use mercer_linalg::MatrixView;
use mercer_monitor::{Monitor, Status};
use mercer_nn::{Layer, Pass, Sequential, Tensor, loss};

use super::network::{Network, gather};
use crate::Error;
use crate::encoder::Truth;

/// How many scores a network has. Two classes share one, and a regression has one.
pub(super) fn outputs(classes: &[u32]) -> usize {
    if classes.len() > 2 { classes.len() } else { 1 }
}

pub(super) struct Lesson<'a> {
    x: MatrixView<'a>,
    /// Those of weight above 0. The other lists have one entry for each.
    pub(super) rows: Vec<usize>,
    /// A regression's target, or a class's place in `classes`.
    pub(super) targets: Vec<f32>,
    /// Their mean is 1.
    weights: Vec<f32>,
    pub(super) classes: Vec<u32>,
}

impl<'a> Lesson<'a> {
    /// `factors` multiply the weights of some classes, after any balancing.
    pub(super) fn new(
        x: MatrixView<'a>,
        truth: &Truth,
        weights: &[f64],
        (is_balanced, factors): (bool, &[(u32, f64)]),
    ) -> Result<Self, Error> {
        let rows = kept_rows(x, weights)?;
        let mut weights: Vec<_> = rows.iter().map(|&row| weights[row]).collect();
        let (targets, classes) = match truth {
            Truth::Numbers(numbers) => {
                (rows.iter().map(|&row| numbers[row] as f32).collect(), Vec::new())
            }
            Truth::Classes(labels) => {
                let classes = Classes::to_learn(rows.iter().map(|&row| (row, &labels[row])))?;
                check_class_count(classes.labels().len(), rows.len())?;
                let places: Vec<_> =
                    rows.iter().filter_map(|&row| classes.index_of(&labels[row])).collect();
                let (mut weighting, mut totals) =
                    (Weighting::default(), vec![0.0; classes.labels().len()]);
                weighting.is_balanced = is_balanced;
                factors.iter().for_each(|&(class, factor)| weighting.set(class, factor));
                places.iter().zip(&weights).for_each(|(&place, weight)| totals[place] += weight);
                let by_class = weighting.of(&classes, labels, &totals)?;
                weights
                    .iter_mut()
                    .zip(&places)
                    .for_each(|(weight, &place)| *weight *= by_class[place]);
                (places.into_iter().map(|place| place as f32).collect(), classes.labels().into())
            }
        };
        let mean: f64 = weights.iter().map(|weight| weight / rows.len() as f64).sum();
        Ok(Self {
            x,
            rows,
            targets,
            weights: weights.iter().map(|weight| (weight / mean) as f32).collect(),
            classes,
        })
    }

    /// The mean loss of these places among the rows.
    pub(super) fn loss(
        &self,
        layers: &Sequential,
        columns: &[usize],
        batch: &[usize],
        pass: &mut Pass,
    ) -> Result<Tensor, mercer_nn::Error> {
        let rows: Vec<_> = batch.iter().map(|&place| self.rows[place]).collect();
        let [targets, weights]: [Vec<_>; 2] = [&self.targets, &self.weights]
            .map(|all| batch.iter().map(|&place| all[place]).collect());
        let scores = layers.forward(&gather(self.x, columns, &rows)?, pass)?;
        match self.classes.len() {
            0 => loss::quadratic(&scores, &Tensor::new(scores.shape(), &targets)?, Some(&weights)),
            2 => loss::logistic(&scores, &Tensor::new(scores.shape(), &targets)?, Some(&weights)),
            _ => loss::cross_entropy(
                &scores,
                &targets.iter().map(|&class| class as usize).collect::<Vec<_>>(),
                Some(&weights),
            ),
        }
    }

    /// That of all the rows, or why there was no time for it.
    pub(super) fn whole_loss(
        &self,
        network: &Network,
        monitor: &Monitor<'_>,
    ) -> Result<Result<f64, Status>, Error> {
        let mut sum = 0.0;
        for batch in (0..self.rows.len()).collect::<Vec<_>>().chunks(network.batch_size()) {
            if let Err(status) = monitor.may_measure() {
                return Ok(Err(status));
            }
            let loss =
                self.loss(&network.layers, &network.columns, batch, &mut Pass::inference())?;
            sum += f64::from(loss.values()[0]) * batch.len() as f64;
        }
        Ok(Ok(sum / self.rows.len() as f64))
    }
}
