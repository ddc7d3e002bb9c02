//! Reads a later table as the training table was read, finding each column by its name.

use std::borrow::Cow;

use mercer_data::Labels;
use mercer_linalg::threads::{par_map, try_par_map};

use crate::categories::{Categories, name_of};
use crate::cell::{Missing, strip_suffix};
use crate::cells::{Cell, Cells};
use crate::documents::Documents;
use crate::error::cut;
use crate::inference::Inferred;
use crate::numeric::{Profile, Unit};
use crate::parser::{FormatHint, Parser, labelled_rows, numeric_target};
use crate::positions::{is_alike, missing_columns, positions};
use crate::transform::Transform;
use crate::typed::{Layout, Note, Parsed, Role};
use crate::version_1::as_in_training;
use crate::{
    Column, Conventions, Encoding, Error, Fault, Result, Table, Typed, Vocabulary, Warnings,
};

/// The training columns and their types, matched to those of one later file. It parses that file's
/// rows for an [`Encoding`], whole or a batch at a time.
#[derive(Debug)]
pub struct Schema<'a> {
    encoding: &'a Encoding,
    conventions: Conventions,
    /// For each training column, where this file has it.
    positions: Vec<Option<usize>>,
    formats: Vec<FormatHint>,
    warnings: Warnings,
}

impl<'a> Schema<'a> {
    /// Finds the columns that `encoding` needs among those of `table`. If either has no header, they
    /// must be in the same order, though the target may be absent.
    pub fn new(encoding: &'a Encoding, table: &Table, conventions: &Conventions) -> Result<Self> {
        let (layout, positions) = (&encoding.layout, positions(encoding, table)?);
        let is_alike = is_alike(layout, table);
        let format = |(transform, note): (&Transform, &Note)| {
            let likely = match *transform {
                Transform::Numeric { unit, style, .. } if is_alike || unit == Unit::Date => style,
                Transform::Dropped(Role::Target) if is_alike => layout.target_style,
                _ => None,
            };
            FormatHint { binding: None, likely, sign: Some(note.sign.clone()) }
        };
        let mut conventions = conventions.clone();
        conventions.missing = conventions.missing.or_else(|| layout.missing.clone());
        let formats = encoding.transforms.iter().zip(&encoding.notes).map(format).collect();
        Ok(Self { encoding, conventions, positions, formats, warnings: Warnings::default() })
    }

    /// What has been met so far that training had no example of.
    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    /// Whether the file has the column that was predicted.
    pub fn has_target(&self) -> bool {
        self.encoding.layout.target.is_some_and(|at| self.positions[at].is_some())
    }

    /// Types the features of every row.
    pub fn features(&mut self, table: &Table) -> Result<Typed> {
        self.read(table, None, None)
    }

    /// Types the features and the target of the rows that have one, and their weights if asked.
    pub fn examples(&mut self, mut table: Table, with_weights: bool) -> Result<Typed> {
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
                column.strip_suffix(suffix);
            }
            let kept = labelled_rows(&table.names[at], &column, self.missing())?;
            table.columns[at] = column;
            if kept.len() < rows {
                par_map(&mut table.columns, |cells| *cells = cells.select(&kept));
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
    ) -> Result<Typed> {
        let names = &self.encoding.layout.names;
        let inferred = try_par_map(0..names.len(), |own| self.infer(own, table))?;
        let parser = Parser::new(&table.places, table.separator, &self.conventions, &inferred);
        let columns = names.iter().zip(inferred).zip(&self.formats);
        let columns = try_par_map(columns, |((name, it), format)| parser.column(name, it, format))?;
        for (own, column) in columns.iter().enumerate() {
            if let Parsed::Numeric(numbers) = column {
                self.formats[own].binding = numbers.style;
            }
            self.warnings.count(self.encoding, own, column);
        }
        let weights =
            |own: usize| parser.complete(&names[own], Cells::of(&*self.column(own, table)?));
        Ok(Typed {
            labels: target.map(|own| self.labels(own, table, &parser)).transpose()?,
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
    fn column<'t>(&self, own: usize, table: &'t Table) -> Result<Cow<'t, Column>> {
        let column = self.positions[own].and_then(|at| table.columns.get(at));
        let column = column.ok_or(Error::OtherTable)?;
        Ok(match self.encoding.is_version_1 && column.as_untyped().is_none() {
            true => Cow::Owned(as_in_training(self.encoding, own, column)),
            false => Cow::Borrowed(column),
        })
    }

    fn labels(&self, own: usize, table: &Table, parser: &Parser<'_>) -> Result<Labels> {
        let (name, target) = (&self.encoding.layout.names[own], self.column(own, table)?);
        let profile = match self.encoding.notes[own].target_unit {
            Some(unit) => Some(Profile::of(Cells::of(&target), unit, self.missing())),
            None if self.encoding.is_version_1 => {
                numeric_target(Cells::of(&target), self.missing())
                    .filter(|it| it.unit() == Unit::Number)
            }
            None => None,
        };
        let Some(profile) = profile else { return Ok(target.shown().clone()) };
        Ok(parser.labels(name, &target, profile, &self.formats[own])?.1)
    }

    fn infer(&self, own: usize, table: &Table) -> Result<Inferred> {
        let (layout, transform) = (&self.encoding.layout, &self.encoding.transforms[own]);
        if transform.width() == 0 {
            return Ok(Inferred::Dropped(Role::Ignored));
        }
        let mut cells = Cells::of(&*self.column(own, table)?);
        let suffix = layout.suffixes.get(own).and_then(Option::as_deref);
        if let Some(suffix) = suffix {
            cells.words = strip_suffix(&cells.words, suffix);
        }
        match *transform {
            Transform::Numeric { unit, mean, .. } => {
                // As text, durations that are all under a day, or all whole days, look like these.
                let is_days = suffix == Some("days") || (unit == Unit::Date && mean.abs() < 1.0);
                let found = is_days.then(|| Unit::likely(&cells, self.missing())).flatten();
                let unit = found.filter(|&found| found == Unit::Duration).unwrap_or(unit);
                Ok(Inferred::Numeric(Profile::of(cells, unit, self.missing()).into()))
            }
            Transform::OneHot { ref known, .. } => {
                self.categories(cells, known).map(Inferred::Categorical).map_err(|(row, cell)| {
                    let (place, column) = (table.places.of(row), cut(&layout.names[own]));
                    Error::Cell { place, column, cell, fault: Fault::UnclearCode }
                })
            }
            Transform::Text(_) => Ok(Inferred::Text(Documents::of(&cells, self.missing()))),
            Transform::Dropped(role) => Ok(Inferred::Dropped(role)),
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
        let has_text = !cells.words.iter().all(|word| self.missing().in_categorical(word));
        let mut unclear = None;
        let name = |cell: Cell, words: &Labels| {
            let text = cell.text(words);
            let Some(name) = name_of(cell, words, self.missing()) else {
                // In typed training data, `NA` can have been a category.
                let is_known =
                    self.conventions.missing.is_none() && known.find_exactly(&text).is_some();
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
