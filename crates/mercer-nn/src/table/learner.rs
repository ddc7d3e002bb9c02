//! One member in training: AdamW on the rows of one split, and a moving average of its weights.

use mercer_data::Split;
use mercer_linalg::Aligned;
use mercer_linalg::simd::vectorized;
use mercer_optim::descent::{Adam, Stepper};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::embeddings::Block;
use super::layers::{Batch, Dropout, Shape, WIDTH, units, units_mut};
use super::model::Weights;
use super::{Encoding, Frame, Lookups, MainEffects, Response, knob};
use crate::Error;

/// What a step needs to know.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) shape: Shape,
    pub(super) batch_size: usize,
    pub(super) dropout: f32,
    pub(super) scale_rate: f64,
}

/// Those of the embeddings, of their scales, and of the dense layers.
type Parameters = [Aligned<f32>; 3];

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
        frame: &Frame,
        start: MainEffects,
        response: &'a Response,
        split: &'a Split,
        settings: Settings,
        seed: u64,
    ) -> Result<Self, Error> {
        let blocks = Block::all_of(&start);
        let MainEffects { encoding, effects } = start;
        let (slots, shape) = (encoding.slots(), settings.shape);
        let zeros = || [slots * WIDTH, blocks.len(), shape.len()].map(Aligned::<f32>::zeros);
        let (mut parameters, mut random) = (zeros(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut draw = |values: &mut [f32], deviation: f64| {
            let bound = (deviation * 3f64.sqrt()) as f32;
            values.iter_mut().for_each(|it| *it = bound * random.random_range(-1.0..1.0));
        };
        let [embeddings, scales, dense] = &mut parameters;
        let deviation = knob("INIT", 1.5) / (encoding.variables() as f64).sqrt();
        for Block { slots, is_linear, is_cumulative, .. } in &blocks {
            let share = if *is_linear {
                1.0
            } else if *is_cumulative {
                knob("IPIECE", 0.1)
            } else {
                knob("ILEV", 0.3)
            };
            draw(&mut embeddings[slots.start * WIDTH..slots.end * WIDTH], share * deviation);
        }
        let mut directions = vec![0.0; response.outputs * WIDTH];
        for (at, (block, effect)) in blocks.iter().zip(&effects).enumerate() {
            if at == 0 || encoding.blocks[at - 1].0 != encoding.blocks[at].0 {
                draw(&mut directions, knob("SHAPE", 0.5));
            }
            for (own, direction) in effect.coefficients.iter().zip(units(&directions)) {
                block.add(own, direction, units_mut(embeddings));
            }
        }
        scales.fill(1.0);
        draw(&mut dense[..WIDTH], knob("IBIAS", 0.5));
        draw(&mut dense[WIDTH..shape.head() * WIDTH], knob("IHID", 2.0) / (WIDTH as f64).sqrt());
        draw(
            &mut dense[shape.head() * WIDTH..shape.intercepts()],
            knob("IHEAD", 0.5) / (WIDTH as f64).sqrt(),
        );
        let intercepts = response.intercepts(&split.train);
        dense[shape.intercepts()..].iter_mut().zip(intercepts).for_each(|(to, it)| *to = it as f32);
        let stepper = |part: usize, weight_decay| {
            let rule = Adam { betas: [0.9, knob("B2", 0.99)], ..Adam::decoupled(weight_decay) };
            Stepper::new(rule, parameters[part].len())
        };
        Ok(Self {
            steppers: [
                stepper(0, knob("WDE", 0.05))?,
                stepper(1, knob("WDS", 0.0))?,
                stepper(2, knob("WDD", 0.4))?,
            ],
            training: encoding.look_up(frame, &split.train),
            held_out: encoding.look_up(frame, &split.test),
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
        self.steppers[1].step(self.settings.scale_rate * rate, scales, &gradients[1])?;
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
