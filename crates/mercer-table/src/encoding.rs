//! What the training rows teach about each column: its categories, and what fills a gap.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::amounts::Unit;
use crate::categories::{MISSING, weight_of};
use crate::cell::{Style, is_missing_to_pandas};
use crate::sign::Sign;
use crate::typed::{Amounts, Layout, Parsed};
use crate::{Role, Typed, Vocabulary};

/// How one column becomes features. Where training had gaps, one more feature flags them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Rule {
    /// The value, or the mean for a gap.
    Amount {
        unit: Unit,
        style: Option<Style>,
        mean: f64,
        gaps: usize,
    },
    /// A 1 for the category. A gap with no flag counts as the category `fill`.
    Dummies {
        known: Vocabulary,
        fill: usize,
        gaps: usize,
    },
    LeftOut(Role),
}

impl Rule {
    fn fit(column: &Parsed, weights: Option<&[f64]>) -> Self {
        let counts = |row: &usize| weight_of(*row, weights) > 0.0;
        match column {
            &Parsed::Amounts(Amounts { unit, style, ref values, .. }) => {
                let rows = (0..values.len()).filter(counts);
                let present = rows.clone().filter(|&row| !values[row].is_nan());
                let total: f64 = present.clone().map(|row| weight_of(row, weights)).sum();
                let mean = present.map(|row| weight_of(row, weights) / total * values[row]).sum();
                let gaps = rows.filter(|&row| values[row].is_nan()).count();
                Self::Amount { unit, style, mean, gaps }
            }
            Parsed::Categories(categories) => {
                let seen = categories.names.iter().cloned().zip(categories.totals(weights));
                let (names, totals): (Vec<String>, Vec<f64>) =
                    seen.filter(|seen| seen.1 > 0.0).unzip();
                // pandas reads a category spelled `None` as a gap, so that is what a gap is then.
                let rank = |at: usize| (is_missing_to_pandas(&names[at]), totals[at]);
                let fill = (0..totals.len())
                    .map(|at| (rank(at), at))
                    .reduce(|a, b| if a > b { a } else { b });
                let rows = (0..categories.codes.len()).filter(counts);
                let gaps = rows.filter(|&row| categories.codes[row] == MISSING).count();
                Self::Dummies {
                    known: Vocabulary::new(names),
                    fill: fill.map_or(0, |fill| fill.1),
                    gaps,
                }
            }
            &Parsed::LeftOut(role) => Self::LeftOut(role),
        }
    }

    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Amount { gaps, .. } => 1 + usize::from(*gaps > 0),
            Self::Dummies { known, gaps, .. } => known.names().len() + usize::from(*gaps > 0),
            Self::LeftOut(_) => 0,
        }
    }

    fn contents(&self) -> Contents {
        match self {
            Self::Amount { unit: Unit::Number | Unit::Duration, .. } => Contents::Numbers,
            Self::Amount { unit: Unit::Date, .. } => Contents::Dates,
            Self::Dummies { .. } => Contents::Categories,
            Self::LeftOut(_) => Contents::Nothing,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Amount { unit, style, gaps, .. } => {
                let what = match (unit, style) {
                    (Unit::Number, Some(Style::Second)) => "numbers, with a decimal comma",
                    (Unit::Number, _) => "numbers",
                    (Unit::Duration, _) => "durations, as days",
                    (Unit::Date, None) => "dates, as days",
                    (Unit::Date, Some(Style::First)) => "dates, day first, as days",
                    (Unit::Date, Some(Style::Second)) => "dates, month first, as days",
                };
                match gaps {
                    0 => what.into(),
                    _ => format!("{what}; {gaps} missing, filled with the mean and flagged"),
                }
            }
            Self::Dummies { known, gaps, .. } => {
                let count = known.names().len();
                let what =
                    format!("{count} {}", if count == 1 { "category" } else { "categories" });
                if *gaps == 0 { what } else { format!("{what}; {gaps} missing, flagged") }
            }
            Self::LeftOut(role) => role.to_string(),
        }
    }
}

/// What else is remembered of a column's spelling.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) sign: Sign,
    /// That of a target whose cells were read as amounts.
    pub(crate) target_unit: Option<Unit>,
    /// The spellings that were taken for others, in words.
    pub(crate) merges: String,
}

impl Note {
    fn of(column: &Parsed) -> Self {
        match column {
            Parsed::Amounts(found) => Self { sign: found.sign.clone(), ..Self::default() },
            Parsed::Categories(found) => {
                Self { merges: found.merges.to_string(), ..Self::default() }
            }
            Parsed::LeftOut(_) => Self::default(),
        }
    }

    fn describe(&self) -> String {
        let unit =
            if self.target_unit == Some(Unit::Duration) { ": durations, as days" } else { "" };
        format!("{unit}{}{}", if self.merges.is_empty() { "" } else { "; " }, self.merges)
    }
}

/// One of the user's columns, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The column's name.
    pub name: String,
    /// Its features, of which a column that is left out has none.
    pub features: Range<usize>,
    /// What it was taken for.
    pub contents: Contents,
    /// The same in words, with what was done about its gaps and its spellings.
    pub description: String,
}

/// What a column's features hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Its value, and then any flag for a gap.
    Numbers,
    /// The same, in days since the start of 1970.
    Dates,
    /// A dummy variable for each category, and then any flag for a gap.
    Categories,
    /// It has no features.
    Nothing,
}

mercer_data::checked_serde! {
    /// How each column of a table becomes features.
    #[derive(Clone, Debug)]
    pub struct Encoding {
        pub(crate) layout: Layout,
        pub(crate) rules: Vec<Rule>,
        pub(crate) notes: Vec<Note>,
        /// Whether it was fitted as an [`EncodingV1`](crate::EncodingV1).
        pub(crate) is_version_1: bool,
    }
}

impl Encoding {
    /// Learns from the rows of `table`. One of weight 2 counts twice, and one of weight 0 not at all.
    pub fn fit(table: &Typed, weights: Option<&[f64]>) -> Self {
        let rules = table.columns.par_iter().map(|column| Rule::fit(column, weights)).collect();
        let mut notes: Vec<_> = table.columns.iter().map(Note::of).collect();
        if let Some(target) = table.layout.target {
            notes[target] = table.target_note.clone();
        }
        Self { layout: table.layout.clone(), rules, notes, is_version_1: false }
    }

    /// The position of the category that `cell` spells.
    pub(crate) fn find(&self, known: &Vocabulary, cell: &str) -> Option<usize> {
        if self.is_version_1 { known.find_any(cell) } else { known.find(cell) }
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.rules.iter().map(Rule::width).sum()
    }

    /// Whether any column holds categories.
    pub fn has_dummies(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule, Rule::Dummies { .. }))
    }

    /// The names in the training table's header, if it had one.
    pub fn header(&self) -> Option<&[String]> {
        self.layout.has_header.then_some(&self.layout.names)
    }

    /// The name of the column that was predicted.
    pub fn target(&self) -> Option<&str> {
        self.layout.names.get(self.layout.target?).map(String::as_str)
    }

    /// Every column of the training table, in order.
    pub fn sources(&self) -> Vec<Source> {
        let mut end = 0;
        let source = |((name, rule), note): ((&String, &Rule), &Note)| {
            end += rule.width();
            let features = end - rule.width()..end;
            Source {
                name: name.clone(),
                features,
                contents: rule.contents(),
                description: rule.describe() + &note.describe(),
            }
        };
        self.layout.names.iter().zip(&self.rules).zip(&self.notes).map(source).collect()
    }

    /// A name for each feature: `age`, `age is missing`, `city=Oslo`.
    pub fn feature_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (name, rule) in self.layout.names.iter().zip(&self.rules) {
            let end = names.len() + rule.width();
            match rule {
                Rule::Amount { .. } => names.push(name.clone()),
                Rule::Dummies { known, .. } => {
                    names.extend(known.names().iter().map(|known| format!("{name}={known}")));
                }
                Rule::LeftOut(_) => {}
            }
            names.resize(end, format!("{name} is missing"));
        }
        names
    }

    /// Whether its parts agree, as they do unless it came from a forged file.
    pub fn is_consistent(&self) -> bool {
        let (Layout { names, target, weight, .. }, rules) = (&self.layout, &self.rules);
        let is_sound = |rule: &Rule| match rule {
            Rule::Amount { mean, .. } => mean.is_finite(),
            Rule::Dummies { fill, .. } => *fill < rule.width(),
            Rule::LeftOut(_) => true,
        };
        names.len() == rules.len()
            && names.len() == self.notes.len()
            && target.iter().chain(weight).all(|&at| at < names.len())
            && rules.iter().all(is_sound)
    }
}
