//! The least and greatest value of each feature, and the map from those to the chosen interval.

use crate::programs::examples::Examples;

/// Up to this many more indices than values, every index gets a slot and needs no search.
const SPARE_SLOTS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) min: f64,
    pub(super) max: f64,
}

impl Span {
    const EMPTY: Self = Self { min: f64::MAX, max: f64::MIN };
    pub(super) const ZERO: Self = Self { min: 0.0, max: 0.0 };

    /// The later of two equals wins, which decides between 0 and -0 in a range file.
    fn include(&mut self, value: f64) {
        self.min = if self.min < value { self.min } else { value };
        self.max = if self.max > value { self.max } else { value };
    }

    /// A feature with one value says nothing, and is left out.
    pub(super) fn varies(self) -> bool {
        self.min != self.max
    }

    /// The order of the operations fixes the last digit.
    pub(super) fn map(self, value: f64, onto: Self) -> f64 {
        if value == self.min {
            onto.min
        } else if value == self.max {
            onto.max
        } else {
            onto.min + (onto.max - onto.min) * (value - self.min) / (self.max - self.min)
        }
    }
}

pub(super) struct Ranges {
    /// Rising, so that memory follows the values and not the largest index.
    indices: Vec<usize>,
    spans: Vec<Span>,
    pub(super) onto: Span,
    pub(super) labels: Span,
    pub(super) labels_onto: Option<Span>,
}

impl Ranges {
    /// Measures `data`, and keeps a slot for each of `indices` too.
    pub(super) fn of(
        data: &Examples,
        mut indices: Vec<usize>,
        onto: Span,
        labels_onto: Option<Span>,
    ) -> Self {
        let x = data.x.view();
        let largest = indices.iter().copied().fold(data.largest_index(), usize::max);
        if largest <= x.stored() + indices.len() + SPARE_SLOTS {
            indices = (0..=largest).collect();
        } else {
            (0..x.rows()).for_each(|row| x.row(row).for_each(|index, _| indices.push(index)));
            indices.sort_unstable();
            indices.dedup();
        }
        let spans = vec![Span::EMPTY; indices.len()];
        let mut ranges = Self { indices, spans, onto, labels: Span::EMPTY, labels_onto };
        data.y.iter().for_each(|&label| ranges.labels.include(label));

        // A feature is 0 in the rows that skip it, unless its index is 0.
        let mut due = vec![0; ranges.spans.len()];
        for row in 0..x.rows() {
            x.row(row).for_each(|index, value| {
                let slot = ranges.slot(index);
                if std::mem::replace(&mut due[slot], row + 1) != row && index > 0 {
                    ranges.spans[slot].include(0.0);
                }
                ranges.spans[slot].include(value);
            });
        }
        for ((index, span), due) in ranges.features_mut().zip(due) {
            if due == 0 || (due != x.rows() && index > 0) {
                span.include(0.0);
            }
        }
        ranges
    }

    /// The span of an index that has a slot.
    pub(super) fn span(&self, index: usize) -> Span {
        self.spans[self.slot(index)]
    }

    /// The features from index 1 that vary.
    pub(super) fn varying(&self) -> impl Iterator<Item = (usize, Span)> {
        let all = self.indices.iter().copied().zip(self.spans.iter().copied());
        all.filter(|&(index, span)| index > 0 && span.varies())
    }

    pub(super) fn features_mut(&mut self) -> impl Iterator<Item = (usize, &mut Span)> {
        self.indices.iter().copied().zip(&mut self.spans)
    }

    fn slot(&self, index: usize) -> usize {
        let is_own = self.indices.get(index) == Some(&index);
        if is_own { index } else { self.indices.partition_point(|&other| other < index) }
    }
}
