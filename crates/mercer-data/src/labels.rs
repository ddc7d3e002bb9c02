//! Labels as a file spells them, before anyone has decided whether they are classes or targets.

/// A label that had to be a finite number and is not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{label:?} is not a number")]
pub struct NotANumber {
    /// Its row, from 0.
    pub row: usize,
    /// Its spelling.
    pub label: String,
}

/// One label a row, each in its own spelling. They share one buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    text: String,
    ends: Vec<usize>,
    are_names: bool,
}

impl Labels {
    /// Adds a row.
    #[inline]
    pub fn push(&mut self, label: &str) {
        self.text.push_str(label);
        self.ends.push(self.text.len());
    }

    /// Removes every row, and keeps the memory.
    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The label of `row`. Panics past the last row, as a slice does.
    #[inline]
    pub fn get(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start..self.ends[row]]
    }

    /// The labels, by row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|row| self.get(row))
    }

    /// The labels of the given rows, in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self { are_names: self.are_names, ..rows.iter().map(|&row| self.get(row)).collect() }
    }

    /// Marks them as known to be text, as a column of strings is, though they may look like numbers.
    pub fn into_names(self) -> Self {
        Self { are_names: true, ..self }
    }

    /// Whether they are [known to be text](Self::into_names).
    pub fn are_names(&self) -> bool {
        self.are_names
    }

    /// Every label as a number.
    pub fn numbers(&self) -> Result<Vec<f64>, NotANumber> {
        let parse = |(row, label)| {
            parse_number(label).ok_or_else(|| NotANumber { row, label: label.into() })
        };
        self.iter().enumerate().map(parse).collect()
    }
}

/// The finite number that `label` spells, if any.
pub fn parse_number(label: &str) -> Option<f64> {
    label.parse().ok().filter(|value: &f64| value.is_finite())
}

impl<S: AsRef<str>> Extend<S> for Labels {
    fn extend<I: IntoIterator<Item = S>>(&mut self, labels: I) {
        labels.into_iter().for_each(|label| self.push(label.as_ref()));
    }
}

impl<S: AsRef<str>> FromIterator<S> for Labels {
    fn from_iter<I: IntoIterator<Item = S>>(labels: I) -> Self {
        let mut collected = Self::default();
        collected.extend(labels);
        collected
    }
}
