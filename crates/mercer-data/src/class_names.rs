//! Classes as the user spells them. `+1`, `1` and `1.0` are one class.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Labels, parse_number};

/// What makes two spellings the same class. Numbers come before text.
#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    /// With the whole number itself, where `f64` may have rounded it: long IDs must stay apart.
    Number(f64, i128),
    Text(&'a str),
}

fn key(label: &str) -> Key<'_> {
    match parse_number(label) {
        Some(value) => Key::Number(value, label.parse().unwrap_or(value as i128)),
        None => Key::Text(label),
    }
}

fn compare(a: &Key<'_>, b: &Key<'_>) -> Ordering {
    a.partial_cmp(b).expect("keys are finite")
}

/// The sorted classes of some [`Labels`], each under its most frequent spelling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassNames(Vec<String>);

impl ClassNames {
    /// Finds the classes, and the class number of each row.
    pub fn of(labels: &Labels) -> (Self, Vec<u32>) {
        let mut counts = HashMap::<&str, usize>::new();
        labels.iter().for_each(|label| *counts.entry(label).or_default() += 1);
        let mut spellings: Vec<_> =
            counts.into_iter().map(|(label, count)| (key(label), Reverse(count), label)).collect();
        spellings.sort_unstable_by(|a, b| compare(&a.0, &b.0).then((a.1, a.2).cmp(&(b.1, b.2))));

        let (mut names, mut numbers) = (Vec::new(), HashMap::new());
        for class in spellings.chunk_by(|a, b| a.0 == b.0) {
            numbers.extend(class.iter().map(|spelling| (spelling.2, names.len() as u32)));
            names.push(class[0].2.into());
        }
        (Self(names), labels.iter().map(|label| numbers[label]).collect())
    }

    /// The number of the class that `label` spells.
    pub fn number_of(&self, label: &str) -> Option<u32> {
        let wanted = key(label);
        let position = self.0.binary_search_by(|name| compare(&key(name), &wanted)).ok()?;
        Some(position as u32)
    }

    /// The names, by class number.
    pub fn names(&self) -> &[String] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_one_class_in_any_spelling() {
        let labels = ["cat", "+1", "10", "1.0", "+1", "-0", "2", "0"].into_iter().collect();
        let (classes, numbers) = ClassNames::of(&labels);
        assert_eq!(classes.names(), ["-0", "+1", "2", "10", "cat"]);
        assert_eq!(numbers, [4, 1, 3, 1, 1, 0, 2, 0]);
        assert_eq!((classes.number_of("1e1"), classes.number_of("dog")), (Some(3), None));
    }

    #[test]
    fn whole_numbers_that_f64_confuses_stay_apart() {
        let labels = ["9007199254740993", "9007199254740992"].into_iter().collect();
        assert_eq!(ClassNames::of(&labels).1, [1, 0]);
    }
}
