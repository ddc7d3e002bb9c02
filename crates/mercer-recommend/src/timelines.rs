//! Each user's interactions, in order of time. Everything that the networks know of a user is a
//! slice of this that ends before the moment in question.

use mercer_linalg::sort;

use crate::Interactions;

/// An item's share of a history is halved once so many later ones follow it.
pub(crate) const HALF_LIFE: f32 = 5.0;
/// How many quantiles of the times are kept, to turn a time into an age.
const QUANTILES: usize = 1024;

/// An interaction whose amount is above 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub(crate) item: u32,
    /// As it stood at that time. Above 0.
    pub(crate) amount: f32,
    pub(crate) time: f64,
}

pub(crate) struct Timelines {
    users: Vec<Vec<Event>>,
    /// For each item, how many users interacted with it.
    pub(crate) popularity: Vec<u32>,
    /// Evenly spaced among the sorted times.
    quantiles: Vec<f64>,
}

impl Timelines {
    pub(crate) fn new(interactions: &Interactions) -> Self {
        let timeline = |user| {
            let pairs = interactions.pairs_of(user).filter(|pair| pair.first_amount > 0.0);
            let mut events: Vec<_> = pairs
                .map(|pair| Event { item: pair.item, amount: pair.first_amount, time: pair.time })
                .collect();
            sort::by_key(&mut events, |event| event.time);
            events
        };
        let users: Vec<_> = (0..interactions.users().len() as u32).map(timeline).collect();
        let mut popularity = vec![0; interactions.items().len()];
        users.iter().flatten().for_each(|event| popularity[event.item as usize] += 1);
        let mut times: Vec<_> = users.iter().flatten().map(|event| event.time).collect();
        sort::values(&mut times);
        let quantiles = times.iter().copied().step_by(times.len() / QUANTILES + 1).collect();
        Self { users, popularity, quantiles }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[Event]> {
        self.users.iter().map(Vec::as_slice)
    }

    pub(crate) fn of(&self, user: u32) -> &[Event] {
        &self.users[user as usize]
    }

    /// The events that are earlier than `time`. One at that very time is not. Where there are no
    /// times, any `time` above 0 is after them all.
    pub(crate) fn before(&self, user: u32, time: f64) -> &[Event] {
        let events = self.of(user);
        &events[..events.partition_point(|event| event.time < time)]
    }

    /// The share of all events that are later than `time`. Unlike a number of days, it needs no
    /// unit and is robust to an outlying date.
    pub(crate) fn age(&self, time: f64) -> f32 {
        let later = self.quantiles.len() - self.quantiles.partition_point(|&it| it <= time);
        later as f32 / self.quantiles.len().max(1) as f32
    }
}

/// Each item with its share of a history, which sum to 1. An item counts for a little more if its
/// amount is large, and for half once `half_life` later ones follow it.
pub(crate) fn shares(history: &[Event], half_life: f32) -> Vec<(u32, f32)> {
    let (mut shares, mut later) = (Vec::with_capacity(history.len()), 0.0);
    for moment in history.chunk_by(|a, b| a.time == b.time).rev() {
        let recency = half_life / (half_life + later);
        shares.extend(moment.iter().map(|it| (it.item, recency * it.amount.sqrt().sqrt())));
        later += moment.len() as f32;
    }
    let total: f32 = shares.iter().map(|share| share.1).sum();
    shares.iter_mut().for_each(|share| share.1 /= total);
    shares
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Log, Repeats};

    #[test]
    fn the_past_has_no_later_row_and_none_of_the_same_moment() {
        let mut log = Log::default();
        let rows = [("a", 1.0, 1.0), ("b", 1.0, 2.0), ("c", 1.0, 2.0), ("a", 50.0, 3.0)];
        for (item, amount, time) in rows {
            log.add("u", item, amount, Some(time)).unwrap();
        }
        let timelines = Timelines::new(&log.finish(Repeats::Add).unwrap());
        let past: Vec<_> = timelines.before(0, 2.0).iter().map(|it| (it.item, it.amount)).collect();
        assert_eq!(past, [(0, 1.0)]);
        assert_eq!(shares(timelines.of(0), 2.0), [(1, 0.4), (2, 0.4), (0, 0.2)]);
    }
}
