//! Applies one map to each column, in place.

use mercer_linalg::{Element, Matrix, Pattern, Values};
use serde::{Deserialize, Serialize};

use super::slots::Slots;
use super::{Affine, Method};
use crate::input::{InputError, check_width};

/// A fitted scaling. The default changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaler {
    pub(super) method: Method,
    pub(super) slots: Slots,
    pub(super) maps: Vec<Affine>,
}

impl Default for Scaler {
    fn default() -> Self {
        Self { method: Method::None, slots: Slots::Direct(0), maps: Vec::new() }
    }
}

impl Scaler {
    /// How the maps were chosen.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The map of `column`. One that training never saw takes the shared divisor, or stays as it is.
    #[inline]
    pub fn map(&self, column: usize) -> Affine {
        match (self.slots.slot(column).and_then(|slot| self.maps.get(slot)), self.method) {
            (Some(&map), _) => map,
            (None, Method::Shared(divisor)) => Affine::dividing(divisor),
            (None, _) => Affine::IDENTITY,
        }
    }

    /// Each column that training saw, with its map.
    pub fn maps(&self) -> impl Iterator<Item = (usize, Affine)> {
        self.slots.columns().zip(self.maps.iter().copied())
    }

    /// This scaling, with each column then multiplied by its entry of `factors`, which are at least 0.
    pub fn times(&self, factors: &[f64]) -> Self {
        let map = |(column, factor): (usize, &f64)| {
            let Affine { shift, divisor } = self.map(column);
            // A factor of 0 needs a divisor that any file format can hold.
            Affine { shift, divisor: (divisor / factor).min(f64::MAX) }
        };
        let maps = factors.iter().enumerate().map(map).collect();
        Self { method: Method::Learnt, slots: Slots::Direct(factors.len()), maps }
    }

    /// Scales `features` in their own memory. A sparse matrix gains entries only in shifted columns.
    /// It may have any width, but a dense one must have that of the training data.
    ///
    /// Panics on another width, which [`try_apply`](Self::try_apply) refuses.
    pub fn apply(&self, features: Matrix) -> Matrix {
        self.try_apply(features).expect("the width of the training data")
    }

    /// The same for features that come from a user.
    pub fn try_apply(&self, features: Matrix) -> Result<Matrix, InputError> {
        check_width(self.slots.width(), features.view())?;
        if self.method == Method::None {
            return Ok(features);
        }
        let shape = (features.view().rows(), features.view().cols());
        Ok(match features.into_parts() {
            (None, Values::F32(values)) => self.apply_dense(values, shape),
            (None, Values::F64(values)) => self.apply_dense(values, shape),
            (Some(pattern), Values::F32(values)) => self.apply_sparse(pattern, values, shape.1),
            (Some(pattern), Values::F64(values)) => self.apply_sparse(pattern, values, shape.1),
        })
    }

    fn apply_dense<T: Element>(&self, mut values: Vec<T>, (rows, cols): (usize, usize)) -> Matrix {
        let maps: Vec<_> = (0..cols).map(|column| self.map(column)).collect();
        for row in values.chunks_exact_mut(cols.max(1)) {
            for (value, map) in row.iter_mut().zip(&maps) {
                *value = T::from_f64(map.apply((*value).into()));
            }
        }
        Matrix::dense(values, rows, cols).expect("the shape is unchanged")
    }

    fn apply_sparse<T: Element>(
        &self,
        mut pattern: Pattern,
        mut values: Vec<T>,
        cols: usize,
    ) -> Matrix {
        let shifted = self.maps().filter(|(_, map)| map.shift != 0.0);
        let mut shifted: Vec<u32> = shifted.map(|(column, _)| column as u32).collect();
        // Already so, unless the model file was forged.
        shifted.sort_unstable();
        shifted.dedup();
        store_zeros(&mut pattern, &mut values, &shifted);
        for (value, &column) in values.iter_mut().zip(&pattern.columns) {
            *value = T::from_f64(self.map(column as usize).apply((*value).into()));
        }
        let cols = cols.max(shifted.last().map_or(0, |&last| last as usize + 1));
        Matrix::sparse(pattern.starts, pattern.columns, values, cols).expect("rows stay sorted")
    }
}

/// Makes every row store the `wanted` columns. It merges from the back, so nothing is overwritten
/// before it has moved.
fn store_zeros<T: Element>(pattern: &mut Pattern, values: &mut Vec<T>, wanted: &[u32]) {
    let Pattern { starts, columns } = pattern;
    let rows = starts.len() - 1;
    let present = columns.iter().filter(|column| wanted.binary_search(column).is_ok()).count();
    let missing = rows * wanted.len() - present;
    if missing == 0 {
        return;
    }
    let (mut read, mut write) = (columns.len(), columns.len() + missing);
    columns.reserve_exact(missing);
    values.reserve_exact(missing);
    columns.resize(write, 0);
    values.resize(write, T::default());
    for row in (0..rows).rev() {
        starts[row + 1] = write;
        let mut wanted = wanted;
        loop {
            let stored = (read > starts[row]).then(|| columns[read - 1]);
            let Some(column) = stored.max(wanted.last().copied()) else { break };
            wanted = wanted.strip_suffix(&[column]).unwrap_or(wanted);
            let mut value = T::default();
            if stored == Some(column) {
                read -= 1;
                value = values[read];
            }
            write -= 1;
            (columns[write], values[write]) = (column, value);
        }
    }
}
