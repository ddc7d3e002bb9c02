//! Hessians, the user's own or from central differences of the gradient.

use super::Function;
use super::problem::{Problem, unit};
use crate::vectors::{add_scaled, largest};

impl Problem<'_> {
    /// ∇²L, or the function whose Hessian is not finite.
    pub(super) fn hessian(&self, x: &[f64], weights: &[f64]) -> Result<Vec<f64>, usize> {
        let mut sum = vec![0.0; x.len() * x.len()];
        for (k, function) in self.functions[..self.inequalities.end].iter().enumerate() {
            if weights[k] != 0.0 && !function.is_affine() {
                add_scaled(&mut sum, weights[k], &hessian(&**function, x).ok_or(k)?);
            }
        }
        Ok(sum)
    }
}

/// ∇²`function`, if it is finite.
pub(super) fn hessian(function: &dyn Function, x: &[f64]) -> Option<Vec<f64>> {
    let len = x.len();
    let mut hessian = vec![0.0; len * len];
    let mut spans = vec![1.0; len];
    if !function.hessian(x, &mut hessian) {
        let mut probe = Probe::new(function, x);
        for (j, row) in hessian.chunks_exact_mut(len).enumerate() {
            spans[j] = probe.difference(j, row)?;
        }
    }
    // Of two estimates of an entry, the one over the longer span has less noise, and counts for more.
    for i in 0..len {
        for j in 0..=i {
            let entry = (hessian[i * len + j] + hessian[j * len + i]) / (spans[i] + spans[j]);
            (hessian[i * len + j], hessian[j * len + i]) = (entry, entry);
        }
    }
    largest(&hessian).is_finite().then_some(hessian)
}

struct Probe<'a> {
    function: &'a dyn Function,
    x: Vec<f64>,
    gradient: Vec<f64>,
    behind: Vec<f64>,
}

impl<'a> Probe<'a> {
    fn new(function: &'a dyn Function, x: &[f64]) -> Self {
        let mut gradient = vec![0.0; x.len()];
        function.evaluate(x, &mut gradient);
        Self { function, x: x.to_vec(), gradient, behind: vec![0.0; x.len()] }
    }

    /// Writes the gradient's change across a span of coordinate `j`, and returns the span. That
    /// shrinks until its halves agree, so it finds the variable's scale and stays in the domain.
    fn difference(&mut self, j: usize, change: &mut [f64]) -> Option<f64> {
        let shortest = if self.x[j] == 0.0 { 1e-20 } else { (1e-13 * self.x[j].abs()).max(1e-300) };
        let (mut h, mut behind) = (1e-5 * unit(self.x[j]), std::mem::take(&mut self.behind));
        let span = loop {
            let (forward, backward) = (self.change(j, h, change), self.change(j, -h, &mut behind));
            let allowance = 0.03 * (change[j] - behind[j]).abs() + 1e-13 * self.gradient[j].abs();
            let is_linear = (change[j] + behind[j]).abs() <= allowance;
            if (is_linear && forward > 0.0 && backward > 0.0) || h / 100.0 < shortest {
                break forward + backward;
            }
            h /= 100.0;
        };
        add_scaled(change, -1.0, &behind);
        self.behind = behind;
        (span > 0.0).then_some(span)
    }

    /// Writes ∇f(x + h·eⱼ) − ∇f(x), and returns how far it went. Outside the domain, both are 0.
    fn change(&mut self, j: usize, h: f64, change: &mut [f64]) -> f64 {
        let home = self.x[j];
        self.x[j] += h;
        change.fill(0.0);
        let value = self.function.evaluate(&self.x, change);
        let distance = (std::mem::replace(&mut self.x[j], home) - home).abs();
        if (value + largest(change)).is_finite() {
            add_scaled(change, -1.0, &self.gradient);
            distance
        } else {
            change.fill(0.0);
            0.0
        }
    }
}
