//! Reads a later table as the training table was read, finding each column by its name.

use std::borrow::Cow;

use mercer_data::Labels;
use rayon::prelude::*;

use crate::amounts::{Survey, Unit};
use crate::categories::{Categories, name_of};
use crate::cell::Missing;
use crate::cells::{Cell, Cells};
use crate::encoding::{Note, Rule};
use crate::error::cut;
use crate::gathering::in_order;
use crate::inference::Draft;
use crate::positions::{is_alike, missing_columns, positions};
use crate::reader::{Precedent, Reader, labelled_rows, numeric_target};
use crate::typed::{Layout, Parsed};
use crate::version_1::as_in_training;
use crate::{
    Column, Conventions, Encoding, Error, Fault, Role, Surprises, Table, Typed, Vocabulary, suffix,
};

/// Types the rows of one file for an [`Encoding`], whole or a batch at a time.
#[derive(Debug)]
pub struct Intake<'a> {
    encoding: &'a Encoding,
    conventions: Conventions,
    /// For each training column, where this file has it.
    positions: Vec<Option<usize>>,
    precedents: Vec<Precedent>,
    surprises: Surprises,
}

impl<'a> Intake<'a> {
    /// Finds the columns that `encoding` needs among those of `table`. If either has no header, they
    /// must be in the same order, though the target may be absent.
    pub fn new(
        encoding: &'a Encoding,
        table: &Table,
        conventions: &Conventions,
    ) -> Result<Self, Error> {
        let (layout, positions) = (&encoding.layout, positions(encoding, table)?);
        let is_alike = is_alike(layout, table);
        let precedent = |(rule, note): (&Rule, &Note)| {
            let likely = match *rule {
                Rule::Amount { unit, style, .. } if is_alike || unit == Unit::Date => style,
                Rule::LeftOut(Role::Target) if is_alike => layout.target_style,
                _ => None,
            };
            Precedent { binding: None, likely, sign: Some(note.sign.clone()) }
        };
        let mut conventions = conventions.clone();
        conventions.missing = conventions.missing.or_else(|| layout.missing.clone());
        let precedents = encoding.rules.iter().zip(&encoding.notes).map(precedent).collect();
        Ok(Self { encoding, conventions, positions, precedents, surprises: Surprises::default() })
    }

    /// What has been met so far that training had no example of.
    pub fn surprises(&self) -> &Surprises {
        &self.surprises
    }

    /// Whether the file has the column that was predicted.
    pub fn has_target(&self) -> bool {
        self.encoding.layout.target.is_some_and(|at| self.positions[at].is_some())
    }

    /// Types the features of every row.
    pub fn features(&mut self, table: &Table) -> Result<Typed, Error> {
        self.read(table, None, None)
    }

    /// Types the features and the target of the rows that have one, and their weights if asked.
    pub fn examples(&mut self, mut table: Table, with_weights: bool) -> Result<Typed, Error> {
        let Layout { names, suffixes, target, weight, .. } = &self.encoding.layout;
        let (rows, weight) = (table.rows(), weight.filter(|_| with_weights));
        let find = |own: usize| self.positions[own].ok_or_else(|| missing_columns(&[&names[own]]));
        weight.map(find).transpose()?;
        if let Some(own) = *target {
            let at = find(own)?;
            let mut column = self.column(own, &table)?.into_owned();
            if self.encoding.notes[own].target_unit.is_some() {
                column.forget_text();
            }
            if let Some(Some(suffix)) = suffixes.get(own) {
                column = column.with_text(|text| suffix::stripped(text, suffix));
            }
            let kept = labelled_rows(&table.names[at], &column, self.missing())?;
            table.columns[at] = column;
            if kept.len() < rows {
                table.columns.par_iter_mut().for_each(|cells| *cells = cells.select(&kept));
                table.places = table.places.select(&kept);
            }
        }
        Ok(Typed { skipped: rows - table.rows(), ..self.read(&table, *target, weight)? })
    }

    /// `target` and `weight` are training's numbers for those columns.
    fn read(
        &mut self,
        table: &Table,
        target: Option<usize>,
        weight: Option<usize>,
    ) -> Result<Typed, Error> {
        let names = &self.encoding.layout.names;
        let drafts = in_order((0..names.len()).into_par_iter().map(|own| self.draft(own, table)))?;
        let reader = Reader::new(&table.places, table.separator, &self.conventions, &drafts);
        let columns = (names, drafts, &self.precedents).into_par_iter();
        let columns = in_order(
            columns.map(|(name, draft, precedent)| reader.column(name, draft, precedent)),
        )?;
        for (own, column) in columns.iter().enumerate() {
            if let Parsed::Amounts(amounts) = column {
                self.precedents[own].binding = amounts.style;
            }
            self.surprises.count(self.encoding, own, column);
        }
        let weights =
            |own: usize| reader.complete(&names[own], Cells::of(&*self.column(own, table)?));
        Ok(Typed {
            labels: target.map(|own| self.labels(own, table, &reader)).transpose()?,
            weights: weight.map(weights).transpose()?,
            columns,
            rows: table.rows(),
            places: table.places.clone(),
            ..Typed::default()
        })
    }

    fn missing(&self) -> Missing<'_> {
        Missing(self.conventions.missing.as_deref())
    }

    /// Training's column number `own`, as `table` has it.
    fn column<'t>(&self, own: usize, table: &'t Table) -> Result<Cow<'t, Column>, Error> {
        let column = self.positions[own].and_then(|at| table.columns.get(at));
        let column = column.ok_or(Error::OtherTable)?;
        Ok(match self.encoding.is_version_1 && column.as_untyped().is_none() {
            true => Cow::Owned(as_in_training(self.encoding, own, column)),
            false => Cow::Borrowed(column),
        })
    }

    fn labels(&self, own: usize, table: &Table, reader: &Reader<'_>) -> Result<Labels, Error> {
        let (name, target) = (&self.encoding.layout.names[own], self.column(own, table)?);
        let survey = match self.encoding.notes[own].target_unit {
            Some(unit) => Some(Survey::of(Cells::of(&target), unit, self.missing())),
            None if self.encoding.is_version_1 => {
                numeric_target(Cells::of(&target), self.missing())
                    .filter(|it| it.unit() == Unit::Number)
            }
            None => None,
        };
        let Some(survey) = survey else { return Ok(target.shown().clone()) };
        Ok(reader.labels(name, &target, survey, &self.precedents[own])?.1)
    }

    fn draft(&self, own: usize, table: &Table) -> Result<Draft, Error> {
        let (layout, rule) = (&self.encoding.layout, &self.encoding.rules[own]);
        if rule.width() == 0 {
            return Ok(Draft::LeftOut(Role::Ignored));
        }
        let mut cells = Cells::of(&*self.column(own, table)?);
        let suffix = layout.suffixes.get(own).and_then(Option::as_deref);
        if let Some(suffix) = suffix {
            cells.words = suffix::stripped(&cells.words, suffix);
        }
        match *rule {
            Rule::Amount { unit, mean, .. } => {
                // As text, durations that are all under a day, or all whole days, look like these.
                let is_days = suffix == Some("days") || (unit == Unit::Date && mean.abs() < 1.0);
                let found = is_days.then(|| Unit::likely(&cells, self.missing())).flatten();
                let unit = found.filter(|&found| found == Unit::Duration).unwrap_or(unit);
                Ok(Draft::Amounts(Survey::of(cells, unit, self.missing()).into()))
            }
            Rule::Dummies { ref known, .. } => {
                self.categories(cells, known).map(Draft::Categories).map_err(|(row, cell)| {
                    let (place, column) = (table.places.of(row), cut(&layout.names[own]));
                    Error::Cell { place, column, cell, fault: Fault::UnclearCode }
                })
            }
            Rule::LeftOut(role) => Ok(Draft::LeftOut(role)),
        }
    }

    /// A typed value is the category that spells it. Fails at a row whose value several spell.
    fn categories(&self, cells: Cells, known: &Vocabulary) -> Result<Categories, (usize, String)> {
        let matched = |cell| match cell {
            Cell::Scalar(scalar) if scalar.form.is_typed() && !self.encoding.is_version_1 => {
                known.find_value(scalar.value)
            }
            _ => None,
        };
        // A column that kept any of its codes as text has lost no zeros.
        let has_text = !cells.words.iter().all(|word| self.missing().category(word));
        let mut unclear = None;
        let name = |cell: Cell, words: &Labels| {
            let text = cell.text(words);
            let Some(name) = name_of(cell, words, self.missing()) else {
                // In typed training data, `NA` can have been a category.
                let is_known = self.conventions.missing.is_none() && known.contains(&text);
                return is_known.then(|| text.into_owned());
            };
            match matched(cell) {
                Some(found) if found.is_unique => return Some(known.names()[found.last].clone()),
                Some(_) if !has_text && unclear.is_none() => unclear = Some(name.clone()),
                _ => {}
            }
            Some(name)
        };
        let found = Categories::named(cells, usize::MAX, name).expect("there is no limit");
        let Some(name) = unclear else { return Ok(found) };
        let row =
            found.codes.iter().position(|&code| found.names.get(code as usize) == Some(&name));
        Err((row.unwrap_or(0), name))
    }
}
