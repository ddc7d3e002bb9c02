//! The rows of a Parquet file, or of a folder of them, a page at a time. Each value keeps its type.

mod annotations;
mod chunk;
mod folder;
mod layout;
mod pages;
mod part;
mod schema;
mod value_type;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use mercer_table::{Column, Origin, TableBuilder};
use parquet::errors::ParquetError;

use self::chunk::{Chunk, Sink, push_nulls};
use self::layout::Layout;
use self::part::{Location, Part, catching_panics};
use super::{Rows, TableReader};
use crate::error::check_unpacked;
use crate::{Cause, Error, MAX_COLUMNS, Place, Places, Result, Source};

#[derive(Default)]
struct Parquet {
    locations: Vec<Location>,
    layout: Layout,
    /// The part that is being read, its place among the locations, and its next row group.
    part: Option<Part>,
    at: usize,
    next_group: usize,
    /// The current group's reader for each span that has values, and how many rows it has left.
    chunks: Vec<Option<Chunk>>,
    left: usize,
    done: usize,
}

impl<'a> TableReader<'a> {
    /// Its index is at the end, so a stream, or a file compressed as a whole, is read into memory.
    pub(crate) fn parquet(mut source: Source<'a>, name: &str) -> Result<Self> {
        let mut bytes = Vec::new();
        source.read_to_end(&mut bytes)?;
        Self::parts(vec![Location { memory: Some(bytes.into()), ..Location::default() }], name)
    }

    /// None unless `path` is a folder or a plain Parquet file.
    pub(crate) fn parquet_on_disk(path: &Path, name: &str) -> Result<Option<Self>, Error> {
        let mut head = [0; 5];
        let mut read_head = || File::open(path)?.read_exact(&mut head);
        let locations = if path.is_dir() {
            folder::parts(path, name)?
        } else if path.is_file() && read_head().is_ok() && head == *b"PAR1\x15" {
            vec![Location { path: path.into(), ..Location::default() }]
        } else {
            return Ok(None);
        };
        Self::parts(locations, name).map(Some).map_err(|fault| fault.in_file(name))
    }

    fn parts(locations: Vec<Location>, name: &str) -> Result<Self> {
        let layout = Layout::of(&locations)?;
        let width = layout.width();
        if width == 0 || width > MAX_COLUMNS {
            return Err(if width == 0 { Cause::Empty } else { Cause::ManyColumns }.into());
        }
        let header = Some(layout.names());
        let rows = Parquet { locations, layout, ..Parquet::default() };
        Ok(Self {
            name: name.into(),
            header,
            width,
            separator: None,
            quote: None,
            rows: Box::new(rows),
        })
    }
}

impl Parquet {
    /// Opens the current part's next row group, or else moves on to the next part.
    fn advance(&mut self) -> Result<()> {
        let part = self.part.take().map_or_else(|| self.locations[self.at].open(), Ok)?;
        let (group, spans) = (self.next_group, &self.layout.spans);
        if group == part.groups() {
            (self.at, self.next_group) = (self.at + 1, 0);
            return Ok(());
        }
        let fields = part.find(spans.iter().map(|span| &*span.field)).into_iter().zip(spans);
        let fields = fields.map(|(field, span)| field.filter(|_| span.origin != Origin::Nested));
        let chunks = fields.map(|field| field.map(|field| part.chunk(group, field)).transpose());
        (self.chunks, self.left) =
            catching_panics(|| Ok((chunks.collect::<Result<_, _>>()?, part.rows(group)?)))?;
        (self.part, self.next_group) = (Some(part), group + 1);
        Ok(())
    }

    /// Refuses to hold so many rows, if they come of a far smaller file.
    fn check_size(&self, rows: usize) -> Result<(), Cause> {
        let cells = rows.saturating_mul(self.layout.width()) as u64;
        check_unpacked(self.layout.bytes, cells.saturating_mul(8))
    }

    /// Adds `count` rows of the current group.
    fn take(&mut self, count: usize, mut columns: &mut [Column]) -> Result<(), ParquetError> {
        for (span, chunk) in self.layout.spans.iter().zip(&mut self.chunks) {
            let own;
            (own, columns) = columns.split_at_mut(span.width());
            match chunk {
                Some(chunk) => chunk.read(count, Sink::Columns(own))?,
                None => push_nulls(own, count),
            }
        }
        let partition = &self.locations[self.at].partition;
        for (column, key) in columns.iter_mut().zip(&self.layout.keys) {
            let cell = partition.iter().find(|(name, _)| name == key).map_or("", |(_, cell)| cell);
            (0..count).for_each(|_| column.push(cell));
        }
        (self.left, self.done) = (self.left - count, self.done + count);
        Ok(())
    }
}

impl Rows for Parquet {
    fn read(&mut self, count: usize, columns: &mut [Column]) -> Result<Places> {
        const STEP_CELLS: usize = 1 << 20;
        let (most, mut places) = (STEP_CELLS / columns.len(), Places::default());
        places.record(0, Place::Row(self.done + 1));
        columns.iter_mut().zip(self.layout.origins()).for_each(|(it, origin)| it.origin = origin);
        while columns[0].len() < count && self.at < self.locations.len() {
            let step = match most.min(self.left).min(count - columns[0].len()) {
                0 => self.advance(),
                rows => catching_panics(|| self.take(rows, columns)),
            };
            step.map_err(|fault| self.locations[self.at].in_part(fault))?;
            self.check_size(columns[0].len())?;
        }
        Ok(places)
    }

    /// There is no fast path, but the builder holds all the rows so far.
    fn read_into(&mut self, _: &mut TableBuilder) -> Result<usize> {
        self.check_size(self.done)?;
        Ok(0)
    }
}
