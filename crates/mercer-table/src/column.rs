//! A table's column as it came: text, typed values, or any mix of them.

use std::sync::OnceLock;

use crate::cell::strip_suffix;
use crate::{Labels, TimeUnit, Value};

/// What a column was in its file or data frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A column like any other.
    #[default]
    Plain,
    /// A data frame's index, which is no feature unless it is asked for.
    Index,
    /// A data frame's categorical: categories or classes by default, though its values be numbers.
    Categorical,
    /// One position of lists of one length. It is named as `embedding[0]` is.
    Element,
    /// Maps, or lists that differ in length. Its cells are null, and it is there to be named.
    Nested,
}

/// Which [`Value`] a cell's eight bytes hold. Those of text are its place in the column's text.
#[derive(Clone, Copy, Debug)]
enum Tag {
    Null,
    Number,
    Float32,
    Integer,
    Unsigned,
    Boolean,
    Instant(TimeUnit),
    Time(TimeUnit),
    Duration(TimeUnit),
    Text,
    Untyped,
}

/// The cells of one column.
#[derive(Clone, Debug, Default)]
pub struct Column {
    text: Labels,
    /// Both are empty for as long as every cell is untyped.
    tags: Vec<Tag>,
    bits: Vec<u64>,
    /// Every cell as text, from when one is asked for so.
    shown: OnceLock<Labels>,
    /// What it was in its file.
    pub origin: Origin,
}

impl Column {
    /// Adds a cell of [untyped](Value::Untyped) text.
    #[inline]
    pub fn push(&mut self, cell: &str) {
        if self.tags.is_empty() {
            self.text.push(cell)
        } else {
            self.push_value(Value::Untyped(cell))
        }
    }

    /// Adds any cell.
    pub fn push_value(&mut self, value: Value<'_>) {
        if self.tags.is_empty() {
            if let Value::Untyped(cell) = value {
                return self.text.push(cell);
            }
            self.tags.resize(self.text.len(), Tag::Untyped);
            self.bits.extend(0..self.text.len() as u64);
        }
        let mut place = |cell| {
            self.text.push(cell);
            self.text.len() as u64 - 1
        };
        let (tag, bits) = match value {
            Value::Number(number) if !number.is_nan() => (Tag::Number, number.to_bits()),
            Value::Float32(number) if !number.is_nan() => (Tag::Float32, number.to_bits().into()),
            Value::Null | Value::Number(_) | Value::Float32(_) => (Tag::Null, 0),
            Value::Integer(number) => (Tag::Integer, number as u64),
            Value::Unsigned(number) => (Tag::Unsigned, number),
            Value::Boolean(truth) => (Tag::Boolean, truth.into()),
            Value::Instant(count, unit) => (Tag::Instant(unit), count as u64),
            Value::Time(count, unit) => (Tag::Time(unit), count as u64),
            Value::Duration(count, unit) => (Tag::Duration(unit), count as u64),
            Value::Text(cell) => (Tag::Text, place(cell)),
            Value::Untyped(cell) => (Tag::Untyped, place(cell)),
        };
        self.tags.push(tag);
        self.bits.push(bits);
        self.shown.take();
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.tags.len().max(self.text.len())
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cell of `row`. Empty text is null. Panics past the last row, as a slice does.
    #[inline]
    pub fn value(&self, row: usize) -> Value<'_> {
        let (tag, bits) = match self.tags.is_empty() {
            true => (Tag::Untyped, row as u64),
            false => (self.tags[row], self.bits[row]),
        };
        let text = || Some(self.text.get(bits as usize)).filter(|cell| !cell.is_empty());
        match tag {
            Tag::Null => Value::Null,
            Tag::Number => Value::Number(f64::from_bits(bits)),
            Tag::Float32 => Value::Float32(f32::from_bits(bits as u32)),
            Tag::Integer => Value::Integer(bits as i64),
            Tag::Unsigned => Value::Unsigned(bits),
            Tag::Boolean => Value::Boolean(bits != 0),
            Tag::Instant(unit) => Value::Instant(bits as i64, unit),
            Tag::Time(unit) => Value::Time(bits as i64, unit),
            Tag::Duration(unit) => Value::Duration(bits as i64, unit),
            Tag::Text => text().map_or(Value::Null, Value::Text),
            Tag::Untyped => text().map_or(Value::Null, Value::Untyped),
        }
    }

    /// The cells, by row.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value<'_>> + Clone {
        (0..self.len()).map(|row| self.value(row))
    }

    /// The cell of `row` as text, for an ID or for output. Panics past the last row.
    pub fn get(&self, row: usize) -> &str {
        self.shown().get(row)
    }

    /// The cells as text, by row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.shown().iter()
    }

    /// The cells of the given rows, in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let selected = match self.as_untyped() {
            Some(text) => text.select(rows).into(),
            None => rows.iter().map(|&row| self.value(row)).collect(),
        };
        Self { origin: self.origin, ..selected }
    }

    /// Takes a unit such as `mm` off its numbers.
    pub(crate) fn strip_suffix(&mut self, suffix: &str) {
        (self.text, self.shown) = (strip_suffix(&self.text, suffix), OnceLock::new());
    }

    /// Makes its known text and categories untyped, for where numbers are needed.
    pub(crate) fn forget_text(&mut self) {
        self.origin = Origin::Plain;
        let text = self.tags.iter_mut().filter(|tag| matches!(tag, Tag::Text));
        text.for_each(|tag| *tag = Tag::Untyped);
    }

    /// The cells, if none has a type.
    pub(crate) fn as_untyped(&self) -> Option<&Labels> {
        self.tags.is_empty().then_some(&self.text)
    }

    pub(crate) fn shown(&self) -> &Labels {
        let show = || self.values().map(|value| value.to_string()).collect();
        self.as_untyped().unwrap_or_else(|| self.shown.get_or_init(show))
    }

    pub(crate) fn append(&mut self, more: &Self) {
        match more.as_untyped() {
            Some(text) => text.iter().for_each(|cell| self.push(cell)),
            None => self.extend(more.values()),
        }
    }
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        self.origin == other.origin && self.values().eq(other.values())
    }
}

impl From<Labels> for Column {
    fn from(text: Labels) -> Self {
        Self { text, ..Self::default() }
    }
}

impl<'a> Extend<Value<'a>> for Column {
    fn extend<I: IntoIterator<Item = Value<'a>>>(&mut self, values: I) {
        values.into_iter().for_each(|value| self.push_value(value));
    }
}

impl<'a> FromIterator<Value<'a>> for Column {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(values: I) -> Self {
        let mut column = Self::default();
        column.extend(values);
        column
    }
}
