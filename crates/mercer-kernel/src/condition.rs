//! Mercer's condition on a sample: K is symmetric, and cᵀKc ≥ 0 for every c.
//!
//! With D the diagonal of K and δ the tolerance, Cholesky's method factors K + δD = LLᵀ a row at
//! a time. It gets to the end exactly when that matrix is positive definite. If instead row k, with
//! entries l so far, has the pivot p ≤ 0, then c = (−L⁻ᵀl, 1) has cᵀ(K + δD)c = p. So failure
//! comes with its proof, which anyone can check with the kernel alone.

use mercer_linalg::cholesky::negative_direction;
use mercer_linalg::simd::dot;
use mercer_linalg::threads::par_map;
use mercer_linalg::{IntoMatrix, MatrixView, Row};

use crate::error::require;
use crate::{Error, Kernel, StandardKernel};

/// The most rows that [`check_mercer`] takes. Its time grows with their cube.
pub const MAX_SAMPLE: usize = 4096;
/// Steps that make a witness more plainly negative.
const SHARPENING_STEPS: usize = 50;

/// Proof that a function is not a positive semi-definite kernel. Rows count from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Witness {
    /// K(xᵢ, xⱼ) is not K(xⱼ, xᵢ).
    Asymmetric {
        /// i and j.
        rows: [usize; 2],
        /// The two values.
        values: [f64; 2],
    },
    /// Σᵢⱼ cᵢcⱼK(xᵢ, xⱼ), which would be a squared length, is below 0.
    Negative {
        /// c, of length 1, for as many of the first rows as it takes.
        coefficients: Vec<f64>,
        /// The sum. The least eigenvalue of K is at most this.
        value: f64,
    },
}

/// Looks for proof, among the rows of `sample`, that `kernel` is not positive semi-definite.
///
/// `tolerance` is the share of K's diagonal that is put down to rounding: 10⁻⁹ suits values
/// computed in `f64`, and 10⁻⁴ those in `f32`. Finding none says nothing of other rows.
///
/// ```
/// use mercer_kernel::{Rbf, Sigmoid, Witness, check_mercer};
///
/// let sample = [[1.0], [2.0]];
/// assert_eq!(check_mercer(&Rbf::new(1.0), &sample, 1e-9)?, None);
/// let witness = check_mercer(&Sigmoid::new(1.0, 0.0), &sample, 1e-9)?;
/// assert!(matches!(witness, Some(Witness::Negative { value, .. }) if value < -0.09));
/// # Ok::<(), mercer_kernel::Error>(())
/// ```
pub fn check_mercer<'a>(
    kernel: &dyn Kernel,
    sample: impl IntoMatrix<'a>,
    tolerance: f64,
) -> Result<Option<Witness>, Error> {
    let is_valid = (1e-12..1.0).contains(&tolerance);
    require(is_valid, "the tolerance", "at least 1e-12 and below 1", tolerance)?;
    let mut matrix = tabulate(kernel, sample.into_matrix()?.view())?;
    // A power of two keeps the values exact, and their products clear of overflow.
    let largest = matrix.iter().flatten().fold(f64::MIN_POSITIVE, |a, b| a.max(b.abs()));
    let unit = (largest.log2().floor().min(1023.0)).exp2();
    matrix.iter_mut().flatten().for_each(|value| *value /= unit);
    let slack: Vec<f64> =
        (0..matrix.len()).map(|i| tolerance * matrix[i][i].abs().max(tolerance)).collect();

    let mut pairs = (0..matrix.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let differs = |&(i, j): &(usize, usize)| {
        let size = matrix[i][j].abs();
        (matrix[i][j] - matrix[j][i]).abs() > tolerance * size + slack[i] + slack[j]
    };
    if let Some((i, j)) = pairs.find(differs) {
        let values = [unit * matrix[i][j], unit * matrix[j][i]];
        return Ok(Some(Witness::Asymmetric { rows: [i, j], values }));
    }
    let raised = |i: usize, j: usize| matrix[i][j] + if i == j { slack[i] } else { 0.0 };
    Ok(negative_direction(matrix.len(), raised).map(|direction| {
        let (coefficients, value) = sharpen(&matrix, direction);
        Witness::Negative { coefficients, value: unit * value }
    }))
}

fn tabulate(kernel: &dyn Kernel, x: MatrixView<'_>) -> Result<Vec<Vec<f64>>, Error> {
    kernel.validate()?;
    let is_precomputed = kernel.standard() == Some(StandardKernel::Precomputed);
    if x.rows() > MAX_SAMPLE {
        return Err(Error::TooLarge { what: "rows in a sample", limit: MAX_SAMPLE });
    } else if is_precomputed && x.cols() != x.rows() {
        return Err(Error::PrecomputedWidth { expected: x.rows(), found: x.cols() });
    }
    let value =
        |row: Row<'_>, j| if is_precomputed { row.get(j) } else { kernel.value(row, x.row(j)) };
    let row = |i| (0..x.rows()).map(|j| value(x.row(i), j)).collect();
    let matrix: Vec<Vec<f64>> = par_map(0..x.rows(), row);
    let is_finite = matrix.iter().flatten().all(|value| value.is_finite());
    if is_finite { Ok(matrix) } else { Err(Error::Overflow) }
}

/// Lowers cᵀKc on the unit sphere by steepest descent, since Cholesky's c may be barely negative.
/// Returns c and that value.
fn sharpen(matrix: &[Vec<f64>], mut c: Vec<f64>) -> (Vec<f64>, f64) {
    let times = |v: &[f64]| matrix[..v.len()].iter().map(|row| dot(v, row)).collect::<Vec<_>>();
    let normalise = |v: &mut [f64]| {
        let length = dot(v, v).sqrt();
        v.iter_mut().for_each(|entry| *entry /= length);
        length
    };
    normalise(&mut c);
    for _ in 0..SHARPENING_STEPS {
        let image = times(&c);
        let value = dot(&c, &image);
        let mut gradient: Vec<f64> = image.iter().zip(&c).map(|(kc, c)| kc - value * c).collect();
        let steepness = normalise(&mut gradient);
        if steepness <= 1e-6 * value.abs() {
            break;
        }
        // The lower eigenvector of K in the plane of c and the gradient.
        let angle = (2.0 * steepness).atan2(dot(&gradient, &times(&gradient)) - value) / 2.0;
        c.iter_mut().zip(gradient).for_each(|(c, g)| *c = angle.cos() * *c - angle.sin() * g);
        normalise(&mut c);
    }
    let value = dot(&c, &times(&c));
    (c, value)
}
