//! From amounts to the weights c of the observed pairs.

use crate::{Error, Interactions, Result};

/// Past this, the pairs of weight 1 are lost in the rounding of `f32`.
const MAX_CONFIDENCE: f64 = 1e8;

/// The weight c of a pair whose amount r is above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Confidence {
    /// c = 1 + αr.
    Linear { alpha: f64 },
    /// c = 1 + α ln(1 + r/ε). With no ε it is the median amount, so the amounts' unit does not matter.
    Logarithmic { alpha: f64, epsilon: Option<f64> },
}

impl Default for Confidence {
    /// Logarithmic, with α = 10 and the median for ε.
    fn default() -> Self {
        Self::Logarithmic { alpha: 10.0, epsilon: None }
    }
}

impl Confidence {
    pub(super) fn check(self) -> Result<()> {
        let (Self::Linear { alpha } | Self::Logarithmic { alpha, .. }) = self;
        match self {
            _ if !(0.0..f64::INFINITY).contains(&alpha) => {
                Err(Error::Setting(format!("α must be finite and at least 0, not {alpha}")))
            }
            Self::Logarithmic { epsilon: Some(it), .. } if !(it > 0.0 && it.is_finite()) => {
                Err(Error::Setting(format!("ε must be finite and above 0, not {it}")))
            }
            _ => Ok(()),
        }
    }

    /// Replaces each amount by its weight. There is at least one.
    fn weigh(self, amounts: &mut [f32]) {
        match self {
            Self::Linear { alpha } => {
                amounts.iter_mut().for_each(|r| *r = (1.0 + alpha * f64::from(*r)) as f32);
            }
            Self::Logarithmic { alpha, epsilon } => {
                let middle = amounts.len() / 2;
                let median = || *amounts.to_vec().select_nth_unstable_by(middle, f32::total_cmp).1;
                let epsilon = epsilon.unwrap_or_else(|| median().into());
                let weight = |r: f32| 1.0 + alpha * (f64::from(r) / epsilon).ln_1p();
                amounts.iter_mut().for_each(|r| *r = weight(*r) as f32);
            }
        }
    }
}

/// The observed pairs, in compressed rows, with their weights.
pub(super) struct Weights {
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl Weights {
    /// A row for each user.
    pub(super) fn of(interactions: &Interactions, confidence: Confidence) -> Result<Self> {
        let (mut starts, pairs) = (vec![0], interactions.pairs());
        let (mut columns, mut values) = (Vec::with_capacity(pairs), Vec::with_capacity(pairs));
        for history in interactions.histories() {
            for (&item, &amount) in history.items.iter().zip(history.amounts) {
                if amount > 0.0 {
                    columns.push(item);
                    values.push(amount);
                }
            }
            starts.push(values.len());
        }
        if values.is_empty() {
            let fault = "no amount is above 0, so there is no interaction to learn from";
            return Err(Error::Data(fault.into()));
        }
        confidence.weigh(&mut values);
        match values.iter().find(|&&weight| !(..=MAX_CONFIDENCE).contains(&f64::from(weight))) {
            Some(weight) => Err(Error::Setting(format!(
                "a confidence comes to {weight:e}, and the most is {MAX_CONFIDENCE:e}; \
                 lower α, or make the confidence logarithmic"
            ))),
            None => Ok(Self { starts, columns, values }),
        }
    }

    /// A row for each of so many columns.
    pub(super) fn transposed(&self, count: usize) -> Self {
        let mut starts = vec![0; count + 1];
        self.columns.iter().for_each(|&column| starts[column as usize + 1] += 1);
        (0..count).for_each(|column| starts[column + 1] += starts[column]);
        let mut next = starts.clone();
        let (mut columns, mut values) = (vec![0; self.columns.len()], vec![0.0; self.values.len()]);
        for row in 0..self.rows() {
            let (others, weights) = self.row(row);
            for (&other, &weight) in others.iter().zip(weights) {
                let place = &mut next[other as usize];
                (columns[*place], values[*place]) = (row as u32, weight);
                *place += 1;
            }
        }
        Self { starts, columns, values }
    }

    pub(super) fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// Its columns, and their weights.
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> (&[u32], &[f32]) {
        let span = self.starts[row]..self.starts[row + 1];
        (&self.columns[span.clone()], &self.values[span])
    }
}
