//! Target leakage: a column that alone all but gives the target.
//!
//! In the order of such a column, neighbouring rows have like targets. So their differences are set
//! against those of random pairs, as in von Neumann's ratio (1941). That takes one sort a column.

use mercer_data::Ranks;
use mercer_linalg::sort;
use mercer_linalg::threads::par_map;

use crate::Typed;
use crate::numeric::Unit;
use crate::typed::Parsed;

const MOST_ROWS: usize = 10_000;

impl Typed {
    /// The columns that alone predict the `targets` of these `rows` almost exactly, where there are
    /// others to learn from. A class is given as its number.
    #[doc(alias = "leakage")]
    pub fn leaks(&self, targets: &[f64], are_classes: bool, rows: &[usize]) -> Vec<&str> {
        if self.columns.iter().filter(|it| !matches!(it, Parsed::Dropped(_))).count() < 2 {
            return Vec::new();
        }
        let sample = Sample::of(targets, are_classes, rows);
        let leaks = par_map(&self.columns, |column| match column {
            // A series that changes slowly follows its dates, but whether a date is there can tell.
            Parsed::Numeric(it) if it.unit == Unit::Date && !are_classes => {
                sample.follows(&|row| f64::from(it.values[row].is_nan()), false)
            }
            Parsed::Numeric(it) => sample.follows(&|row| it.values[row], true),
            Parsed::Categorical(it) => sample.follows(&|row| it.codes[row].into(), false),
            Parsed::Text(_) | Parsed::Dropped(_) => false,
        });
        self.layout.names.iter().zip(leaks).filter(|it| it.1).map(|it| it.0.as_str()).collect()
    }
}

struct Sample {
    /// Each with its class or its target's rank. They are shuffled, as a file may be sorted by target.
    rows: Vec<(usize, f64)>,
    are_classes: bool,
    /// The mean difference of two rows.
    chance: f64,
}

impl Sample {
    fn of(targets: &[f64], are_classes: bool, rows: &[usize]) -> Self {
        let mut rows = Vec::from_iter(rows.iter().map(|&row| (scrambled(row), row)));
        if rows.len() > MOST_ROWS {
            rows.select_nth_unstable(MOST_ROWS);
            rows.truncate(MOST_ROWS);
        }
        sort::by_key(&mut rows, |it| it.0);
        let mut rows = Vec::from_iter(rows.iter().map(|it| (it.1, targets[it.1])));
        let mut sorted = Vec::from_iter(rows.iter().map(|it| it.1));
        sort::values(&mut sorted);
        let count = rows.len() as f64;
        let chance = if are_classes {
            1.0 - sorted.chunk_by(f64::eq).map(|it| (it.len() as f64 / count).powi(2)).sum::<f64>()
        } else {
            let ranks = Ranks::of_sorted(&sorted, rows.len());
            rows.iter_mut().for_each(|it| it.1 = ranks.rank(it.1));
            2.0 * rows.iter().map(|it| (it.1 - 0.5).powi(2)).sum::<f64>() / count
        };
        Self { rows, are_classes, chance }
    }

    /// Unless the `value`s are ordered, a row says nothing of one with another value.
    fn follows(&self, value: &dyn Fn(usize) -> f64, is_ordered: bool) -> bool {
        /// Fewer differences than this are too few to judge by.
        const LEAST_EXPECTED: f64 = 10.0;
        let mut rows = Vec::from_iter(self.rows.iter().map(|&(row, target)| (value(row), target)));
        sort::by_key(&mut rows, |it| it.0);
        let difference = |pair: &[(f64, f64)]| match pair[0].1 - pair[1].1 {
            _ if !is_ordered && pair[0].0 != pair[1].0 => self.chance,
            step if self.are_classes => f64::from(step != 0.0),
            step => step * step,
        };
        let found: f64 = rows.windows(2).map(difference).sum();
        let (expected, most) =
            (self.chance * rows.len() as f64, if self.are_classes { 0.05 } else { 0.01 });
        expected >= LEAST_EXPECTED && found <= most * expected
    }
}

/// SplitMix64's mixing function.
fn scrambled(row: usize) -> u64 {
    let mix =
        |bits: u64, (shift, factor): (u32, u64)| (bits ^ (bits >> shift)).wrapping_mul(factor);
    [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)].into_iter().fold(row as u64, mix)
}
