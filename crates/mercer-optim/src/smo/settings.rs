//! What a caller may choose.

/// The solver's settings.
#[derive(Clone, Copy, Debug)]
pub struct Smo {
    /// The largest violation to accept.
    pub tolerance: f64,
    /// Whether to set aside variables that seem settled at a bound.
    pub shrinking: bool,
    /// The share of the monitor's memory limit for this problem's kernel cache and working set.
    pub memory_share: f64,
    /// Whether other problems are being solved beside it, and keep the pool's threads busy.
    pub is_concurrent: bool,
}

impl Default for Smo {
    fn default() -> Self {
        Self { tolerance: 1e-3, shrinking: true, memory_share: 1.0, is_concurrent: false }
    }
}

impl Smo {
    /// The settings for each of so many `workers` that share these settings' memory and threads.
    pub fn divided_among(self, workers: usize) -> Self {
        let is_concurrent = self.is_concurrent || workers > 1;
        Self { memory_share: self.memory_share / workers as f64, is_concurrent, ..self }
    }
}
