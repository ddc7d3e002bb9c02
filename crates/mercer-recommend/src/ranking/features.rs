//! What the ranker knows of a candidate. No feature names a user or an item, so what it learns
//! beside one generator holds beside the next.

use foldhash::HashMap;
use mercer_nn::{Error, Tensor};

use super::neighbours::ItemUsers;
use super::similarity::similarity;
use crate::Scored;
use crate::candidates::Generator;
use crate::timelines::{Event, HALF_LIFE, Timelines, shares};

pub(crate) const FEATURES: usize = 19;

/// What the training rows say of the items.
pub(crate) struct ItemStatistics {
    item_users: ItemUsers,
    /// Of ln amount, over all events.
    mean_log: f32,
    /// For each item, how far ln amount is above its users' usual.
    bias: Vec<f32>,
    events: f32,
}

/// A user at a moment.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) user: u32,
    /// Not empty.
    pub(crate) history: &'a [Event],
    pub(crate) age: f32,
}

fn mean_log<'a>(events: impl IntoIterator<Item = &'a Event>) -> f32 {
    let add = |(sum, count), event: &Event| (sum + f64::from(event.amount.ln()), count + 1.0);
    let (sum, count) = events.into_iter().fold((0.0, 0.0_f64), add);
    (sum / count.max(1.0)) as f32
}

impl ItemStatistics {
    pub(crate) fn new(timelines: &Timelines) -> Self {
        let mut bias = vec![0.0; timelines.popularity.len()];
        for events in timelines.iter() {
            let usual = mean_log(events);
            for &Event { item, amount, .. } in events {
                // As if three more users had the usual amount.
                let popularity = timelines.popularity[item as usize] as f32 + 3.0;
                bias[item as usize] += (amount.ln() - usual) / popularity;
            }
        }
        Self {
            item_users: ItemUsers::new(timelines),
            mean_log: mean_log(timelines.iter().flatten()),
            bias,
            events: timelines.iter().map(<[_]>::len).sum::<usize>() as f32,
        }
    }

    /// The amount that the ranker takes as this user's 1, so that one who plays a thousand times
    /// as much does not weigh a thousand times as much in training.
    pub(crate) fn unit(&self, history: &[Event]) -> f32 {
        let total: f32 = history.iter().map(|event| event.amount).sum();
        (total + self.mean_log.exp()) / (history.len() + 1) as f32
    }

    /// A row for each of the `candidates`, which come best first. There is at least one.
    pub(crate) fn features(
        &self,
        generator: &Generator,
        timelines: &Timelines,
        Context { user, history, age }: Context<'_>,
        candidates: &[Scored],
    ) -> Result<Tensor, Error> {
        let [lasting, recent] = [100.0, 3.0]
            .map(|half_life| self.votes(timelines, user, &shares(history, half_life), candidates));
        let near = similarity(generator, &shares(history, HALF_LIFE), candidates)?;
        // Only differences of scores mean the same from one generator to the next.
        let (top, middle) = (candidates[0].score, candidates[candidates.len() / 2].score);
        let total = top + candidates.iter().map(|it| (it.score - top).exp()).sum::<f32>().ln();
        let of_user = [
            (history.len() as f32).ln(),
            mean_log(history) - self.unit(history).ln(),
            self.unit(history).ln() - self.mean_log,
        ];
        Ok(Tensor::build(&[candidates.len(), FEATURES], |rows| {
            for (rank, (row, it)) in rows.chunks_mut(FEATURES).zip(candidates).enumerate() {
                let popularity = timelines.popularity[it.item as usize] as f32 + 0.5;
                let count = |span| self.item_users.recent_count(it.item, age, span) as f32;
                let trend = |span| ((count(span) + 0.5) / popularity).ln();
                let of_item = [
                    it.score - total,
                    total - middle,
                    (rank as f32 + 1.0).ln(),
                    (popularity / self.events).ln(),
                    self.bias[it.item as usize],
                    trend(0.05),
                    trend(0.25),
                ];
                let others = [of_user, lasting[rank], recent[rank], near[rank]];
                let all = of_item.into_iter().chain(others.into_iter().flatten());
                row.iter_mut().zip(all).for_each(|(feature, value)| *feature = value);
            }
        })?)
    }

    /// For each candidate, ln of the share of the user's neighbours who have it: weighted by their
    /// similarity, by its fifth power, and by its cube times the root of their relative amount.
    fn votes(
        &self,
        timelines: &Timelines,
        user: u32,
        shares: &[(u32, f32)],
        candidates: &[Scored],
    ) -> Vec<[f32; 3]> {
        let ranks: HashMap<_, _> = candidates.iter().map(|it| it.item).zip(0..).collect();
        let (mut votes, mut totals) = (vec![[0.0; 3]; candidates.len()], [f32::MIN_POSITIVE; 3]);
        for Scored { item: other, score } in self.item_users.neighbours(timelines, user, shares) {
            let (events, weights) = (timelines.of(other), [1, 5, 3].map(|n| score.powi(n)));
            let unit = self.unit(events);
            (0..3).for_each(|way| totals[way] += weights[way]);
            for event in events {
                if let Some(&rank) = ranks.get(&event.item) {
                    let vote: &mut [f32; 3] = &mut votes[rank];
                    vote[0] += weights[0];
                    vote[1] += weights[1];
                    vote[2] += weights[2] * (event.amount / unit).sqrt();
                }
            }
        }
        // Longer histories have more of everything, and the auxiliary generator's are a fifth shorter.
        let length = self.events / timelines.iter().len() as f32;
        let share = |vote: [f32; 3], way: usize| vote[way] / totals[way] / length + 1e-4;
        votes.into_iter().map(|vote| [0, 1, 2].map(|way| share(vote, way).ln())).collect()
    }
}
