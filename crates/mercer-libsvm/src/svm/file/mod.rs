//! The model file: a header of named fields, the word `SV`, and a line for each support vector.
//!
//! Support vectors are grouped by class. With k classes, a line starts with k − 1 coefficients: one
//! against each other class, in order. A machine's score is Σ coefficient·K(x, vector) − rho.

mod header;
mod vectors;
mod write;

use mercer_data::class_pairs;
use mercer_kernel::{Expansion, StandardKernel};
use mercer_linalg::Matrix;

use super::Kind;
use crate::Malformed;
use crate::words::Words;

pub(super) struct ModelFile {
    pub(super) header: Header,
    /// For one support vector after another.
    pub(super) coefficients: Vec<f64>,
    pub(super) vectors: Matrix,
}

#[derive(Clone, Debug)]
pub(super) struct Header {
    pub(super) kind: Kind,
    pub(super) kernel: StandardKernel,
    /// Empty, like `class_sizes`, unless it is a classifier.
    pub(super) labels: Vec<i32>,
    /// The support vectors in each class.
    pub(super) class_sizes: Vec<usize>,
    pub(super) rho: Vec<f64>,
    pub(super) probability: Option<Probability>,
}

/// What `-b 1` adds to a model.
#[derive(Clone, Debug)]
pub(super) enum Probability {
    /// In each pair, the first class has probability 1 / (1 + exp(a·score + b)).
    Sigmoids { a: Vec<f64>, b: Vec<f64> },
    /// The scores at which a row's probability of being normal steps up by a tenth.
    Marks(Vec<f64>),
    /// The scale of a Laplace distribution of the errors.
    Laplace(f64),
}

impl Header {
    /// `nr_class`, which is 2 where there are no classes.
    pub(super) fn classes(&self) -> usize {
        if self.kind.is_classification() { self.labels.len() } else { 2 }
    }
}

/// Where a support vector of `class` has its coefficient against `rival`.
pub(super) fn column_of(class: usize, rival: usize) -> usize {
    rival - usize::from(rival > class)
}

impl ModelFile {
    pub(super) fn starts_like_one(text: &[u8]) -> bool {
        matches!(Words::new(text).next(), Some(b"svm_type"))
    }

    pub(super) fn read(text: &[u8]) -> Result<Self, Malformed> {
        let mut words = Words::new(text);
        let (header, count) = header::read(&mut words)?;
        let (coefficients, vectors) = vectors::read(&words, &header, count)?;
        Ok(Self { header, coefficients, vectors })
    }

    /// Each machine's own support vectors and their coefficients.
    pub(super) fn expansions(&self) -> Vec<Expansion> {
        let Header { kind, class_sizes, .. } = &self.header;
        let mut ends = vec![0];
        if kind.is_classification() {
            class_sizes.iter().for_each(|size| ends.push(ends[ends.len() - 1] + size));
        } else {
            ends.extend([self.coefficients.len(); 2]);
        }
        let width = self.header.classes() - 1;
        let terms = |class: usize, rival| {
            let coefficient = move |row| self.coefficients[row * width + column_of(class, rival)];
            (ends[class]..ends[class + 1]).map(move |row| (row as u32, coefficient(row)))
        };
        let expansion = |(first, second)| {
            let terms = terms(first, second).chain(terms(second, first));
            let (centres, coefficients) = terms.filter(|&(_, value)| value != 0.0).unzip();
            Expansion { centres, coefficients }
        };
        class_pairs(self.header.classes()).map(expansion).collect()
    }
}
