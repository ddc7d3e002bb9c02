//! A generalised additive model: a linear model on basis functions of each variable.
//!
//! ```text
//! minimise Σᵢ loss(yᵢ, c + Σⱼ Xⱼβⱼ) + Σⱼ φ/(2τⱼ²) · βⱼᵀPⱼβⱼ
//! ```
//!
//! Pⱼ sums the squared differences of a number's neighbouring knots, and is otherwise the identity.
//! Each basis has its own τⱼ, from the data by empirical Bayes, so one that does not help shrinks
//! to nothing with no search. φ is a regression's dispersion.
//!
//! Wood and Fasiolo, "A generalized Fellner-Schall method for smoothing parameter optimization"
//! (2017).

mod fit;
mod objective;
mod prior;
mod tridiagonal;

use mercer_data::checked_serde;
use mercer_linalg::threads::try_par_map;
use mercer_monitor::{Monitor, Status};
use mercer_nn::table::{Basis, CrossFit, Effect, Encoding, Frame, Lookups, MainEffects};

use crate::Error;
use crate::problem::Problem;

/// Of one column, for all outputs together. Its rarest categories or terms make way.
const MOST_COEFFICIENTS: usize = 2_000_000;

checked_serde! {
    #[derive(Clone, Debug)]
    pub(crate) struct AdditiveModel {
        encoding: Encoding,
        /// For each output, a coefficient for each slot and then the intercept.
        coefficients: Vec<f64>,
    }
}

impl AdditiveModel {
    /// The smooth effects of the `frame`'s dates on the first output. It is 0 if none is `known`.
    pub(crate) fn trend(known: Option<&MainEffects>, frame: &Frame) -> Self {
        let (mut blocks, mut coefficients) = (Vec::new(), Vec::new());
        for (block, effect) in
            known.iter().flat_map(|it| it.encoding.blocks.iter().zip(&it.effects))
        {
            if frame.dates().contains(&block.0) && !matches!(block.1, Basis::Levels(_)) {
                blocks.push(block.clone());
                coefficients.extend(&effect.coefficients[0]);
            }
        }
        coefficients.push(0.0);
        Self { encoding: Encoding { blocks }, coefficients }
    }

    pub(crate) fn scores(&self, frame: &Frame) -> Vec<f64> {
        self.scores_of(frame, &Vec::from_iter(0..frame.rows()))
    }

    pub(crate) fn outputs(&self) -> usize {
        self.coefficients.len() / (self.encoding.slots() + 1)
    }

    fn main_effects(&self, freedom: &[f64]) -> MainEffects {
        let outputs = self.coefficients.chunks(self.encoding.slots() + 1);
        let effects = self.encoding.ranges().zip(freedom).map(|((_, slots), freedom)| Effect {
            freedom: freedom / outputs.len() as f64,
            coefficients: outputs.clone().map(|all| all[slots.clone()].to_vec()).collect(),
        });
        MainEffects { effects: effects.collect(), encoding: self.encoding.clone() }
    }

    fn scores_of(&self, frame: &Frame, rows: &[usize]) -> Vec<f64> {
        let lookups = &self.encoding.look_up(frame, rows);
        let outputs = self.coefficients.chunks(self.encoding.slots() + 1);
        (0..rows.len())
            .flat_map(|row| outputs.clone().map(move |it| score(lookups, row, it)))
            .collect()
    }

    fn is_consistent(&self) -> bool {
        self.coefficients.len().is_multiple_of(self.encoding.slots() + 1)
            && self.coefficients.iter().all(|it| it.is_finite())
    }
}

#[inline]
fn score(lookups: &Lookups, row: usize, coefficients: &[f64]) -> f64 {
    let term = |&(slot, value): &(u32, f32)| coefficients[slot as usize] * f64::from(value);
    let (fours, rest) = lookups.row(row).as_chunks::<4>();
    let fours = fours.iter().map(|[a, b, c, d]| (term(a) + term(b)) + (term(c) + term(d)));
    coefficients[coefficients.len() - 1] + fours.sum::<f64>() + rest.iter().map(term).sum::<f64>()
}

/// If it is stopped, the `problem` keeps only the splits that it has fitted.
pub(crate) fn cross_fit(
    problem: &mut Problem,
    monitor: &Monitor<'_>,
) -> Result<CrossFit<AdditiveModel>, Error> {
    let Problem { frame, response, splits, plan, main_effects, .. } = problem;
    let levels = (MOST_COEFFICIENTS / response.outputs).max(plan.network.levels);
    // Members that hold nothing out would all be the same.
    let count = splits.iter().position(|it| it.test.is_empty()).map_or(splits.len(), |it| it + 1);
    let fits = try_par_map(&splits[..count], |split| {
        let rows = &split.train;
        let encoding = Encoding::fit(frame, rows, plan.network.pieces, levels, monitor);
        let encoded = encoding.and_then(|it| Ok((it.try_look_up(frame, rows, monitor)?, it)));
        let Ok((lookups, encoding)) = encoded else { return Ok(None) };
        let (coefficients, freedom, status) =
            fit::fit(&encoding, &lookups, response, rows, monitor)?;
        let model = AdditiveModel { encoding, coefficients };
        Ok::<_, Error>(Some((
            model.scores_of(frame, &split.test),
            model.main_effects(&freedom),
            model,
            status,
        )))
    })?;
    let mut all = CrossFit { members: Vec::new(), held_out: Vec::new(), status: Status::Trained };
    if fits.iter().any(Option::is_none) {
        all.status = monitor.poll().err().unwrap_or(all.status);
        let fitted = splits.iter().zip(&fits).filter(|(_, fit)| fit.is_some());
        let fitted = Vec::from_iter(fitted.map(|(split, _)| split.clone()));
        if fitted.iter().all(|split| split.test.is_empty()) {
            return Ok(all);
        }
        *splits = fitted;
    }
    for (scores, effects, model, status) in fits.into_iter().flatten() {
        main_effects.push(effects);
        all.held_out.extend(scores);
        all.members.push(model);
        all.status = all.status.worse(status);
    }
    Ok(all)
}
