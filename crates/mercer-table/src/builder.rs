//! Collects a table a batch at a time, so that its text is never all in memory, and then types it.

use mercer_data::{Labels, Places, SplitConstraints, parse_number};
use mercer_linalg::threads::{par_map, try_par_map};

use crate::categories::Categories;
use crate::cell::Missing;
use crate::cells::Cells;
use crate::inference::{Inferred, TypeHint, drop_if_uninformative, infer};
use crate::parser::{FormatHint, Parser, labelled_rows, numeric_target};
use crate::typed::{Layout, Note, Parsed, Role};
use crate::{Choices, Column, Conventions, Error, Origin, Quote, Result, Table, Typed, suffix};

/// A column's type hint, or why it is no feature.
type Use = Result<TypeHint, Role>;

impl Typed {
    /// Infers the type of each column, where `choices` do not give it, and parses its cells.
    /// For a table that comes in batches, there is [`TableBuilder`].
    pub fn infer(table: &Table, choices: &Choices) -> Result<Self> {
        let mut builder = TableBuilder::new(table, choices)?;
        builder.add(table)?;
        builder.finish()
    }
}

/// Builds a [`Typed`] table for training, a batch of rows at a time.
#[derive(Debug, Default)]
pub struct TableBuilder {
    pub(crate) layout: Layout,
    conventions: Conventions,
    quote: Option<Quote>,
    pub(crate) group: Option<usize>,
    pub(crate) time: Option<usize>,
    pub(crate) uses: Vec<Use>,
    pub(crate) columns: Vec<Cells>,
    /// Kept as it came, since a class is printed as it was spelled.
    pub(crate) target: Column,
    pub(crate) places: Places,
    pub(crate) rows: usize,
    keeps_unlabelled: bool,
    is_regression: bool,
}

impl TableBuilder {
    /// Finds the columns that `choices` name among those of `table`, and takes none of its rows.
    pub fn new(table: &Table, choices: &Choices) -> Result<Self> {
        let find = |name: &Option<String>| name.as_ref().map(|name| table.find(name)).transpose();
        let (target, weight) = (find(&choices.target)?, find(&choices.weight)?);
        let (group, time) = (find(&choices.group)?, find(&choices.time)?);
        let roles = [Role::Target, Role::Weight, Role::Group, Role::Time];
        let roles =
            [target, weight, group, time.filter(|_| !choices.keeps_time)].into_iter().zip(roles);
        let given = roles.filter_map(|(at, role)| Some((at?, Err(role)))).collect();
        let layout = Layout {
            names: table.names.clone(),
            has_header: table.has_header,
            separator: table.separator,
            missing: choices.conventions.missing.clone(),
            target,
            weight,
            ..Layout::default()
        };
        Ok(Self {
            layout,
            conventions: choices.conventions.clone(),
            quote: table.quote,
            group,
            time,
            uses: uses(table, choices, given)?,
            columns: vec![Cells::default(); table.names.len()],
            target: target.map_or_else(Column::default, |at| table.columns[at].select(&[])),
            ..Self::default()
        })
    }

    /// Whether rows with no target stay, for a model that learns from no labels. By default not.
    pub fn keep_unlabelled(&mut self, keep: bool) {
        self.keeps_unlabelled = keep;
    }

    /// Whether the target must be numeric, even if it is stored as text. By default not.
    pub fn expect_numeric_target(&mut self, expect: bool) {
        self.is_regression = expect;
    }

    /// Infers the type of each column, where the choices did not give it, and parses its cells.
    pub fn finish(mut self) -> Result<Typed> {
        if self.is_regression {
            self.target.forget_text();
        }
        let missing = Missing(self.conventions.missing.as_deref());
        let target_suffix = suffix::take_from_target(&mut self.target, missing);
        let Self { mut layout, uses, mut columns, mut target, mut places, mut rows, .. } = self;
        if let Some(at) = layout.target.filter(|_| !self.keeps_unlabelled) {
            let kept = labelled_rows(&layout.names[at], &target, missing)?;
            if kept.len() < rows {
                par_map(&mut columns, |cells| cells.keep(&kept));
                (target, places, rows) = (target.select(&kept), places.select(&kept), kept.len());
            }
        }
        let named = |at: usize| (layout.names[at].as_str(), columns[at].clone());
        let [weight, group, time] = [layout.weight, self.group, self.time].map(|at| at.map(named));

        let infer = |((name, mut cells), hint): ((&String, Cells), &Use)| match *hint {
            Ok(hint) => {
                let suffix = suffix::take(&mut cells, hint, missing);
                Ok((infer(name, cells, hint, missing)?, suffix))
            }
            Err(role) => Ok((Inferred::Dropped(role), None)),
        };
        let results =
            try_par_map::<_, _, Error>(layout.names.iter().zip(columns).zip(&uses), infer)?;
        let inferred: Vec<_>;
        (inferred, layout.suffixes) = results.into_iter().unzip();

        let parser = Parser::new(&places, layout.separator, &self.conventions, &inferred);
        let is_alone = uses.iter().flatten().count() == 1;
        let parse = |((name, column), hint): ((&String, _), &Use)| -> Result<_> {
            let column = parser.column(name, column, &FormatHint::default())?;
            Ok(drop_if_uninformative(column, is_alone || *hint != Ok(TypeHint::None)))
        };
        let columns = try_par_map(layout.names.iter().zip(inferred).zip(&uses), parse)?;
        let (notes, skipped) = (columns.iter().map(Note::of).collect(), self.rows - rows);
        let mut typed = Typed { columns, notes, rows, skipped, ..Typed::default() };
        if let Some(at) = layout.target {
            layout.suffixes[at] = target_suffix;
            let (cells, note) = (Cells::of(&target), &mut typed.notes[at]);
            let are_names = cells.is_codes() || target.origin == Origin::Categorical;
            let labels = match numeric_target(cells, missing) {
                Some(profile) => {
                    let (name, format) = (&layout.names[at], FormatHint::default());
                    let (numbers, labels) = parser.labels(name, &target, profile, &format)?;
                    (note.sign, note.target_unit) = (numbers.sign, Some(numbers.unit));
                    layout.target_style = numbers.style;
                    labels
                }
                None => target.shown().clone(),
            };
            let labels = merge_spellings(labels, note);
            typed.labels = Some(if are_names { labels.into_names() } else { labels });
        }
        typed.weights = weight.map(|(name, cells)| parser.complete(name, cells)).transpose()?;
        typed.constraints = SplitConstraints {
            groups: group.map(|(name, cells)| parser.groups(name, &cells)).transpose()?,
            times: time.map(|(name, cells)| parser.complete(name, cells)).transpose()?,
        };
        let reasons = layout.names.iter().zip(&typed.columns).map(|(name, column)| match column {
            Parsed::Dropped(role) => Some(format!("{name:?} is {role}")),
            _ => None,
        });
        match reasons.collect::<Option<Vec<_>>>() {
            Some(reasons) => Err(Error::NoFeatures(reasons[..reasons.len().min(8)].join("; "))),
            None => Ok(Typed { layout, places, quote: self.quote, ..typed }),
        }
    }
}

/// Numbers are left as they are, since they may be no classes.
fn merge_spellings(labels: Labels, note: &mut Note) -> Labels {
    if labels.iter().all(|label| parse_number(label).is_some()) {
        return labels;
    }
    let Categories { names, codes, merges } =
        Categories::all(Cells::of(&labels.into()), Missing(Some(&[]))).merged();
    note.merges = merges.to_string();
    codes.iter().map(|&code| names.get(code as usize).map_or("", String::as_str)).collect()
}

/// Adds the uses that `choices` name to those `given`, by column.
fn uses(table: &Table, choices: &Choices, mut given: Vec<(usize, Use)>) -> Result<Vec<Use>> {
    for (names, hint) in [
        (&choices.ignore, Err(Role::Ignored)),
        (&choices.numeric, Ok(TypeHint::Numeric)),
        (&choices.categorical, Ok(TypeHint::Categorical)),
        (&choices.text, Ok(TypeHint::Text)),
    ] {
        given.extend(table.find_all(names)?.into_iter().map(|at| (at, hint)));
    }
    let mut uses = vec![Ok(TypeHint::None); table.names.len()];
    for (at, hint) in given {
        // A weight, a group or a time may be a feature too, but the target never.
        match (uses[at], hint) {
            (Ok(TypeHint::None) | Err(Role::Weight | Role::Group | Role::Time), _) => {
                uses[at] = hint
            }
            (earlier, _) if earlier == hint => {}
            _ => return Err(Error::TwoUses(table.names[at].clone())),
        }
    }
    for (hint, column) in uses.iter_mut().zip(&table.columns) {
        match (*hint, column.origin) {
            (Ok(TypeHint::None), Origin::Index) => *hint = Err(Role::Index),
            (Ok(TypeHint::None), Origin::Categorical) => *hint = Ok(TypeHint::Categorical),
            (Ok(_), Origin::Nested) => *hint = Err(Role::Nested),
            _ => {}
        }
    }
    Ok(uses)
}
