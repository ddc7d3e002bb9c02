//! The model file: a header of named fields, the word `SV`, and a line for each support vector.
//!
//! Support vectors are grouped by class. With k classes, a line starts with k − 1 coefficients: one
//! against each other class, in order. A machine's score is Σ coefficient·K(x, vector) − rho.

mod header;
mod vectors;

use mercer_data::class_pairs;
use mercer_kernel::{Expansion, StandardKernel};
use mercer_linalg::Matrix;

use super::Kind;
use crate::Malformed;
use crate::tokens::Tokens;

pub(crate) struct ModelFile {
    pub(crate) header: Header,
    /// For one support vector after another.
    pub(crate) coefficients: Vec<f64>,
    pub(crate) vectors: Matrix,
}

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) kind: Kind,
    pub(crate) kernel: StandardKernel,
    /// Empty, like `class_sizes`, unless it is a classifier.
    pub(crate) labels: Vec<i32>,
    /// The support vectors in each class.
    pub(crate) class_sizes: Vec<usize>,
    pub(crate) rho: Vec<f64>,
    pub(crate) probability: Option<Probability>,
}

/// What `-b 1` adds to a model.
#[derive(Clone, Debug)]
pub(crate) enum Probability {
    /// In each pair, the first class has probability 1 / (1 + exp(a·score + b)).
    Sigmoids { a: Vec<f64>, b: Vec<f64> },
    /// The scores at which a row's probability of being normal steps up by a tenth.
    Marks(Vec<f64>),
    /// The scale of a Laplace distribution of the errors.
    Laplace(f64),
}

impl Header {
    /// `nr_class`, which is 2 where there are no classes.
    pub(crate) fn classes(&self) -> usize {
        if self.kind.is_classification() { self.labels.len() } else { 2 }
    }
}

/// Where a support vector of `class` has its coefficient against `other`.
pub(crate) fn column_of(class: usize, other: usize) -> usize {
    other - usize::from(other > class)
}

impl ModelFile {
    pub(crate) fn read(text: &[u8]) -> Result<Self, Malformed> {
        let mut tokens = Tokens::new(text);
        let (header, count) = header::read(&mut tokens)?;
        let (coefficients, vectors) = vectors::read(&tokens, &header, count)?;
        Ok(Self { header, coefficients, vectors })
    }

    /// Each machine's own support vectors and their coefficients.
    pub(crate) fn expansions(&self) -> Vec<Expansion> {
        let Header { kind, class_sizes, .. } = &self.header;
        let mut ends = vec![0];
        if kind.is_classification() {
            class_sizes.iter().for_each(|size| ends.push(ends[ends.len() - 1] + size));
        } else {
            ends.extend([self.coefficients.len(); 2]);
        }
        let width = self.header.classes() - 1;
        let terms = |class: usize, other| {
            let coefficient = move |row| self.coefficients[row * width + column_of(class, other)];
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
