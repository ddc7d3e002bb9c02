//! Between a solver's packed vectors and a model's functions, in both directions.

use mercer_data::input::{check_width, rows};
use mercer_linalg::IntoMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::design::{ColumnIndex, Design};
use crate::{Error, Functions};

/// Columns whose weights are interleaved at a time, so that both sides stay in the cache.
const TILE: usize = 64;

/// One function as a solver leaves it.
pub(crate) struct Solved {
    /// By the design's columns.
    pub(crate) weights: Vec<f64>,
    multipliers: Option<Multipliers>,
}

/// The multipliers that are not 0. Rows of weight 0 are not counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Multipliers(Vec<(u32, f64)>);

impl Solved {
    /// `beta` is `None` where the weights imply it.
    pub(crate) fn new(weights: Vec<f64>, beta: Option<Vec<f64>>) -> Self {
        let sparse = |beta: Vec<f64>| (0..).zip(beta).filter(|&(_, beta)| beta != 0.0).collect();
        Self { weights, multipliers: beta.map(sparse).map(Multipliers) }
    }
}

/// The functions, and what it takes to check them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trained {
    pub(crate) functions: Functions,
    pub(crate) multipliers: Vec<Option<Multipliers>>,
    /// The training rows whose weight was above 0.
    rows: usize,
    dense_width: Option<usize>,
}

impl Trained {
    /// `offset` is added to every b.
    pub(crate) fn new(design: &Design, solved: Vec<Solved>, offset: f64) -> Result<Self, Error> {
        let is_used = |&at: &usize| solved.iter().any(|function| function.weights[at] != 0.0);
        let used: Vec<usize> = (0..design.features.len()).filter(is_used).collect();
        let mut weights = vec![0.0; used.len() * solved.len()];
        let tiles = weights.par_chunks_mut(TILE * solved.len()).zip(used.par_chunks(TILE));
        tiles.with_min_len(64).for_each(|(tile, used)| {
            for (number, function) in solved.iter().enumerate() {
                let slots = tile[number..].iter_mut().step_by(solved.len());
                slots.zip(used).for_each(|(slot, &at)| *slot = function.weights[at]);
            }
        });
        let bias = |function: &Solved| {
            offset + design.constant.map_or(0.0, |c| c * function.weights[design.features.len()])
        };
        let columns = used.iter().map(|&at| design.features[at]).collect();
        let functions = Functions::new(columns, weights, solved.iter().map(bias).collect());
        Ok(Self {
            functions: functions.map_err(|_| Error::Overflow)?,
            multipliers: solved.into_iter().map(|function| function.multipliers).collect(),
            rows: design.rows.len(),
            dense_width: design.dense_width,
        })
    }

    /// Whether a deserialised model holds `count` whole functions.
    pub(crate) fn is_consistent(&self, count: usize) -> bool {
        let fits = |&(row, beta): &(u32, f64)| (row as usize) < self.rows && beta.is_finite();
        self.functions.count() == count
            && self.multipliers.len() == count
            && self.multipliers.iter().flatten().all(|beta| beta.0.iter().all(fits))
    }

    pub(crate) fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        let x = rows(x)?;
        check_width(self.dense_width, x.view())?;
        self.functions.scores(x.view())
    }

    /// Fails if the design has other rows, or lacks a column whose weight the penalty must count.
    pub(crate) fn check_training_data(&self, design: &Design) -> Result<(), Error> {
        let places = ColumnIndex::new(&design.features, design.rows.stored());
        let is_known = |&column: &u32| places.of(column as usize).is_some();
        let fits = design.rows.len() == self.rows && self.functions.columns().iter().all(is_known);
        fits.then_some(()).ok_or(Error::NotTrainingData)
    }

    /// One function's weights, by the design's columns.
    pub(crate) fn weights(&self, number: usize, design: &Design) -> Vec<f64> {
        let functions = &self.functions;
        let places = ColumnIndex::new(functions.columns(), design.rows.stored());
        let at = |place| functions.weights()[place * functions.count() + number];
        let weights = design.features.iter().map(|&c| places.of(c as usize).map_or(0.0, at));
        weights.chain(design.constant.map(|c| functions.biases()[number] / c)).collect()
    }

    /// One function's multipliers, by the design's rows.
    pub(crate) fn beta(&self, number: usize) -> Option<Vec<f64>> {
        let multipliers = self.multipliers[number].as_ref()?;
        let mut beta = vec![0.0; self.rows];
        multipliers.0.iter().for_each(|&(row, value)| beta[row as usize] = value);
        Some(beta)
    }
}
