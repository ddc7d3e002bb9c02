//! Margins, and Novikoff's bound on the mistakes ("On convergence proofs on perceptrons", 1962).
//!
//! Write x̂ = (x, 1) and ŵ = (w, b). Suppose that every ‖x̂‖ ≤ R, and that some û of length 1 has
//! every y·û·x̂ ≥ γ > 0. At rate 1 a mistake adds at least γ to û·ŵ and at most R² to ‖ŵ‖², so
//! after k of them kγ ≤ û·ŵ ≤ ‖ŵ‖ ≤ R√k. Hence k ≤ (R/γ)², in any order and at any rate.
//!
//! Any separating plane can be û, and the model is one.

use std::ops::Range;

use mercer_linalg::threads::try_par_map;
use mercer_monitor::Monitor;
use serde::{Deserialize, Serialize};

use crate::examples::Examples;
use crate::predict::{BATCH, Scorer, finite};
use crate::{Error, InputError};

/// How well a model separates some rows. Lengths are in the kernel's space of features, so a
/// kernel that is not known to be positive semi-definite has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Certificate {
    /// The rows with y·f(x) ≤ 0 in any machine.
    pub unseparated: usize,
    /// The least y·f(x), over all rows and machines.
    pub functional_margin: f64,
    /// The least y·f(x)/‖w‖: the distance to the boundary, below 0 on its wrong side. `None` also
    /// where some w is 0.
    pub geometric_margin: Option<f64>,
    /// R: the greatest length of (x, 1).
    pub radius: Option<f64>,
    /// (R/γ)², with γ the least y·f(x)/‖(w, b)‖, summed over the machines. No perceptron can make
    /// more mistakes on these rows. `None` unless they are separated.
    pub mistake_bound: Option<f64>,
}

/// What a certificate needs besides the scores.
pub(crate) struct Geometry {
    /// The greatest ‖x‖².
    pub(crate) max_squared_norm: f64,
    /// ‖w‖² and b of each machine.
    pub(crate) planes: Vec<(f64, f64)>,
}

impl Certificate {
    /// Whether every row is strictly on its own side of every machine.
    pub fn is_separated(&self) -> bool {
        self.unseparated == 0
    }

    /// What holds of any model, and so of one that was stopped before it could be measured.
    fn unknown(rows: usize) -> Self {
        let functional_margin = f64::NEG_INFINITY;
        let (geometric_margin, radius, mistake_bound) = (None, None, None);
        Self { unseparated: rows, functional_margin, geometric_margin, radius, mistake_bound }
    }

    /// Measures the machines for the classes `positive`.
    pub(crate) fn measure(
        examples: &Examples,
        positive: Range<usize>,
        scorer: impl Scorer,
        geometry: impl FnOnce() -> Option<Geometry>,
        monitor: &Monitor<'_>,
    ) -> Result<Self, Error> {
        if examples.rows.is_empty() {
            return Err(InputError::NoRows.into());
        }
        let batch = |rows: &[u32]| match monitor.may_measure() {
            Ok(()) => Ok(Some(Margins::of(examples, rows, &positive, &finite(scorer(rows))?))),
            Err(_) => Ok::<_, Error>(None),
        };
        let batches = Option::<Vec<_>>::from_iter(try_par_map(examples.rows.chunks(BATCH), batch)?);
        Ok(match batches.and_then(|batches| batches.into_iter().reduce(Margins::join)) {
            Some(margins) => margins.certificate(geometry(), examples.weights.is_empty()),
            None => Self::unknown(examples.rows.len()),
        })
    }
}

struct Margins {
    unseparated: usize,
    /// The least y·f(x) of each machine.
    least: Vec<f64>,
}

impl Margins {
    fn of(examples: &Examples, rows: &[u32], positive: &Range<usize>, scores: &[f64]) -> Self {
        let (mut unseparated, mut least) = (0, vec![f64::INFINITY; positive.len()]);
        for (&row, scores) in rows.iter().zip(scores.chunks(positive.len())) {
            let mut is_wrong = false;
            for ((least, score), class) in least.iter_mut().zip(scores).zip(positive.clone()) {
                // Adding 0 turns −0 into 0.
                let margin = examples.sign(row, class) * score + 0.0;
                is_wrong |= margin <= 0.0;
                *least = least.min(margin);
            }
            unseparated += usize::from(is_wrong);
        }
        Self { unseparated, least }
    }

    fn join(mut self, other: Self) -> Self {
        self.unseparated += other.unseparated;
        self.least.iter_mut().zip(other.least).for_each(|(least, other)| *least = least.min(other));
        self
    }

    /// Novikoff's bound is for equal steps from 0.
    fn certificate(self, geometry: Option<Geometry>, has_equal_steps: bool) -> Certificate {
        let functional_margin = self.least.iter().copied().fold(f64::INFINITY, f64::min);
        let certificate =
            Certificate { functional_margin, ..Certificate::unknown(self.unseparated) };
        let Some(Geometry { max_squared_norm, planes }) = geometry else { return certificate };

        let (squared_radius, mut bound) = (max_squared_norm + 1.0, 0.0);
        let mut distance = Some(f64::INFINITY);
        for (margin, (squared_norm, bias)) in self.least.into_iter().zip(planes) {
            let own = (squared_norm > 0.0).then(|| margin / squared_norm.sqrt());
            distance = distance.zip(own).map(|(a, b)| a.min(b));
            bound += squared_radius * (squared_norm + bias * bias) / (margin * margin);
        }
        Certificate {
            geometric_margin: distance,
            radius: Some(squared_radius.sqrt()),
            mistake_bound: (has_equal_steps && certificate.is_separated()).then_some(bound),
            ..certificate
        }
    }
}
