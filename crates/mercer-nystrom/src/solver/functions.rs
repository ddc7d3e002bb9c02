//! Functions f = Σⱼ αⱼK(·, zⱼ) as vectors, under the kernel's inner product ⟨f, g⟩ = αᵀKβ.

use mercer_linalg::simd::dot;

/// The functions of several problems, one after another. Kα is carried along with α, so an inner
/// product needs no product with K.
#[derive(Clone)]
pub(super) struct Functions {
    /// α.
    pub(super) coefficients: Vec<f64>,
    /// Kα: the values at the landmarks.
    pub(super) values: Vec<f64>,
    /// The coefficients that one problem has.
    pub(super) size: usize,
}

impl Functions {
    pub(super) fn zeros(problems: usize, size: usize) -> Self {
        Self { coefficients: vec![0.0; problems * size], values: vec![0.0; problems * size], size }
    }

    /// ⟨self, other⟩ of each problem.
    pub(super) fn inner(&self, other: &Self) -> Vec<f64> {
        let pairs = self.coefficients.chunks(self.size).zip(other.values.chunks(self.size));
        pairs.map(|(coefficients, values)| dot(coefficients, values)).collect()
    }

    /// Adds a multiple of `other`, with one of `factors` for each problem.
    pub(super) fn add(&mut self, factors: &[f64], other: &Self) {
        add_multiples(&mut self.coefficients, factors, &other.coefficients, self.size);
        add_multiples(&mut self.values, factors, &other.values, self.size);
    }
}

/// Adds runs of `size` of `terms` to `sums`, going round `factors`. 0 adds nothing, even to NaN.
pub(super) fn add_multiples(sums: &mut [f64], factors: &[f64], terms: &[f64], size: usize) {
    let runs = sums.chunks_mut(size).zip(terms.chunks(size)).zip(factors.iter().cycle());
    for ((sums, terms), factor) in runs.filter(|(_, factor)| **factor != 0.0) {
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
    }
}
