//! A column read as numbers, dates or durations. One cell may be valid in two styles, as 1,234 and
//! 01/02/2024 are, so the whole column is profiled before any cell is parsed.

use serde::{Deserialize, Serialize};

use crate::cell::{Dates, Form, Missing, Reading, Scalar, Style, duration, number};
use crate::cells::{Cell, Cells};
use crate::{Conventions, DateOrder, Decimal, Fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unit {
    Number,
    Date,
    Duration,
}

impl Unit {
    /// The unit that a sample of the cells is in, if a good part of it is in any.
    pub(crate) fn likely(cells: &Cells, missing: Missing<'_>) -> Option<Self> {
        const SAMPLE: usize = 500;
        let spread = (0..cells.rows()).step_by(cells.rows() / SAMPLE + 1).chain(0..cells.rows());
        let present = spread.filter(|&row| !cells.is_missing(row, missing));
        let sample: Vec<_> = present.take(SAMPLE).map(|row| cells.get(row)).collect();
        let count = |unit: Self| {
            let mut read = unit.parser();
            let is_in_unit = |cell: &&Cell| match **cell {
                Cell::Scalar(scalar) => Self::of(scalar.form) == Some(unit),
                // With no clock, `1 day` is as likely to stand beside `1 week`.
                Cell::Word(word) => Some(cells.words.get(word))
                    .filter(|word| unit != Self::Duration || word.contains(':'))
                    .is_some_and(|word| read(word).is_some()),
            };
            Some(sample.iter().filter(is_in_unit).count()).filter(|count| 3 * count > sample.len())
        };
        if count(Self::Number).is_some() {
            return Some(Self::Number);
        }
        // 11:00:00 is a time of day, but not beside 37:00:00.
        let (dates, durations) = (count(Self::Date), count(Self::Duration));
        if durations > dates { Some(Self::Duration) } else { dates.map(|_| Self::Date) }
    }

    #[inline]
    fn of(form: Form) -> Option<Self> {
        match form {
            Form::BOOLEAN => None,
            Form::DATE | Form::INSTANT | Form::TIME => Some(Self::Date),
            Form::DURATION => Some(Self::Duration),
            _ => Some(Self::Number),
        }
    }

    #[inline]
    fn takes(self, form: Form) -> bool {
        Self::of(form).unwrap_or(Self::Number) == self
            || (self, form) == (Self::Duration, Form::TIME)
    }

    fn parser(self) -> impl FnMut(&str) -> Option<Reading> {
        let mut dates = Dates::default();
        move |cell| match self {
            Self::Number => number(cell),
            Self::Date => dates.read(cell),
            Self::Duration => duration(cell).map(Reading::Sure),
        }
    }

    /// Durations have one style, so nothing is picked for them.
    fn pick<T>(self, number: T, date: T) -> T {
        if self == Self::Number { number } else { date }
    }

    /// The style that the user has named.
    pub(crate) fn style(self, conventions: &Conventions) -> Option<Style> {
        let is_first = self.pick(
            conventions.decimal.map(|mark| mark == Decimal::Point),
            conventions.date_order.map(|order| order == DateOrder::DayFirst),
        );
        is_first.map(|is_first| if is_first { Style::First } else { Style::Second })
    }
}

/// How many cells are of some kind, and the row of the first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Occurrences {
    pub(crate) count: usize,
    first: usize,
}

impl Occurrences {
    fn add(&mut self, row: usize) {
        self.first = if self.count == 0 { row } else { self.first };
        self.count += 1;
    }

    fn first_as(self, fault: Fault) -> Option<(usize, Fault)> {
        (self.count > 0).then_some((self.first, fault))
    }
}

#[derive(Clone, Copy)]
enum Meaning {
    Valid(Reading),
    Missing,
    Invalid,
}

/// What any cell of one column means.
struct Meanings {
    unit: Unit,
    words: Vec<Meaning>,
    /// The numbers that stand for a missing cell.
    sentinels: Vec<f64>,
}

impl Meanings {
    #[inline(always)]
    fn meaning(&self, cell: Cell) -> Meaning {
        let is_sentinel =
            |it: Scalar| self.sentinels.contains(&it.value) && Unit::Number.takes(it.form);
        match cell {
            Cell::Word(word) => self.words[word],
            Cell::Scalar(it) if is_sentinel(it) => Meaning::Missing,
            Cell::Scalar(it) if self.unit.takes(it.form) => Meaning::Valid(it.reading()),
            Cell::Scalar(_) => Meaning::Invalid,
        }
    }
}

/// How many cells of a column are valid, and in which style.
pub(crate) struct Profile {
    pub(crate) cells: Cells,
    meanings: Meanings,
    pub(crate) valid: usize,
    /// Cells that are neither valid nor missing.
    pub(crate) invalid: Occurrences,
    pub(crate) has_fractions: bool,
    only: [Occurrences; 2],
    either: Occurrences,
}

impl Profile {
    pub(crate) fn of(cells: Cells, unit: Unit, missing: Missing<'_>) -> Self {
        let mut read = unit.parser();
        // So databases write a period's end that is not yet known.
        let is_open = |word| unit == Unit::Date && matches!(word, "infinity" | "-infinity");
        let meaning = |word| match missing.in_numeric(word) || is_open(word) {
            true => Meaning::Missing,
            false => read(word).map_or(Meaning::Invalid, Meaning::Valid),
        };
        let words = cells.words.iter().map(meaning).collect();
        let meanings = Meanings { unit, words, sentinels: missing.numbers() };

        let none = Occurrences::default();
        let (mut valid, mut invalid, mut only, mut either, mut has_fractions) =
            (0, none, [none; 2], none, false);
        // A column of plain numbers is the usual case, and has nothing to count but its fractions.
        let plain =
            cells.as_numbers().filter(|_| unit == Unit::Number && meanings.sentinels.is_empty());
        if let Some(numbers) = plain {
            let fraction = numbers.iter().position(|&value| Reading::plain(value).has_fraction());
            fraction.into_iter().for_each(|row| only[Style::First as usize].add(row));
            (valid, has_fractions) = (numbers.len(), fraction.is_some());
        }
        for row in plain.map_or(0, <[f64]>::len)..cells.rows() {
            match meanings.meaning(cells.get(row)) {
                Meaning::Missing => {}
                Meaning::Invalid => invalid.add(row),
                Meaning::Valid(reading) => {
                    valid += 1;
                    has_fractions = has_fractions || reading.has_fraction();
                    match reading {
                        Reading::Sure(_) => {}
                        Reading::Only(style, _) => only[style as usize].add(row),
                        Reading::Either(_) => either.add(row),
                    }
                }
            }
        }
        Self { cells, meanings, valid, invalid, has_fractions, only, either }
    }

    pub(crate) fn unit(&self) -> Unit {
        self.meanings.unit
    }

    /// The cells that hold a value, with their rows.
    pub(crate) fn valid_cells(&self) -> impl Iterator<Item = (usize, Cell, Reading)> {
        (0..self.cells.rows()).filter_map(|row| {
            let cell = self.cells.get(row);
            let Meaning::Valid(reading) = self.meanings.meaning(cell) else { return None };
            Some((row, cell, reading))
        })
    }

    /// Whether two of its words are one number, as the codes 250.1 and 250.10 are.
    pub(crate) fn has_codes(&self) -> bool {
        let mut seen = foldhash::HashMap::default();
        self.meanings.words.iter().zip(self.cells.words.iter()).any(|(meaning, word)| {
            let Meaning::Valid(reading) = meaning else { return false };
            *seen.entry(reading.value(Style::First).to_bits()).or_insert(word) != word
        })
    }

    /// The style that most unambiguous cells have.
    pub(crate) fn vote(&self) -> Option<Style> {
        match self.only.map(|cells| cells.count) {
            [0, 0] => None,
            [first, second] => Some(if first >= second { Style::First } else { Style::Second }),
        }
    }

    /// The style to take where nothing shows one. A point is a decimal point, and so a comma groups
    /// thousands in a file that commas separate. Semicolons come from where it is the other way.
    pub(crate) fn presumed(&self, separator: Option<char>) -> Option<Style> {
        let is_clear =
            || separator == Some(',') || self.cells.words.iter().all(|word| !word.contains(','));
        (self.unit() == Unit::Number && separator != Some(';') && is_clear())
            .then_some(Style::First)
    }

    pub(crate) fn is_ambiguous(&self) -> bool {
        self.either.count > 0
    }

    /// The first row that holds no value in its unit.
    pub(crate) fn first_invalid(&self) -> Option<(usize, Fault)> {
        self.invalid.first_as(match self.unit() {
            Unit::Number => Fault::NotANumber,
            Unit::Date => Fault::NotADate,
            Unit::Duration => Fault::NotADuration,
        })
    }

    /// The first row that does not fit `style`, or needs one.
    pub(crate) fn first_mismatch(&self, style: Option<Style>) -> Option<(usize, Fault)> {
        let (cells, number, date) = match style {
            None => (self.either, Fault::UnclearDecimal, Fault::UnclearOrder),
            Some(style) => (self.only[1 - style as usize], Fault::OtherDecimal, Fault::OtherOrder),
        };
        cells.first_as(self.unit().pick(number, date))
    }

    /// NaN where a cell is missing or invalid.
    pub(crate) fn into_values(self, style: Style) -> Vec<f64> {
        let has_sentinels = !self.meanings.sentinels.is_empty();
        self.cells.into_values(has_sentinels, |cell| match self.meanings.meaning(cell) {
            Meaning::Valid(reading) => reading.value(style),
            _ => f64::NAN,
        })
    }
}
