//! Holding out a part of each user's items.

use mercer_linalg::sort;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::{Error, Interactions, Result};

impl Interactions {
    /// What is left, and about this `share` of each user's items: the latest. Items with the same
    /// time stay on one side. Where no time tells a user's items apart, the `seed` draws them.
    /// Every user keeps at least one item.
    pub fn hold_out(&self, share: f64, seed: u64) -> Result<(Self, Self)> {
        if !(share > 0.0 && share < 1.0) {
            let why = format!("the share to hold out must be between 0 and 1, not {share}");
            return Err(Error::Setting(why));
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut held_out = Vec::new();
        for user in 0..self.users().len() as u32 {
            let mut pairs: Vec<_> = self.pairs_of(user).collect();
            sort::by_key(&mut pairs, |pair| pair.time);
            let wanted = (1.0 - share) * pairs.len() as f64;
            let miss = |cut: &usize| (*cut as f64 - wanted).abs();
            let cuts = (1..pairs.len()).filter(|&cut| pairs[cut - 1].time < pairs[cut].time);
            let cut = cuts.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or_else(|| {
                pairs.shuffle(&mut random);
                (wanted.round() as usize).min(pairs.len().saturating_sub(1)).max(1)
            });
            held_out.extend(pairs.iter().skip(cut).map(|pair| (user, pair.item)));
        }
        held_out.sort_unstable();
        let is_held_out = |user, item| held_out.binary_search(&(user, item)).is_ok();
        Ok((self.filter(|user, item| !is_held_out(user, item)), self.filter(is_held_out)))
    }
}
