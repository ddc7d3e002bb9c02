//! One kernel expansion, and the values of several.

use serde::{Deserialize, Serialize};

/// One function Σⱼ cⱼK(x, zⱼ).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Expansion {
    /// Which centres, rising.
    #[serde(with = "mercer_linalg::long_vec")]
    pub centres: Vec<u32>,
    /// One for each.
    #[serde(with = "mercer_linalg::long_vec")]
    pub coefficients: Vec<f64>,
}

/// The values of some expansions at some rows.
pub struct Batch<'a> {
    pub(crate) values: Vec<f64>,
    pub(crate) stride: usize,
    /// eᵢ of each row.
    pub(crate) row_errors: Vec<f64>,
    /// A second bound on each row's error, or ∞.
    pub(crate) ceilings: Vec<f64>,
    /// Σ|cⱼ| and Σ|cⱼ|eⱼ of each expansion. Empty in double precision.
    pub(crate) error_terms: &'a [(f64, f64)],
}

impl Batch<'_> {
    /// One expansion at each row.
    #[inline]
    pub fn values(&self, expansion: usize) -> &[f64] {
        &self.values[expansion * self.stride..][..self.row_errors.len()]
    }

    /// A bound on how far each of those is from its value in double precision.
    #[inline]
    pub fn errors(&self, expansion: usize) -> impl Iterator<Item = f64> {
        let terms = self.error_terms.get(expansion).copied().unwrap_or_default();
        let rows = self.row_errors.iter().zip(&self.ceilings);
        rows.map(move |(&error, &ceiling)| bound(terms, error, ceiling))
    }

    /// One of those bounds.
    #[inline]
    pub fn error(&self, expansion: usize, place: usize) -> f64 {
        let terms = self.error_terms.get(expansion).copied().unwrap_or_default();
        bound(terms, self.row_errors[place], self.ceilings[place])
    }
}

#[inline]
fn bound((mass, shared): (f64, f64), row_error: f64, ceiling: f64) -> f64 {
    let bound = row_error * mass + shared;
    if ceiling < bound { ceiling } else { bound }
}
