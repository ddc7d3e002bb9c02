//! Who took what: a sparse matrix of users by items, in compressed rows.

use crate::Ids;

/// Each user's items, with their amounts and perhaps their times. A [`Log`](crate::Log) makes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Interactions {
    users: Ids,
    items: Ids,
    /// User u has the entries from `starts[u]` up to `starts[u + 1]`.
    starts: Vec<usize>,
    indices: Vec<u32>,
    amounts: Vec<f32>,
    times: Option<Vec<f64>>,
}

/// One user's part of the [`Interactions`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct History<'a> {
    /// The indices of the items, rising, each once.
    pub items: &'a [u32],
    /// How much of each: finite and not negative. 0 is an item that was shown and not taken.
    pub amounts: &'a [f32],
    /// When the user first met each.
    pub times: Option<&'a [f64]>,
}

impl Interactions {
    /// From entries of user, item, amount and time, in order of user and then of item.
    pub(crate) fn from_sorted(
        users: Ids,
        items: Ids,
        entries: impl Iterator<Item = (u32, u32, f32, f64)>,
        has_times: bool,
    ) -> Self {
        let (mut indices, mut amounts) = (Vec::new(), Vec::new());
        let (mut starts, mut times) = (vec![0; users.len() + 1], has_times.then(Vec::new));
        for (user, item, amount, time) in entries {
            starts[user as usize + 1] += 1;
            indices.push(item);
            amounts.push(amount);
            times.iter_mut().for_each(|times| times.push(time));
        }
        (0..users.len()).for_each(|user| starts[user + 1] += starts[user]);
        Self { users, items, starts, indices, amounts, times }
    }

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
        self.indices.len()
    }

    /// Whether the rows came with times.
    pub fn has_times(&self) -> bool {
        self.times.is_some()
    }

    /// The history of the user with this index.
    pub fn of(&self, user: u32) -> History<'_> {
        let range = self.starts[user as usize]..self.starts[user as usize + 1];
        History {
            items: &self.indices[range.clone()],
            amounts: &self.amounts[range.clone()],
            times: self.times.as_ref().map(|times| &times[range]),
        }
    }

    /// Every user's history, by index.
    pub fn histories(&self) -> impl ExactSizeIterator<Item = History<'_>> {
        (0..self.users.len() as u32).map(|user| self.of(user))
    }

    /// The pairs for which `keep(user, item)` is true. Users and items keep their indices, so some
    /// may be left with nothing.
    pub fn filter(&self, mut keep: impl FnMut(u32, u32) -> bool) -> Self {
        let entries = (0..).zip(self.histories()).flat_map(|(user, history)| {
            let time = move |at: usize| history.times.map_or(0.0, |times| times[at]);
            (0..history.items.len())
                .map(move |at| (user, history.items[at], history.amounts[at], time(at)))
        });
        let kept = entries.filter(|&(user, item, ..)| keep(user, item));
        Self::from_sorted(self.users.clone(), self.items.clone(), kept, self.has_times())
    }
}
