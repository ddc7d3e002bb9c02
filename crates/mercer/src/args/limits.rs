//! The flags that bound any solver's work.

use std::time::Duration;

use mercer_monitor::Limits;

use super::values;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitArgs {
    /// Memory for kernel caches or a factorisation, such as 2GiB [default: a quarter of the machine's, at most 4GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<usize>,

    /// Stop training after this long, such as 90s or 5m; reading, saving and scoring test rows do not count
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    time_limit: Option<Duration>,

    /// Stop after this many solver steps on any one problem, such as a pair of classes
    #[arg(long, value_name = "N")]
    iteration_limit: Option<u64>,
}

impl From<LimitArgs> for Limits {
    fn from(LimitArgs { memory, time_limit, iteration_limit }: LimitArgs) -> Self {
        let memory = memory.unwrap_or_else(|| Self::default().memory);
        Self { time: time_limit, iterations: iteration_limit, memory }
    }
}
