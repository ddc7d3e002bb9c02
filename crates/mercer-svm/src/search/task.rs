//! What a search needs to know of classification or regression.

use mercer_data::metrics::SelectionScore;

use crate::dual::Dual;
use crate::{Kernel, Result, Setting};

/// A kernel of any type, with any γ.
pub(crate) trait KernelFamily: Kernel {
    fn at(&self, gamma: Option<f64>) -> Box<dyn Kernel + '_>;
}

impl<K: Kernel + Clone> KernelFamily for K {
    fn at(&self, gamma: Option<f64>) -> Box<dyn Kernel + '_> {
        Box::new(with_gamma(self, gamma))
    }
}

pub(crate) fn with_gamma<K: Kernel + Clone>(kernel: &K, gamma: Option<f64>) -> K {
    let mut kernel = kernel.clone();
    gamma.into_iter().for_each(|gamma| kernel.set_gamma(gamma));
    kernel
}

/// The problem of each function, by its number, with C = 1.
pub(crate) type Problems<'a> = Box<dyn Fn(usize) -> Dual + Sync + 'a>;

/// The defaults are a regression's.
pub(crate) trait Task: Sync {
    /// The functions in one model: a regression has one, and a classifier one for each pair.
    fn functions(&self) -> usize {
        1
    }

    /// The numbers kept of each prediction.
    fn width(&self) -> usize {
        1
    }

    /// In a regression, its own ε and the targets' standard deviation.
    fn tube(&self) -> Option<(f64, f64)>;

    /// Samples take their share of the rows of each class.
    fn class_of(&self, _row: usize) -> u32 {
        0
    }

    /// What to solve on the rows `train`, which rise.
    fn problems(&self, train: &[usize]) -> Result<Problems<'_>>;

    /// What is kept of some predictions, given each function's sums at them and its b.
    fn record(&self, functions: &[(&[f64], f64)]) -> Vec<f64>;

    /// Judges the records of `rows`.
    fn score(&self, setting: Setting, rows: &[usize], records: &[f64]) -> SelectionScore;
}
