//! What an additive model found, for a network to start from.

use super::{Basis, Encoding, Frame, knob};

/// Main effects, fitted to one split's training rows.
#[derive(Clone, Debug)]
pub struct MainEffects {
    /// The bases.
    pub encoding: Encoding,
    /// What was found of each.
    pub effects: Vec<Effect>,
}

/// One basis's part in an additive model.
#[derive(Clone, Debug)]
pub struct Effect {
    /// Its effective degrees of freedom, for one output. Noise has few.
    pub freedom: f64,
    /// For each output, the coefficient of each slot.
    pub coefficients: Vec<Vec<f64>>,
}

impl MainEffects {
    /// Where nothing is known: every basis counts in full.
    pub(super) fn unknown(frame: &Frame, rows: &[usize], pieces: usize, most: usize) -> Self {
        let encoding = Encoding::fit(frame, rows, pieces, most);
        let effect = |(_, basis): &(_, Basis)| Effect {
            freedom: basis.slots() as f64,
            coefficients: Vec::new(),
        };
        Self { effects: encoding.blocks.iter().map(effect).collect(), encoding }
    }

    /// With only the `most` levels or terms of each basis whose coefficients are largest.
    pub(super) fn strongest(&self, most: usize) -> Self {
        let mut all = self.clone();
        for ((_, basis), effect) in all.encoding.blocks.iter_mut().zip(&mut all.effects) {
            if basis.slots() <= most {
                continue;
            }
            let size =
                |slot: usize| effect.coefficients.iter().map(|it| it[slot].powi(2)).sum::<f64>();
            let mut slots = Vec::from_iter(0..basis.slots());
            slots.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
            slots.truncate(most);
            slots.sort_unstable();
            match basis {
                Basis::Levels(values) => *values = pick(values, &slots),
                Basis::Terms { kept, .. } => *kept = pick(kept, &slots),
                Basis::Linear { .. } | Basis::Pieces(_) => continue,
            }
            effect.coefficients.iter_mut().for_each(|it| *it = pick(it, &slots));
        }
        all
    }

    pub(super) fn is_consistent(&self) -> bool {
        let fits = |((_, basis), effect): (&(_, Basis), &Effect)| {
            effect.freedom >= 0.0 && effect.coefficients.iter().all(|it| it.len() == basis.slots())
        };
        self.effects.len() == self.encoding.blocks.len()
            && self.encoding.blocks.iter().zip(&self.effects).all(fits)
    }
}

impl Effect {
    /// How far a network should trust a basis, from 0 to 1. One with no main effect may still
    /// interact with another, so only a number's recurring values can fall to 0.
    pub(super) fn relevance(&self, basis: &Basis, is_recurring: bool) -> f64 {
        let (floor, half) = match basis {
            Basis::Linear { .. } => (knob("FLIN", 0.5), 0.5),
            Basis::Pieces(_) => (knob("FPIECE", 0.1), knob("HPIECE", 3.0)),
            Basis::Levels(values) if is_recurring => (0.0, knob("HREC", 0.5) * values.len() as f64),
            Basis::Levels(values) => (knob("FLEV", 0.2), knob("HLEV", 0.3) * values.len() as f64),
            Basis::Terms { .. } => (1.0, 1.0),
        };
        floor + (1.0 - floor) * self.freedom / (self.freedom + half)
    }
}

fn pick<T: Copy>(all: &[T], places: &[usize]) -> Vec<T> {
    places.iter().map(|&at| all[at]).collect()
}
