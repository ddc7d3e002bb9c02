//! A unit written after every number of a column, as in `39.1 mm`.

use crate::Column;
use crate::cell::{Missing, is_number, number, number_before, strip_suffix};
use crate::cells::Cells;
use crate::inference::TypeHint;

/// The text that follows a number in nearly every cell. Where it varies, as in `64GB` and `1TB`,
/// the cells are categories.
fn common(cells: &Cells, missing: Missing<'_>) -> Option<String> {
    const LONGEST: usize = 16;
    cells.words.iter().find(|word| !missing.in_numeric(word))?;
    let present =
        (0..cells.rows()).map(|row| cells.text(row)).filter(|cell| !missing.in_numeric(cell));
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

/// Takes the unit off a feature that may be numeric.
pub(crate) fn take(cells: &mut Cells, hint: TypeHint, missing: Missing<'_>) -> Option<String> {
    let may_be_numeric = hint == TypeHint::Numeric || (hint == TypeHint::None && !cells.is_codes());
    let suffix = may_be_numeric.then(|| common(cells, missing))?;
    suffix.inspect(|suffix| cells.words = strip_suffix(&cells.words, suffix))
}

/// Takes the unit off a numeric target. `1 star` to `5 star` are classes, and keep their names.
pub(crate) fn take_from_target(target: &mut Column, missing: Missing<'_>) -> Option<String> {
    let cells = Cells::of(target);
    let has_fraction = |suffix: &str| {
        let mut numbers =
            cells.words.iter().filter_map(|word| number(number_before(word, suffix)?));
        numbers.any(|reading| reading.has_fraction())
    };
    let suffix = common(&cells, missing).filter(|_| !cells.is_codes())?;
    (cells.words.len() > 10 || has_fraction(&suffix)).then(|| target.strip_suffix(&suffix))?;
    Some(suffix)
}
