//! The features that a polynomial kernel stands for: φ(x)·φ(z) = (γ x·z + coef0)^degree.
//!
//! With u = (√γ·x, √coef0), the kernel is (u·u′)ᵈ. By the multinomial theorem it has one feature
//! for each way to share d out as powers k₁ + k₂ + …:
//!
//! ```text
//! φₖ(x) = √(d! / k₁!k₂!…) · u₁^k₁ · u₂^k₂ · …
//! ```

use mercer_linalg::threads::try_par_map;
use mercer_linalg::{IntoMatrix, Matrix, Row};

use crate::error::require;
use crate::{Error, Kernel, Polynomial};

/// The explicit feature map φ of a polynomial kernel, on points of one width.
///
/// ```
/// use mercer_kernel::{Polynomial, PolynomialMap, Row};
///
/// // (x·z)² on the plane is a dot product of (x₀², √2·x₀x₁, x₁²).
/// let map = PolynomialMap::new(Polynomial::new(2, 1.0, 0.0), 2)?;
/// assert_eq!(map.monomials(), [[0, 0], [0, 1], [1, 1]]);
/// assert_eq!(map.apply(Row::from(&[1.0, 2.0][..]))?, [1.0, 2.0 * 2f64.sqrt(), 4.0]);
/// # Ok::<(), mercer_kernel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolynomialMap {
    kernel: Polynomial,
    width: usize,
    features: usize,
}

impl PolynomialMap {
    /// The most features in a map.
    pub const MAX_FEATURES: usize = 1 << 22;
    /// The highest degree of a map.
    pub const MAX_DEGREE: u32 = 64;
    /// The most values that [`transform`](Self::transform) returns: 2 GiB of them.
    pub const MAX_VALUES: usize = 1 << 28;

    /// The map for points of `width` columns. With coef0 below 0 there is none.
    pub fn new(kernel: Polynomial, width: usize) -> Result<Self, Error> {
        kernel.validate()?;
        let Polynomial { degree, coef0, .. } = kernel;
        require(coef0 >= 0.0, "coef0 of a feature map", "at least 0", coef0)?;
        require(degree <= Self::MAX_DEGREE, "a feature map's degree", "at most 64", degree.into())?;
        // C(symbols + d − 1, d), through C(symbols + k − 1, k) for each k, which never falls.
        let symbols = width as u128 + u128::from(kernel.coef0 > 0.0);
        let features = (1..=u128::from(kernel.degree)).try_fold(1, |count, k| {
            Some(count * (symbols + k - 1) / k).filter(|&count| count <= Self::MAX_FEATURES as u128)
        });
        let too_many = Error::TooLarge { what: "features in a map", limit: Self::MAX_FEATURES };
        Ok(Self { kernel, width, features: features.ok_or(too_many)? as usize })
    }

    /// The length of φ(x).
    pub fn features(&self) -> usize {
        self.features
    }

    /// For each feature, the columns that it multiplies, with repeats for powers.
    pub fn monomials(&self) -> Vec<Vec<usize>> {
        self.expand(Vec::new(), |columns, symbol, _| {
            columns.iter().copied().chain((symbol < self.width).then_some(symbol)).collect()
        })
    }

    /// φ(x).
    pub fn apply(&self, x: Row<'_>) -> Result<Vec<f64>, Error> {
        let Self { kernel, width, .. } = *self;
        if let Some((column, _)) = x.entries().find(|&(column, x)| column >= width && x != 0.0) {
            return Err(Error::OutsideMap { column, width });
        }
        let scaled = (0..width).map(|column| kernel.gamma.sqrt() * x.get(column));
        let u: Vec<f64> = scaled.chain([kernel.coef0.sqrt()]).collect();
        let features = self.expand(1.0, |value, symbol, growth| value * u[symbol] * growth.sqrt());
        let is_finite = features.iter().all(|value| value.is_finite());
        if is_finite { Ok(features) } else { Err(Error::Overflow) }
    }

    /// φ of every row, as a dense matrix.
    pub fn transform<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Matrix, Error> {
        let x = x.into_matrix()?;
        let x = x.view();
        let len = x.rows().checked_mul(self.features).filter(|&len| len <= Self::MAX_VALUES);
        let too_many = Error::TooLarge { what: "mapped values", limit: Self::MAX_VALUES };
        let mut values = vec![0.0; len.ok_or(too_many)?];
        try_par_map(values.chunks_mut(self.features.max(1)).enumerate(), |(row, out)| {
            self.apply(x.row(row)).map(|features| out.copy_from_slice(&features))
        })?;
        Ok(Matrix::dense(values, x.rows(), self.features).expect("a value for each cell"))
    }

    /// Builds every monomial one factor at a time, its symbols never falling, so that each arises
    /// once. `times` is told the symbol, and by what the multinomial coefficient grows.
    fn expand<T>(&self, one: T, times: impl Fn(&T, usize, f64) -> T) -> Vec<T> {
        let symbols = self.width + usize::from(self.kernel.coef0 > 0.0);
        // Each with its last symbol, and the power of that.
        let mut monomials = vec![(one, 0, 0)];
        for degree in 1..=self.kernel.degree {
            let mut longer = Vec::new();
            for (monomial, last, power) in &monomials {
                for symbol in *last..symbols {
                    let power = if symbol == *last { power + 1 } else { 1 };
                    let growth = f64::from(degree) / f64::from(power);
                    longer.push((times(monomial, symbol, growth), symbol, power));
                }
            }
            monomials = longer;
        }
        monomials.into_iter().map(|(monomial, ..)| monomial).collect()
    }
}
