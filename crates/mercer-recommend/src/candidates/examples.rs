//! The generator's examples: a user's past at some moment, and a few of the items that came next.

use crate::timelines::{Event, HALF_LIFE, Timelines, shares};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};

/// The most labels of one example.
const LABELS: usize = 10;
/// The share of a history that is hidden from the generator.
const DROPOUT: f32 = 0.3;

pub(super) struct Example {
    /// The items that the user had by then.
    pub(super) known: Vec<u32>,
    /// Those that dropout left, with their shares.
    pub(super) history: Vec<(u32, f32)>,
    pub(super) age: f32,
    pub(super) labels: Vec<u32>,
}

/// The users of an epoch's examples. One with n items has about √n, so that a few heavy users do
/// not speak for all.
pub(super) fn users(timelines: &Timelines) -> Vec<u32> {
    let able = (0..).zip(timelines.iter()).filter(|(_, events)| events.len() > 1);
    able.flat_map(|(user, events)| std::iter::repeat_n(user, events.len().isqrt())).collect()
}

impl Example {
    /// The user has at least two events. Those of one moment are never each other's past, unless
    /// that is all of them: they are then a set, of which a fifth stands for what comes next.
    pub(super) fn draw(timelines: &Timelines, user: u32, random: &mut Xoshiro256PlusPlus) -> Self {
        let events = timelines.of(user);
        let (first, last) = (events[0].time, events[events.len() - 1].time);
        let mut shuffled: Vec<Event>;
        let (past, next) = if first == last {
            shuffled = events.to_vec();
            shuffled.shuffle(random);
            shuffled.split_at(events.len() - events.len().div_ceil(5))
        } else {
            let start = events.partition_point(|event| event.time == first);
            let past =
                timelines.before(user, events[random.random_range(start..events.len())].time);
            // The horizon ends with a whole moment, as nothing but IDs orders the items of one.
            let reach = past.len() + LABELS + past.len() / 4;
            let horizon = events[reach.min(events.len() - 1)].time;
            (past, &events[past.len()..events.partition_point(|event| event.time <= horizon)])
        };
        let mut history = shares(past, HALF_LIFE);
        let spared = history.choose(random).copied();
        history.retain(|&share| Some(share) == spared || random.random::<f32>() >= DROPOUT);
        Self {
            known: past.iter().map(|event| event.item).collect(),
            history,
            age: timelines.age(next[0].time),
            labels: next.sample(random, LABELS).map(|event| event.item).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::{Log, Repeats};

    #[test]
    fn every_label_is_later_than_the_whole_history() {
        // Items have their times in threes, and in the opposite order to their IDs.
        let (mut log, time) = (Log::default(), |item: u32| 99 - item / 3);
        for item in 0..60 {
            log.add("u", &format!("{item:02}"), 1.0, Some(time(item).into())).unwrap();
        }
        let timelines = Timelines::new(&log.finish(Repeats::Add).unwrap());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..200 {
            let Example { known, history, labels, .. } = Example::draw(&timelines, 0, &mut random);
            let past = history.iter().map(|share| share.0).chain(known).map(time).max();
            assert!(!history.is_empty() && past < labels.into_iter().map(time).min());
        }
    }
}
