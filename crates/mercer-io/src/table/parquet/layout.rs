//! The columns that a table's parts give together.

use std::collections::BTreeSet;

use mercer_table::Origin;

use super::chunk::Shape;
use super::part::{Location, Part, catching_panics};
use super::schema::Field;
use crate::{Cause, Result};

/// The columns that one field becomes.
pub(super) struct Span {
    pub(super) field: String,
    pub(super) origin: Origin,
    shapes: Vec<Shape>,
}

impl Span {
    pub(super) fn width(&self) -> usize {
        if self.origin == Origin::Element { self.shapes[0].len() } else { 1 }
    }

    fn names(&self) -> impl Iterator<Item = String> {
        (0..self.width()).map(|at| match self.origin {
            Origin::Element => format!("{}[{at}]", self.field),
            _ => self.field.clone(),
        })
    }
}

#[derive(Default)]
pub(super) struct Layout {
    pub(super) spans: Vec<Span>,
    /// The columns after those, which only the names of folders hold.
    pub(super) keys: Vec<String>,
    /// The size of all the parts.
    pub(super) bytes: u64,
}

impl Layout {
    /// Reads every list once, since only its rows tell whether they have one length.
    pub(super) fn of(locations: &[Location]) -> Result<Self> {
        let mut layout = None;
        for location in locations {
            let mut add = || {
                let part = location.open()?;
                layout.get_or_insert_with(|| Self::first(&part, location)).add(&part, location)
            };
            add().map_err(|fault| location.in_part(fault))?;
        }
        let mut layout = layout.ok_or(Cause::Empty)?;
        for span in layout.spans.iter_mut().filter(|span| span.origin == Origin::Element) {
            if span.shapes.len() != 1 {
                span.origin = Origin::Nested;
            }
        }
        Ok(layout)
    }

    fn first(part: &Part, location: &Location) -> Self {
        let span =
            |it: &Field| Span { field: it.name.clone(), origin: it.origin, shapes: Vec::new() };
        let keys = keys(part, location).map(Into::into).collect();
        Self { spans: part.fields.iter().map(span).collect(), keys, bytes: 0 }
    }

    fn add(&mut self, part: &Part, location: &Location) -> Result<()> {
        // pandas stores no index where it only counts a part's rows.
        let own = self.spans.iter().filter(|it| it.origin != Origin::Index).map(|it| &*it.field);
        let other = part.fields.iter().filter(|it| it.origin != Origin::Index).map(|it| &*it.name);
        let own: BTreeSet<_> = own.chain(self.keys.iter().map(String::as_str)).collect();
        let other = other.chain(keys(part, location)).collect();
        if let Some(name) = own.symmetric_difference(&other).next() {
            let (this, first) =
                if own.contains(name) { ("lacks", "has") } else { ("has", "lacks") };
            let why = format!("it {this} the column {name:?}, which the first part {first}");
            return Err(Cause::Parts(why).into());
        }
        self.bytes += part.bytes;
        let fields = part.find(self.spans.iter().map(|span| &*span.field));
        for (span, field) in self.spans.iter_mut().zip(fields) {
            let Some(field) = field else { continue };
            // A part in which a column is all null may give it no type.
            if span.origin == Origin::Plain {
                span.origin = field.origin;
            }
            if span.origin == Origin::Element {
                catching_panics(|| part.scan(field, &mut span.shapes))?;
            }
        }
        Ok(())
    }

    pub(super) fn width(&self) -> usize {
        self.spans.iter().map(Span::width).sum::<usize>() + self.keys.len()
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.spans.iter().flat_map(Span::names).chain(self.keys.clone()).collect()
    }

    pub(super) fn origins(&self) -> impl Iterator<Item = Origin> {
        self.spans.iter().flat_map(|span| std::iter::repeat_n(span.origin, span.width()))
    }
}

/// Polars stores the keys of a partition in its files as well.
fn keys<'a>(part: &Part, location: &'a Location) -> impl Iterator<Item = &'a str> {
    let keys = location.partition.iter().map(|(key, _)| key.as_str());
    keys.filter(|&key| part.fields.iter().all(|field| field.name != key))
}
