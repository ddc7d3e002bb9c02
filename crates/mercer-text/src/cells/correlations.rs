//! Pearson's r between each cell x and each property y, from running sums:
//!
//! ```text
//! r = (nΣxy − ΣxΣy) / √((nΣx² − (Σx)²)(nΣy² − (Σy)²))
//! ```
//!
//! Each has its first value taken away, so a constant sums to exactly 0 and nothing large cancels.

use super::Property;

/// Of one variable.
#[derive(Clone, Copy, Default)]
struct Sums {
    first: f64,
    sum: f64,
    squares: f64,
}

impl Sums {
    /// Returns the value as it was added.
    fn add(&mut self, value: f32, is_first: bool) -> f64 {
        if is_first {
            self.first = value.into();
        }
        let value = f64::from(value) - self.first;
        self.sum += value;
        self.squares += value * value;
        value
    }

    fn spread(&self, count: f64) -> f64 {
        count * self.squares - self.sum * self.sum
    }
}

pub(super) struct Correlations {
    count: f64,
    properties: [Sums; 4],
    /// Each cell's sums, and its Σxy with each property.
    cells: Vec<(Sums, [f64; 4])>,
}

impl Correlations {
    pub(super) fn new(cells: usize) -> Self {
        Self { count: 0.0, properties: Default::default(), cells: vec![Default::default(); cells] }
    }

    pub(super) fn add(&mut self, cells: &[f32], properties: [f32; 4]) {
        let is_first = self.count == 0.0;
        let ys: [_; 4] = std::array::from_fn(|y| self.properties[y].add(properties[y], is_first));
        for ((sums, products), &x) in self.cells.iter_mut().zip(cells) {
            let x = sums.add(x, is_first);
            products.iter_mut().zip(ys).for_each(|(product, y)| *product += x * y);
        }
        self.count += 1.0;
    }

    /// None if either is constant.
    pub(super) fn correlation(&self, cell: usize, property: Property) -> Option<f64> {
        let ((x, products), y) = (&self.cells[cell], &self.properties[property as usize]);
        let spreads = x.spread(self.count) * y.spread(self.count);
        let shared = self.count * products[property as usize] - x.sum * y.sum;
        (spreads > 0.0).then(|| (shared / spreads.sqrt()).clamp(-1.0, 1.0))
    }
}
