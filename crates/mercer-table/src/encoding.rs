//! One-hot encoding and imputation: the categories, means and modes of the training rows.

use std::ops::Range;

use mercer_linalg::threads::par_map;
use serde::{Deserialize, Serialize};

use crate::categories::{MISSING, weight_of};
use crate::cell::{Style, is_missing_to_pandas};
use crate::numeric::Unit;
use crate::sign::Sign;
use crate::table::unique_names;
use crate::typed::{Layout, Note, Numbers, Parsed, Role};
use crate::{Error, Result, Typed, Vocabulary};

/// How one column becomes features. Where training had missing values, an indicator follows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Transform {
    /// The value, with mean imputation.
    Numeric { unit: Unit, style: Option<Style>, mean: f64, missing: usize },
    /// A 1 for the category. With no indicator, a missing value is the category `mode`.
    OneHot { known: Vocabulary, mode: usize, missing: usize },
    /// No feature.
    Dropped(Role),
}

impl Transform {
    fn fit(column: &Parsed, weights: Option<&[f64]>) -> Self {
        let counts = |row: &usize| weight_of(*row, weights) > 0.0;
        match column {
            &Parsed::Numeric(Numbers { unit, style, ref values, .. }) => {
                let rows = (0..values.len()).filter(counts);
                let present = rows.clone().filter(|&row| !values[row].is_nan());
                let total: f64 = present.clone().map(|row| weight_of(row, weights)).sum();
                let mean = present.map(|row| weight_of(row, weights) / total * values[row]).sum();
                let missing = rows.filter(|&row| values[row].is_nan()).count();
                Self::Numeric { unit, style, mean, missing }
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
            &Parsed::Dropped(role) => Self::Dropped(role),
        }
    }

    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Numeric { missing, .. } => 1 + usize::from(*missing > 0),
            Self::OneHot { known, missing, .. } => known.names().len() + usize::from(*missing > 0),
            Self::Dropped(_) => 0,
        }
    }

    fn describe(&self) -> (Contents, String) {
        let (contents, what, missing, action) = match *self {
            Self::Numeric { unit, style, missing, .. } => {
                let what = match (unit, style) {
                    (Unit::Number, Some(Style::Second)) => "numbers, with a decimal comma",
                    (Unit::Number, _) => "numbers",
                    (Unit::Duration, _) => "durations, as days",
                    (Unit::Date, None) => "dates, as days",
                    (Unit::Date, Some(Style::First)) => "dates, day first, as days",
                    (Unit::Date, Some(Style::Second)) => "dates, month first, as days",
                };
                let contents = if unit == Unit::Date { Contents::Dates } else { Contents::Numbers };
                (contents, what.into(), missing, "imputed with the mean and flagged")
            }
            Self::OneHot { ref known, missing, .. } => {
                let count = known.names().len();
                let noun = if count == 1 { "category" } else { "categories" };
                (Contents::Categories, format!("{count} {noun}"), missing, "flagged")
            }
            Self::Dropped(role) => (Contents::Nothing, role.to_string(), 0, ""),
        };
        (contents, if missing == 0 { what } else { format!("{what}; {missing} missing, {action}") })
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
    /// The same in words, with what was done about its missing values and its spellings.
    pub description: String,
}

/// What a column's features hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Its value, and then any missing indicator.
    Numbers,
    /// The same, in days since the start of 1970.
    Dates,
    /// A dummy variable for each category (one-hot), and then any missing indicator.
    Categories,
    /// It has no features.
    Nothing,
}

mercer_data::checked_serde! {
    /// How each column of a table becomes features: one-hot encoding for categories, and mean
    /// imputation with a missing indicator for numbers.
    #[doc(alias("ColumnTransformer", "OneHotEncoder", "SimpleImputer", "get_dummies"))]
    #[derive(Clone, Debug)]
    pub struct Encoding {
        pub(crate) layout: Layout,
        pub(crate) transforms: Vec<Transform>,
        pub(crate) notes: Vec<Note>,
        /// Whether it was fitted as an [`EncodingV1`](crate::EncodingV1).
        pub(crate) is_version_1: bool,
    }
}

impl Encoding {
    /// Learns from the rows of `table`. One of weight 2 counts twice, and one of weight 0 not at all.
    pub fn fit(table: &Typed, weights: Option<&[f64]>) -> Self {
        let transforms = par_map(&table.columns, |column| Transform::fit(column, weights));
        let (layout, notes) = (table.layout.clone(), table.notes.clone());
        Self { layout, transforms, notes, is_version_1: false }
    }

    /// For named columns of plain numbers, one feature each, and then any target. Each column comes
    /// with the mean that imputes its missing values.
    pub fn numeric(columns: &[(String, f64)], target: Option<&str>) -> Result<Self> {
        if let Some((name, _)) = columns.iter().find(|(_, mean)| !mean.is_finite()) {
            return Err(Error::MeanNotFinite(name.clone()));
        }
        let header = columns.iter().map(|(name, _)| name.clone()).chain(target.map(Into::into));
        let names = unique_names(header);
        let (unit, target) = (Unit::Number, target.map(|_| columns.len()));
        let numeric = |&(_, mean): &_| Transform::Numeric { unit, style: None, mean, missing: 0 };
        let mut transforms = Vec::from_iter(columns.iter().map(numeric));
        transforms.resize(names.len(), Transform::Dropped(Role::Target));
        let note = Note { sign: Sign::None, target_unit: None, merges: String::new() };
        let mut notes = vec![note; names.len()];
        target.into_iter().for_each(|at| notes[at].target_unit = Some(unit));
        let layout = Layout { names, has_header: true, target, ..Layout::default() };
        Ok(Self { layout, transforms, notes, is_version_1: false })
    }

    /// The position of the category that `cell` spells.
    pub(crate) fn find(&self, known: &Vocabulary, cell: &str) -> Option<usize> {
        if self.is_version_1 { known.find_any(cell) } else { known.find(cell) }
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.transforms.iter().map(Transform::width).sum()
    }

    /// Whether any column holds categories.
    pub fn has_categories(&self) -> bool {
        self.transforms.iter().any(|transform| matches!(transform, Transform::OneHot { .. }))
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
        let source = |((name, transform), note): ((&String, &Transform), &Note)| {
            end += transform.width();
            let features = end - transform.width()..end;
            let (contents, mut description) = transform.describe();
            if note.target_unit == Some(Unit::Duration) {
                description += ": durations, as days";
            } else if !note.merges.is_empty() {
                description += &format!("; {}", note.merges);
            }
            Source { name: name.clone(), features, contents, description }
        };
        self.layout.names.iter().zip(&self.transforms).zip(&self.notes).map(source).collect()
    }

    /// A name for each feature: `age`, `age is missing`, `city=Oslo`.
    pub fn feature_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (name, transform) in self.layout.names.iter().zip(&self.transforms) {
            let end = names.len() + transform.width();
            match transform {
                Transform::Numeric { .. } => names.push(name.clone()),
                Transform::OneHot { known, .. } => {
                    names.extend(known.names().iter().map(|known| format!("{name}={known}")));
                }
                Transform::Dropped(_) => {}
            }
            names.resize(end, format!("{name} is missing"));
        }
        names
    }

    /// Whether its parts agree, as they do unless it came from a forged file.
    pub fn is_consistent(&self) -> bool {
        let (Layout { names, target, weight, .. }, transforms) = (&self.layout, &self.transforms);
        let is_sound = |transform: &Transform| match transform {
            Transform::Numeric { mean, .. } => mean.is_finite(),
            Transform::OneHot { mode, .. } => *mode < transform.width(),
            Transform::Dropped(_) => true,
        };
        names.len() == transforms.len()
            && names.len() == self.notes.len()
            && target.iter().chain(weight).all(|&at| at < names.len())
            && transforms.iter().all(is_sound)
    }
}
