mod memory;

use std::sync::LazyLock;
use std::time::Duration;

/// What a computation may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Wall-clock time. None by default.
    pub time: Option<Duration>,
    /// Solver steps on any one problem, such as a pair of classes. None by default.
    pub iterations: Option<u64>,
    /// Bytes for all caches together. By default a quarter of the memory of the machine, or of
    /// the container or job if that has less, and at most 4 GiB.
    pub memory: usize,
}

/// The share of a search's time that is kept for fitting its winner. A fit to all the rows takes
/// about a third as long as five folds do.
const REFIT_SHARE: f64 = 0.25;

static DEFAULT_MEMORY: LazyLock<usize> = LazyLock::new(|| {
    usize::try_from((memory::usable() / 4).min(4 << 30)).unwrap_or(usize::MAX / 4)
});

impl Default for Limits {
    fn default() -> Self {
        Self { time: None, iterations: None, memory: *DEFAULT_MEMORY }
    }
}

impl Limits {
    /// What is left once `elapsed` has been spent.
    pub fn after(self, elapsed: Duration) -> Self {
        Self { time: self.time.map(|time| time.saturating_sub(elapsed)), ..self }
    }

    /// What a search may spend, if its winner is to be fitted within these limits too.
    pub fn for_search(self) -> Self {
        self.after(self.time.unwrap_or_default().mul_f64(REFIT_SHARE))
    }

    /// What is left for that fit. It keeps its share even if the search has overrun.
    pub fn after_search(self, elapsed: Duration) -> Self {
        self.after(elapsed.min(self.for_search().time.unwrap_or_default()))
    }
}
