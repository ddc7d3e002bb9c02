//! Which rows are landmarks.

use mercer_data::input::require;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) enum Landmarks {
    /// Up to so many, drawn uniformly.
    Drawn(usize),
    Rows(Vec<usize>),
}

impl Landmarks {
    /// The landmarks, rising. `first_equal` has, for each row of the data, the first that equals it,
    /// and `rows` are those with weight.
    pub(crate) fn choose(&self, rows: &[u32], first_equal: &[u32], seed: u64) -> Result<Vec<u32>> {
        let mut chosen = match *self {
            Self::Drawn(count) if count >= rows.len() => rows.to_vec(),
            Self::Drawn(count) => {
                let (mut rows, mut is_taken) = (rows.to_vec(), vec![false; first_equal.len()]);
                rows.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
                // A duplicate adds nothing to the span.
                let is_new = |&row: &u32| {
                    !std::mem::replace(&mut is_taken[first_equal[row as usize] as usize], true)
                };
                rows.into_iter().filter(is_new).take(count).collect()
            }
            Self::Rows(ref given) => match given.iter().find(|&&row| row >= first_equal.len()) {
                Some(&row) => return Err(Error::NoSuchLandmark { row, rows: first_equal.len() }),
                None => given.iter().map(|&row| row as u32).collect(),
            },
        };
        require(!chosen.is_empty(), "the number of landmarks", "at least 1", 0.0)?;
        chosen.sort_unstable();
        chosen.dedup();
        Ok(chosen)
    }
}
