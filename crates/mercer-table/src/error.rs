use mercer_data::Place;

/// The most categories in one column.
pub const MAX_CATEGORIES: usize = 100_000;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table cannot be used. Its text is fit to show to a user.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The text leaves out the place, so that a caller can put the file's name before it.
    #[error("column {column:?}: {cell:?} {fault}")]
    Cell { place: Place, column: String, cell: String, fault: Fault },
    #[error("it has no column {name:?}; its columns are {known}")]
    NoColumn { name: String, known: String },
    #[error("it lacks {0}, which the model needs")]
    MissingColumns(String),
    #[error("its lists in column {0:?} are longer than those of the training data")]
    LongerLists(String),
    #[error("it has no header, and {found} columns where the training data had {expected}")]
    Width { found: usize, expected: usize },
    #[error("its commas could separate its cells, or be decimal marks as they were in training")]
    UnclearSeparator,
    #[error("column {0:?} is given two uses")]
    TwoUses(String),
    #[error("column {0:?} has more categories than the limit of {MAX_CATEGORIES}")]
    ManyCategories(String),
    #[error("no row has a value in column {0:?}")]
    NoTarget(String),
    #[error("no column is left to learn from: {0}")]
    NoFeatures(String),
    #[error("the mean of column {0:?} is not finite")]
    MeanNotFinite(String),
    #[error("its columns differ in length, or from their names in number")]
    Shape,
    #[error("its columns were not typed for this encoding")]
    OtherTable,
}

/// What is wrong with a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    #[error("is not a number")]
    NotANumber,
    #[error("is not a date")]
    NotADate,
    #[error("is not a duration")]
    NotADuration,
    #[error("has no percent sign, in a column of percentages")]
    NoPercent,
    #[error("has a percent sign, in a column that is not of percentages")]
    Percent,
    #[error("is in another currency than its column")]
    OtherCurrency,
    #[error("is a number, and could be any of several codes that differ in their zeros")]
    UnclearCode,
    #[error("has another decimal mark than the rest")]
    OtherDecimal,
    #[error("has its day and month in another order than the rest")]
    OtherOrder,
    #[error("could have a decimal mark, or a mark between thousands")]
    UnclearDecimal,
    #[error("could have its day or its month first")]
    UnclearOrder,
    #[error("is missing, and every row needs one")]
    Missing,
}

/// The first few of `names`, quoted.
pub(crate) fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const SHOWN: usize = 30;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| format!("{:?}", cut(name))).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `text`, short enough to quote.
pub(crate) fn cut(text: &str) -> String {
    text.char_indices().nth(48).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}
