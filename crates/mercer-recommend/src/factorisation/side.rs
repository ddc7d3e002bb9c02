//! The users or the items, and their turn to move while the others stay.

use mercer_linalg::network::Start;
use mercer_linalg::simd::MAX_LANES;
use mercer_linalg::threads::{par_map, try_par_map};
use mercer_linalg::{Aligned, InstructionSet};
use mercer_monitor::{Monitor, Status};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::Factorisation;
use super::basis::{Basis, apply, gram};
use super::confidence::Weights;
use super::row::Rows;

/// Rows in a job.
const BLOCK: usize = 48;
const BLOCKS_PER_POLL: usize = 8;

/// How far a row goes towards its best place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    /// It is only measured.
    Measure,
    Exact,
    /// Successive over-relaxation, which foresees the other side's response. Along its step a row's
    /// loss is a parabola, so any factor below 2 still lowers it.
    OverRelaxed,
}

/// What a turn found before it moved.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    pub(super) loss: f64,
    /// The most that any move of this side could take off the loss.
    pub(super) gain: f64,
}

impl Measure {
    pub(super) fn violation(self) -> f64 {
        self.gain / self.loss
    }

    pub(super) fn worse(self, other: Self) -> Self {
        if self.violation() > other.violation() || self.violation().is_nan() { self } else { other }
    }
}

pub(super) struct Side {
    weights: Weights,
    factors: usize,
    regularisation: f64,
    /// The factors, padded with zeros to whole registers.
    width: usize,
    vectors: Aligned<f32>,
    /// Σ v vᵀ over the vectors.
    gram: Vec<f64>,
    /// The other side's vectors in the basis of this side's turn.
    others: Aligned<f32>,
}

impl Side {
    /// With every vector at 0.
    pub(super) fn new(weights: Weights, settings: &Factorisation) -> Self {
        let Factorisation { factors, regularisation, .. } = *settings;
        let width = factors.next_multiple_of(MAX_LANES);
        let (vectors, gram) = (Aligned::zeros(weights.rows() * width), vec![0.0; width * width]);
        Self { weights, factors, regularisation, width, vectors, gram, others: Aligned::default() }
    }

    /// Gives a random vector to each row that has a pair. The best vector of the others is 0.
    pub(super) fn randomise(&mut self, seed: u64) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let reach = (self.factors as f32).sqrt().recip();
        for (row, vector) in self.vectors.chunks_mut(self.width).enumerate() {
            if !self.weights.row(row).0.is_empty() {
                vector[..self.factors].fill_with(|| reach * (2.0 * random.random::<f32>() - 1.0));
            }
        }
        self.gram = gram(&self.vectors, self.width);
    }

    /// Moves every row towards its best place, given `fixed`. If the monitor leaves no time for that,
    /// some rows stay, which is sound as each moves on its own.
    pub(super) fn turn(
        &mut self,
        fixed: &Self,
        step: Step,
        monitor: &Monitor<'_>,
    ) -> Result<Measure, Status> {
        monitor.may_measure()?;
        let (width, job) = (self.width, BLOCK * self.width);
        let basis = Basis::new(&fixed.gram, width, self.regularisation);
        if self.others.is_empty() {
            self.others = Aligned::zeros(fixed.vectors.len());
        }
        let blocks = fixed.vectors.chunks(job).zip(self.others.chunks_mut(job));
        par_map(blocks, |(rows, out)| apply(&basis.of_fixed, rows, Start::Zero, out, width));

        let factor = match step {
            Step::Measure => 0.0,
            Step::Exact => 1.0,
            Step::OverRelaxed => 1.6,
        };
        let (weights, others) = (&self.weights, &*self.others);
        let solve = |(number, vectors): (usize, &mut [f32])| {
            if number % BLOCKS_PER_POLL == BLOCKS_PER_POLL - 1 {
                monitor.may_measure()?;
            }
            let mut rows = Aligned::zeros(vectors.len());
            apply(&basis.of_moving, vectors, Start::Zero, &mut rows, width);
            let first = number * BLOCK;
            let task = Rows { weights, first, rows: &mut rows, others, width, factor };
            let measure = InstructionSet::current().run(task);
            if step != Step::Measure {
                apply(&basis.back, &rows, Start::Keep, vectors, width);
            }
            Ok(measure)
        };
        let parts: Result<_, Status> = try_par_map(self.vectors.chunks_mut(job).enumerate(), solve);
        if step != Step::Measure {
            self.gram = gram(&self.vectors, width);
        }
        let (parts, penalty) = (parts?, self.regularisation * fixed.squared_length());
        Ok(Measure {
            loss: penalty + parts.iter().map(|part| part.loss).sum::<f64>(),
            gain: parts.iter().map(|part| part.gain).sum(),
        })
    }

    /// Stretches one side and shrinks the other to the same length. That changes no inner product,
    /// and makes the penalty least. Taking turns would get there only slowly.
    pub(super) fn balance(one: &mut Self, other: &mut Self) {
        let factor = (other.squared_length() / one.squared_length()).powf(0.25) as f32;
        if factor.is_normal() {
            one.scale(factor);
            other.scale(factor.recip());
        }
    }

    fn scale(&mut self, factor: f32) {
        self.vectors.iter_mut().for_each(|value| *value *= factor);
        self.gram.iter_mut().for_each(|value| *value *= f64::from(factor).powi(2));
    }

    fn squared_length(&self) -> f64 {
        self.gram.iter().step_by(self.width + 1).sum()
    }

    /// Without their padding.
    pub(super) fn vectors(self) -> Vec<f32> {
        let rows = self.vectors.chunks(self.width).map(|vector| &vector[..self.factors]);
        rows.collect::<Vec<_>>().concat()
    }
}
