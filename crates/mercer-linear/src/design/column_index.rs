//! Finds a column among those in use, in memory that follows the data and not the largest index.

/// The place of each of some rising columns.
pub(crate) struct ColumnIndex<'a> {
    columns: &'a [u32],
    /// By column. Empty where it would be too long, and a search takes its place.
    table: Vec<u32>,
}

impl<'a> ColumnIndex<'a> {
    const ABSENT: u32 = u32::MAX;

    /// Whether a table of `len` columns is in proportion to the `stored` values that will use it.
    pub(super) fn suits_table(len: usize, stored: usize) -> bool {
        len <= stored.saturating_mul(8)
    }

    pub(crate) fn new(columns: &'a [u32], stored: usize) -> Self {
        let len = columns.last().map_or(0, |&last| last as usize + 1);
        let mut table = Vec::new();
        if Self::suits_table(len, stored) {
            table.resize(len, Self::ABSENT);
            (0..).zip(columns).for_each(|(place, &column)| table[column as usize] = place);
        }
        Self { columns, table }
    }

    #[inline(always)]
    pub(crate) fn of(&self, column: usize) -> Option<usize> {
        match self.table.get(column) {
            Some(&place) => (place != Self::ABSENT).then_some(place as usize),
            None if self.table.is_empty() => self.search(column),
            None => None,
        }
    }

    fn search(&self, column: usize) -> Option<usize> {
        self.columns.binary_search(&column.try_into().ok()?).ok()
    }
}
