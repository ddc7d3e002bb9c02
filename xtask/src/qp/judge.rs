//! One naive routine that judges every solver's answer.

use anyhow::{Result, ensure};
use mercer_io::Program;
use serde::Deserialize;

use super::set::Case;

pub(super) const OPTIMAL: &str = "optimal";
const TOLERANCE: f64 = 1e-6;

#[derive(Deserialize)]
pub(super) struct Answer {
    pub(super) status: String,
    pub(super) iterations: u64,
    pub(super) x: Vec<f64>,
    pub(super) y: Vec<f64>,
    pub(super) z: Vec<f64>,
}

/// The worst relative error of a solved problem, or why it is not solved.
pub(super) fn judge(program: &Program, case: &Case, answer: &Answer) -> Result<f64> {
    let Case { optimum, may_be_stationary, .. } = *case;
    let Answer { status, x, y, z, .. } = answer;
    ensure!(status == OPTIMAL || (status == "stationary" && may_be_stationary), "{status}");
    let (mut px, mut aty, mut ax) = (vec![0.0; x.len()], vec![0.0; x.len()], vec![0.0; y.len()]);
    for i in 0..x.len() {
        for (j, value) in program.quadratic.view().row(i).entries() {
            px[i] += value * x[j];
            px[j] += if i == j { 0.0 } else { value * x[i] };
        }
    }
    for i in 0..y.len() {
        for (j, value) in program.matrix.view().row(i).entries() {
            ax[i] += value * x[j];
            aty[j] += value * y[i];
        }
    }
    let q = &program.linear;
    let objective: f64 = (0..x.len()).map(|j| x[j] * (0.5 * px[j] + q[j])).sum();
    let violations = [(x, &program.columns), (&ax, &program.rows)].map(|(values, bounds)| {
        let violation = |i: usize| values[i] - values[i].clamp(bounds.lower[i], bounds.upper[i]);
        largest((0..values.len()).map(violation))
    });
    let stationarity = largest((0..x.len()).map(|j| px[j] + q[j] + aty[j] + z[j]));
    let size = |terms: &[&Vec<f64>]| largest(terms.iter().copied().flatten().copied()).max(1.0);
    let errors = [
        ("objective", (objective + program.constant - optimum).abs() / optimum.abs().max(1.0)),
        ("violation", largest(violations.into_iter()) / size(&[x, &ax])),
        ("dual residual", stationarity / size(&[&px, q, &aty, z])),
    ];
    for (name, error) in errors {
        ensure!(error <= TOLERANCE, "{name} off by {error:.1e}");
    }
    Ok(largest(errors.into_iter().map(|(_, error)| error)))
}

/// NaN if any is.
fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
}
