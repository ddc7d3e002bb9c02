//! One point, however it is stored, with plain `f64` arithmetic on it.

use crate::Element;
use crate::element::{Slice, either};
use crate::simd::{sum_of_terms, vectorized};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout<'a> {
    Dense(Slice<'a>),
    Sparse(&'a [u32], Slice<'a>),
}

/// One row of a matrix. Columns that it does not store, however far out, are zero.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a>(pub(crate) Layout<'a>);

impl<'a, T: Element> From<&'a [T]> for Row<'a> {
    fn from(values: &'a [T]) -> Self {
        Self(Layout::Dense(T::tag_slice(values)))
    }
}

impl<'a> Row<'a> {
    /// The number of stored entries, stored zeros included.
    #[inline]
    pub fn stored(&self) -> usize {
        let (Layout::Dense(values) | Layout::Sparse(_, values)) = self.0;
        either!(values, values => values.len())
    }

    #[inline(always)]
    fn entry(&self, position: usize) -> (usize, f64) {
        match self.0 {
            Layout::Dense(values) => (position, either!(values, v => widen(v[position]))),
            Layout::Sparse(columns, values) => {
                (columns[position] as usize, either!(values, v => widen(v[position])))
            }
        }
    }

    /// The stored entries as (column, value), by rising column.
    pub fn entries(self) -> impl Iterator<Item = (usize, f64)> + 'a {
        (0..self.stored()).map(move |position| self.entry(position))
    }

    /// Visits what [`entries`](Self::entries) yields, in a loop that the compiler can vectorise.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, f64)) {
        match self.0 {
            Layout::Dense(values) => either!(values, values => {
                for (column, &value) in values.iter().enumerate() {
                    visit(column, widen(value));
                }
            }),
            Layout::Sparse(columns, values) => either!(values, values => {
                for (&column, &value) in columns.iter().zip(values) {
                    visit(column as usize, widen(value));
                }
            }),
        }
    }

    /// Writes its first `out.len()` columns, less `centre`, to `out`.
    #[inline(always)]
    pub fn write_centred<T: Element>(&self, centre: &[f64], out: &mut [T]) {
        if let Layout::Dense(values) = self.0
            && self.stored() >= out.len()
        {
            return either!(values, values => {
                for ((out, &value), centre) in out.iter_mut().zip(values).zip(centre) {
                    *out = T::from_f64(widen(value) - centre);
                }
            });
        }
        out.iter_mut().zip(centre).for_each(|(out, centre)| *out = T::from_f64(-centre));
        self.for_each(|column, value| {
            if let Some(out) = out.get_mut(column) {
                *out = T::from_f64(value - centre[column]);
            }
        });
    }

    /// The value in `column`.
    #[inline(always)]
    pub fn get(&self, column: usize) -> f64 {
        let position = match self.0 {
            Layout::Sparse(columns, _)
                if columns.get(column).map(|&c| c as usize) != Some(column) =>
            {
                columns.binary_search_by(|&stored| (stored as usize).cmp(&column)).ok()
            }
            _ => (column < self.stored()).then_some(column),
        };
        position.map_or(0.0, |position| self.entry(position).1)
    }

    /// Σ `term`(xᵢ, zᵢ) over the columns that either row stores.
    #[inline(always)]
    pub fn sum_with(&self, other: Row<'_>, term: impl Fn(f64, f64) -> f64) -> f64 {
        if let (Layout::Dense(x), Layout::Dense(z)) = (self.0, other.0)
            && self.stored() == other.stored()
        {
            return either!(x, x => either!(z, z => sum_of_terms(x, z, term)));
        }
        const END: (usize, f64) = (usize::MAX, 0.0);
        let (mut left, mut right) = (self.entries(), other.entries());
        let (mut x, mut z) = (left.next().unwrap_or(END), right.next().unwrap_or(END));
        let mut sum = 0.0;
        while x.0.min(z.0) != END.0 {
            let column = x.0.min(z.0);
            let (mut x_value, mut z_value) = (0.0, 0.0);
            if x.0 == column {
                (x_value, x) = (x.1, left.next().unwrap_or(END));
            }
            if z.0 == column {
                (z_value, z) = (z.1, right.next().unwrap_or(END));
            }
            sum += term(x_value, z_value);
        }
        sum
    }

    /// x·z.
    pub fn dot(&self, other: Row<'_>) -> f64 {
        vectorized(
            #[inline(always)]
            || self.sum_with(other, |x, z| x * z),
        )
    }

    /// ‖x − z‖², from the differences, so that nothing cancels.
    pub fn squared_distance(&self, other: Row<'_>) -> f64 {
        vectorized(
            #[inline(always)]
            || self.sum_with(other, |x, z| (x - z) * (x - z)),
        )
    }
}

#[inline(always)]
fn widen<T: Element>(value: T) -> f64 {
    value.into()
}

#[cfg(test)]
mod tests {
    use crate::{MatrixView, Row};

    #[test]
    fn columns_that_only_one_row_stores_count_in_a_distance() {
        let sparse = MatrixView::sparse(&[0, 2], &[1, 7], &[2.0f32, 3.0], 8).unwrap().row(0);
        let dense = Row::from(&[1.0, 5.0][..]);
        assert_eq!(sparse.squared_distance(dense), 1.0 + 9.0 + 9.0);
        assert_eq!(dense.dot(sparse), 10.0);
        assert_eq!((sparse.get(7), sparse.get(2), dense.get(9)), (3.0, 0.0, 0.0));
    }
}
