//! Tells a row of totals from a row that only happens to be called `Total`.

use mercer_data::Labels;
use mercer_table::cell::numeric_value;

/// What Excel calls a row of totals, in the commonest languages.
#[rustfmt::skip]
const TOTALS: [&str; 14] = [
    "total", "totals", "grand total", "sum",
    "summe", "gesamt", "ergebnis", "gesamtergebnis",
    "totale", "totaal", "Итого", "合计", "总计", "合計",
];
const STATISTICS: [&str; 8] =
    ["grand total", "average", "mean", "median", "min", "max", "std", "count"];

#[inline(always)]
fn is_among(words: &[&str], cell: &str) -> bool {
    let cell = cell.trim_end_matches(':');
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub(super) fn may_be_totals(first_cell: &str) -> bool {
    is_among(&TOTALS, first_cell)
}

/// Excel calls a group's subtotal `North Total`.
#[inline]
pub(super) fn may_be_subtotal(first_cell: &str) -> bool {
    // Every row is asked, and most start with a number.
    let is_word = first_cell.as_bytes().first().is_some_and(|&byte| byte >= b'A');
    first_cell.ends_with(" Total")
        || (is_word && (may_be_totals(first_cell) || is_among(&["subtotal"], first_cell)))
}

/// Whether it is the footer of a database's shell: `(3 rows)`, `3 rows in set (0.01 sec)`.
#[inline]
pub(super) fn is_row_count(cell: &str) -> bool {
    let noun = || cell.trim_start_matches('(').trim_start_matches(|it: char| it.is_ascii_digit());
    cell.ends_with(')')
        && [" row", " Zeile", " ligne", " fila"].iter().any(|it| noun().starts_with(it))
}

/// Whether `cells`, which start as a subtotal does, are otherwise numbers, and leave a blank in a
/// column where the table's `first_rows` have none.
pub(super) fn is_subtotal(cells: &[&str], first_rows: &[Labels]) -> bool {
    let is_data = |row: &&Labels| {
        let mut filled = row.iter().filter(|cell| !cell.is_empty());
        !filled.next().is_some_and(may_be_subtotal) && filled.next().is_some()
    };
    let rows = Vec::from_iter(first_rows.iter().filter(is_data));
    let is_full = |at: usize| rows.iter().all(|row| at < row.len() && !row.get(at).is_empty());
    let mut sums = cells.iter().filter(|cell| !cell.is_empty()).skip(1).peekable();
    rows.len() > 2
        && sums.peek().is_some()
        && sums.all(|cell| numeric_value(cell).is_some())
        && (0..cells.len()).any(|at| cells[at].is_empty() && is_full(at))
}

/// Whether `cells` are a row such as follows one of totals.
pub(super) fn is_statistic(cells: &[&str]) -> bool {
    cells.iter().find(|cell| !cell.is_empty()).is_some_and(|first| is_among(&STATISTICS, first))
}

/// Whether `cells` are unlike the table's `first_rows`: they leave a blank, start with a word below
/// numbers, reach some column's sum, or are the columns' means.
pub(super) fn sums_up(cells: &[&str], first_rows: &[Labels]) -> bool {
    let is_data = |row: &&Labels| !row.iter().find(|it| !it.is_empty()).is_some_and(may_be_totals);
    let rows = Vec::from_iter(first_rows.iter().take_while(is_data));
    let numbers = |column: usize| -> Vec<f64> {
        let rows = rows.iter().filter(|row| row.len() > column);
        rows.filter_map(|row| numeric_value(row.get(column))).collect()
    };
    let is_near = |own: f64, other: f64| (own - other).abs() <= 0.005 * other.abs();
    let (mut has_sum, mut are_means) = (false, None);
    for (column, cell) in cells.iter().enumerate() {
        let Some(own) = numeric_value(cell) else { continue };
        let above = numbers(column);
        let sum: f64 = above.iter().sum();
        // The sum of a long table is more than that of its first rows.
        let is_past = own > sum && above.iter().all(|&number| number >= 0.0);
        has_sum |= sum != 0.0 && (is_near(own, sum) || is_past);
        *are_means.get_or_insert(true) &= is_near(own, sum / above.len() as f64);
    }
    let has_blank = cells.iter().any(|cell| matches!(*cell, "" | "-"));
    has_blank || has_sum || are_means == Some(true) || 2 * numbers(0).len() > rows.len()
}
