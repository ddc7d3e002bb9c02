//! One Parquet file, which is a table or a part of one.

use std::collections::HashMap;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::column::page::PageReader;
use parquet::column::reader::get_column_reader;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::ChunkReader;
use parquet::file::serialized_reader::SerializedPageReader;

use super::chunk::{Chunk, Shape, Sink};
use super::pages::Decompressed;
use super::schema::{Field, fields};
use crate::{Cause, Fault};

impl From<ParquetError> for Cause {
    fn from(error: ParquetError) -> Self {
        Self::Parquet(error.to_string())
    }
}

/// The parquet crate panics on some damaged files, where it should return an error.
pub(super) fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T, Fault> {
    let broken = |_| Err(ParquetError::General("it cannot be decoded".into()));
    Ok(catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(broken)?)
}

/// A part that is not open, as most of a folder's are.
#[derive(Default)]
pub(super) struct Location {
    pub(super) path: PathBuf,
    /// Its bytes, if it is not on the disk.
    pub(super) memory: Option<Bytes>,
    /// Its path in its folder, if it is in one.
    pub(super) name: Option<String>,
    /// The columns that the names of its folders give, as in `year=2024/`, with their cells.
    pub(super) partition: Vec<(String, String)>,
}

impl Location {
    pub(super) fn open(&self) -> Result<Part, Fault> {
        self.memory.clone().map_or_else(|| Part::new(File::open(&self.path)?), Part::new)
    }

    /// `fault`, with the part's name if it is one of a folder's.
    pub(super) fn in_part(&self, fault: Fault) -> Fault {
        match &self.name {
            Some(name) => Cause::Parts(format!("its part {}", fault.in_file(name))).into(),
            None => fault,
        }
    }
}

/// Opens the pages of a chunk of so many rows.
type Pages = dyn Fn(&ColumnChunkMetaData, usize) -> Result<Box<dyn PageReader>> + Send;

pub(super) struct Part {
    metadata: ParquetMetaData,
    pages: Box<Pages>,
    pub(super) fields: Vec<Field>,
    pub(super) bytes: u64,
}

impl Part {
    fn new(file: impl ChunkReader + 'static) -> Result<Self, Fault> {
        let bytes = file.len();
        let metadata = catching_panics(|| ParquetMetaDataReader::new().parse_and_finish(&file))?;
        let fields = catching_panics(|| fields(metadata.file_metadata()))?;
        let file = Arc::new(file);
        let pages = move |chunk: &ColumnChunkMetaData, rows| -> Result<Box<dyn PageReader>> {
            let pages = |it| SerializedPageReader::new(file.clone(), it, rows, None).map(Box::new);
            if !matches!(chunk.compression(), Compression::ZSTD(_) | Compression::BROTLI(_)) {
                return Ok(pages(chunk)?);
            }
            let raw = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED);
            let raw = raw.build()?;
            Ok(Box::new(Decompressed(pages(&raw)?, chunk.compression())))
        };
        Ok(Self { metadata, pages: Box::new(pages), fields, bytes })
    }

    /// Its field of each of these names. Of fields with one name, each is taken once, in order.
    pub(super) fn find<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<Option<&Field>> {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        self.fields.iter().rev().for_each(|it| by_name.entry(&*it.name).or_default().push(it));
        names.map(|name| by_name.get_mut(name)?.pop()).collect()
    }

    /// The number of its row groups.
    pub(super) fn groups(&self) -> usize {
        self.metadata.num_row_groups()
    }

    pub(super) fn rows(&self, group: usize) -> Result<usize> {
        Ok(self.metadata.row_group(group).num_rows().try_into()?)
    }

    pub(super) fn chunk(&self, group: usize, field: &Field) -> Result<Chunk> {
        let chunk = self.metadata.row_group(group).column(field.leaf);
        let pages = (self.pages)(chunk, self.rows(group)?)?;
        let reader = get_column_reader(chunk.column_descr_ptr(), pages);
        Ok(Chunk { reader, column: chunk.column_descr_ptr(), value_type: field.value_type })
    }

    /// Adds the shapes of `field`'s lists to those `seen`, until there are two.
    pub(super) fn scan(&self, field: &Field, seen: &mut Vec<Shape>) -> Result<()> {
        const STEP: usize = 256;
        for group in 0..self.groups() {
            let (mut chunk, rows) = (self.chunk(group, field)?, self.rows(group)?);
            for first in (0..rows).step_by(STEP) {
                if seen.len() > 1 {
                    return Ok(());
                }
                chunk.read(STEP.min(rows - first), Sink::Shapes(seen))?;
            }
        }
        Ok(())
    }
}
