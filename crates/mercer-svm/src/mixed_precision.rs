//! A regression's predictions in single precision, where that is measured to be harmless.
//!
//! A model is only determined to within the solver's tolerance, so an error well inside that does
//! not make a prediction worse.

use std::sync::OnceLock;

use mercer_kernel::Evaluator;
use mercer_linalg::MatrixView;
use mercer_linalg::threads::par_flat_map;
use serde::{Deserialize, Serialize};

use crate::machines::Machines;
use crate::{Kernel, Result};

/// With fewer support vectors there is little time to save.
const LARGE_MODEL: usize = 1024;
/// Support vectors at which the two precisions are compared.
const PROBES: usize = 48;
/// The root mean square difference allowed there, as a share of the tolerance.
const HARMLESS: f64 = 0.2;
/// A row whose error bound is this many times the probes' is not like them.
const UNLIKE: f64 = 4.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MixedPrecision {
    tolerance: f64,
    /// The largest error bound that the probes vouch for, if they allow single precision.
    #[serde(skip)]
    largest_bound: OnceLock<Option<f64>>,
}

impl MixedPrecision {
    pub(crate) fn within(tolerance: f64) -> Self {
        Self { tolerance, largest_bound: OnceLock::new() }
    }

    pub(crate) fn scores<K: Kernel>(
        &self,
        machine: &Machines<K>,
        x: MatrixView<'_>,
    ) -> Result<Vec<f64>> {
        let Some(largest_bound) = *mercer_kernel::once(&self.largest_bound, || self.probe(machine))
        else {
            return machine.scores(x);
        };
        machine.check_input(x)?;
        let (evaluator, rows) =
            (machine.functions.quick(x, f64::INFINITY), (0..x.rows() as u32).collect::<Vec<_>>());
        let mut scores = par_flat_map(rows.chunks(Evaluator::<K>::BATCH), |rows| {
            let batch = evaluator.evaluate(x, rows);
            let score = |(sum, bound)| {
                if bound <= largest_bound { sum + machine.biases[0] } else { f64::NAN }
            };
            batch.values(0).iter().zip(batch.errors(0)).map(score).collect::<Vec<f64>>()
        });
        let unlike: Vec<u32> =
            rows.into_iter().filter(|&row| !scores[row as usize].is_finite()).collect();
        for (&row, score) in unlike.iter().zip(machine.scores_of(0, x, &unlike)?) {
            scores[row as usize] = score;
        }
        Ok(scores)
    }

    fn probe<K: Kernel>(&self, machine: &Machines<K>) -> Option<f64> {
        let centres =
            Some(machine.functions.centres()).filter(|centres| centres.rows() >= LARGE_MODEL)?;
        let evaluator = Some(machine.functions.quick(centres, f64::INFINITY))
            .filter(Evaluator::is_single_precision)?;
        let rows: Vec<u32> =
            (0..PROBES).map(|probe| (probe * centres.rows() / PROBES) as u32).collect();
        let (quick, exact) =
            (evaluator.evaluate(centres, &rows), machine.functions.values_of(0, centres, &rows));
        let squares: f64 =
            quick.values(0).iter().zip(exact).map(|(quick, exact)| (quick - exact).powi(2)).sum();
        let is_harmless = (squares / PROBES as f64).sqrt() <= HARMLESS * self.tolerance;
        is_harmless.then(|| UNLIKE * quick.errors(0).fold(0.0, f64::max))
    }
}
