//! The names of users or of items, and the numbers that stand for them.

use serde::{Deserialize, Serialize};

/// Distinct texts, exactly as written: `007` is not `7`. They are sorted by their bytes, so that an
/// ID's index does not depend on the order of the rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Ids(Vec<String>);

impl From<Vec<String>> for Ids {
    fn from(mut ids: Vec<String>) -> Self {
        ids.sort_unstable();
        ids.dedup();
        Self(ids)
    }
}

impl Ids {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The index of an ID.
    pub fn find(&self, id: &str) -> Option<u32> {
        self.0.binary_search_by(|known| known.as_str().cmp(id)).ok().map(|index| index as u32)
    }

    /// The ID with this index, which must be below [`len`](Self::len).
    pub fn get(&self, index: u32) -> &str {
        &self.0[index as usize]
    }

    /// All of them, by index.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}
