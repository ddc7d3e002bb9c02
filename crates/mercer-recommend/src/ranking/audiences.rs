//! Who took each item, and so who is like a user.

use crate::timelines::Timelines;
use crate::top::{Scored, best};

/// Only an item's latest takers are searched, which bounds the cost of a popular one.
const SEARCHED: usize = 1000;
/// The items of a history that are searched, the weightiest first.
const ITEMS: usize = 200;
const NEIGHBOURS: usize = 200;

#[derive(Clone, Copy)]
struct Taker {
    user: u32,
    age: f32,
}

pub(super) struct Audiences {
    /// For each item, the latest first.
    takers: Vec<Vec<Taker>>,
}

impl Audiences {
    pub(super) fn new(timelines: &Timelines) -> Self {
        let sized = timelines.takers.iter().map(|&count| Vec::with_capacity(count as usize));
        let mut takers: Vec<_> = sized.collect();
        for (user, events) in (0..).zip(timelines.iter()) {
            for event in events {
                takers[event.item as usize].push(Taker { user, age: timelines.age(event.time) });
            }
        }
        takers.iter_mut().for_each(|takers| takers.sort_by(|a, b| a.age.total_cmp(&b.age)));
        Self { takers }
    }

    /// How many took the item in the `span` of ages that ends at `age`.
    pub(super) fn lately(&self, item: u32, age: f32, span: f32) -> usize {
        let takers = &self.takers[item as usize];
        takers.partition_point(|it| it.age < age + span) - takers.partition_point(|it| it.age < age)
    }

    /// The other users whose items have the largest cosine with these `shares`, where a rare item
    /// in common counts for more than a popular one. Each `Scored` holds a user.
    pub(super) fn neighbours(
        &self,
        timelines: &Timelines,
        user: u32,
        shares: &[(u32, f32)],
    ) -> Vec<Scored> {
        let weighted = shares.iter().map(|&(item, share)| Scored {
            item,
            score: share * (self.takers[item as usize].len() as f32).powf(-0.25),
        });
        let weighted = best(weighted.collect(), ITEMS);
        let length = weighted.iter().map(|it| it.score * it.score).sum::<f32>().sqrt();
        let (mut overlaps, mut met) = (vec![0.0; timelines.iter().len()], Vec::new());
        for Scored { item, score } in weighted {
            for taker in self.takers[item as usize].iter().take(SEARCHED) {
                let overlap = &mut overlaps[taker.user as usize];
                if *overlap == 0.0 && taker.user != user {
                    met.push(taker.user);
                }
                *overlap += score / length;
            }
        }
        let cosine = |other: u32| {
            let score = overlaps[other as usize] / (timelines.of(other).len() as f32).sqrt();
            Scored { item: other, score }
        };
        best(met.into_iter().map(cosine).collect(), NEIGHBOURS)
    }
}
