//! Settles the style of each column of a table, and reads the columns that have a role.

use mercer_data::{Labels, Places, parse_number};

use crate::amounts::{Survey, Unit};
use crate::categories::{Categories, MISSING};
use crate::cell::{Missing, Style};
use crate::cells::Cells;
use crate::error::cut;
use crate::inference::{Draft, is_amounts};
use crate::sign::Sign;
use crate::typed::{Amounts, Parsed};
use crate::{Column, Conventions, Error, Fault, Value};

pub(crate) struct Reader<'a> {
    places: &'a Places,
    separator: Option<char>,
    conventions: &'a Conventions,
    /// The styles that the table's columns in each unit show.
    shown: [Vec<Style>; 3],
}

/// What is known of a column's style and sign from elsewhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct Precedent {
    /// Earlier rows of the same file were read so.
    pub(crate) binding: Option<Style>,
    /// The training data was written so.
    pub(crate) likely: Option<Style>,
    /// The training data had this.
    pub(crate) sign: Option<Sign>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(
        places: &'a Places,
        separator: Option<char>,
        conventions: &'a Conventions,
        drafts: &[Draft],
    ) -> Self {
        let vote = |unit| {
            let of_unit =
                drafts.iter().filter_map(Draft::survey).filter(|survey| survey.unit() == unit);
            let mut styles: Vec<_> = of_unit.filter_map(Survey::vote).collect();
            styles.dedup();
            styles
        };
        Self {
            places,
            separator,
            conventions,
            shown: [Unit::Number, Unit::Date, Unit::Duration].map(vote),
        }
    }

    pub(crate) fn column(
        &self,
        name: &str,
        draft: Draft,
        precedent: &Precedent,
    ) -> Result<Parsed, Error> {
        Ok(match draft {
            Draft::Amounts(survey) => {
                self.refuse(name, &survey.cells, survey.stray())?;
                Parsed::Amounts(self.settle(name, *survey, precedent)?)
            }
            Draft::Categories(categories) => Parsed::Categories(categories),
            Draft::LeftOut(role) => Parsed::LeftOut(role),
        })
    }

    /// Amounts, with no missing cell.
    pub(crate) fn complete(&self, name: &str, cells: Cells) -> Result<Vec<f64>, Error> {
        let unit = Unit::likely(&cells, self.missing()).unwrap_or(Unit::Number);
        let survey = Survey::of(cells.clone(), unit, self.missing());
        self.refuse(name, &cells, survey.stray())?;
        let values = self.settle(name, survey, &Precedent::default())?.values;
        let gap = values.iter().position(|value| value.is_nan());
        self.refuse(name, &cells, gap.zip(Some(Fault::Missing))).map(|()| values)
    }

    pub(crate) fn groups(&self, name: &str, cells: &Cells) -> Result<Vec<u32>, Error> {
        let codes = Categories::all(cells.clone(), cells.missing(self.missing())).merged().codes;
        let gap = codes.iter().position(|&code| code == MISSING);
        self.refuse(name, cells, gap.zip(Some(Fault::Missing))).map(|()| codes)
    }

    /// A target of amounts with no missing cell, spelled plainly. A stray word among them stays,
    /// for the task to judge.
    pub(crate) fn labels(
        &self,
        name: &str,
        target: &Column,
        survey: Survey,
        precedent: &Precedent,
    ) -> Result<(Amounts, Labels), Error> {
        let amounts = self.settle(name, survey, precedent)?;
        let mut labels = Labels::default();
        for ((cell, given), &value) in target.iter().zip(target.values()).zip(&amounts.values) {
            let is_plain =
                || matches!(given, Value::Float32(_)) || parse_number(cell) == Some(value);
            match value.is_nan() || is_plain() {
                true => labels.push(cell),
                false => labels.push(&value.to_string()),
            }
        }
        Ok((amounts, labels))
    }

    fn missing(&self) -> Missing<'a> {
        Missing(self.conventions.missing.as_deref())
    }

    fn settle(&self, name: &str, survey: Survey, precedent: &Precedent) -> Result<Amounts, Error> {
        let from_elsewhere = || match self.shown[survey.unit() as usize][..] {
            [] => precedent.likely.or_else(|| survey.presumed(self.separator)),
            [only] => Some(only),
            _ => None,
        };
        let own = precedent.binding.or(survey.vote());
        let style = match survey.is_unclear() {
            true => survey.unit().style(self.conventions).or(own).or_else(from_elsewhere),
            false => own,
        };
        self.refuse(name, &survey.cells, survey.misfit(style))?;
        let sign = precedent.sign.clone().unwrap_or_else(|| Sign::of(&survey));
        self.refuse(name, &survey.cells, sign.misfit(&survey))?;
        let (unit, values) = (survey.unit(), survey.into_values(style.unwrap_or(Style::First)));
        Ok(Amounts { unit, style, sign, values })
    }

    fn refuse(
        &self,
        name: &str,
        cells: &Cells,
        culprit: Option<(usize, Fault)>,
    ) -> Result<(), Error> {
        let Some((row, fault)) = culprit else { return Ok(()) };
        Err(Error::Cell {
            place: self.places.of(row),
            column: cut(name),
            cell: cut(&cells.text(row)),
            fault,
        })
    }
}

/// A target's cells, if they are numbers or durations.
pub(crate) fn numeric_target(cells: Cells, missing: Missing<'_>) -> Option<Survey> {
    let unit = Unit::likely(&cells, missing).filter(|&unit| unit != Unit::Date)?;
    Some(Survey::of(cells, unit, missing)).filter(|it| is_amounts(it) && !it.cells.is_codes())
}

/// The rows that have a target, of which there must be one.
pub(crate) fn labelled_rows(
    name: &str,
    target: &Column,
    missing: Missing<'_>,
) -> Result<Vec<usize>, Error> {
    // Beside a few numbers, `none` or `-` is a class.
    let cells = Cells::of(target);
    let classes = cells.missing(missing);
    let is_amount = Categories::spelled(cells.clone(), missing, 10).is_err()
        && numeric_target(cells, missing).is_some();
    let is_missing = |cell| if is_amount { missing.amount(cell) } else { classes.category(cell) };
    let rows: Vec<_> = (0..target.len()).filter(|&row| !is_missing(target.get(row))).collect();
    if rows.is_empty() { Err(Error::NoTarget(cut(name))) } else { Ok(rows) }
}
