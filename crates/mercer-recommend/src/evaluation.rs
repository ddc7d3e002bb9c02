//! Recall and NDCG over all items. For a user with the relevant items R, at k:
//!
//! ```text
//! recall = hits/|R|       NDCG = Σ over hits of 1/log₂(1 + rank), over the most that it could be
//! ```

use foldhash::HashMap;
use mercer_linalg::threads::try_par_map;

use crate::{Error, Interactions, Recommender, Request, Result, Stage};

/// Means over the users.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Quality {
    /// The share of the held-out items that are in the list.
    pub recall: f64,
    /// Normalised discounted cumulative gain, where every held-out item has the gain 1.
    pub ndcg: f64,
    /// The share of the held-out amount that is in the list, which is what the ranker aims at.
    pub amount_share: f64,
}

/// How a model does on held-out rows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Those with a held-out item that they did not have in training.
    pub users: usize,
    /// Those of them that the model does not know.
    pub unknown_users: usize,
    /// Those of them with a training row that is no earlier than their first new item.
    pub overlapping_users: usize,
    /// The whole model.
    pub model: Quality,
    /// Its first stage alone.
    pub candidates: Quality,
    /// The most popular items that the user does not have.
    pub popularity: Quality,
}

impl Quality {
    /// Of a list with room for `count`, from the held-out amount of each of its items, and of each
    /// of the `relevant` ones.
    fn of(listed: &[f32], relevant: &[f32], count: usize) -> Self {
        let gain = |place: usize| 1.0 / (place as f64 + 2.0).log2();
        let total = |amounts: &[f32]| amounts.iter().map(|&it| f64::from(it)).sum::<f64>();
        let gains: Vec<_> = (0..listed.len()).filter(|&at| listed[at] > 0.0).map(gain).collect();
        let ideal: f64 = (0..relevant.len().min(count)).map(gain).sum();
        Self {
            recall: gains.len() as f64 / relevant.len() as f64,
            ndcg: gains.iter().sum::<f64>() / ideal,
            amount_share: total(listed) / total(relevant),
        }
    }
}

/// What one user adds to an [`Evaluation`].
struct Outcome {
    is_unknown: bool,
    overlaps: bool,
    qualities: [Quality; 3],
}

impl Recommender {
    /// Scores lists of `count` items. Each is made at the moment of the user's first new item, from
    /// their interactions before it. A held-out item that the model does not know is a miss, and
    /// one that the user had in training is left out, as it is never recommended.
    pub fn evaluate(&self, held_out: &Interactions, count: usize) -> Result<Evaluation> {
        if count == 0 {
            return Err(Error::Setting("a list must have at least one item".into()));
        }
        let users = 0..held_out.users().len() as u32;
        let outcomes = try_par_map(users, |user| self.outcome(held_out, user, count))?;
        let outcomes: Vec<_> = outcomes.into_iter().flatten().collect();
        if outcomes.is_empty() {
            let cause = "no user has an item that they did not have in training";
            return Err(Error::Data(cause.into()));
        }
        let mean = |of: &dyn Fn(&Outcome) -> f64| {
            outcomes.iter().fold(0.0, |sum, it| sum + of(it)) / outcomes.len() as f64
        };
        let [model, candidates, popularity] = [0, 1, 2].map(|list| Quality {
            recall: mean(&|it| it.qualities[list].recall),
            ndcg: mean(&|it| it.qualities[list].ndcg),
            amount_share: mean(&|it| it.qualities[list].amount_share),
        });
        Ok(Evaluation {
            users: outcomes.len(),
            unknown_users: outcomes.iter().filter(|it| it.is_unknown).count(),
            overlapping_users: outcomes.iter().filter(|it| it.overlaps).count(),
            model,
            candidates,
            popularity,
        })
    }

    fn outcome(&self, held_out: &Interactions, user: u32, count: usize) -> Result<Option<Outcome>> {
        let (id, training) = (held_out.users().get(user), &self.interactions);
        let known = training.users().find(id).map(|user| training.of(user));
        let (mut items, mut amounts, mut start) = (Vec::new(), Vec::new(), f64::INFINITY);
        for pair in held_out.pairs_of(user).filter(|pair| pair.amount > 0.0) {
            let item = training.items().find(held_out.items().get(pair.item));
            if item.zip(known).is_none_or(|(item, it)| it.items.binary_search(&item).is_err()) {
                items.push(item);
                amounts.push(pair.amount);
                start = start.min(pair.time);
            }
        }
        if items.is_empty() {
            return Ok(None);
        }
        let amount_of: HashMap<_, _> = items.into_iter().zip(amounts.iter().copied()).collect();
        let has_times = training.has_times() && held_out.has_times();
        let (time, overlaps) = match known.filter(|_| has_times) {
            Some(known) => (known.moment_of(start), known.moment_of(start) <= known.end()),
            None => (f64::INFINITY, false),
        };
        let quality = |stage| {
            let list = self.recommend(id, Request { count, time, stage, includes_known: false })?;
            let listed = list.items.iter().map(|it| *amount_of.get(&Some(it.item)).unwrap_or(&0.0));
            Ok::<_, Error>(Quality::of(&listed.collect::<Vec<_>>(), &amounts, count))
        };
        let qualities =
            [quality(Stage::Ranker)?, quality(Stage::Candidates)?, quality(Stage::Popularity)?];
        Ok(Some(Outcome { is_unknown: known.is_none(), overlaps, qualities }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hits_in_the_first_and_third_places_have_the_textbook_scores() {
        let ndcg = 1.5 / (1.0 + 1.0 / 3f64.log2() + 0.5);
        let found = Quality::of(&[5.0, 0.0, 1.0], &[1.0, 1.0, 1.0, 5.0], 3);
        assert_eq!(found, Quality { recall: 0.5, ndcg, amount_share: 0.75 });
        assert_eq!(Quality::of(&[2.0, 0.0], &[2.0], 2).ndcg, 1.0);
    }
}
