//! A column's percent or currency sign. Numbers under different signs are in different units.

use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::cell::{Style, sign};
use crate::cells::Cell;
use crate::numeric::{Profile, Unit};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Sign {
    /// The model does not say, so any goes.
    #[default]
    Unknown,
    None,
    /// Typed numbers small enough to be percentages, which a workbook stores as 0.12 for 12%.
    Fraction,
    /// With the greatest magnitude, as a fraction.
    Percent(f64),
    Currency(String),
}

impl Sign {
    /// That of the first cell that has one.
    pub(crate) fn of(profile: &Profile) -> Self {
        let is_typed = |cell| matches!(cell, Cell::Scalar(scalar) if scalar.form.is_typed());
        let sizes = || profile.valid_cells().map(|valid| valid.2.value(Style::First).abs());
        match first_sign(profile, &signs(profile)) {
            Some("%") => Self::Percent(sizes().fold(0.0, f64::max)),
            Some(currency) => Self::Currency(currency.into()),
            None if profile.valid_cells().all(|valid| is_typed(valid.1))
                && sizes().all(|size| size <= 2.0) =>
            {
                Self::Fraction
            }
            None => Self::None,
        }
    }

    /// The first row that is in another unit. A bare number is in any currency, and 0 in any unit.
    pub(crate) fn first_mismatch(&self, profile: &Profile) -> Option<(usize, Fault)> {
        let signs = signs(profile);
        let expected = match self {
            Self::Unknown => return None,
            Self::None => first_sign(profile, &signs).filter(|&sign| sign != "%").unwrap_or(""),
            Self::Fraction => first_sign(profile, &signs).unwrap_or(""),
            Self::Percent(_) => "%",
            Self::Currency(currency) => currency,
        };
        if expected != "%" && signs.is_empty() {
            return None;
        }
        // A workbook's 0.12 is 12%, but a data frame's 12 may be too.
        let is_fraction = |cell| match (self, cell) {
            (&Self::Percent(greatest), Cell::Scalar(scalar)) if scalar.form.is_typed() => {
                profile.has_fractions && scalar.value.abs() <= 2.0 * greatest
            }
            _ => false,
        };
        profile.valid_cells().find_map(|(row, cell, reading)| {
            let fault = match (expected, sign_of(cell, &signs)) {
                (expected, Some(sign)) if sign == expected => return None,
                _ if reading.value(Style::First) == 0.0 => return None,
                ("%", _) if !is_fraction(cell) => Fault::NoPercent,
                (_, None) => return None,
                (_, Some("%")) => Fault::Percent,
                (_, Some(_)) => Fault::OtherCurrency,
            };
            Some((row, fault))
        })
    }
}

/// The sign of each of a column's words, or nothing if none has one.
fn signs(profile: &Profile) -> Vec<Option<&str>> {
    let words = profile.cells.words.iter().filter(|_| profile.unit() == Unit::Number);
    let signs = Vec::from_iter(words.map(sign));
    if signs.iter().any(Option::is_some) { signs } else { Vec::new() }
}

fn sign_of<'a>(cell: Cell, signs: &[Option<&'a str>]) -> Option<&'a str> {
    if let Cell::Word(word) = cell { *signs.get(word)? } else { None }
}

fn first_sign<'a>(profile: &Profile, signs: &[Option<&'a str>]) -> Option<&'a str> {
    signs.first().and_then(|_| profile.valid_cells().find_map(|valid| sign_of(valid.1, signs)))
}
