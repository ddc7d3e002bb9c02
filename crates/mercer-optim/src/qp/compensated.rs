//! Sums of products in twice the precision of `f64` (Ogita, Rump and Oishi 2005).

/// `high` + `low`, with the size of what went into it.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    high: f64,
    low: f64,
    /// The sum of the products' magnitudes.
    pub(super) terms: f64,
}

impl Sum {
    #[inline(always)]
    pub(super) fn add(&mut self, a: f64, b: f64) {
        let product = a * b;
        let high = self.high + product;
        let taken = high - self.high;
        self.low += (self.high - (high - taken)) + (product - taken) + a.mul_add(b, -product);
        self.high = high;
        self.terms += product.abs();
    }

    #[inline(always)]
    pub(super) fn add_multiple(&mut self, factor: f64, other: Self) {
        let terms = self.terms + factor.abs() * other.terms;
        self.add(factor, other.high);
        self.low += factor * other.low;
        self.terms = terms;
    }

    /// The sum less `other`, rounded once.
    #[inline(always)]
    pub(super) fn less(self, other: f64) -> f64 {
        Self { high: self.high - other, ..self }.value()
    }

    #[inline(always)]
    pub(super) fn value(self) -> f64 {
        // An overflow leaves NaN in `low`.
        if self.high.is_finite() { self.high + self.low } else { self.high }
    }
}
