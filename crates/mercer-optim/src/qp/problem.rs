//! The problem's data, checked as it is given.

use mercer_linalg::{IntoMatrix, MatrixView};

use super::error::{Constraint, Error, check_finite, check_size};
use super::rows::Rows;

/// A lower bound this far below 0, or an upper bound this far above it, is no bound.
pub const NO_BOUND: f64 = 1e20;

/// Minimise ½xᵀPx + qᵀx + c, with bounds on Ax and on x.
///
/// Each method replaces one part, so a solved problem can be changed and solved again.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("linprog", "quadprog"))]
pub struct Problem {
    /// P below its diagonal.
    pub(super) triangle: Rows,
    pub(super) diagonal: Vec<f64>,
    pub(super) linear: Vec<f64>,
    pub(super) constant: f64,
    pub(super) matrix: Rows,
    /// The bounds of x, and then those of Ax. Every vector of this length has that order.
    pub(super) lower: Vec<f64>,
    pub(super) upper: Vec<f64>,
}

impl Problem {
    /// A problem in so many free variables, with an objective of 0 and no rows.
    pub fn new(variables: usize) -> Self {
        Self {
            triangle: Rows::empty(variables),
            diagonal: vec![0.0; variables],
            linear: vec![0.0; variables],
            constant: 0.0,
            matrix: Rows::empty(0),
            lower: vec![f64::NEG_INFINITY; variables],
            upper: vec![f64::INFINITY; variables],
        }
    }

    /// Sets P, from the whole symmetric matrix or from one triangle with zeros in the other.
    pub fn quadratic<'a>(mut self, p: impl IntoMatrix<'a>) -> Result<Self, Error> {
        let p = p.into_matrix()?;
        let (p, size) = (p.view(), self.variables());
        check_size("rows of P", size, p.rows())?;
        check_size("columns of P", size, p.cols())?;
        check_entries("an entry of P in row", p)?;
        let (mut below, mut above) = (Rows::empty(0), Rows::empty(0));
        for row in 0..size {
            below.push(p.row(row).entries().take_while(|&(column, _)| column < row));
            above.push(p.row(row).entries().skip_while(|&(column, _)| column <= row));
            self.diagonal[row] = p.row(row).get(row);
        }
        if below.values.is_empty() {
            below = above.transposed(size);
        } else if !above.values.is_empty() {
            let rounding = if p.is_f32() { 1e-5 } else { 1e-9 };
            let entries =
                |row| p.row(row).entries().map(move |(column, value)| (row, column, value));
            for (row, column, value) in (0..size).flat_map(entries).filter(|it| it.2 != 0.0) {
                let diagonal = (self.diagonal[row] * self.diagonal[column]).abs().sqrt();
                if (value - p.row(column).get(row)).abs() > rounding * value.abs().max(diagonal) {
                    let (row, column) = (row.max(column), row.min(column));
                    return Err(Error::NotSymmetric { row, column });
                }
            }
        }
        Ok(Self { triangle: below, ..self })
    }

    /// Sets q.
    pub fn linear(self, q: &[f64]) -> Result<Self, Error> {
        check_size("entries of q", self.variables(), q.len())?;
        check_finite("q's entry", q)?;
        Ok(Self { linear: q.into(), ..self })
    }

    /// Sets c.
    pub fn constant(self, c: f64) -> Result<Self, Error> {
        check_finite("the objective's constant", &[c])?;
        Ok(Self { constant: c, ..self })
    }

    /// Sets A, with `lower` ≤ Ax ≤ `upper`. Equal bounds make an equation.
    pub fn rows<'a>(
        mut self,
        a: impl IntoMatrix<'a>,
        lower: &[f64],
        upper: &[f64],
    ) -> Result<Self, Error> {
        let a = a.into_matrix()?;
        let a = a.view();
        check_size("columns of A", self.variables(), a.cols())?;
        check_entries("an entry of A in row", a)?;
        self.matrix = Rows::empty(0);
        (0..a.rows()).for_each(|row| self.matrix.push(a.row(row).entries()));
        self.lower.resize(a.cols() + a.rows(), 0.0);
        self.upper.resize(a.cols() + a.rows(), 0.0);
        self.row_bounds(lower, upper)
    }

    /// Sets the bounds of Ax, and keeps A.
    pub fn row_bounds(self, lower: &[f64], upper: &[f64]) -> Result<Self, Error> {
        check_size("lower bounds of rows", self.matrix.len(), lower.len())?;
        check_size("upper bounds of rows", self.matrix.len(), upper.len())?;
        let first = self.variables();
        self.with_bounds(first, lower, upper)
    }

    /// Sets `lower` ≤ x ≤ `upper`.
    pub fn bounds(self, lower: &[f64], upper: &[f64]) -> Result<Self, Error> {
        check_size("lower bounds of x", self.variables(), lower.len())?;
        check_size("upper bounds of x", self.variables(), upper.len())?;
        self.with_bounds(0, lower, upper)
    }

    fn with_bounds(mut self, first: usize, lower: &[f64], upper: &[f64]) -> Result<Self, Error> {
        for (index, (&lower, &upper)) in (first..).zip(lower.iter().zip(upper)) {
            if lower.is_nan() || upper.is_nan() {
                return Err(Error::NanBound(self.constraint(index)));
            }
            self.lower[index] = if lower <= -NO_BOUND { f64::NEG_INFINITY } else { lower };
            self.upper[index] = if upper >= NO_BOUND { f64::INFINITY } else { upper };
        }
        Ok(self)
    }

    /// The length of x.
    pub fn variables(&self) -> usize {
        self.linear.len()
    }

    /// The variables and the rows together.
    pub(super) fn size(&self) -> usize {
        self.lower.len()
    }

    #[inline(always)]
    pub(super) fn intervals(&self) -> impl Iterator<Item = (f64, f64)> {
        self.lower.iter().copied().zip(self.upper.iter().copied())
    }

    pub(super) fn constraint(&self, index: usize) -> Constraint {
        index.checked_sub(self.variables()).map_or(Constraint::Variable(index), Constraint::Row)
    }

    /// Adds Px to `sum`.
    pub(super) fn add_quadratic(&self, x: &[f64], sum: &mut [f64], scratch: &mut [f64]) {
        scratch.iter_mut().zip(&self.diagonal).zip(x).for_each(|((to, p), x)| *to = p * x);
        if !self.triangle.values.is_empty() {
            self.triangle.multiply(x, scratch, x, sum);
        }
        sum.iter_mut().zip(scratch).for_each(|(sum, part)| *sum += *part);
    }
}

fn check_entries(what: &'static str, matrix: MatrixView<'_>) -> Result<(), Error> {
    matrix.find_non_finite().map_or(Ok(()), |(index, _)| Err(Error::NotFinite { what, index }))
}
