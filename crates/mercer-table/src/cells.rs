//! A column before its type is known, kept small: a number as its value, and any other cell as a
//! word. The slower questions are then asked once for each word, and not for each cell.

use std::borrow::Cow;

use crate::cell::{Form, Missing, Scalar, plain_number};
use crate::identifier::is_high_cardinality;
use crate::interner::Interner;
use crate::{Column, Labels, Value};

/// The code of a cell that is no word.
const SCALAR: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) enum Cell {
    Scalar(Scalar),
    /// Its place among the words.
    Word(usize),
}

impl Cell {
    /// As it was written, or as a CSV file would have it.
    pub(crate) fn text(self, words: &Labels) -> Cow<'_, str> {
        match self {
            Self::Word(word) => words.get(word).into(),
            Self::Scalar(scalar) => scalar.to_string().into(),
        }
    }
}

/// The sorts of [`Value`] that a column has had, apart from nulls.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    text: bool,
    /// Untyped words such as `NA`.
    missing_words: bool,
    other: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    /// All three go by row, and end at the last row that needs them.
    numbers: Vec<f64>,
    forms: Vec<Form>,
    codes: Vec<u32>,
    rows: usize,
    pub(crate) words: Labels,
    interner: Interner,
    seen: Seen,
}

/// More rows for a column, which a thread can collect while it only reads the column itself.
#[derive(Debug)]
pub(crate) struct ColumnChunk {
    /// Its words are those that the column lacked, and their codes start from `first_new`.
    cells: Cells,
    first_new: usize,
}

impl ColumnChunk {
    #[inline]
    pub(crate) fn push_scalar(&mut self, Scalar { value, form }: Scalar) {
        let cells = &mut self.cells;
        if cells.numbers.len() < cells.rows {
            cells.pad_scalars();
        }
        cells.numbers.push(value);
        cells.forms.push(form);
        cells.rows += 1;
    }

    /// Adds any untyped cell, for `column`.
    #[inline]
    pub(crate) fn push(&mut self, column: &Cells, cell: &str) {
        let code = column.interner.get(cell);
        match code.is_none().then(|| plain_number(cell)).flatten() {
            Some(number) => self.push_scalar(number),
            None => self.push_word(code, cell),
        }
    }

    #[inline(always)]
    fn push_word(&mut self, code: Option<u32>, word: &str) {
        let cells = &mut self.cells;
        let code = code.unwrap_or_else(|| {
            cells.words.push(word);
            (self.first_new + cells.words.len() - 1) as u32
        });
        if cells.codes.len() < cells.rows {
            cells.codes.resize(cells.rows, SCALAR);
        }
        cells.codes.push(code);
        cells.rows += 1;
    }

    /// Adds all of `more`, for `column`.
    pub(crate) fn push_all(&mut self, column: &Cells, more: &Column) {
        if let Some(text) = more.as_untyped() {
            self.cells.seen.other |= !text.iter().all(str::is_empty);
            return text.iter().for_each(|cell| self.push(column, cell));
        }
        for value in more.values() {
            let seen = &mut self.cells.seen;
            match value {
                Value::Null => {}
                Value::Text(_) => seen.text = true,
                Value::Untyped(cell) if Missing::default().in_categorical(cell) => {
                    seen.missing_words = true
                }
                _ => seen.other = true,
            }
            match (value, Scalar::of(value)) {
                (_, Some(scalar)) => self.push_scalar(scalar),
                (Value::Untyped(cell), _) => self.push(column, cell),
                (Value::Text(cell), _) => self.push_word(column.interner.get(cell), cell),
                _ => self.push(column, &value.to_string()),
            }
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.cells.rows
    }
}

impl Cells {
    pub(crate) fn of(column: &Column) -> Self {
        let mut cells = Self::default();
        let mut more = cells.chunk();
        more.push_all(&cells, column);
        cells.append(&more);
        cells
    }

    pub(crate) fn chunk(&self) -> ColumnChunk {
        ColumnChunk { cells: Self::default(), first_new: self.words.len() }
    }

    pub(crate) fn append(&mut self, ColumnChunk { cells: more, first_new }: &ColumnChunk) {
        let intern = |word| self.interner.intern(word, &mut self.words);
        let new: Vec<u32> = more.words.iter().map(intern).collect();
        if !more.numbers.is_empty() {
            self.pad_scalars();
            self.numbers.extend(&more.numbers);
            self.forms.extend(&more.forms);
        }
        if !more.codes.is_empty() {
            let recode =
                |&code: &u32| *new.get((code as usize).wrapping_sub(*first_new)).unwrap_or(&code);
            self.codes.resize(self.rows, SCALAR);
            self.codes.extend(more.codes.iter().map(recode));
        }
        self.seen.text |= more.seen.text;
        self.seen.missing_words |= more.seen.missing_words;
        self.seen.other |= more.seen.other;
        self.rows += more.rows;
    }

    fn pad_scalars(&mut self) {
        self.numbers.resize(self.rows, f64::NAN);
        self.forms.resize(self.rows, Form::SHORTEST);
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> Cell {
        match self.codes.get(row).copied().unwrap_or(SCALAR) {
            SCALAR => Cell::Scalar(Scalar { value: self.numbers[row], form: self.forms[row] }),
            word => Cell::Word(word as usize),
        }
    }

    pub(crate) fn text(&self, row: usize) -> Cow<'_, str> {
        self.get(row).text(&self.words)
    }

    /// Whether a cell is missing, in a column of numbers or dates.
    pub(crate) fn is_missing(&self, row: usize, missing: Missing<'_>) -> bool {
        // None of the usual words is a scalar, which is slow to spell.
        let may_be = missing.0.is_some() || matches!(self.get(row), Cell::Word(_));
        may_be && missing.in_numeric(&self.text(row))
    }

    /// Whether its source knew every cell to be text.
    pub(crate) fn is_text(&self) -> bool {
        self.seen.text && !self.seen.other
    }

    /// Whether it is text whose values come often enough to be categories, though they be digits.
    pub(crate) fn is_codes(&self) -> bool {
        if !self.is_text() {
            return false;
        }
        let null = self.words.iter().position(str::is_empty);
        let present = self.codes.iter().filter(|&&code| Some(code as usize) != null).count();
        !is_high_cardinality(self.words.len() - usize::from(null.is_some()), present)
    }

    /// What is missing among its categories. Text that has nulls needs no words such as `NA`.
    pub(crate) fn missing<'a>(&self, missing: Missing<'a>) -> Missing<'a> {
        let has_nulls = self.is_text() && !self.seen.missing_words;
        Missing(missing.0.or(has_nulls.then_some(&[])))
    }

    /// The values, if every cell is a number that was written, and is clear.
    pub(crate) fn as_numbers(&self) -> Option<&[f64]> {
        let is_clear = || self.forms.iter().copied().max().is_none_or(Form::is_clear);
        (self.codes.is_empty() && is_clear()).then_some(&self.numbers)
    }

    /// Keeps only the given rows, which rise.
    pub(crate) fn keep(&mut self, rows: &[usize]) {
        fn kept<T: Copy>(all: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map_while(|&row| all.get(row).copied()).collect()
        }
        (self.numbers, self.forms) = (kept(&self.numbers, rows), kept(&self.forms, rows));
        (self.codes, self.rows) = (kept(&self.codes, rows), rows.len());
    }

    /// A new `code` for each cell, in the codes' own memory.
    pub(crate) fn into_codes<E>(
        mut self,
        mut code: impl FnMut(Cell, &Labels) -> Result<u32, E>,
    ) -> Result<Vec<u32>, E> {
        self.codes.resize(self.rows, SCALAR);
        for row in 0..self.rows {
            self.codes[row] = code(self.get(row), &self.words)?;
        }
        Ok(self.codes)
    }

    /// The `value` of each cell, in the numbers' own memory. Unless `all` are asked about, a number
    /// that is clear stands for itself.
    pub(crate) fn into_values(mut self, all: bool, value: impl Fn(Cell) -> f64) -> Vec<f64> {
        if all || self.as_numbers().is_none() {
            self.numbers.resize(self.rows, f64::NAN);
            for row in 0..self.rows {
                match self.get(row) {
                    Cell::Scalar(scalar) if !all && scalar.form.is_clear() => {}
                    cell => self.numbers[row] = value(cell),
                }
            }
        }
        self.numbers
    }
}
