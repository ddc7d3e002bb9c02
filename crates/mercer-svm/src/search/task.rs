//! What a search needs to know of classification or regression.

use mercer_data::metrics::Merit;

use crate::dual::Dual;
use crate::{Error, Kernel, Setting};

/// Makes the kernel of a setting.
pub(super) type Kernels<'a> = &'a (dyn Fn(Setting) -> Box<dyn Kernel + 'a> + Sync);

/// The problem of each function, by its number, with C = 1.
pub(crate) type Problems<'a> = Box<dyn Fn(usize) -> Dual + Sync + 'a>;

pub(crate) trait Task: Sync {
    /// The functions in one model: a regression has one, and a classifier one for each pair.
    fn functions(&self) -> usize;

    /// The numbers kept of each prediction.
    fn width(&self) -> usize;

    /// In a regression, its own ε and the targets' standard deviation.
    fn tube(&self) -> Option<(f64, f64)>;

    /// Samples take their share of the rows of each class.
    fn class_of(&self, row: usize) -> u32;

    /// What to solve on the rows `train`, which rise.
    fn problems(&self, train: &[usize]) -> Result<Problems<'_>, Error>;

    /// Appends what is kept of `count` predictions, given each function's sums at them and its b.
    fn record(&self, count: usize, functions: &[(&[f64], f64)], records: &mut Vec<f64>);

    /// Judges the records of `rows`.
    fn score(&self, setting: Setting, rows: &[usize], records: &[f64]) -> Merit;
}
