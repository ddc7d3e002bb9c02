//! Steps of L-BFGS on the coefficients, in turn with updates of each basis's variance τ².

use mercer_monitor::{Monitor, Status};
use mercer_nn::Link;
use mercer_nn::table::{Encoding, Lookups, Response};

use super::objective::Objective;
use super::prior::{Prior, penalty};
use super::tridiagonal::{Factor, Tridiagonal};
use crate::Error;

/// The steps of each round.
const STEPS: [u64; 6] = [6, 6, 6, 6, 6, 16];

/// The coefficients of each output, each basis's degrees of freedom, and why the fit ended.
pub(super) fn fit(
    encoding: &Encoding,
    lookups: &Lookups,
    response: &Response,
    rows: &[usize],
    monitor: &Monitor<'_>,
) -> Result<(Vec<f64>, Vec<f64>, Status), Error> {
    let (size, count) = (encoding.slots() + 1, rows.len() as f64);
    let objective = Objective { lookups, response, rows, size };
    let mut priors = Prior::all_of(encoding, rows.len());
    let (mut coefficients, mut freedom) =
        (vec![0.0; size * response.outputs], vec![0.0; priors.len()]);
    for (own, intercept) in coefficients.chunks_mut(size).zip(response.intercepts(rows)) {
        own[size - 1] = intercept;
    }
    let mut allowed = monitor.limits().iterations.unwrap_or(u64::MAX);
    for (round, steps) in STEPS.into_iter().enumerate() {
        let (hessians, squares) = objective.curvature(&coefficients, &priors);
        // Within the blocks, bases that agree each count the same freedom, so it has a bound.
        let residual_freedom = (count - freedom.iter().sum::<f64>()).max(count / 4.0);
        let dispersion = match response.link {
            Link::Identity | Link::Exp => (squares / residual_freedom).max(1e-9),
            Link::Logistic | Link::Softmax => 1.0,
        };
        let factors = |penalty: &Tridiagonal| {
            Vec::from_iter(hessians.iter().map(|it| it.plus(penalty).cholesky()))
        };
        if round > 0 {
            let factors = factors(&penalty(&priors, dispersion, size));
            let inverses = Vec::from_iter(factors.iter().map(Factor::inverse_band));
            for (prior, freedom) in priors.iter_mut().zip(&mut freedom) {
                *freedom = prior.update(&coefficients, &hessians, &inverses);
            }
        }
        let (penalty, taken) = (penalty(&priors, dispersion, size), steps.min(allowed));
        objective.descend(
            &mut coefficients,
            &penalty,
            &factors(&penalty),
            taken,
            dispersion,
            monitor,
        )?;
        if let Some(status) =
            monitor.poll().err().or((taken < steps).then_some(Status::IterationLimit))
        {
            return Ok((coefficients, freedom, status));
        }
        allowed -= steps;
    }
    Ok((coefficients, freedom, Status::Trained))
}
