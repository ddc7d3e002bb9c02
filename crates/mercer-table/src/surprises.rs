//! Counts the cells of later tables that training had no example of.

use std::collections::BTreeMap;

use crate::Encoding;
use crate::categories::MISSING;
use crate::cell::is_missing_to_pandas;
use crate::encoding::Rule;
use crate::error::cut;
use crate::typed::Parsed;

/// Cells that training had no example of, counted by column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Surprises {
    /// Cells of a category that training never saw, and one such category. Their dummies are all 0.
    pub unseen: BTreeMap<String, (usize, String)>,
    /// Missing cells in a column that had none. They take the mean, or the commonest category.
    pub gaps: BTreeMap<String, usize>,
    /// A category that pandas reads as missing, where training had gaps as well, and these rows
    /// have gaps but not the category. If pandas read them, some of the gaps were that category.
    pub conflated: BTreeMap<String, String>,
}

impl Surprises {
    /// Counts `column`, which stands for training's column number `own`.
    pub(crate) fn count(&mut self, encoding: &Encoding, own: usize, column: &Parsed) {
        let name = &encoding.layout.names[own];
        let gaps = match (&encoding.rules[own], column) {
            (Rule::Amount { gaps: 0, .. }, Parsed::Amounts(found)) => {
                found.values.iter().filter(|value| value.is_nan()).count()
            }
            (Rule::Dummies { known, gaps, fill }, Parsed::Categories(found)) => {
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
                    [word, ..] if *gaps > 0 && !found.names.contains(word) => {
                        self.conflated.insert(name.into(), word.clone());
                        0
                    }
                    // The gaps are that category.
                    [only] if known.names().get(*fill) == Some(only) => 0,
                    _ if *gaps > 0 => 0,
                    _ => count,
                }
            }
            _ => 0,
        };
        if gaps > 0 {
            *self.gaps.entry(name.into()).or_default() += gaps;
        }
    }
}
