//! Collects a table a batch at a time, so that its text is never all in memory, and then types it.

use mercer_data::{Labels, Places, SplitConstraints, parse_number};
use rayon::prelude::*;

use crate::categories::Categories;
use crate::cell::Missing;
use crate::cells::Cells;
use crate::encoding::Note;
use crate::inference::{Draft, Wish, draft, unless_useless};
use crate::reader::{Precedent, Reader, labelled_rows, numeric_target};
use crate::typed::Layout;
use crate::{Choices, Column, Conventions, Error, Origin, Role, Table, Typed, suffix};

/// The rows so far of a table that is to be trained on.
#[derive(Debug)]
pub struct Gathering {
    pub(crate) layout: Layout,
    conventions: Conventions,
    pub(crate) group: Option<usize>,
    pub(crate) time: Option<usize>,
    /// For each column, what the user wants of it as a feature, or why it is none.
    pub(crate) uses: Vec<Result<Wish, Role>>,
    pub(crate) columns: Vec<Cells>,
    /// Kept as it came, since a class is printed as it was spelled.
    pub(crate) target: Column,
    pub(crate) places: Places,
    pub(crate) rows: usize,
    keeps_unlabelled: bool,
    is_regression: bool,
}

impl Gathering {
    /// Finds the columns that `choices` name among those of `table`, and takes none of its rows.
    pub fn new(table: &Table, choices: &Choices) -> Result<Self, Error> {
        let find = |name: &Option<String>| name.as_ref().map(|name| table.find(name)).transpose();
        let (target, weight) = (find(&choices.target)?, find(&choices.weight)?);
        let (group, time) = (find(&choices.group)?, find(&choices.time)?);
        let roles = [
            (target, Role::Target),
            (weight, Role::Weight),
            (group, Role::Group),
            (time, Role::Time),
        ];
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
            group,
            time,
            uses: uses(table, choices, &roles)?,
            columns: vec![Cells::default(); table.names.len()],
            target: Column::default(),
            places: Places::default(),
            rows: 0,
            keeps_unlabelled: false,
            is_regression: false,
        })
    }

    /// Whether rows with no target stay, for a model that learns from no labels. By default not.
    pub fn keep_unlabelled(&mut self, keep: bool) {
        self.keeps_unlabelled = keep;
    }

    /// Whether the target must be amounts, even if it is stored as text. By default not.
    pub fn expect_amounts(&mut self, expect: bool) {
        self.is_regression = expect;
    }

    /// Decides what each column is, where the choices did not, and reads its cells.
    pub fn finish(mut self) -> Result<Typed, Error> {
        if self.is_regression {
            self.target.forget_text();
        }
        let target_suffix =
            suffix::of_target(&self.target, Missing(self.conventions.missing.as_deref()));
        if let Some(suffix) = &target_suffix {
            self.target = self.target.with_text(|text| suffix::stripped(text, suffix));
        }
        let skipped = self.drop_unlabelled()?;
        let Self {
            mut layout,
            conventions,
            group,
            time,
            uses,
            mut columns,
            target,
            places,
            rows,
            ..
        } = self;
        let missing = Missing(conventions.missing.as_deref());
        let named = |at: usize| (layout.names[at].as_str(), columns[at].clone());
        let (weight, group, time) = (layout.weight.map(named), group.map(named), time.map(named));

        let strip = |(cells, wish): (&mut Cells, &Result<Wish, Role>)| {
            wish.ok().filter(|&wish| {
                wish == Wish::Amounts || (wish == Wish::None && !cells.is_codes())
            })?;
            suffix::common(cells, missing)
                .inspect(|suffix| cells.words = suffix::stripped(&cells.words, suffix))
        };
        layout.suffixes = columns.par_iter_mut().zip(&uses).map(strip).collect();
        let drafts = (&layout.names, columns, &uses).into_par_iter().map(|(name, cells, wish)| {
            wish.map_or_else(
                |role| Ok(Draft::LeftOut(role)),
                |wish| draft(name, cells, wish, missing),
            )
        });
        let drafts = in_order(drafts)?;

        let reader = Reader::new(&places, layout.separator, &conventions, &drafts);
        let is_alone = uses.iter().flatten().count() == 1;
        let columns = (&layout.names, drafts, &uses).into_par_iter().map(|(name, draft, wish)| {
            let column = reader.column(name, draft, &Precedent::default())?;
            Ok(unless_useless(column, is_alone || *wish != Ok(Wish::None)))
        });
        let mut typed = Typed { columns: in_order(columns)?, rows, skipped, ..Typed::default() };
        if let Some(at) = layout.target {
            layout.suffixes[at] = target_suffix;
            let (cells, note) = (Cells::of(&target), &mut typed.target_note);
            let are_names = cells.is_codes();
            let labels = match numeric_target(cells, missing) {
                Some(survey) => {
                    let (amounts, labels) =
                        reader.labels(&layout.names[at], &target, survey, &Precedent::default())?;
                    (note.sign, note.target_unit) = (amounts.sign, Some(amounts.unit));
                    layout.target_style = amounts.style;
                    labels
                }
                None => target.shown().clone(),
            };
            let labels = one_spelling_each(labels, note);
            typed.labels = Some(if are_names { labels.into_names() } else { labels });
        }
        typed.weights = weight.map(|(name, cells)| reader.complete(name, cells)).transpose()?;
        typed.ties = SplitConstraints {
            groups: group.map(|(name, cells)| reader.groups(name, &cells)).transpose()?,
            times: time.map(|(name, cells)| reader.complete(name, cells)).transpose()?,
        };
        Typed { layout, places, ..typed }.checked()
    }

    /// Returns how many rows had no target.
    fn drop_unlabelled(&mut self) -> Result<usize, Error> {
        let Some(at) = self.layout.target.filter(|_| !self.keeps_unlabelled) else { return Ok(0) };
        let missing = Missing(self.conventions.missing.as_deref());
        let kept = labelled_rows(&self.layout.names[at], &self.target, missing)?;
        if kept.len() < self.rows {
            self.columns.par_iter_mut().for_each(|cells| cells.keep(&kept));
            (self.target, self.places) = (self.target.select(&kept), self.places.select(&kept));
        }
        Ok(std::mem::replace(&mut self.rows, kept.len()) - kept.len())
    }
}

/// Collects, and of several errors gives the first, whichever thread came to its own sooner.
pub(crate) fn in_order<T: Send>(
    results: impl ParallelIterator<Item = Result<T, Error>>,
) -> Result<Vec<T>, Error> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// Numbers are left as they are, since they may be no classes.
fn one_spelling_each(labels: Labels, note: &mut Note) -> Labels {
    if labels.iter().all(|label| parse_number(label).is_some()) {
        return labels;
    }
    let Categories { names, codes, merges } =
        Categories::all(Cells::of(&labels.into()), Missing(Some(&[]))).merged();
    note.merges = merges.to_string();
    codes.iter().map(|&code| names.get(code as usize).map_or("", String::as_str)).collect()
}

fn uses(
    table: &Table,
    choices: &Choices,
    roles: &[(Option<usize>, Role)],
) -> Result<Vec<Result<Wish, Role>>, Error> {
    let mut given: Vec<_> =
        roles.iter().filter_map(|&(at, role)| at.zip(Some(Err(role)))).collect();
    for (names, wish) in [
        (&choices.ignore, Err(Role::Ignored)),
        (&choices.numeric, Ok(Wish::Amounts)),
        (&choices.categorical, Ok(Wish::Categories)),
    ] {
        given.extend(table.find_all(names)?.into_iter().map(|at| (at, wish)));
    }
    let mut uses = vec![Ok(Wish::None); table.names.len()];
    for (at, wish) in given {
        // A weight, a group or a time may be a feature too, but the target never.
        match (uses[at], wish) {
            (Ok(Wish::None), _) | (Err(Role::Weight | Role::Group | Role::Time), _) => {
                uses[at] = wish
            }
            (earlier, _) if earlier == wish => {}
            _ => return Err(Error::TwoUses(table.names[at].clone())),
        }
    }
    for (wish, column) in uses.iter_mut().zip(&table.columns) {
        match (*wish, column.origin) {
            (Ok(Wish::None), Origin::Index) => *wish = Err(Role::Index),
            (Ok(_), Origin::Nested) => *wish = Err(Role::Nested),
            _ => {}
        }
    }
    Ok(uses)
}
