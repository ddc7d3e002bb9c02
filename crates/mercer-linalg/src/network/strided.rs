//! Strided views. A transpose is one, and so is the matrix of an image's patches (im2col).

/// The offsets that three nested loops visit.
#[derive(Clone, Copy, Debug)]
pub struct Axis([(usize, usize); 3]);

impl Axis {
    /// `count` offsets, `step` apart.
    #[inline]
    pub fn even(count: usize, step: usize) -> Self {
        Self([(1, 0), (1, 0), (count, step)])
    }

    /// The count and the step of each loop, the outermost first.
    #[inline]
    pub fn nested(loops: [(usize, usize); 3]) -> Self {
        Self(loops)
    }

    /// The same offsets, with the two inner loops in the other order.
    pub(super) fn inner_swapped(self) -> Self {
        Self([self.0[0], self.0[2], self.0[1]])
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.0.iter().fold(1, |len, &(count, _)| len.saturating_mul(count))
    }

    /// The largest offset. It saturates, so a check against it cannot be fooled.
    #[inline(always)]
    fn reach(self) -> usize {
        let last = |&(count, step): &(usize, usize)| count.saturating_sub(1).saturating_mul(step);
        self.0.iter().map(last).fold(0, usize::saturating_add)
    }

    /// Whether a run of `width` values at each offset lies within a slice of `len`. No slice is as
    /// long as a sum that has saturated.
    #[inline(always)]
    pub(super) fn fits(self, width: usize, len: usize) -> bool {
        self.len() == 0 || width == 0 || self.reach().saturating_add(width) <= len
    }

    /// Writes the offsets from number `first` on. None is past [`reach`](Self::reach).
    #[inline(always)]
    pub(super) fn offsets(self, first: usize, mut out: &mut [usize]) {
        if out.is_empty() {
            return;
        }
        assert!(first + out.len() <= self.len());
        let [(_, outer_step), (middles, middle_step), (inners, inner_step)] = self.0;
        let (mut outer, mut middle, mut inner) =
            (first / inners / middles, first / inners % middles, first % inners);
        while !out.is_empty() {
            let (run, rest) = out.split_at_mut(out.len().min(inners - inner));
            let mut offset = outer * outer_step + middle * middle_step + inner * inner_step;
            for slot in run {
                (*slot, offset) = (offset, offset.wrapping_add(inner_step));
            }
            (out, inner) = (rest, 0);
            (outer, middle) =
                if middle + 1 == middles { (outer + 1, 0) } else { (outer, middle + 1) };
        }
    }
}

/// The matrix whose entry (i, j) is at row i's offset plus column j's.
#[derive(Clone, Copy, Debug)]
pub struct StridedView<'a, T> {
    pub(super) values: &'a [T],
    pub(super) rows: Axis,
    pub(super) columns: Axis,
}

impl<'a, T> StridedView<'a, T> {
    /// Panics if an entry would lie outside `values`.
    pub fn new(values: &'a [T], rows: Axis, columns: Axis) -> Self {
        let is_empty = rows.len() == 0 || columns.len() == 0;
        assert!(is_empty || rows.reach().saturating_add(columns.reach()) < values.len());
        Self { values, rows, columns }
    }

    /// One row after another.
    pub fn matrix(values: &'a [T], rows: usize, columns: usize) -> Self {
        Self::strided(values, rows, columns, columns)
    }

    /// Rows that start `stride` apart.
    pub fn strided(values: &'a [T], rows: usize, columns: usize, stride: usize) -> Self {
        Self::new(values, Axis::even(rows, stride), Axis::even(columns, 1))
    }

    /// Rows for columns, with no copy.
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, ..self }
    }
}
