//! Cells by column, before anyone has decided what they mean.

use std::collections::HashSet;

use crate::cell::{name_key, tidy};
use crate::cells::Cells;
use crate::error::{cut, list};
use crate::parser::Parser;
use crate::{Column, Conventions, Error, Origin, Places, Quote, Result};

/// Named columns, all of one length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub(crate) names: Vec<String>,
    pub(crate) columns: Vec<Column>,
    pub(crate) has_header: bool,
    /// The separator of its file, which is a hint of how it writes numbers.
    pub separator: Option<char>,
    /// What quoted its cells, if the user had to say. A model remembers it.
    pub quote: Option<Quote>,
    /// Where each row stood in its file.
    pub places: Places,
}

impl Table {
    /// A column with no name is called `column 3`, or `name (3)` if its name is taken. A header
    /// that starts with a blank, as those of pandas and R do, starts with `(index)`.
    pub fn from_columns(header: Option<&[String]>, columns: Vec<Column>) -> Result<Self> {
        if header.is_some_and(|header| header.len() != columns.len())
            || columns.iter().any(|column| column.len() != columns[0].len())
        {
            return Err(Error::Shape);
        }
        let names = match header {
            Some(header) => unique_names(header.iter().cloned()),
            None => (1..=columns.len()).map(|number| format!("column {number}")).collect(),
        };
        Ok(Self { names, columns, has_header: header.is_some(), ..Self::default() })
    }

    /// A table from its header and its rows.
    pub fn from_rows<Row: IntoIterator<Item: AsRef<str>>>(
        header: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Result<Self> {
        let header: Vec<String> = header.into_iter().map(Into::into).collect();
        let mut columns = vec![Column::default(); header.len()];
        for (position, cell) in rows.into_iter().flat_map(|row| row.into_iter().enumerate()) {
            columns.get_mut(position).ok_or(Error::Shape)?.push(cell.as_ref().trim());
        }
        Self::from_columns(Some(&header), columns)
    }

    /// The names of the columns.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A column that is all numbers, all dates or all durations, read in the style that the whole
    /// of it shows. A missing value is an error.
    pub fn numbers(&self, column: usize, conventions: &Conventions) -> Result<Vec<f64>> {
        let (name, cells) =
            self.names.get(column).zip(self.columns.get(column)).ok_or(Error::Shape)?;
        Parser::new(&self.places, self.separator, conventions, &[]).complete(name, Cells::of(cells))
    }

    /// The first few names, quoted, for a message.
    pub fn listing(&self) -> String {
        list(&self.names)
    }

    /// The cells, by column.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Whether the names came with it.
    pub fn has_header(&self) -> bool {
        self.has_header
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::len)
    }

    /// The position of the column that `name` means: its name, in any letter case and with any
    /// spacing if that is unique; or its number from 1, or from −1 for the last; or `last`.
    pub fn find(&self, name: &str) -> Result<usize> {
        let (count, key) = (self.names.len(), name_key(name));
        let alike: Vec<_> = (0..count).filter(|&at| name_key(&self.names[at]) == key).collect();
        // A data frame's index is stored after its columns.
        let end =
            self.columns.iter().rposition(|it| it.origin != Origin::Index).map_or(0, |at| at + 1);
        let by_number = match name.parse::<isize>() {
            Ok(number @ 1..) => Some(number as usize - 1),
            Ok(number) => end.checked_add_signed(number).filter(|&at| at < end),
            Err(_) => end.checked_sub(1).filter(|_| key == "last"),
        };
        (self.names.iter().position(|known| known == name))
            .or(alike.first().copied().filter(|_| alike.len() == 1 && !name.starts_with('-')))
            .or(by_number.filter(|&at| at < count))
            .ok_or_else(|| Error::NoColumn { name: cut(name), known: self.listing() })
    }

    /// The columns that `names` mean. One that is no column's name may be several, with commas.
    /// The name of a column of lists means all their elements.
    pub fn find_all(&self, names: &[String]) -> Result<Vec<usize>> {
        let with_elements = |name: &str| {
            self.find(name).map(|at| vec![at]).or_else(|error| {
                let is_element =
                    |at: &usize| self.list_of(*at).map(name_key) == Some(name_key(name));
                let elements: Vec<_> = (0..self.names.len()).filter(is_element).collect();
                if elements.is_empty() { Err(error) } else { Ok(elements) }
            })
        };
        let find = |name: &String| match with_elements(name) {
            Ok(positions) => vec![Ok(positions)],
            Err(_) => name.split(',').map(|name| with_elements(name.trim())).collect(),
        };
        Ok(names.iter().flat_map(find).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The name of the lists that the column `at` is an element of.
    pub(crate) fn list_of(&self, at: usize) -> Option<&str> {
        let list = self.names[at].rsplit_once('[').map(|(list, _)| list);
        list.filter(|_| self.columns[at].origin == Origin::Element)
    }
}

pub(crate) fn unique_names(header: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let unique = |(name, number): (String, usize)| {
        let name = match tidy(&name) {
            name if !name.is_empty() => name,
            _ if number == 1 => "(index)".into(),
            _ => format!("column {number}"),
        };
        let name = if taken.contains(&name) { format!("{name} ({number})") } else { name };
        taken.insert(name.clone());
        name
    };
    header.zip(1..).map(unique).collect()
}
