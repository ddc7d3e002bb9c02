//! A table's columns as variables: numbers, levels and term counts.

use std::ops::Range;

use mercer_data::Calendar;
use mercer_linalg::{MatrixView, sort};
use serde::{Deserialize, Serialize};

/// What one column of a table became in a matrix of unscaled features.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Column {
    /// Its value. A second feature that is not 0 says that the value is missing.
    Number(Range<usize>),
    /// The same, in days since the start of 1970.
    Date(Range<usize>),
    /// One-hot. A row of zeros is a category that training never saw.
    Category(Range<usize>),
    /// How often each term occurs.
    Text(Range<usize>),
}

impl Column {
    /// So many columns of plain numbers.
    pub fn numbers(count: usize) -> Vec<Self> {
        (0..count).map(|at| Self::Number(at..at + 1)).collect()
    }

    /// Its columns of the matrix.
    pub fn features(&self) -> &Range<usize> {
        let (Self::Number(it) | Self::Date(it) | Self::Category(it) | Self::Text(it)) = self;
        it
    }

    /// Whether each has features, and they follow one another within a matrix of this `width`.
    pub fn are_in_order(columns: &[Self], width: usize) -> bool {
        let ranges = || columns.iter().map(Self::features);
        ranges().all(|it| it.start < it.end && it.end <= width)
            && ranges().is_sorted_by(|a, b| a.end <= b.start)
    }
}

/// One quantity, in every row.
#[derive(Clone, Debug)]
pub enum Variable {
    /// NaN where it is missing.
    Numbers(Vec<f64>),
    /// The number of each row's category, or NaN.
    Levels(Vec<f64>),
    /// The size of the vocabulary, and each row's terms, rising, with their counts.
    Terms(usize, Vec<Vec<(u32, f64)>>),
}

/// The variables of a table. A date gives four: its trend, hour, weekday and season.
#[derive(Clone, Debug)]
pub struct Frame {
    rows: usize,
    variables: Vec<Variable>,
    dates: Vec<usize>,
}

impl Frame {
    /// Reads some `rows` of `x`, whose `columns` are [in order](Column::are_in_order).
    pub fn new(x: MatrixView<'_>, rows: &[usize], columns: &[Column]) -> Self {
        let empty = |column: &Column| match column {
            Column::Number(_) | Column::Date(_) => Variable::Numbers(vec![0.0; rows.len()]),
            Column::Category(_) => Variable::Levels(vec![f64::NAN; rows.len()]),
            Column::Text(terms) => Variable::Terms(terms.len(), vec![Vec::new(); rows.len()]),
        };
        let mut variables = Vec::from_iter(columns.iter().map(empty));
        for (at, &row) in rows.iter().enumerate() {
            let mut column = 0;
            x.row(row).for_each(|feature, value| {
                if value == 0.0 {
                    return;
                }
                while columns.get(column).is_some_and(|it| it.features().end <= feature) {
                    column += 1;
                }
                let start = columns.get(column).map(|it| it.features().start);
                let Some(offset) = start.and_then(|it| feature.checked_sub(it)) else { return };
                match &mut variables[column] {
                    Variable::Numbers(all) => all[at] = if offset == 0 { value } else { f64::NAN },
                    Variable::Levels(all) => all[at] = offset as f64,
                    Variable::Terms(_, all) => all[at].push((offset as u32, value)),
                }
            });
        }
        let mut dates = Vec::new();
        for (at, column) in columns.iter().enumerate() {
            if let (Column::Date(_), Variable::Numbers(days)) = (column, &variables[at]) {
                variables.extend(calendar(days));
                dates.push(at);
            }
        }
        Self { rows: rows.len(), variables, dates }
    }

    /// The variables that are dates' trends.
    pub fn dates(&self) -> &[usize] {
        &self.dates
    }

    /// Whether each variable can be learnt from these `rows`. A date's part must have come round.
    pub(super) fn learnable(&self, rows: &[usize]) -> Vec<bool> {
        let mut all = vec![true; self.variables.len() - 3 * self.dates.len()];
        for &at in &self.dates {
            if let Variable::Numbers(days) = &self.variables[at] {
                let mut days = sorted(days, rows);
                days.retain(|it| !it.is_nan());
                all.extend(Calendar::covered_by(&days));
            }
        }
        all
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// One for each column, and then the parts of the dates.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }
}

/// With any NaN last.
pub(super) fn sorted(all: &[f64], rows: &[usize]) -> Vec<f64> {
    let mut values = Vec::from_iter(rows.iter().map(|&row| all[row]));
    sort::values(&mut values);
    values
}

fn calendar(days: &[f64]) -> [Variable; 3] {
    let part = |of: fn(Calendar) -> f64| {
        Vec::from_iter(days.iter().map(|&it| if it.is_nan() { it } else { of(Calendar::of(it)) }))
    };
    [
        Variable::Numbers(part(|it| it.hour)),
        Variable::Levels(part(|it| it.weekday.into())),
        Variable::Numbers(part(|it| it.season)),
    ]
}
