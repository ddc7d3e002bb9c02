//! What one column is: numbers, dates, durations, categories, or of no use.

use crate::amounts::{Survey, Unit};
use crate::categories::Categories;
use crate::cell::Missing;
use crate::cells::Cells;
use crate::identifier::{counts_rows, is_index, is_named_so, is_padded, is_scattered};
use crate::typed::Parsed;
use crate::{Error, MAX_CATEGORIES, Role};

/// What the user wants of a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wish {
    None,
    Amounts,
    Categories,
}

pub(crate) enum Draft {
    /// Any stray cell among them is an error.
    Amounts(Box<Survey>),
    Categories(Categories),
    LeftOut(Role),
}

impl Draft {
    pub(crate) fn survey(&self) -> Option<&Survey> {
        if let Self::Amounts(survey) = self { Some(survey) } else { None }
    }
}

pub(crate) fn draft(
    name: &str,
    cells: Cells,
    wish: Wish,
    missing: Missing<'_>,
) -> Result<Draft, Error> {
    let unit = match wish {
        Wish::None => Unit::likely(&cells, missing),
        Wish::Amounts => Unit::likely(&cells, missing).or(Some(Unit::Number)),
        Wish::Categories => None,
    };
    let Some(unit) = unit else { return categories(name, cells, wish, missing) };
    let survey = Survey::of(cells, unit, missing);
    let is_whole = unit == Unit::Number && !survey.has_fractions;
    if is_whole && wish == Wish::None && is_index(name) {
        return Ok(Draft::LeftOut(Role::Index));
    }
    // 01 may be a month, but not beside 001.
    let has_zeros = || {
        let mut words = survey.cells.words.iter();
        words.clone().any(is_padded) || (words.any(|it| it.starts_with("00")) && survey.has_codes())
    };
    let is_code = || {
        (is_whole && (is_named_so(name) || has_zeros()))
            || (unit == Unit::Number && survey.cells.is_text() && !is_measurements(&survey))
    };
    match wish == Wish::Amounts || (is_amounts(&survey) && !is_code()) {
        true => Ok(Draft::Amounts(survey.into())),
        false => categories(name, survey.cells, wish, missing),
    }
}

/// Whether known text holds fractions too varied to be categories, which would else be left out.
fn is_measurements(survey: &Survey) -> bool {
    survey.has_fractions
        && survey.strays.count == 0
        && !survey.cells.is_codes()
        && !survey.has_codes()
}

/// Leaves out a column that is constant, or that counts the rows and is not wanted all the same.
pub(crate) fn unless_useless(column: Parsed, is_wanted: bool) -> Parsed {
    fn is_constant<T: PartialEq>(values: &[T]) -> bool {
        values.iter().all(|value| *value == values[0])
    }
    match &column {
        Parsed::Amounts(found) if is_constant(&found.values) => Parsed::LeftOut(Role::Constant),
        Parsed::Categories(found) if is_constant(&found.codes) => Parsed::LeftOut(Role::Constant),
        Parsed::Amounts(found)
            if found.unit == Unit::Number && !is_wanted && counts_rows(&found.values) =>
        {
            Parsed::LeftOut(Role::Identifier)
        }
        _ => column,
    }
}

/// Whether the other cells are more likely typos than categories.
pub(crate) fn is_amounts(survey: &Survey) -> bool {
    let (valid, strays) = (survey.valid, survey.strays.count);
    let is_measured = || survey.unit() != Unit::Number || survey.has_fractions;
    valid > 0
        && (valid >= 19 * strays
            || (strays == 1 && valid >= 9)
            || (valid > strays && is_measured()))
}

fn categories(name: &str, cells: Cells, wish: Wish, missing: Missing<'_>) -> Result<Draft, Error> {
    let is_identifier = |distinct, present| wish == Wish::None && is_scattered(distinct, present);
    let missing = cells.missing(missing);
    match Categories::spelled(cells, missing, MAX_CATEGORIES).map(Categories::merged) {
        Ok(found) if found.names.is_empty() => Ok(Draft::LeftOut(Role::Empty)),
        Ok(found) if is_identifier(found.names.len(), found.present()) => {
            Ok(Draft::LeftOut(Role::Identifier))
        }
        Ok(found)
            if is_named_so(name)
                && wish == Wish::None
                && found.names.len() == found.codes.len() =>
        {
            Ok(Draft::LeftOut(Role::Identifier))
        }
        Ok(found) => Ok(Draft::Categories(found)),
        Err(present) if is_identifier(MAX_CATEGORIES, present) => {
            Ok(Draft::LeftOut(Role::Identifier))
        }
        Err(_) => Err(Error::ManyCategories(name.into())),
    }
}
