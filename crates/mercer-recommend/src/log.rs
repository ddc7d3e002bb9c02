//! Rows of user, item, amount and time, as they come.

use foldhash::HashMap;

use crate::interactions::{Pair, Rows};
use crate::{Error, Ids, Interactions, Result};

/// The largest amount in a row.
pub const MAX_AMOUNT: f64 = 1e18;

/// What several rows with the same user and item mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeats {
    /// Their amounts add up, as plays and seconds do.
    #[default]
    Add,
    /// The latest stands, as a rating does. Rows that no time tells apart are averaged.
    Replace,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    user: u32,
    item: u32,
    amount: f64,
    time: f64,
}

/// Gathers rows in any order, to make [`Interactions`] of them.
#[derive(Clone, Debug, Default)]
pub struct Log {
    users: HashMap<String, u32>,
    items: HashMap<String, u32>,
    rows: Vec<Row>,
    has_times: bool,
}

impl Log {
    /// Adds a row. Where there are no amounts, pass 1; an amount of 0 says that the user was only shown
    /// the item. Times are in any one unit, and every row has one or none does.
    pub fn add(&mut self, user: &str, item: &str, amount: f64, time: Option<f64>) -> Result<()> {
        let fault = if !(0.0..=MAX_AMOUNT).contains(&amount) {
            format!("an amount must be from 0 to {MAX_AMOUNT:e}, not {amount}")
        } else if time.is_some_and(|time| !time.is_finite()) {
            "a time must be a finite number".into()
        } else if !self.rows.is_empty() && time.is_some() != self.has_times {
            "some rows have a time and some have none".into()
        } else if self.rows.len() >= u32::MAX as usize {
            format!("there are more than {} rows", u32::MAX)
        } else {
            let (user, item) = (code(&mut self.users, user), code(&mut self.items, item));
            self.has_times = time.is_some();
            self.rows.push(Row { user, item, amount, time: time.unwrap_or(0.0) });
            return Ok(());
        };
        Err(Error::Data(fault))
    }

    /// Merges the rows of each user and item into one, which has the time of the first that is
    /// above 0.
    pub fn finish(mut self, repeats: Repeats) -> Result<Interactions> {
        if self.rows.is_empty() {
            return Err(Error::Data("there are no rows".into()));
        }
        let ((users, user_of), (items, item_of)) = (sorted(self.users), sorted(self.items));
        for row in &mut self.rows {
            (row.user, row.item) = (user_of[row.user as usize], item_of[row.item as usize]);
        }
        self.rows.sort_unstable_by(|a, b| {
            let by_pair = (a.user, a.item).cmp(&(b.user, b.item));
            by_pair.then(a.time.total_cmp(&b.time)).then(a.amount.total_cmp(&b.amount))
        });
        let pairs = self.rows.chunk_by(|a, b| (a.user, a.item) == (b.user, b.item));
        let pairs = pairs.map(|rows| (rows[0].user, merge(rows, repeats)));
        let rows = Rows::new(users.len(), pairs, self.has_times);
        Ok(Interactions { users, items, rows })
    }
}

fn code(codes: &mut HashMap<String, u32>, id: &str) -> u32 {
    codes.get(id).copied().unwrap_or_else(|| {
        let code = codes.len() as u32;
        codes.insert(id.into(), code);
        code
    })
}

/// The IDs, and the index among them of each code.
fn sorted(codes: HashMap<String, u32>) -> (Ids, Vec<u32>) {
    let mut coded: Vec<_> = codes.into_iter().collect();
    coded.sort_unstable();
    let mut index_of = vec![0; coded.len()];
    (0..).zip(&coded).for_each(|(index, (_, code))| index_of[*code as usize] = index);
    (coded.into_iter().map(|(id, _)| id).collect::<Vec<_>>().into(), index_of)
}

/// Of one user's rows of one item, in order of time.
fn merge(rows: &[Row], repeats: Repeats) -> Pair {
    let Row { item, time, .. } = *rows.iter().find(|row| row.amount > 0.0).unwrap_or(&rows[0]);
    let first = &rows[..rows.partition_point(|row| row.time <= time)];
    Pair { item, amount: amount(rows, repeats), time, first_amount: amount(first, repeats) }
}

fn amount(rows: &[Row], repeats: Repeats) -> f32 {
    let total = |rows: &[Row]| rows.iter().map(|row| row.amount).sum::<f64>();
    let latest = &rows[rows.partition_point(|row| row.time < rows[rows.len() - 1].time)..];
    match repeats {
        Repeats::Add => total(rows) as f32,
        Repeats::Replace => (total(latest) / latest.len() as f64) as f32,
    }
}
