//! Rows laid out for the arithmetic: columns become slots, and lengths are padded.
//!
//! On short rows most of the time would go on guessing wrongly where each ends. Padded to whole
//! groups, they have few lengths, and their loops have no remainder.

use mercer_linalg::MatrixView;
use mercer_linalg::simd::{InstructionSet, Simd, Task};
use mercer_linalg::threads::par_map;

use super::arithmetic::{GROUP, squared_norm};
use super::slots::Slots;

/// Rows in one task.
const TASK_ROWS: usize = 1024;
/// Dense rows past this width are read where they lie: a copy would cost more than it saves.
const WIDE: usize = 128;
/// Wide rows that stay in the cache while several machines take their turns at them.
pub(super) const SHARED_ROWS: usize = 16;

/// `starts` has the first group of each row, and then the end.
pub(super) enum Packed<'a> {
    Dense { groups: usize, values: Vec<f64> },
    Sparse { starts: Vec<usize>, slots: Vec<u32>, values: Vec<f64> },
    Ones { starts: Vec<usize>, slots: Vec<u32>, spare: u32 },
    Wide { x: MatrixView<'a>, rows: &'a [u32] },
}

/// Runs `$body` with the [`PackedRow`] at each of `$places`, for `$lanes` planes. Each layout gets a
/// loop of its own, with no choice left inside it.
macro_rules! for_each_point {
    ($packed:expr, $places:expr, $lanes:expr, |$place:ident, $point:ident| $body:block) => {{
        use $crate::primal::arithmetic::{GROUP, PackedRow};
        let places = $places.iter().map(|&place| place as usize);
        match $packed {
            Packed::Dense { groups, values } => {
                let (groups, values) = (*groups, values.as_chunks().0);
                for $place in places {
                    let $point = PackedRow::Dense(&values[$place * groups..][..groups]);
                    $body
                }
            }
            Packed::Sparse { starts, slots, values } => {
                let (starts, slots, values) =
                    (&starts[..], slots.as_chunks().0, values.as_chunks().0);
                for $place in places {
                    let groups = starts[$place]..starts[$place + 1];
                    let $point = PackedRow::Sparse(&slots[groups.clone()], &values[groups]);
                    $body
                }
            }
            Packed::Ones { starts, slots, spare } => {
                let (starts, slots, spare) = (&starts[..], slots.as_chunks().0, *spare);
                for $place in places {
                    let $point = PackedRow::Ones(&slots[starts[$place]..starts[$place + 1]], spare);
                    $body
                }
            }
            // One plane only waits for memory, and a stop in a buffer would add to that.
            Packed::Wide { x, rows } if $lanes == 1 => {
                for $place in places {
                    let $point = PackedRow::Unpacked(x.row(rows[$place] as usize));
                    $body
                }
            }
            Packed::Wide { x, rows } => {
                let zeros = vec![0.0; x.cols()];
                let mut values = mercer_linalg::Aligned::zeros(x.cols().next_multiple_of(GROUP));
                for $place in places {
                    x.row(rows[$place] as usize).write_centred(&zeros, &mut values[..zeros.len()]);
                    let $point = PackedRow::Dense(values.as_chunks().0);
                    $body
                }
            }
        }
    }};
}
pub(super) use for_each_point;

pub(super) fn is_wide(x: MatrixView<'_>) -> bool {
    !x.is_sparse() && x.cols() > WIDE
}

impl<'a> Packed<'a> {
    /// Packs some rows of `x`. A column with no slot goes to the spare one, whose weight is 0.
    pub(super) fn new(x: MatrixView<'a>, rows: &'a [u32], known: &Slots) -> Self {
        let is_dense = !x.is_sparse() && known.are_columns(x.cols());
        if is_dense {
            return if is_wide(x) { Self::Wide { x, rows } } else { Self::dense(x, rows) };
        }
        let mut starts = vec![0; rows.len() + 1];
        for (place, &row) in rows.iter().enumerate() {
            starts[place + 1] = starts[place] + x.row(row as usize).stored().div_ceil(GROUP);
        }
        let values = || fill(x, rows, &starts, 0.0, |_, value| value).0;
        let spare = known.len() as u32;
        let slot = |column, _| known.of(column).map_or(spare, |slot| slot as u32);
        let (slots, is_ones) = match known.are_columns(x.cols()) {
            true => fill(x, rows, &starts, spare, |column, _| column as u32),
            false => fill(x, rows, &starts, spare, slot),
        };
        match is_ones {
            true => Self::Ones { starts, slots, spare },
            false => Self::Sparse { values: values(), starts, slots },
        }
    }

    fn dense(x: MatrixView<'_>, rows: &[u32]) -> Self {
        let (groups, zeros) = (x.cols().div_ceil(GROUP), vec![0.0; x.cols()]);
        let (mut values, width) = (vec![0.0; rows.len() * groups * GROUP], GROUP * groups.max(1));
        par_map(values.chunks_mut(TASK_ROWS * width).zip(rows.chunks(TASK_ROWS)), |(out, rows)| {
            for (out, &row) in out.chunks_mut(width).zip(rows) {
                x.row(row as usize).write_centred(&zeros, &mut out[..zeros.len()]);
            }
        });
        Self::Dense { groups, values }
    }

    /// The greatest ‖x‖² at these places, or ∞ if any is NaN.
    pub(super) fn max_squared_norm(&self, places: &[u32]) -> f64 {
        let greatest = |places| InstructionSet::current().run(MaxSquaredNorm(self, places));
        par_map(places.chunks(TASK_ROWS), greatest).into_iter().fold(0.0, f64::max)
    }
}

/// `of` each entry, with every row padded to where the next starts. Also tells whether every value
/// is 1.
fn fill<T: Copy + Default + Send + Sync>(
    x: MatrixView<'_>,
    rows: &[u32],
    starts: &[usize],
    padding: T,
    of: impl Fn(usize, f64) -> T + Sync,
) -> (Vec<T>, bool) {
    let mut all = vec![T::default(); GROUP * starts[rows.len()]];
    let (mut rest, mut tasks) = (&mut all[..], Vec::new());
    for (first, rows) in (0..).step_by(TASK_ROWS).zip(rows.chunks(TASK_ROWS)) {
        let len = GROUP * (starts[first + rows.len()] - starts[first]);
        tasks.extend(rest.split_off_mut(..len).map(|out| (rows, out)));
    }
    let task = |(rows, out): (&[u32], &mut [T])| {
        out.fill(padding);
        let (mut at, mut is_ones) = (0usize, true);
        for &row in rows {
            x.row(row as usize).for_each(|column, value| {
                (out[at], at, is_ones) = (of(column, value), at + 1, is_ones & (value == 1.0));
            });
            at = at.next_multiple_of(GROUP);
        }
        is_ones
    };
    let is_ones = !par_map(tasks, task).contains(&false);
    (all, is_ones)
}

struct MaxSquaredNorm<'a>(&'a Packed<'a>, &'a [u32]);

impl Task for MaxSquaredNorm<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let mut greatest = 0.0f64;
        for_each_point!(self.0, self.1, 1, |place, x| {
            let sum = squared_norm(simd, x);
            greatest = greatest.max(if sum.is_nan() { f64::INFINITY } else { sum });
        });
        greatest
    }
}
