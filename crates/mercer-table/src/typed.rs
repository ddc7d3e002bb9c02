//! A table whose columns have their types and roles.

use std::fmt;

use mercer_data::{Labels, Places, SplitConstraints};
use serde::{Deserialize, Serialize};

use crate::Quote;
use crate::categories::Categories;
use crate::cell::Style;
use crate::documents::Documents;
use crate::numeric::Unit;
use crate::sign::Sign;

/// Why a column is no feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Target,
    Weight,
    Group,
    Time,
    Ignored,
    Identifier,
    Constant,
    Empty,
    Index,
    Nested,
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Target => "the target",
            Self::Weight => "the rows' weights",
            Self::Group => "the groups that splits keep whole",
            Self::Time => "the time that orders splits",
            Self::Ignored => "left out, as asked",
            Self::Identifier => "left out: like an ID, it mostly differs from row to row",
            Self::Constant => "left out: the same in every row",
            Self::Empty => "left out: empty",
            Self::Index => "left out: a data frame's index",
            Self::Nested => "left out: maps, or lists that differ in length",
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Numbers {
    pub(crate) unit: Unit,
    pub(crate) style: Option<Style>,
    pub(crate) sign: Sign,
    /// NaN is a missing cell.
    pub(crate) values: Vec<f64>,
}

/// A column whose cells have been read.
#[derive(Clone, Debug)]
pub(crate) enum Parsed {
    Numeric(Numbers),
    Categorical(Categories),
    Text(Documents),
    Dropped(Role),
}

/// What else is remembered of a column's spelling.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) sign: Sign,
    /// That of a target whose cells were read as numbers.
    pub(crate) target_unit: Option<Unit>,
    /// The spellings that were taken for others, in words.
    pub(crate) merges: String,
}

impl Note {
    pub(crate) fn of(column: &Parsed) -> Self {
        match column {
            Parsed::Numeric(found) => Self { sign: found.sign.clone(), ..Self::default() },
            Parsed::Categorical(it) => Self { merges: it.merges.to_string(), ..Self::default() },
            Parsed::Text(_) | Parsed::Dropped(_) => Self::default(),
        }
    }
}

/// What a later table is read by, besides its own cells.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub(crate) names: Vec<String>,
    /// For each column, the unit that follows its numbers.
    pub(crate) suffixes: Vec<Option<String>>,
    pub(crate) has_header: bool,
    pub(crate) separator: Option<char>,
    pub(crate) missing: Option<Vec<String>>,
    pub(crate) target: Option<usize>,
    pub(crate) target_style: Option<Style>,
    pub(crate) weight: Option<usize>,
}

/// A table whose columns have their types and roles.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Typed {
    pub(crate) layout: Layout,
    pub(crate) columns: Vec<Parsed>,
    pub(crate) notes: Vec<Note>,
    pub(crate) quote: Option<Quote>,
    pub(crate) rows: usize,
    /// The target. Numbers are spelled as Rust parses them, and in training each class in one way.
    pub labels: Option<Labels>,
    /// The sample weights.
    pub weights: Option<Vec<f64>>,
    /// The columns of groups and of times.
    pub constraints: SplitConstraints,
    /// How many rows were skipped for having no target.
    pub skipped: usize,
    /// Where each of the other rows stood.
    pub places: Places,
}

impl Typed {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }
}
