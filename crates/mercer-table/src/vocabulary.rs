//! Finds a later table's cell among the categories that training saw.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::OnceLock;

use mercer_data::parse_number;
use serde::{Deserialize, Serialize};

use crate::cell::{Dates, Reading, Style, category_key, duration, exact_key, number};

/// The categories that share a key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    pub(crate) last: usize,
    pub(crate) is_unique: bool,
}

#[derive(Clone, Debug)]
struct Index {
    by_name: HashMap<String, Match>,
    by_exact_key: HashMap<String, Match>,
    by_key: HashMap<String, Match>,
    /// Whether two categories are one number, as 250.1 and 250.10 are.
    has_codes: bool,
}

/// Known categories, found again in any letter case, and with or without a full stop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vocabulary {
    names: Vec<String>,
    #[serde(skip)]
    index: OnceLock<Box<Index>>,
    #[serde(skip)]
    by_value: OnceLock<HashMap<u64, Match>>,
}

impl Vocabulary {
    /// These categories, in this order.
    pub fn new(names: Vec<String>) -> Self {
        Self { names, index: OnceLock::new(), by_value: OnceLock::new() }
    }

    /// The categories.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The position of the category that `cell` spells. Where the categories themselves differ only
    /// in letter case or in zeros, the cell must match in those.
    pub fn find(&self, cell: &str) -> Option<usize> {
        let Index { by_name, by_exact_key, by_key, has_codes } = self.index();
        let loose = || {
            let is_code = *has_codes && parse_number(cell).is_some();
            by_key.get(&category_key(cell)).filter(|found| found.is_unique && !is_code)
        };
        let found = by_name.get(cell).or_else(|| by_exact_key.get(&exact_key(cell)));
        Some(found.or_else(loose)?.last)
    }

    /// As [`find`](Self::find), but of several categories that `cell` could spell, takes the last.
    pub(crate) fn find_any(&self, cell: &str) -> Option<usize> {
        let Index { by_name, by_key, .. } = self.index();
        Some(by_name.get(cell).or_else(|| by_key.get(&category_key(cell)))?.last)
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.index().by_name.contains_key(name)
    }

    /// The categories that spell a typed value, as `02134` does the number 2134.
    pub(crate) fn find_value(&self, value: f64) -> Option<Match> {
        let bits = |value: f64| (value + 0.0).to_bits();
        let by_value = self.by_value.get_or_init(|| self.by(|name| value_of(name).map(bits)));
        by_value.get(&bits(value)).copied()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let by_key = self.by(|name| Some(category_key(name)));
            Box::new(Index {
                by_name: self.by(|name| Some(name.into())),
                by_exact_key: self.by(|name| Some(exact_key(name))),
                has_codes: (by_key.iter())
                    .any(|(key, found)| !found.is_unique && parse_number(key).is_some()),
                by_key,
            })
        })
    }

    fn by<K: Eq + Hash>(&self, key: impl Fn(&str) -> Option<K>) -> HashMap<K, Match> {
        let mut matches = HashMap::new();
        for (last, name) in self.names.iter().enumerate() {
            if let Some(key) = key(name) {
                let is_unique = !matches.contains_key(&key);
                matches.insert(key, Match { last, is_unique });
            }
        }
        matches
    }
}

/// The value that `name` clearly spells.
fn value_of(name: &str) -> Option<f64> {
    let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(name));
    let formatted = || match number(name).or_else(|| Dates::default().read(name))? {
        Reading::Either(_) => None,
        reading => Some(reading.value(Style::First)),
    };
    (truth.map(|truth| truth as f64).or_else(|| parse_number(name)))
        .or_else(formatted)
        .or_else(|| duration(name))
}
