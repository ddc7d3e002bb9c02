//! One column's values in one row group.

use mercer_table::{Column, TimeUnit, Value};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{DataType, Int96};
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescPtr;

use super::value_type::ValueType;

/// The repetition level of each element of a row's list, or lists of lists. Rows with the same
/// levels have the same lengths. A single value has `[0]`.
pub(super) type Shape = Vec<i16>;

/// What is done with the rows as they are read.
pub(super) enum Sink<'a> {
    /// Each element goes to the column for its position. A null or empty list is null in all.
    Columns(&'a mut [Column]),
    /// The distinct shapes are collected, apart from those of null and empty lists, up to two.
    Shapes(&'a mut Vec<Shape>),
}

pub(super) struct Chunk {
    pub(super) reader: ColumnReader,
    pub(super) column: ColumnDescPtr,
    pub(super) value_type: ValueType,
}

impl Chunk {
    /// Reads exactly `count` rows.
    pub(super) fn read(&mut self, count: usize, sink: Sink<'_>) -> Result<()> {
        use ColumnReader::*;
        let (of, present) = (self.value_type, self.column.max_def_level());
        let is_list = self.column.max_rep_level() > 0;
        let filled = if is_list { self.column.repeated_ancestor_def_level() } else { present };
        let rows = Batch { count, present, filled, sink };
        let instant = |it: &Int96| Value::Instant(it.to_micros(), TimeUnit::Microsecond);
        let int32 = |it: i32| of.integer(it.into(), it.cast_unsigned().into(), i32::MAX.into());
        let int64 = |it: i64| of.integer(it, it.cast_unsigned(), i64::MAX);
        match &mut self.reader {
            BoolColumnReader(reader) => rows.read(reader, |&it, _| Value::Boolean(it)),
            FloatColumnReader(reader) => rows.read(reader, |&it, _| Value::Float32(it)),
            DoubleColumnReader(reader) => rows.read(reader, |&it, _| Value::Number(it)),
            Int32ColumnReader(reader) => rows.read(reader, |&it, _| int32(it)),
            Int64ColumnReader(reader) => rows.read(reader, |&it, _| int64(it)),
            Int96ColumnReader(reader) => rows.read(reader, |it, _| instant(it)),
            ByteArrayColumnReader(reader) => rows.read(reader, |it, to| of.bytes(it.data(), to)),
            FixedLenByteArrayColumnReader(reader) => {
                rows.read(reader, |it, to| of.bytes(it.data(), to))
            }
        }
    }
}

struct Batch<'a> {
    count: usize,
    /// The definition levels of a value that is not null, and of a list that has any element.
    present: i16,
    filled: i16,
    sink: Sink<'a>,
}

impl Batch<'_> {
    fn read<T: DataType>(
        mut self,
        reader: &mut ColumnReaderImpl<T>,
        value_of: impl for<'a> Fn(&'a T::T, &'a mut String) -> Value<'a>,
    ) -> Result<()> {
        let uneven = || ParquetError::General("a column is shorter than the others".into());
        let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let levels = (Some(&mut definitions), Some(&mut repetitions));
        let (rows, _, length) = reader.read_records(self.count, levels.0, levels.1, &mut values)?;
        // Levels that can only have one value are not stored.
        definitions.resize(length, self.present);
        repetitions.resize(length, 0);
        let shapes = repetitions.chunk_by(|_, &next| next > 0);
        if rows != self.count || shapes.clone().count() != rows {
            return Err(uneven());
        }

        let (mut values, mut digits, mut start) = (values.iter(), String::new(), 0);
        for shape in shapes {
            let levels = &definitions[start..start + shape.len()];
            start += shape.len();
            let is_null = matches!(levels, &[level] if level < self.filled);
            match &mut self.sink {
                Sink::Shapes(seen) if is_null || seen.len() > 1 => {}
                Sink::Shapes(seen) if seen.iter().any(|seen| seen == shape) => {}
                Sink::Shapes(seen) => seen.push(shape.into()),
                Sink::Columns(columns) if is_null => push_nulls(columns, 1),
                Sink::Columns(columns) if columns.len() != levels.len() => return Err(uneven()),
                Sink::Columns(columns) => {
                    for (column, &level) in columns.iter_mut().zip(levels) {
                        let value = (level == self.present).then(|| values.next()).flatten();
                        let value = value.map(|it| value_of(it, &mut digits));
                        column.push_value(value.unwrap_or(Value::Null));
                    }
                }
            }
        }
        Ok(())
    }
}

pub(super) fn push_nulls(columns: &mut [Column], count: usize) {
    columns.iter_mut().for_each(|column| column.extend(std::iter::repeat_n(Value::Null, count)));
}
