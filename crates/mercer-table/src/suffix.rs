//! A unit written after every number of a column, as in `39.1 mm`.

use mercer_data::Labels;

use crate::Column;
use crate::cell::{Missing, is_number, number};
use crate::cells::Cells;

/// The text that follows a number in nearly every cell. Where it varies, as in `64GB` and `1TB`,
/// the cells are categories.
pub(crate) fn common(cells: &Cells, missing: Missing<'_>) -> Option<String> {
    const LONGEST: usize = 16;
    let present = (0..cells.rows()).map(|row| cells.text(row)).filter(|cell| !missing.amount(cell));
    let sample: Vec<_> = present.take(200).collect();
    let is_common = |suffix: &&str| {
        10 * sample.iter().filter_map(|cell| number_before(cell, suffix)).count()
            >= 9 * sample.len()
    };
    let mut candidates = sample.iter().take(3).filter(|cell| !is_number(cell)).filter_map(|cell| {
        let start = cell.find(|char: char| char.is_alphabetic() || char == '°')?;
        Some(&cell[start..]).filter(|suffix| suffix.len() <= LONGEST)
    });
    candidates.find(is_common).map(Into::into)
}

/// The unit of a target that is an amount. `1 star` to `5 star` are classes, and keep their names.
pub(crate) fn of_target(target: &Column, missing: Missing<'_>) -> Option<String> {
    let cells = Cells::of(target);
    let has_fraction = |suffix: &str| {
        let mut numbers =
            cells.words.iter().filter_map(|word| number(number_before(word, suffix)?));
        numbers.any(|reading| reading.has_fraction())
    };
    let suffix = common(&cells, missing).filter(|_| !cells.is_codes());
    suffix.filter(|suffix| cells.words.len() > 10 || has_fraction(suffix))
}

pub(crate) fn stripped(words: &Labels, suffix: &str) -> Labels {
    words.iter().map(|word| number_before(word, suffix).unwrap_or(word)).collect()
}

fn number_before<'a>(cell: &'a str, suffix: &str) -> Option<&'a str> {
    cell.strip_suffix(suffix).map(str::trim_end).filter(|rest| is_number(rest))
}
