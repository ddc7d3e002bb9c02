//! What is learnt of one column from the training rows: its mean, its categories or its terms.

use mercer_linalg::sort;
use serde::{Deserialize, Serialize};

use crate::basis::Basis;
use crate::categories::{MISSING, weight_of};
use crate::cell::{Style, is_missing_to_pandas};
use crate::numeric::Unit;
use crate::terms::Terms;
use crate::typed::{Numbers, Parsed, Role};
use crate::{Contents, NumberEncoding, Vocabulary};

/// How one column becomes features. Where training had missing values, an indicator follows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Transform {
    /// The value, with mean imputation. `range` has the least and the greatest in training.
    Numeric {
        unit: Unit,
        style: Option<Style>,
        mean: f64,
        missing: usize,
        range: Option<[f64; 2]>,
        basis: Basis,
    },
    /// A 1 for the category. With no indicator, a missing value is the category `mode`.
    OneHot { known: Vocabulary, mode: usize, missing: usize },
    /// A count or a weight for each term. A missing value has no terms, and no indicator.
    Text(Terms),
    /// No feature.
    Dropped(Role),
}

impl Transform {
    /// With no way to encode `numbers`, nothing is derived.
    pub(crate) fn fit(
        column: &Parsed,
        weights: Option<&[f64]>,
        numbers: Option<NumberEncoding>,
    ) -> Self {
        let counts = |row: &usize| weight_of(*row, weights) > 0.0;
        match column {
            &Parsed::Numeric(Numbers { unit, style, ref values, .. }) => {
                let rows = (0..values.len()).filter(counts);
                let present = rows.clone().filter(|&row| !values[row].is_nan());
                let total: f64 = present.clone().map(|row| weight_of(row, weights)).sum();
                let mean =
                    present.clone().map(|row| weight_of(row, weights) / total * values[row]).sum();
                let missing = rows.filter(|&row| values[row].is_nan()).count();
                let seen = present.map(|row| values[row]);
                let ends = seen.clone().map(|value| [value; 2]);
                let range = ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
                let sorted = || {
                    let mut seen = Vec::from_iter(seen.clone());
                    sort::values(&mut seen);
                    seen
                };
                let basis = numbers.map_or(Basis::PLAIN, |it| Basis::fit(unit, it, &sorted));
                Self::Numeric { unit, style, mean, missing, range, basis }
            }
            Parsed::Categorical(categories) => {
                let seen = categories.names.iter().cloned().zip(categories.totals(weights));
                let (names, totals): (Vec<String>, Vec<f64>) =
                    seen.filter(|seen| seen.1 > 0.0).unzip();
                // pandas reads a category spelled `None` as missing, so that category is imputed.
                let rank = |at: usize| (is_missing_to_pandas(&names[at]), totals[at]);
                let mode = (0..totals.len()).reduce(|a, b| if rank(a) > rank(b) { a } else { b });
                let rows = (0..categories.codes.len()).filter(counts);
                let missing = rows.filter(|&row| categories.codes[row] == MISSING).count();
                Self::OneHot { known: Vocabulary::new(names), mode: mode.unwrap_or(0), missing }
            }
            Parsed::Text(documents) => {
                let rows = Vec::from_iter((0..documents.rows()).filter(counts));
                Self::Text(Terms::fit(documents, &rows, numbers.is_some()))
            }
            &Parsed::Dropped(role) => Self::Dropped(role),
        }
    }

    pub(crate) fn width(&self) -> usize {
        let values = match self {
            Self::Numeric { basis, .. } => basis.width(),
            Self::OneHot { known, .. } => known.names().len(),
            Self::Text(terms) => terms.width(),
            Self::Dropped(_) => 0,
        };
        values + usize::from(self.has_indicator())
    }

    pub(crate) fn has_indicator(&self) -> bool {
        matches!(self, Self::Numeric { missing: 1.., .. } | Self::OneHot { missing: 1.., .. })
    }

    pub(crate) fn describe(&self) -> (Contents, String) {
        let (contents, what, missing, action) = match *self {
            Self::Numeric { unit, style, missing, ref basis, .. } => {
                let what = match (unit, style) {
                    (Unit::Number, Some(Style::Second)) => "numbers, with a decimal comma",
                    (Unit::Number, _) => "numbers",
                    (Unit::Duration, _) => "durations, as days",
                    (Unit::Date, None) => "dates, as days",
                    (Unit::Date, Some(Style::First)) => "dates, day first, as days",
                    (Unit::Date, Some(Style::Second)) => "dates, month first, as days",
                };
                let contents = if unit == Unit::Date { Contents::Dates } else { Contents::Numbers };
                (
                    contents,
                    what.to_owned() + &basis.describe(),
                    missing,
                    "imputed with the mean and flagged",
                )
            }
            Self::OneHot { ref known, missing, .. } => {
                let count = known.names().len();
                let noun = if count == 1 { "category" } else { "categories" };
                (Contents::Categories, format!("{count} {noun}"), missing, "flagged")
            }
            Self::Text(ref terms) => (Contents::Text, terms.describe(), 0, ""),
            Self::Dropped(role) => (Contents::Nothing, role.to_string(), 0, ""),
        };
        (contents, if missing == 0 { what } else { format!("{what}; {missing} missing, {action}") })
    }
}
