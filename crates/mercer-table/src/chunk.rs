//! Some rows on their way into a [`TableBuilder`]. Each thread fills a chunk of its own.

use mercer_linalg::threads::par_map;

use crate::cell::leading_decimal;
use crate::cells::ColumnChunk;
use crate::{Column, Error, Places, Result, Table, TableBuilder};

/// Rows for a [`TableBuilder`], put in a cell at a time.
#[derive(Debug)]
pub struct Chunk {
    /// None for a column that nothing needs, and for the target.
    columns: Vec<Option<ColumnChunk>>,
    target: Column,
}

impl Chunk {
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

    /// Puts in any untyped cell. The chunk is one of `builder`'s.
    #[inline]
    pub fn put(&mut self, builder: &TableBuilder, column: usize, cell: &str) {
        match self.columns.get_mut(column).zip(builder.columns.get(column)) {
            Some((Some(cells), known)) => cells.push(known, cell),
            _ if builder.layout.target == Some(column) => self.target.push(cell),
            _ => {}
        }
    }
}

impl TableBuilder {
    /// An empty chunk.
    pub fn chunk(&self) -> Chunk {
        let with_roles = [self.layout.weight, self.group, self.time];
        let is_needed = |at: usize| self.uses[at].is_ok() || with_roles.contains(&Some(at));
        let columns =
            (0..self.columns.len()).map(|at| is_needed(at).then(|| self.columns[at].chunk()));
        Chunk { columns: columns.collect(), target: Column::default() }
    }

    /// Takes `chunks`, which have so many `rows` in all, and where those stood.
    pub fn append(&mut self, chunks: &[Chunk], rows: usize, places: &Places) -> Result<()> {
        let of = |at: usize| chunks.iter().filter_map(move |chunk| chunk.columns.get(at)?.as_ref());
        let is_whole =
            |at| of(at).next().is_none() || of(at).map(ColumnChunk::rows).sum::<usize>() == rows;
        let labels = chunks.iter().map(|chunk| chunk.target.len()).sum::<usize>();
        let lacks_labels = self.layout.target.is_some() && labels != rows;
        if lacks_labels || !(0..self.columns.len()).all(is_whole) {
            return Err(Error::Shape);
        }
        let columns = self.columns.iter_mut().enumerate();
        par_map(columns, |(at, cells)| of(at).for_each(|more| cells.append(more)));
        chunks.iter().for_each(|chunk| self.target.append(&chunk.target));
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
    pub fn add(&mut self, table: &Table) -> Result<()> {
        if table.columns.len() != self.columns.len() {
            return Err(Error::Shape);
        }
        let mut chunk = self.chunk();
        for (at, more) in chunk.columns.iter_mut().enumerate() {
            more.iter_mut().for_each(|more| more.push_all(&self.columns[at], &table.columns[at]));
        }
        if let Some(at) = self.layout.target {
            chunk.target = table.columns[at].clone();
        }
        self.append(&[chunk], table.rows(), &table.places)
    }
}
