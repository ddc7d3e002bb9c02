//! Counts the cells of later tables that training had no example of.

use std::collections::BTreeMap;

use crate::Encoding;
use crate::categories::MISSING;
use crate::cell::is_missing_to_pandas;
use crate::encoding::Transform;
use crate::error::cut;
use crate::typed::Parsed;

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
}

impl Warnings {
    /// The unseen categories and the missing values in words, one message for each column.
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
        unseen.chain(missing).collect()
    }

    /// Counts `column`, which stands for training's column number `own`.
    pub(crate) fn count(&mut self, encoding: &Encoding, own: usize, column: &Parsed) {
        let name = &encoding.layout.names[own];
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
}
