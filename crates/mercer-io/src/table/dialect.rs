use mercer_table::Quote;

/// The names that a column to predict commonly has.
pub const USUAL_TARGETS: [&str; 3] = ["target", "label", "class"];

/// How a file lays out its table. Whatever is unset is found from its first lines.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    /// The ASCII character between cells. A space stands for any run of spaces and tabs.
    pub separator: Option<u8>,
    /// One more to try besides the usual, if that is unset.
    pub likely_separator: Option<u8>,
    /// Whether the `separator` is written twice, as in MovieLens's `1::1193::5`.
    pub is_doubled: bool,
    /// What a `"` at the start of a cell is. By default it opens a quoted cell, but one that holds
    /// what look like whole rows is an error.
    pub quote: Option<Quote>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// How many lines stand above the table.
    pub skip: Option<usize>,
    /// A name such as `windows-1252`, for text with no byte-order mark. UTF-8 by default.
    pub encoding: Option<String>,
    /// A workbook's sheet, by its name or its number from 1. By default the first that is visible
    /// and not empty. Other files ignore this.
    pub sheet: Option<String>,
    /// What the caller knows already, which settles unclear cases.
    pub expected: Expected,
}

/// What a caller expects of a file.
#[derive(Clone, Debug, Default)]
pub enum Expected {
    /// A table, or any other data.
    #[default]
    Anything,
    /// A table whose header is likely to have some of these names.
    Names(Vec<String>),
    /// A table that is likely to have no header.
    NoHeader,
}
