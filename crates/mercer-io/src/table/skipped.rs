//! What a reader skips, which a user may want to hear of.

/// Lines or cells that were skipped. In a worksheet, a line is a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skipped {
    /// A title or the like, above the table that starts on this line.
    Above(usize),
    /// Units, on this line under the header.
    Units(usize),
    /// Totals, on this line.
    Totals(usize),
    /// So many more rows of totals or subtotals.
    MoreTotals(usize),
    /// Notes or the like below the table, from this line on.
    Below(usize),
    /// So many blank lines in a table of one column, where they could be missing cells.
    BlankLines(usize),
    /// So many rows of nothing but separators, at the end. Elsewhere they are rows of missing cells.
    EmptyEnd(usize),
    /// So many empty rows, headings and subtotals, among the rows of a worksheet's table.
    Among(usize),
    /// Cells of a worksheet that are in none of its table's columns.
    Outside {
        /// How many.
        count: usize,
        /// The row of the first, from 1.
        row: usize,
        /// Its column, from 1.
        column: usize,
    },
}

impl Skipped {
    /// In words, where a `line` is called so.
    pub fn describe(self, line: &str) -> String {
        match self {
            Self::Above(at) => format!("skipped the text above {line} {at}"),
            Self::Units(at) => format!("skipped {line} {at}, as it holds units"),
            Self::Totals(at) => format!("skipped {line} {at}, as it holds totals"),
            Self::MoreTotals(count) => format!("skipped more {line}s of totals ({count})"),
            Self::Below(at) => format!("skipped the notes from {line} {at} on"),
            Self::BlankLines(count) => {
                format!("skipped blank {line}s ({count}); write a missing cell as NA")
            }
            Self::EmptyEnd(count) => format!("skipped rows of empty cells at the end ({count})"),
            Self::Among(count) => {
                format!("skipped rows within the table that are empty or no data ({count})")
            }
            Self::Outside { count, row, column } => {
                let letters = column_name(column.saturating_sub(1));
                format!("skipped cells outside the table ({count}), such as {letters}{row}")
            }
        }
    }
}

/// The letters of a worksheet's column, which counts from 0.
pub(super) fn column_name(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_name).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
