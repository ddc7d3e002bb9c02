//! What a caller may choose.

/// The solver's settings.
#[derive(Clone, Copy, Debug)]
pub struct Smo {
    /// The largest violation to accept.
    pub tolerance: f64,
    /// Whether to set aside variables that seem settled at a bound.
    pub shrinking: bool,
    /// The share of the monitor's memory limit that this problem may use.
    pub memory_share: f64,
    /// Whether other problems are being solved beside it, and keep the pool's threads busy.
    pub has_company: bool,
}

impl Default for Smo {
    fn default() -> Self {
        Self { tolerance: 1e-3, shrinking: true, memory_share: 1.0, has_company: false }
    }
}

impl Smo {
    /// The settings for each of so many `workers` that share these settings' memory and threads.
    pub fn divided_among(self, workers: usize) -> Self {
        let has_company = self.has_company || workers > 1;
        Self { memory_share: self.memory_share / workers as f64, has_company, ..self }
    }
}
