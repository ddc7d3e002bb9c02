//! The one rule by which Mercer and its peers are timed. `peers/stopwatch.py` is handed it.

use std::fmt;
use std::time::Instant;

use anyhow::Result;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub(crate) struct Rule {
    most_runs: usize,
    /// No further run starts once the runs have taken this long together.
    enough_seconds: f64,
    pub(crate) warm_up_rows: usize,
}

pub(crate) const RULE: Rule = Rule { most_runs: 5, enough_seconds: 2.0, warm_up_rows: 500 };

impl Rule {
    /// The best time of `work`, and its last result.
    pub(crate) fn best<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<(Time, T)> {
        let mut times = Vec::new();
        loop {
            let start = Instant::now();
            let result = work()?;
            times.push(start.elapsed().as_secs_f64());
            if times.len() >= self.most_runs || times.iter().sum::<f64>() >= self.enough_seconds {
                return Ok((Time::exact(times.into_iter().fold(f64::INFINITY, f64::min)), result));
            }
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Time {
    pub(crate) seconds: f64,
    /// The run was cut off.
    pub(crate) is_lower_bound: bool,
}

impl Time {
    pub(crate) fn exact(seconds: f64) -> Self {
        Self { seconds, is_lower_bound: false }
    }
}

impl fmt::Display for Time {
    /// Three significant digits.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = (2.0 - self.seconds.log10().floor()).clamp(0.0, 6.0) as usize;
        let bound = if self.is_lower_bound { "> " } else { "" };
        write!(formatter, "{bound}{:.decimals$} s", self.seconds)
    }
}
