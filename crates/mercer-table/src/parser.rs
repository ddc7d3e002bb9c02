//! Chooses the style of each column of a table, and parses its cells.

use mercer_data::{Labels, Places, parse_number};

use crate::categories::{Categories, MISSING};
use crate::cell::{Missing, Style};
use crate::cells::Cells;
use crate::error::cut;
use crate::inference::{Inferred, is_numeric};
use crate::numeric::{Profile, Unit};
use crate::sign::Sign;
use crate::typed::{Numbers, Parsed};
use crate::{Column, Conventions, Error, Fault, Result, Value};

pub(crate) struct Parser<'a> {
    places: &'a Places,
    separator: Option<char>,
    conventions: &'a Conventions,
    /// The styles that the table's columns in each unit show.
    shown: [Vec<Style>; 3],
}

/// What is known of a column's style and sign from elsewhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct FormatHint {
    /// Earlier rows of the same file were read so.
    pub(crate) binding: Option<Style>,
    /// The training data was written so.
    pub(crate) likely: Option<Style>,
    /// The training data had this.
    pub(crate) sign: Option<Sign>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(
        places: &'a Places,
        separator: Option<char>,
        conventions: &'a Conventions,
        inferred: &[Inferred],
    ) -> Self {
        let mut shown = <[Vec<Style>; 3]>::default();
        for column in inferred {
            if let Inferred::Numeric(profile) = column {
                shown[profile.unit() as usize].extend(profile.vote());
            }
        }
        shown.iter_mut().for_each(Vec::dedup);
        Self { places, separator, conventions, shown }
    }

    pub(crate) fn column(
        &self,
        name: &str,
        inferred: Inferred,
        format: &FormatHint,
    ) -> Result<Parsed> {
        Ok(match inferred {
            Inferred::Numeric(profile) => {
                self.check(name, &profile.cells, profile.first_invalid())?;
                Parsed::Numeric(self.numbers(name, *profile, format)?)
            }
            Inferred::Categorical(categories) => Parsed::Categorical(categories),
            Inferred::Text(documents) => Parsed::Text(documents),
            Inferred::Dropped(role) => Parsed::Dropped(role),
        })
    }

    /// Numbers, with no missing value.
    pub(crate) fn complete(&self, name: &str, cells: Cells) -> Result<Vec<f64>> {
        let unit = Unit::likely(&cells, self.missing()).unwrap_or(Unit::Number);
        let profile = Profile::of(cells.clone(), unit, self.missing());
        self.check(name, &cells, profile.first_invalid())?;
        let values = self.numbers(name, profile, &FormatHint::default())?.values;
        let row = values.iter().position(|value| value.is_nan());
        self.check(name, &cells, row.zip(Some(Fault::Missing))).map(|()| values)
    }

    pub(crate) fn groups(&self, name: &str, cells: &Cells) -> Result<Vec<u32>> {
        let codes = Categories::all(cells.clone(), cells.missing(self.missing())).merged().codes;
        let row = codes.iter().position(|&code| code == MISSING);
        self.check(name, cells, row.zip(Some(Fault::Missing))).map(|()| codes)
    }

    /// A numeric target with no missing value, spelled plainly. Any other word among them stays,
    /// for the task to judge.
    pub(crate) fn labels(
        &self,
        name: &str,
        target: &Column,
        profile: Profile,
        format: &FormatHint,
    ) -> Result<(Numbers, Labels)> {
        let numbers = self.numbers(name, profile, format)?;
        let mut labels = Labels::default();
        for ((cell, given), &value) in target.iter().zip(target.values()).zip(&numbers.values) {
            let is_plain =
                || matches!(given, Value::Float32(_)) || parse_number(cell) == Some(value);
            match value.is_nan() || is_plain() {
                true => labels.push(cell),
                false => labels.push(&value.to_string()),
            }
        }
        Ok((numbers, labels))
    }

    fn missing(&self) -> Missing<'a> {
        Missing(self.conventions.missing.as_deref())
    }

    fn numbers(&self, name: &str, profile: Profile, format: &FormatHint) -> Result<Numbers> {
        let from_elsewhere = || match self.shown[profile.unit() as usize][..] {
            [] => format.likely.or_else(|| profile.presumed(self.separator)),
            [only] => Some(only),
            _ => None,
        };
        let own = format.binding.or(profile.vote());
        let style = match profile.is_ambiguous() {
            true => profile.unit().style(self.conventions).or(own).or_else(from_elsewhere),
            false => own,
        };
        self.check(name, &profile.cells, profile.first_mismatch(style))?;
        let sign = format.sign.clone().unwrap_or_else(|| Sign::of(&profile));
        self.check(name, &profile.cells, sign.first_mismatch(&profile))?;
        let (unit, values) = (profile.unit(), profile.into_values(style.unwrap_or(Style::First)));
        Ok(Numbers { unit, style, sign, values })
    }

    fn check(&self, name: &str, cells: &Cells, found: Option<(usize, Fault)>) -> Result<()> {
        let Some((row, fault)) = found else { return Ok(()) };
        let (place, cell) = (self.places.of(row), cut(&cells.text(row)));
        Err(Error::Cell { place, column: cut(name), cell, fault })
    }
}

/// A target's cells, if they are numbers or durations.
pub(crate) fn numeric_target(cells: Cells, missing: Missing<'_>) -> Option<Profile> {
    let unit = Unit::likely(&cells, missing).filter(|&unit| unit != Unit::Date)?;
    Some(Profile::of(cells, unit, missing)).filter(|it| is_numeric(it) && !it.cells.is_codes())
}

/// The rows that have a target, of which there must be one.
pub(crate) fn labelled_rows(
    name: &str,
    target: &Column,
    missing: Missing<'_>,
) -> Result<Vec<usize>> {
    // Beside a few numbers, `none` or `-` is a class.
    let cells = Cells::of(target);
    let classes = cells.missing(missing);
    let is_regression = Categories::spelled(cells.clone(), missing, 10).is_err()
        && numeric_target(cells, missing).is_some();
    let is_missing =
        |it| if is_regression { missing.in_numeric(it) } else { classes.in_categorical(it) };
    let rows: Vec<_> = (0..target.len()).filter(|&row| !is_missing(target.get(row))).collect();
    if rows.is_empty() { Err(Error::NoTarget(cut(name))) } else { Ok(rows) }
}
