//! What an additive model found, for a network to start from.

use mercer_linalg::sort;

use super::{Basis, Encoding};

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
    pub(super) fn unknown(encoding: Encoding) -> Self {
        let effect = |(_, basis): &(_, Basis)| Effect {
            freedom: basis.slots() as f64,
            coefficients: Vec::new(),
        };
        Self { effects: encoding.blocks.iter().map(effect).collect(), encoding }
    }

    /// Without the bases that would hardly learn, and with only the `most` levels or terms of each
    /// whose coefficients are largest.
    pub(super) fn strongest(&self, most: usize) -> Self {
        let kept = Vec::from_iter((0..self.effects.len()).filter(|&at| self.relevance(at) >= 0.1));
        let encoding = Encoding { blocks: pick(&self.encoding.blocks, &kept) };
        let mut all = Self { encoding, effects: pick(&self.effects, &kept) };
        for ((_, basis), effect) in all.encoding.blocks.iter_mut().zip(&mut all.effects) {
            if basis.slots() <= most {
                continue;
            }
            let size =
                |slot: usize| effect.coefficients.iter().map(|it| it[slot].powi(2)).sum::<f64>();
            let mut slots = Vec::from_iter(0..basis.slots());
            sort::by_key(&mut slots, |&at| -size(at));
            slots.truncate(most);
            sort::indices(&mut slots);
            match basis {
                Basis::Levels(values) => *values = pick(values, &slots),
                Basis::Terms { kept, .. } => *kept = pick(kept, &slots),
                Basis::Linear { .. } | Basis::Pieces(_) => continue,
            }
            effect.coefficients.iter_mut().for_each(|it| *it = pick(it, &slots));
        }
        all
    }

    /// Whether a basis is of a number's recurring values, which follow its other bases.
    pub(super) fn is_recurring(&self, at: usize) -> bool {
        let blocks = &self.encoding.blocks;
        matches!(blocks[at].1, Basis::Levels(_)) && at > 0 && blocks[at - 1].0 == blocks[at].0
    }

    /// How far a network should trust a basis, from 0 to 1. A variable with no main effect may still
    /// interact with another, so only recurring values can fall to 0.
    pub(super) fn relevance(&self, at: usize) -> f64 {
        let (basis, freedom) = (&self.encoding.blocks[at].1, self.effects[at].freedom);
        // The least, and the degrees of freedom that take it half way from there to 1.
        let (floor, half) = match basis {
            Basis::Linear { .. } => (0.5, 0.5),
            Basis::Pieces(_) => (0.1, 3.0),
            Basis::Levels(_) if self.is_recurring(at) => (0.0, 0.5 * basis.slots() as f64),
            Basis::Levels(_) => (0.2, 0.3 * basis.slots() as f64),
            Basis::Terms { .. } => (1.0, 1.0),
        };
        floor + (1.0 - floor) * freedom / (freedom + half)
    }

    pub(super) fn is_consistent(&self) -> bool {
        let fits = |((_, basis), effect): (&(_, Basis), &Effect)| {
            effect.freedom >= 0.0 && effect.coefficients.iter().all(|it| it.len() == basis.slots())
        };
        self.effects.len() == self.encoding.blocks.len()
            && self.encoding.blocks.iter().zip(&self.effects).all(fits)
    }
}

fn pick<T: Clone>(all: &[T], places: &[usize]) -> Vec<T> {
    places.iter().map(|&at| all[at].clone()).collect()
}
