//! What a user can say about a table, where its cells do not.

use serde::{Deserialize, Serialize};

/// The decimal separator. The other mark may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// How to read 01/02/2024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DateOrder {
    /// As the first of February.
    DayFirst,
    /// As the second of January.
    MonthFirst,
}

/// What quotes a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quote {
    /// Nothing: a quote is text like any other.
    None,
    /// Double quotes, as in RFC 4180, whatever lies between them.
    Double,
}

/// How a table spells its cells. Whatever is unset is found from the cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conventions {
    /// The spellings of a missing value, in place of `NA`, `?` and the like. An empty cell always is.
    #[doc(alias = "na_values")]
    pub missing: Option<Vec<String>>,
    /// The decimal mark, in columns where it could be either.
    pub decimal: Option<Decimal>,
    /// The order of day and month, in columns where it could be either.
    pub date_order: Option<DateOrder>,
}

/// What the columns are for. Each is named as [`Table::find`](crate::Table::find) takes it.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// The column to predict. Rows that lack it are skipped.
    pub target: Option<String>,
    /// The sample weights: how many times each row counts.
    pub weight: Option<String>,
    /// Groups of rows that every split keeps together.
    pub group: Option<String>,
    /// When each row happened.
    pub time: Option<String>,
    /// Whether that column is a feature too.
    pub keeps_time: bool,
    /// Columns to leave out. An entry of these four lists may hold several, with commas between.
    pub ignore: Vec<String>,
    /// Columns to learn from as numbers or dates, even if they look like identifiers.
    pub numeric: Vec<String>,
    /// Columns to learn from as categories, whatever they hold.
    pub categorical: Vec<String>,
    /// Columns to learn from as free text, by their words and character n-grams.
    pub text: Vec<String>,
    /// How the cells are spelled.
    pub conventions: Conventions,
}
