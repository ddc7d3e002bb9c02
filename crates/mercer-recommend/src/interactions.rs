//! User-item interactions: a sparse matrix of users by items, in compressed rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Error, Ids, Result};

/// Each user's items, with their amounts and perhaps their times. A [`Log`](crate::Log) makes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Interactions {
    pub(crate) users: Ids,
    pub(crate) items: Ids,
    pub(crate) rows: Rows,
}

/// Model files hold this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rows {
    /// User u has the entries from `starts[u]` up to `starts[u + 1]`.
    starts: Vec<usize>,
    items: Vec<u32>,
    amounts: Vec<f32>,
    /// The times, and the amounts as they stood then.
    dated: Option<(Vec<f64>, Vec<f32>)>,
}

/// One user's rows of one item, merged.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub(crate) item: u32,
    pub(crate) amount: f32,
    /// 0 where there are no times.
    pub(crate) time: f64,
    /// The amount at that time, before later rows added to it or replaced it.
    pub(crate) first_amount: f32,
}

/// One user's part of the [`Interactions`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct History<'a> {
    /// The indices of the items, rising, each once.
    pub items: &'a [u32],
    /// How much of each: finite and not negative. 0 is an item that was only shown (an impression).
    pub amounts: &'a [f32],
    /// When each first had an amount above 0 or, failing that, was first shown.
    pub times: Option<&'a [f64]>,
}

impl History<'_> {
    fn times(&self) -> impl Iterator<Item = f64> {
        self.times.unwrap_or(&[0.0]).iter().copied()
    }

    /// The earliest time, or 0 where there are none.
    pub(crate) fn start(&self) -> f64 {
        self.times().fold(f64::INFINITY, f64::min)
    }

    /// The latest.
    pub(crate) fn end(&self) -> f64 {
        self.times().fold(f64::NEG_INFINITY, f64::max)
    }

    /// The moment at which to predict held-out items that begin at `start`. That is `start`, unless
    /// the whole history has that one time: it is then a set with no order, and all of it counts.
    pub(crate) fn moment_of(&self, start: f64) -> f64 {
        if self.times().all(|time| time == start) { start.next_up() } else { start }
    }

    /// 0 for an item that is not in it.
    pub(crate) fn amount(&self, item: u32) -> f32 {
        self.items.binary_search(&item).map_or(0.0, |at| self.amounts[at])
    }
}

impl Rows {
    /// From each pair with its user, in order of user and then of item.
    pub(crate) fn new(
        users: usize,
        pairs: impl Iterator<Item = (u32, Pair)>,
        has_times: bool,
    ) -> Self {
        let (starts, dated) = (vec![0; users + 1], has_times.then(Default::default));
        let mut rows = Self { starts, dated, ..Self::default() };
        for (user, pair) in pairs {
            rows.starts[user as usize + 1] += 1;
            rows.items.push(pair.item);
            rows.amounts.push(pair.amount);
            rows.dated.iter_mut().for_each(|it| it.extend([(pair.time, pair.first_amount)]));
        }
        (0..users).for_each(|user| rows.starts[user + 1] += rows.starts[user]);
        rows
    }

    /// Whether they could have come from [`new`](Self::new), as those of a file may not have.
    pub(crate) fn check(&self, users: usize, items: usize) -> Result<()> {
        let Self { starts, items: indices, amounts, dated } = self;
        let are_amounts = |amounts: &[f32]| {
            amounts.len() == indices.len() && amounts.iter().all(|it| (0.0..=f32::MAX).contains(it))
        };
        let is_valid = starts.len() == users + 1
            && starts.is_sorted()
            && (starts[0], starts[users]) == (0, indices.len())
            && starts.windows(2).all(|ends| indices[ends[0]..ends[1]].is_sorted_by(|a, b| a < b))
            && indices.iter().all(|&item| (item as usize) < items)
            && are_amounts(amounts)
            && dated.iter().all(|(times, amounts)| {
                are_amounts(amounts)
                    && times.len() == indices.len()
                    && times.iter().all(|time| time.is_finite())
            });
        is_valid.then_some(()).ok_or_else(|| Error::Data("the histories are impossible".into()))
    }

    fn of(&self, user: u32) -> Range<usize> {
        self.starts[user as usize]..self.starts[user as usize + 1]
    }
}

impl Interactions {
    /// The users' IDs.
    pub fn users(&self) -> &Ids {
        &self.users
    }

    /// The items' IDs.
    pub fn items(&self) -> &Ids {
        &self.items
    }

    /// How many pairs of a user and an item there are.
    pub fn pairs(&self) -> usize {
        self.rows.items.len()
    }

    /// Whether the rows came with times.
    pub fn has_times(&self) -> bool {
        self.rows.dated.is_some()
    }

    /// The history of the user with this index.
    pub fn of(&self, user: u32) -> History<'_> {
        let (rows, range) = (&self.rows, self.rows.of(user));
        History {
            items: &rows.items[range.clone()],
            amounts: &rows.amounts[range.clone()],
            times: rows.dated.as_ref().map(|(times, _)| &times[range]),
        }
    }

    /// Every user's history, by index.
    pub fn histories(&self) -> impl ExactSizeIterator<Item = History<'_>> {
        (0..self.users.len() as u32).map(|user| self.of(user))
    }

    /// The pairs for which `keep(user, item)` is true. Users and items keep their indices, so some
    /// may be left with nothing.
    pub fn filter(&self, mut keep: impl FnMut(u32, u32) -> bool) -> Self {
        let users = self.users.len();
        let all = (0..users as u32).flat_map(|user| self.pairs_of(user).map(move |it| (user, it)));
        let kept = all.filter(|(user, pair)| keep(*user, pair.item));
        let rows = Rows::new(users, kept, self.has_times());
        Self { users: self.users.clone(), items: self.items.clone(), rows }
    }

    pub(crate) fn pairs_of(&self, user: u32) -> impl Iterator<Item = Pair> {
        self.rows.of(user).map(|at| {
            let (item, amount) = (self.rows.items[at], self.rows.amounts[at]);
            let (time, first_amount) =
                self.rows.dated.as_ref().map_or((0.0, amount), |it| (it.0[at], it.1[at]));
            Pair { item, amount, time, first_amount }
        })
    }
}
