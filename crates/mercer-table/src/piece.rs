//! Some rows on their way into a [`Gathering`]. Each thread fills a piece of its own.

use mercer_data::Places;
use rayon::prelude::*;

use crate::cell::leading_decimal;
use crate::cells::Extension;
use crate::{Column, Error, Gathering, Table};

/// Rows for a [`Gathering`], put in a cell at a time.
#[derive(Debug)]
pub struct Piece {
    /// None for a column that nothing needs, and for the target.
    columns: Vec<Option<Extension>>,
    target: Column,
}

impl Piece {
    /// Puts in the plain number that `text` starts with, if there is one and the byte after it
    /// `is_end`, and returns its length. This saves finding the cell's end first.
    #[inline]
    pub fn put_number(
        &mut self,
        column: usize,
        text: &[u8],
        is_end: impl Fn(u8) -> bool,
    ) -> Option<usize> {
        let cells = self.columns.get_mut(column)?.as_mut()?;
        let (number, length) = leading_decimal(text)
            .filter(|read| text.get(read.1).is_some_and(|&byte| is_end(byte)))?;
        cells.push_scalar(number);
        Some(length)
    }

    /// Puts in any untyped cell. The piece is one of `whole`'s.
    #[inline]
    pub fn put(&mut self, whole: &Gathering, column: usize, cell: &str) {
        match self.columns.get_mut(column).zip(whole.columns.get(column)) {
            Some((Some(cells), known)) => cells.push(known, cell),
            _ if whole.layout.target == Some(column) => self.target.push(cell),
            _ => {}
        }
    }
}

impl Gathering {
    /// An empty piece.
    pub fn piece(&self) -> Piece {
        let tied = [self.layout.weight, self.group, self.time];
        let is_needed = |at: usize| self.uses[at].is_ok() || tied.contains(&Some(at));
        let columns =
            (0..self.columns.len()).map(|at| is_needed(at).then(|| self.columns[at].extension()));
        Piece { columns: columns.collect(), target: Column::default() }
    }

    /// Takes `pieces`, which have so many `rows` in all, and where those stood.
    pub fn append(&mut self, pieces: &[Piece], rows: usize, places: &Places) -> Result<(), Error> {
        let of = |at: usize| pieces.iter().filter_map(move |piece| piece.columns.get(at)?.as_ref());
        let is_whole =
            |at| of(at).next().is_none() || of(at).map(Extension::rows).sum::<usize>() == rows;
        let labels = pieces.iter().map(|piece| piece.target.len()).sum::<usize>();
        if !(0..self.columns.len()).all(is_whole)
            || self.layout.target.is_some_and(|_| labels != rows)
        {
            return Err(Error::Shape);
        }
        let columns = self.columns.par_iter_mut().enumerate();
        columns.for_each(|(at, cells)| of(at).for_each(|more| cells.append(more)));
        pieces.iter().for_each(|piece| self.target.append(&piece.target));
        for row in 0..rows {
            self.places.record(self.rows + row, places.of(row));
            // Places rise, so if the last row is in line with this one, all between are.
            if self.places.of(self.rows + rows - 1) == places.of(rows - 1) {
                break;
            }
        }
        self.rows += rows;
        Ok(())
    }

    /// Takes the rows of a table with the same columns.
    pub fn add(&mut self, table: &Table) -> Result<(), Error> {
        if table.columns.len() != self.columns.len() {
            return Err(Error::Shape);
        }
        let mut piece = self.piece();
        for ((more, known), column) in
            piece.columns.iter_mut().zip(&self.columns).zip(&table.columns)
        {
            more.iter_mut().for_each(|more| more.push_all(known, column));
        }
        if let Some(at) = self.layout.target {
            piece.target = table.columns[at].clone();
        }
        self.append(&[piece], table.rows(), &table.places)
    }
}
