//! Tells a last row of totals from a row that only happens to be called `Total`.

use mercer_data::Labels;
use mercer_table::cell::amount;

pub(super) fn may_be_totals(first_cell: &str) -> bool {
    let is = |word: &&str| word.eq_ignore_ascii_case(first_cell.trim_end_matches(':'));
    ["total", "totals", "grand total"].iter().any(is)
}

/// Whether `cells` are unlike the table's `first_rows`: they leave a gap, start with a word below
/// numbers, reach some column's sum, or are the columns' means.
pub(super) fn sums_up(cells: &[&str], first_rows: &[Labels]) -> bool {
    let numbers = |column: usize| -> Vec<f64> {
        let rows = first_rows.iter().filter(|row| row.len() > column && !may_be_totals(row.get(0)));
        rows.filter_map(|row| amount(row.get(column))).collect()
    };
    let is_near = |own: f64, other: f64| (own - other).abs() <= 0.005 * other.abs();
    let (mut has_sum, mut are_means) = (false, None);
    for (column, own) in cells.iter().enumerate().filter_map(|(at, cell)| Some((at, amount(cell)?)))
    {
        let above = numbers(column);
        let sum: f64 = above.iter().sum();
        // The sum of a long table is more than that of its first rows.
        let is_past = own > sum && above.iter().all(|&number| number >= 0.0);
        has_sum |= sum != 0.0 && (is_near(own, sum) || is_past);
        *are_means.get_or_insert(true) &= is_near(own, sum / above.len() as f64);
    }
    let has_gap = cells.iter().any(|cell| matches!(*cell, "" | "-"));
    has_gap || has_sum || are_means == Some(true) || 2 * numbers(0).len() > first_rows.len()
}
