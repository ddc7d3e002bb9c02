//! Each item's users, and so a user's nearest neighbours.

use mercer_linalg::sort;

use crate::timelines::Timelines;
use crate::top::{Scored, best};

/// Only an item's latest users are searched, which bounds the cost of a popular one.
const SEARCHED: usize = 1000;
/// The items of a history that are searched, the weightiest first.
const ITEMS: usize = 200;
const NEIGHBOURS: usize = 200;

#[derive(Clone, Copy)]
struct Interaction {
    user: u32,
    age: f32,
}

pub(super) struct ItemUsers {
    /// For each item, the latest first.
    users: Vec<Vec<Interaction>>,
}

impl ItemUsers {
    pub(super) fn new(timelines: &Timelines) -> Self {
        let sized = timelines.popularity.iter().map(|&count| Vec::with_capacity(count as usize));
        let mut users: Vec<_> = sized.collect();
        for (user, events) in (0..).zip(timelines.iter()) {
            for event in events {
                let age = timelines.age(event.time);
                users[event.item as usize].push(Interaction { user, age });
            }
        }
        users.iter_mut().for_each(|users| sort::by_key(users, |user| user.age));
        Self { users }
    }

    /// How many interactions the item had in the `span` of ages that ends at `age`.
    pub(super) fn recent_count(&self, item: u32, age: f32, span: f32) -> usize {
        let users = &self.users[item as usize];
        users.partition_point(|it| it.age < age + span) - users.partition_point(|it| it.age < age)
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
            score: share * (self.users[item as usize].len() as f32).powf(-0.25),
        });
        let weighted = best(weighted.collect(), ITEMS);
        let length = weighted.iter().map(|it| it.score * it.score).sum::<f32>().sqrt();
        let (mut overlaps, mut met) = (vec![0.0; timelines.iter().len()], Vec::new());
        for Scored { item, score } in weighted {
            for other in self.users[item as usize].iter().take(SEARCHED) {
                let overlap = &mut overlaps[other.user as usize];
                if *overlap == 0.0 && other.user != user {
                    met.push(other.user);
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
