//! Type inference for one column: numbers, dates, durations, categories, text, or of no use.

use crate::categories::Categories;
use crate::cell::Missing;
use crate::cells::Cells;
use crate::documents::Documents;
use crate::identifier::{counts_rows, has_id_name, is_high_cardinality, is_index, is_padded};
use crate::numeric::{Profile, Unit};
use crate::prose::is_prose;
use crate::typed::{Parsed, Role};
use crate::{Error, MAX_CATEGORIES, Result};

/// The type that the user, or the file, gives a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TypeHint {
    None,
    Numeric,
    Categorical,
    Text,
}

pub(crate) enum Inferred {
    /// Any invalid cell among them is an error.
    Numeric(Box<Profile>),
    Categorical(Categories),
    Text(Documents),
    Dropped(Role),
}

pub(crate) fn infer(
    name: &str,
    cells: Cells,
    hint: TypeHint,
    missing: Missing<'_>,
) -> Result<Inferred> {
    let unit = match hint {
        TypeHint::None => Unit::likely(&cells, missing),
        TypeHint::Numeric => Unit::likely(&cells, missing).or(Some(Unit::Number)),
        TypeHint::Categorical => None,
        TypeHint::Text => return Ok(Inferred::Text(Documents::of(&cells, missing))),
    };
    let Some(unit) = unit else {
        return match hint == TypeHint::None && is_prose(&cells, missing) && is_varied(&cells) {
            true => Ok(Inferred::Text(Documents::of(&cells, missing))),
            false => categories(name, cells, hint, missing),
        };
    };
    let profile = Profile::of(cells, unit, missing);
    let is_whole = unit == Unit::Number && !profile.has_fractions;
    if is_whole && hint == TypeHint::None && is_index(name) {
        return Ok(Inferred::Dropped(Role::Index));
    }
    // 01 may be a month, but not beside 001.
    let has_zeros = || {
        let mut words = profile.cells.words.iter();
        words.clone().any(is_padded)
            || (words.any(|it| it.starts_with("00")) && profile.has_codes())
    };
    // Known text may hold fractions too varied to be categories, which would else be left out.
    let Profile { cells, invalid, has_fractions, .. } = &profile;
    let is_measured =
        || *has_fractions && invalid.count == 0 && !cells.is_codes() && !profile.has_codes();
    let is_code = || {
        (is_whole && (has_id_name(name) || has_zeros()))
            || (unit == Unit::Number && cells.is_text() && !is_measured())
    };
    match hint == TypeHint::Numeric || (is_numeric(&profile) && !is_code()) {
        true => Ok(Inferred::Numeric(profile.into())),
        false => categories(name, profile.cells, hint, missing),
    }
}

/// Leaves out a column that is constant, or that counts the rows and is not wanted all the same.
pub(crate) fn drop_if_uninformative(column: Parsed, is_wanted: bool) -> Parsed {
    fn is_constant<T: PartialEq>(values: &[T]) -> bool {
        values.iter().all(|value| *value == values[0])
    }
    Parsed::Dropped(match &column {
        Parsed::Numeric(it) if is_constant(&it.values) => Role::Constant,
        Parsed::Categorical(it) if is_constant(&it.codes) => Role::Constant,
        Parsed::Text(it) if it.tokens.is_empty() => Role::Empty,
        Parsed::Numeric(it) if it.unit == Unit::Number && !is_wanted && counts_rows(&it.values) => {
            Role::Identifier
        }
        _ => return column,
    })
}

/// Whether the other cells are more likely typos than categories.
pub(crate) fn is_numeric(profile: &Profile) -> bool {
    let (valid, invalid) = (profile.valid, profile.invalid.count);
    let is_measured = || profile.unit() != Unit::Number || profile.has_fractions;
    valid > 0
        && (valid >= 19 * invalid
            || (invalid == 1 && valid >= 9)
            || (valid > invalid && is_measured()))
}

/// Whether its words are too many for each to be a category that later rows will have again.
fn is_varied(cells: &Cells) -> bool {
    let distinct = cells.words.iter().filter(|word| !word.is_empty()).count();
    let present = (0..cells.rows()).filter(|&row| !cells.text(row).is_empty()).count();
    is_high_cardinality(distinct, present)
        || (distinct > 100 && 10 * distinct > present)
        || distinct > MAX_CATEGORIES
}

/// Categories, unless they only tell the rows apart.
fn categories(name: &str, cells: Cells, hint: TypeHint, missing: Missing<'_>) -> Result<Inferred> {
    let is_identifier = |it: &Categories| {
        is_high_cardinality(it.names.len(), it.present())
            || (has_id_name(name) && it.names.len() == it.codes.len())
    };
    let (missing, is_wanted) = (cells.missing(missing), hint != TypeHint::None);
    match Categories::spelled(cells, missing, MAX_CATEGORIES).map(Categories::merged) {
        Ok(found) if found.names.is_empty() => Ok(Inferred::Dropped(Role::Empty)),
        Ok(found) if is_wanted || !is_identifier(&found) => Ok(Inferred::Categorical(found)),
        Err(present) if is_wanted || !is_high_cardinality(MAX_CATEGORIES, present) => {
            Err(Error::ManyCategories(name.into()))
        }
        _ => Ok(Inferred::Dropped(Role::Identifier)),
    }
}
