//! What a program is made of.

use crate::vectors::dot;

/// A smooth function. A closure `|x: &[f64], gradient: &mut [f64]| -> f64` is one.
pub trait Function {
    /// Returns the value at `x`, and writes the gradient over zeros. Outside its domain, a function
    /// returns NaN or infinity.
    fn evaluate(&self, x: &[f64], gradient: &mut [f64]) -> f64;

    /// Writes the whole n×n Hessian over zeros, and returns true. Without it, the Hessian is
    /// estimated from 2n or more gradients.
    fn hessian(&self, _x: &[f64], _hessian: &mut [f64]) -> bool {
        false
    }

    /// Whether the Hessian is known to be 0 everywhere.
    fn is_affine(&self) -> bool {
        false
    }

    /// The length that `x` must have, if that is known.
    fn variables(&self) -> Option<usize> {
        None
    }
}

impl<F: Fn(&[f64], &mut [f64]) -> f64> Function for F {
    fn evaluate(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self(x, gradient)
    }
}

/// A function, and a closure `|x: &[f64], hessian: &mut [f64]|` that writes its Hessian.
#[derive(Clone, Copy, Debug)]
pub struct WithHessian<F, H>(pub F, pub H);

impl<F: Function, H: Fn(&[f64], &mut [f64])> Function for WithHessian<F, H> {
    fn evaluate(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.0.evaluate(x, gradient)
    }

    fn hessian(&self, x: &[f64], hessian: &mut [f64]) -> bool {
        self.1(x, hessian);
        true
    }

    fn variables(&self) -> Option<usize> {
        self.0.variables()
    }
}

/// aᵀx + b.
#[derive(Clone, Debug, PartialEq)]
pub struct Affine {
    coefficients: Vec<f64>,
    constant: f64,
}

impl Affine {
    /// From a and b. So Σx = 1 is the equality `Affine::new(ones, -1.0)`.
    pub fn new(coefficients: impl Into<Vec<f64>>, constant: f64) -> Self {
        Self { coefficients: coefficients.into(), constant }
    }
}

impl Function for Affine {
    fn evaluate(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        if [x.len(), gradient.len()] != [self.coefficients.len(); 2] {
            return f64::NAN;
        }
        gradient.copy_from_slice(&self.coefficients);
        dot(&self.coefficients, x) + self.constant
    }

    fn is_affine(&self) -> bool {
        true
    }

    fn variables(&self) -> Option<usize> {
        Some(self.coefficients.len())
    }
}
