//! Classes as the user spells them. `+1`, `1` and `1.0` are one class, but `01` and `001` are two,
//! as `1.1` and `1.10` are.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Labels, Merges, parse_number};

/// What classes are sorted by. Numbers come before text.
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

/// How a number is padded: the zeros before it, and the digits after its point.
fn padding(number: &str) -> (usize, usize) {
    let digits = number.trim_start_matches(['+', '-']);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    (whole.len() - whole.trim_start_matches('0').len().max(1).min(whole.len()), fraction.len())
}

/// The sorted classes of some [`Labels`], each under its most frequent spelling.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ClassNames {
    names: Vec<String>,
    #[serde(skip)]
    merges: Merges,
}

impl ClassNames {
    /// Finds the classes, and the class number of each row.
    pub fn of(labels: &Labels) -> (Self, Vec<u32>) {
        let mut counts = HashMap::<&str, usize>::new();
        labels.iter().for_each(|label| *counts.entry(label).or_default() += 1);
        // 1.0 is 1 as a program prints it. Beside 1.5 or 1.00, its zero is part of a code.
        let numerals =
            counts.keys().filter_map(|label| Some((parse_number(label)?, padding(label).1)));
        let mut pointed = numerals.filter(|numeral| numeral.1 > 0).peekable();
        let first = pointed.peek().map(|numeral| numeral.1);
        let has_codes =
            pointed.any(|(value, places)| value.fract() != 0.0 || Some(places) != first);
        let identity = |label| match (key(label), padding(label)) {
            (Key::Text(text), _) => (Key::Text(text), (0, 0)),
            (key, (zeros, places)) => (key, (zeros, if has_codes { places } else { 0 })),
        };
        let mut spellings: Vec<_> = counts
            .into_iter()
            .map(|(label, count)| (identity(label), Reverse(count), label))
            .collect();
        spellings.sort_unstable_by(|a, b| a.partial_cmp(b).expect("keys are finite"));

        let (mut names, mut numbers, mut merges) = (Vec::new(), HashMap::new(), Merges::default());
        for class in spellings.chunk_by(|a, b| a.0 == b.0) {
            numbers.extend(class.iter().map(|spelling| (spelling.2, names.len() as u32)));
            class[1..].iter().for_each(|other| merges.add(other.2, class[0].2));
            names.push(class[0].2.into());
        }
        (Self { names, merges }, labels.iter().map(|label| numbers[label]).collect())
    }

    /// The number of the class that `label` spells. Of classes that are one number, it must have
    /// the zeros of one.
    pub fn number_of(&self, label: &str) -> Option<u32> {
        let wanted = key(label);
        let start = self.names.partition_point(|name| key(name) < wanted);
        let equal = self.names[start..].iter().take_while(|name| key(name) == wanted);
        let offset = match equal.clone().count() {
            1 => 0,
            _ => equal.clone().position(|name| padding(name) == padding(label))?,
        };
        Some((start + offset) as u32)
    }

    /// The names, by class number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The other spellings that [`of`](Self::of) found. They are not saved.
    pub fn merges(&self) -> &Merges {
        &self.merges
    }
}

impl PartialEq for ClassNames {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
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
    fn codes_that_differ_in_their_zeros_stay_apart() {
        let labels = ["1.10", "001", "1.1", "01", "+1", "1", "1.0"].into_iter().collect();
        let classes = ClassNames::of(&labels).0;
        assert_eq!(classes.names(), ["+1", "1.0", "01", "001", "1.1", "1.10"]);
        assert_eq!(classes.merges().to_string(), r#""1" is read as "+1""#);
        let numbers = ["1", "001", "1.10", "1.100"].map(|label| classes.number_of(label));
        assert_eq!(numbers, [Some(0), Some(3), Some(5), None]);
    }

    #[test]
    fn whole_numbers_that_f64_confuses_stay_apart() {
        let labels = ["9007199254740993", "9007199254740992"].into_iter().collect();
        assert_eq!(ClassNames::of(&labels).1, [1, 0]);
    }
}
