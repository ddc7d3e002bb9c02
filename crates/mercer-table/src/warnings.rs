//! Counts the cells of later tables that training had no example of.

use std::collections::BTreeMap;

use crate::Encoding;
use crate::categories::MISSING;
use crate::cell::is_missing_to_pandas;
use crate::error::cut;
use crate::numeric::Unit;
use crate::transform::Transform;
use crate::typed::{Numbers, Parsed};

/// Cells that training had no example of, counted by column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Warnings {
    /// Cells of an unseen category, and one such category. Their one-hot features are all 0.
    pub unseen: BTreeMap<String, (usize, String)>,
    /// Missing values in a column that had none. They are imputed with the mean or the mode.
    pub missing: BTreeMap<String, usize>,
    /// A category that pandas reads as missing, where training had missing values too, and these rows
    /// have those but not the category. If pandas read them, some of those were that category.
    pub conflated: BTreeMap<String, String>,
    /// Values far outside the range of training, and where the first lies.
    pub far: BTreeMap<String, (usize, String)>,
}

impl Warnings {
    /// The unseen categories, and the missing and the far values, in words, one message for each column.
    pub fn messages(&self) -> Vec<String> {
        let rows = |name, count: &usize| {
            format!("column {name:?}: {count} {}", if *count == 1 { "row" } else { "rows" })
        };
        let unseen = self.unseen.iter().map(|(name, (count, example))| {
            let action = "taken as none of the known ones";
            format!("{} with an unseen category, such as {example:?}, {action}", rows(name, count))
        });
        let missing = self.missing.iter().map(|(name, count)| {
            rows(name, count)
                + " with a missing value, imputed from the training data, which had none"
        });
        let far = self.far.iter().map(|(name, (count, example))| {
            format!("{} far outside the range of the training data{example}", rows(name, count))
        });
        unseen.chain(missing).chain(far).collect()
    }

    /// Counts `column`, which stands for training's column number `own`.
    pub(crate) fn count(&mut self, encoding: &Encoding, own: usize, column: &Parsed) {
        let name = &encoding.layout.names[own];
        if let (&Transform::Numeric { range: Some(range), .. }, Parsed::Numeric(found)) =
            (&encoding.transforms[own], column)
        {
            self.count_far(name, range, found);
        }
        let missing = match (&encoding.transforms[own], column) {
            (Transform::Numeric { missing: 0, .. }, Parsed::Numeric(found)) => {
                found.values.iter().filter(|value| value.is_nan()).count()
            }
            (Transform::OneHot { known, missing, mode }, Parsed::Categorical(found)) => {
                let spellings = found.names.iter().zip(found.totals(None));
                let unseen = spellings.filter(|seen| encoding.find(known, seen.0).is_none());
                for (spelling, cells) in unseen {
                    self.unseen.entry(name.into()).or_insert((0, cut(spelling))).0 +=
                        cells as usize;
                }
                let count = found.codes.iter().filter(|&&code| code == MISSING).count();
                let names = known.names().iter().filter(|_| count > 0);
                let words: Vec<_> = names.filter(|name| is_missing_to_pandas(name)).collect();
                match words[..] {
                    [word, ..] if *missing > 0 && !found.names.contains(word) => {
                        self.conflated.insert(name.into(), word.clone());
                        0
                    }
                    // The missing values are that category.
                    [only] if known.names().get(*mode) == Some(only) => 0,
                    _ if *missing > 0 => 0,
                    _ => count,
                }
            }
            _ => 0,
        };
        if missing > 0 {
            *self.missing.entry(name.into()).or_default() += missing;
        }
    }

    fn count_far(&mut self, name: &str, [least, most]: [f64; 2], found: &Numbers) {
        /// In widths of the range. A long tail often passes its end by one or two.
        const FAR: f64 = 3.0;
        let reach = FAR * (most - least);
        let mut far = found.values.iter().filter(|&&it| it < least - reach || it > most + reach);
        let Some(&first) = far.next().filter(|_| reach > 0.0) else { return };
        let example = || match found.unit {
            Unit::Number => format!(" ({least} to {most}), such as {first}"),
            _ => format!(", such as by {:.0} days", (least - first).max(first - most)),
        };
        self.far.entry(name.into()).or_insert_with(|| (0, example())).0 += 1 + far.count();
    }
}
