//! What the file has said so far, and the program that it comes to.

use std::collections::HashMap;

use super::fields::Word;
use super::warnings::{Warning, Warnings};
use super::{Bounded, MpsCause, Program, Result};
use crate::error::{Fault, excerpt};
use crate::{Matrix, Place};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sense {
    Free,
    Equal,
    AtMost,
    AtLeast,
}

pub(super) struct Row<'a> {
    name: Word<'a>,
    sense: Sense,
    pub(super) right_side: Option<f64>,
    pub(super) range: Option<f64>,
}

impl Row<'_> {
    fn bounds(&self) -> (f64, f64) {
        let side = self.right_side.unwrap_or(0.0);
        let width = self.range.map_or(f64::INFINITY, f64::abs);
        // An infinite side less an infinite width is no bound either.
        let (below, above) =
            ((side - width).max(f64::NEG_INFINITY), (side + width).min(f64::INFINITY));
        match (self.sense, self.range) {
            (Sense::Free, _) => (f64::NEG_INFINITY, f64::INFINITY),
            (Sense::Equal, None) => (side, side),
            (Sense::Equal, Some(..0.0)) | (Sense::AtMost, _) => (below, side),
            (Sense::Equal | Sense::AtLeast, _) => (side, above),
        }
    }
}

struct Column<'a> {
    name: Word<'a>,
    /// The lower and the upper bound, where they are stated.
    stated: [Option<f64>; 2],
    /// Of the last bound.
    line: usize,
}

impl Column<'_> {
    fn has_only_negative_upper(&self) -> bool {
        matches!(self.stated, [None, Some(..0.0)])
    }

    fn bounds(&self) -> (f64, f64) {
        let unstated = if self.has_only_negative_upper() { f64::NEG_INFINITY } else { 0.0 };
        (self.stated[0].unwrap_or(unstated), self.stated[1].unwrap_or(f64::INFINITY))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) row: u32,
    pub(super) column: u32,
    pub(super) value: f64,
    pub(super) line: usize,
}

#[derive(Default)]
pub(super) struct Builder<'a> {
    pub(super) line: usize,
    pub(super) is_maximised: Option<bool>,
    /// The same from a comment, which OBJSENSE overrules.
    pub(super) is_maximised_by_comment: Option<bool>,
    pub(super) is_whole_matrix: bool,
    pub(super) objective_name: Option<Word<'a>>,
    /// The objective is among these.
    pub(super) rows: Vec<Row<'a>>,
    columns: Vec<Column<'a>>,
    pub(super) entries: Vec<Entry>,
    pub(super) quadratic: Vec<Entry>,
    row_numbers: HashMap<Word<'a>, u32>,
    column_numbers: HashMap<Word<'a>, u32>,
    warnings: Warnings,
    /// The one that this section has named.
    pub(super) set: Option<Word<'a>>,
}

impl<'a> Builder<'a> {
    pub(super) fn warn(&mut self, warning: Warning) {
        self.warnings.add(warning, self.line);
    }

    /// Whether a row or a column is called so.
    pub(super) fn has_name(&self, name: Word<'_>) -> bool {
        self.row_numbers.contains_key(name) || self.column_numbers.contains_key(name)
    }

    pub(super) fn is_objective(&self, name: Word<'_>) -> bool {
        self.objective_name == Some(name)
    }

    pub(super) fn add_row(&mut self, name: Word<'a>, sense: Sense) -> Result<()> {
        if self.row_numbers.insert(name, self.rows.len() as u32).is_some() {
            return Err(MpsCause::Repeated(format!("the row {:?}", excerpt(name))));
        }
        if sense == Sense::Free {
            self.objective_name.get_or_insert(name);
        }
        self.rows.push(Row { name, sense, right_side: None, range: None });
        Ok(())
    }

    pub(super) fn add_column(&mut self, name: Word<'a>) -> u32 {
        let next = self.columns.len() as u32;
        let number = *self.column_numbers.entry(name).or_insert(next);
        if number == next {
            self.columns.push(Column { name, stated: [None; 2], line: self.line });
        }
        number
    }

    pub(super) fn add_bounds(&mut self, name: Word<'a>, bounds: [Option<f64>; 2]) -> Result<()> {
        // OR-Tools names a variable only here, if it has no entries.
        let (count, number) = (self.columns.len(), self.add_column(name) as usize);
        if number == count {
            self.warn(Warning::NewColumn(excerpt(name)));
        }
        let (column, mut is_replaced) = (&mut self.columns[number], false);
        column.line = self.line;
        for (stated, bound) in column.stated.iter_mut().zip(bounds) {
            let Some(bound) = bound else { continue };
            match stated.replace(bound).filter(|&earlier| earlier != bound) {
                Some(earlier) if earlier.is_finite() && bound.is_finite() => {
                    return Err(MpsCause::Repeated(format!("the bound on {:?}", excerpt(name))));
                }
                earlier => is_replaced |= earlier.is_some(),
            }
        }
        if is_replaced {
            self.warn(Warning::ReplacedBound(excerpt(name)));
        }
        Ok(())
    }

    pub(super) fn row(&self, name: Word<'_>) -> Result<u32> {
        self.row_numbers.get(name).copied().ok_or_else(|| MpsCause::UnknownRow(excerpt(name)))
    }

    pub(super) fn column(&self, name: Word<'_>) -> Result<u32> {
        self.column_numbers.get(name).copied().ok_or_else(|| MpsCause::UnknownColumn(excerpt(name)))
    }

    /// Some readers take only a section's first set, and others take all, so two are refused.
    pub(super) fn check_set(&mut self, set: Option<&Word<'a>>) -> Result<()> {
        match set.map(|&set| (*self.set.get_or_insert(set), set)) {
            Some((first, second)) if first != second => {
                Err(MpsCause::SecondSet { first: excerpt(first), second: excerpt(second) })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> Result<Program, Fault> {
        if self.columns.is_empty() {
            return Err(MpsCause::NoColumns.into());
        }
        for column in self.columns.iter().filter(|column| column.has_only_negative_upper()) {
            self.warnings.add(Warning::NegativeUpper(excerpt(column.name)), column.line);
        }
        let is_maximised = self.is_maximised.or(self.is_maximised_by_comment) == Some(true);
        let sign = if is_maximised { -1.0 } else { 1.0 };
        let objective = self.objective_name.map(|name| self.row(name)).transpose()?;
        let mut triangle = self.lower_triangle()?;
        triangle.iter_mut().for_each(|entry| entry.value *= sign);
        sort_distinct(&mut self.entries, |entry| {
            between(self.rows[entry.row as usize].name, self.columns[entry.column as usize].name)
        })?;
        let mut linear = vec![0.0; self.columns.len()];
        self.entries.retain_mut(|entry| {
            let is_cost = Some(entry.row) == objective;
            if is_cost {
                linear[entry.column as usize] = sign * entry.value;
            }
            entry.row -= u32::from(objective.is_some_and(|objective| objective < entry.row));
            !is_cost
        });
        let moved_right = objective.and_then(|row| self.rows.remove(row as usize).right_side);
        Ok(Program {
            is_maximised,
            quadratic: matrix(&triangle, linear.len(), linear.len()),
            constant: moved_right.map_or(0.0, |value| -sign * value),
            matrix: matrix(&self.entries, self.rows.len(), linear.len()),
            linear,
            rows: bounded(self.rows.iter().map(|row| (row.name, row.bounds()))),
            columns: bounded(self.columns.iter().map(|column| (column.name, column.bounds()))),
            warnings: self.warnings.into_messages(),
        })
    }

    /// P from either triangle, a mixture of the two, or under QMATRIX the whole.
    fn lower_triangle(&mut self) -> Result<Vec<Entry>, Fault> {
        let mut entries = std::mem::take(&mut self.quadratic);
        let describe = |entry: &Entry| {
            between(self.columns[entry.row as usize].name, self.columns[entry.column as usize].name)
        };
        entries.retain(|entry| entry.value != 0.0);
        sort_distinct(&mut entries, describe)?;
        let folded = |entry: &Entry| (entry.row.max(entry.column), entry.row.min(entry.column));
        entries.sort_by_key(|entry| (folded(entry), entry.line));
        let fold = |pair: &[Entry]| match pair {
            [alone] if self.is_whole_matrix && alone.row != alone.column => {
                Err(MpsCause::NoMirror(describe(alone)).at(Place::Line(alone.line)))
            }
            [_, other] if !self.is_whole_matrix => {
                Err(MpsCause::BothTriangles(describe(other)).at(Place::Line(other.line)))
            }
            [one, other] if (one.value - other.value).abs() > 1e-9 * one.value.abs() => {
                Err(MpsCause::NotSymmetric(describe(other)).at(Place::Line(other.line)))
            }
            _ => Ok(Entry { row: folded(&pair[0]).0, column: folded(&pair[0]).1, ..pair[0] }),
        };
        entries.chunk_by(|one, other| folded(one) == folded(other)).map(fold).collect()
    }
}

/// UTF-8, or else Latin-1, which CPLEX writes.
fn text(name: Word<'_>) -> String {
    String::from_utf8(name.into())
        .unwrap_or_else(|_| name.iter().copied().map(char::from).collect())
}

fn between(one: Word<'_>, other: Word<'_>) -> String {
    format!("the entry for {:?} and {:?}", excerpt(one), excerpt(other))
}

fn sort_distinct(entries: &mut [Entry], describe: impl Fn(&Entry) -> String) -> Result<(), Fault> {
    let place = |entry: &Entry| (entry.row, entry.column);
    entries.sort_by_key(place);
    match entries.windows(2).find(|pair| place(&pair[0]) == place(&pair[1])) {
        Some([_, again]) => Err(MpsCause::Repeated(describe(again)).at(Place::Line(again.line))),
        _ => Ok(()),
    }
}

fn matrix(sorted: &[Entry], rows: usize, cols: usize) -> Matrix {
    let start = |row| sorted.partition_point(|entry| (entry.row as usize) < row);
    let (columns, values) = sorted.iter().map(|entry| (entry.column, entry.value)).unzip();
    Matrix::sparse::<f64>((0..=rows).map(start).collect(), columns, values, cols)
        .expect("the entries are sorted, distinct and in range")
}

fn bounded<'a>(items: impl Iterator<Item = (Word<'a>, (f64, f64))>) -> Bounded {
    let (names, lower, upper) =
        items.map(|(name, (lower, upper))| (text(name), lower, upper)).collect();
    Bounded { names, lower, upper }
}
