//! One member in training: AdamW on the rows of one split, and a moving average of its weights.

use mercer_data::Split;
use mercer_linalg::Aligned;
use mercer_linalg::simd::vectorized;
use mercer_optim::descent::{Adam, Stepper};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::embeddings::Block;
use super::initial::{first_embeddings, first_layers};
use super::layers::{Batch, Dropout, Shape, WIDTH, units, units_mut};
use super::model::Weights;
use super::{Encoding, Lookups, MainEffects, Response};
use crate::Error;

/// What a step needs to know.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) shape: Shape,
    pub(super) batch_size: usize,
    pub(super) dropout: f32,
}

/// Those of the embeddings, of their scales, and of the dense layers.
type Parameters = [Aligned<f32>; 3];
const WEIGHT_DECAYS: [f64; 3] = [0.25, 0.0, 0.4];
/// A scale is near 1, and so much larger than a weight.
const SCALE_RATE: f64 = 3.0;

pub(super) struct Learner<'a> {
    pub(super) encoding: Encoding,
    split: &'a Split,
    response: &'a Response,
    settings: Settings,
    blocks: Vec<Block>,
    training: Lookups,
    held_out: Lookups,
    parameters: Parameters,
    average: Parameters,
    gradients: Parameters,
    steppers: [Stepper<f32>; 3],
    table: Aligned<f32>,
    of_table: Aligned<f32>,
    batch: Batch,
    /// Whether the batch looks each slot up.
    is_used: Vec<bool>,
    /// The rest of this epoch's rows, as places in the split.
    queue: Vec<usize>,
    random: Xoshiro256PlusPlus,
}

impl<'a> Learner<'a> {
    pub(super) fn new(
        start: MainEffects,
        [training, held_out]: [Lookups; 2],
        response: &'a Response,
        split: &'a Split,
        settings: Settings,
        seed: u64,
    ) -> Result<Self, Error> {
        let (blocks, shape, slots) =
            (Block::all_of(&start), settings.shape, start.encoding.slots());
        let zeros = || [slots * WIDTH, blocks.len(), shape.len()].map(Aligned::<f32>::zeros);
        let (mut parameters, mut random) = (zeros(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let [embeddings, scales, dense] = &mut parameters;
        first_embeddings(&blocks, &start, embeddings, &mut random);
        scales.fill(1.0);
        first_layers(shape, &response.intercepts(&split.train), dense, &mut random);
        let stepper = |part: usize| {
            let rule = Adam { betas: [0.9, 0.99], ..Adam::decoupled(WEIGHT_DECAYS[part]) };
            Stepper::new(rule, parameters[part].len())
        };
        let encoding = start.encoding;
        Ok(Self {
            steppers: [stepper(0)?, stepper(1)?, stepper(2)?],
            training,
            held_out,
            average: parameters.clone(),
            gradients: zeros(),
            table: Aligned::zeros(slots * WIDTH),
            of_table: Aligned::zeros(slots * WIDTH),
            batch: Batch::new(shape, settings.batch_size),
            is_used: vec![false; slots],
            queue: Vec::new(),
            encoding,
            split,
            response,
            settings,
            blocks,
            parameters,
            random,
        })
    }

    pub(super) fn steps(&self) -> u64 {
        self.steppers[0].steps()
    }

    pub(super) fn rows(&self) -> usize {
        self.split.train.len()
    }

    pub(super) fn step(&mut self, rate: f64) -> Result<(), Error> {
        let size = self.settings.batch_size.min(self.rows());
        if self.queue.len() < size {
            self.queue = (0..self.rows()).collect();
            self.queue.shuffle(&mut self.random);
        }
        let rows = self.queue.split_off(self.queue.len() - size);
        let dropout = Dropout { share: self.settings.dropout, seed: self.random.random() };
        let (_, active) = self.differentiate(&rows, dropout);
        let ([embeddings, scales, dense], gradients) = (&mut self.parameters, &self.gradients);
        let of_active = &gradients[0][..active.len() * WIDTH];
        self.steppers[0].step_rows(rate, embeddings, WIDTH, &active, of_active)?;
        self.steppers[1].step(SCALE_RATE * rate, scales, &gradients[1])?;
        Ok(self.steppers[2].step(rate, dense, &gradients[2])?)
    }

    /// The summed loss of a batch, and the slots whose gradients it has written, in order.
    fn differentiate(&mut self, rows: &[usize], dropout: Dropout) -> (f64, Vec<usize>) {
        let [embeddings, scales, dense] = &self.parameters;
        let [of_active, of_scales, of_dense] = &mut self.gradients;
        for &row in rows {
            self.training.row(row).iter().for_each(|it| self.is_used[it.0 as usize] = true);
        }
        let (mut active, mut ends) = (Vec::with_capacity(self.is_used.len()), vec![0]);
        for (block, &scale) in self.blocks.iter().zip(scales.iter()) {
            let start = active.len();
            active
                .extend(block.slots.clone().filter(|&it| block.is_cumulative || self.is_used[it]));
            block.embed(scale, units(embeddings), &active[start..], units_mut(&mut self.table));
            ends.push(active.len());
        }
        self.is_used.fill(false);

        self.batch.forward([&self.table, dense], &self.training, rows, dropout);
        let scores = self.batch.scores.chunks_mut(self.response.outputs).zip(rows);
        let loss = scores.map(|(it, &row)| self.response.loss(self.split.train[row], it)).sum();
        self.batch.backward(dense, &self.training, rows, [&mut self.of_table, of_dense]);

        for (at, block) in self.blocks.iter().enumerate() {
            let (own, of_table) = (ends[at]..ends[at + 1], units_mut(&mut self.of_table));
            let (active, of_active) = (&active[own.clone()], &mut units_mut(of_active)[own]);
            of_scales[at] =
                block.pull_back(scales[at], units(embeddings), active, of_table, of_active);
        }
        (loss, active)
    }

    /// Moves the average this `share` of the way to the present weights.
    pub(super) fn update_average(&mut self, share: f32) {
        for (average, present) in self.average.iter_mut().zip(&self.parameters) {
            vectorized(
                #[inline(always)]
                || {
                    for (average, present) in average.iter_mut().zip(present.iter()) {
                        *average += share * (present - *average);
                    }
                },
            );
        }
    }

    /// The averaged network, and its scores for the held-out rows.
    pub(super) fn validate(&mut self) -> (Weights, Vec<f64>) {
        let [embeddings, scales, dense] = &self.average;
        for (block, &scale) in self.blocks.iter().zip(scales.iter()) {
            let all = Vec::from_iter(block.slots.clone());
            block.embed(scale, units(embeddings), &all, units_mut(&mut self.table));
        }
        let weights = Weights { table: self.table.to_vec(), dense: dense.to_vec() };
        let scores = weights.scores(self.settings.shape, &self.held_out);
        (weights, scores)
    }
}

#[cfg(test)]
mod tests {
    use mercer_linalg::Matrix;

    use super::*;
    use crate::Link;
    use crate::table::{Column, Frame};

    /// A number with gaps, one that recurs, three categories and a text of four terms.
    fn frame() -> Frame {
        let cell = |row: usize, feature| match feature {
            0 => (row as f64 * 0.7).sin(),
            1 => f64::from(row.is_multiple_of(11)),
            2 => (row % 4) as f64,
            3..6 => f64::from(row % 3 + 3 == feature),
            _ => (row * feature % 5 / 3) as f64,
        };
        let columns = [
            Column::Number(0..2),
            Column::Number(2..3),
            Column::Category(3..6),
            Column::Text(6..10),
        ];
        let x = Matrix::dense(Vec::from_iter((0..1000).map(|at| cell(at / 10, at % 10))), 100, 10);
        Frame::new(x.unwrap().view(), &Vec::from_iter(0..100), &columns)
    }

    #[test]
    fn every_gradient_agrees_with_finite_differences() {
        let (frame, split) = (frame(), Split { train: (0..100).collect(), test: Vec::new() });
        for (link, outputs, depth) in [
            (Link::Identity, 1, 1),
            (Link::Exp, 1, 2),
            (Link::Logistic, 1, 3),
            (Link::Softmax, 3, 2),
        ] {
            let targets = (0..100).map(|row| (row / 7 % outputs.max(2)) as f64).collect();
            let weights = (0..100).map(|row| 0.5 + f64::from(row % 2)).collect();
            let response = Response { link, outputs, targets, weights };
            let shape = Shape { depth, outputs: outputs as u32 };
            let settings = Settings { shape, batch_size: 30, dropout: 0.0 };
            let encoding = Encoding::fit(&frame, &split.train, 5, 9, &Default::default()).unwrap();
            let lookups = [&split.train, &split.test].map(|rows| encoding.look_up(&frame, rows));
            let start = MainEffects::unknown(encoding);
            let mut learner = Learner::new(start, lookups, &response, &split, settings, 1).unwrap();
            let (rows, dropout) = (Vec::from_iter(10..40), Dropout { share: 0.2, seed: 5 });
            let (_, active) = learner.differentiate(&rows, dropout);
            let mut gradients = learner.gradients.each_ref().map(|it| it.to_vec());
            gradients[0].fill(0.0);
            for (&slot, own) in active.iter().zip(units(&learner.gradients[0])) {
                units_mut(&mut gradients[0])[slot] = *own;
            }
            let rows_of = |rows: std::ops::Range<usize>| rows.start * WIDTH..rows.end * WIDTH;
            let mut parts =
                Vec::from_iter(learner.blocks.iter().map(|it| (0, rows_of(it.slots.clone()))));
            parts.extend([
                (1, 0..learner.blocks.len()),
                (2, 0..WIDTH),
                (2, 0..shape.head() * WIDTH),
                (2, shape.head() * WIDTH..shape.len()),
            ]);
            for (part, range) in parts {
                let gradient = &gradients[part][range.clone()];
                let length = gradient.iter().map(|it| it * it).sum::<f32>().sqrt();
                let mut loss_after = |step: f32| {
                    let moved = learner.parameters[part][range.clone()].iter_mut().zip(gradient);
                    moved.for_each(|(it, gradient)| *it += step * gradient / length);
                    learner.differentiate(&rows, dropout).0
                };
                let slope = (loss_after(0.002) - loss_after(-0.004)) / 0.004;
                loss_after(0.002);
                assert!(
                    (slope / f64::from(length) - 1.0).abs() < 0.01,
                    "{link:?} {part} {range:?}: {slope} {length}"
                );
            }
        }
    }
}
