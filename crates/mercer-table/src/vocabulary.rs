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

/// Ways to find a category. Each is built when it is first needed.
#[derive(Clone, Debug, Default)]
struct Index {
    by_name: OnceLock<HashMap<String, Match>>,
    by_exact_key: OnceLock<HashMap<String, Match>>,
    by_key: OnceLock<HashMap<String, Match>>,
    by_value: OnceLock<HashMap<u64, Match>>,
    /// Whether two categories are one number, as 250.1 and 250.10 are.
    has_codes: OnceLock<bool>,
}

/// Known categories, found again in any letter case, and with or without a full stop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vocabulary {
    names: Vec<String>,
    #[serde(skip)]
    index: Box<Index>,
}

impl Vocabulary {
    /// These categories, in this order.
    pub fn new(names: Vec<String>) -> Self {
        Self { names, index: Box::default() }
    }

    /// The categories.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The position of the category that `cell` spells. Where the categories themselves differ only
    /// in letter case or in zeros, the cell must match in those.
    pub fn find(&self, cell: &str) -> Option<usize> {
        let exact = || {
            let by = || self.by(|name| Some(exact_key(name)));
            self.index.by_exact_key.get_or_init(by).get(&exact_key(cell))
        };
        let loose = || {
            let is_code = self.has_codes() && parse_number(cell).is_some();
            self.by_key().get(&category_key(cell)).filter(|found| found.is_unique && !is_code)
        };
        Some(self.by_name().get(cell).or_else(exact).or_else(loose)?.last)
    }

    /// As [`find`](Self::find), but of several categories that `cell` could spell, takes the last.
    pub(crate) fn find_any(&self, cell: &str) -> Option<usize> {
        Some(self.by_name().get(cell).or_else(|| self.by_key().get(&category_key(cell)))?.last)
    }

    pub(crate) fn find_exactly(&self, name: &str) -> Option<usize> {
        Some(self.by_name().get(name)?.last)
    }

    /// The categories that spell a typed value, as `02134` does the number 2134.
    pub(crate) fn find_value(&self, value: f64) -> Option<Match> {
        let bits = |value: f64| (value + 0.0).to_bits();
        let by_value = self.index.by_value.get_or_init(|| self.by(|name| value_of(name).map(bits)));
        by_value.get(&bits(value)).copied()
    }

    fn by_name(&self) -> &HashMap<String, Match> {
        self.index.by_name.get_or_init(|| self.by(|name| Some(name.into())))
    }

    fn by_key(&self) -> &HashMap<String, Match> {
        self.index.by_key.get_or_init(|| self.by(|name| Some(category_key(name))))
    }

    fn has_codes(&self) -> bool {
        let is_shared =
            |(key, found): (&String, &Match)| !found.is_unique && parse_number(key).is_some();
        *self.index.has_codes.get_or_init(|| self.by_key().iter().any(is_shared))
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
