//! Downloads with a line of progress, which Ctrl-C ends without leaving a draft behind.

use std::sync::Arc;

use mercer_vision::hub::Hub;

use crate::console::Console;
use crate::error::Error;
use crate::interrupt;
use crate::watcher::unless_interrupted;

/// Runs `work`, which gets `what` from the hub or its cache.
pub(crate) fn fetch<T>(
    what: impl std::fmt::Display,
    console: &Console,
    work: impl FnOnce(&Hub) -> Result<T, mercer_vision::Error>,
) -> Result<T, Error> {
    let bar = console.progress(format!("loading {what}"));
    let watch = move |done: u64, total: Option<u64>| {
        let of_all = total.map(|total| format!(" of {}", total / 1_000_000)).unwrap_or_default();
        bar.set_message(format!(": downloaded {}{of_all} MB", done / 1_000_000));
        unless_interrupted()
    };
    let hub = Hub { watcher: Some(Arc::new(watch)), ..Hub::from_environment() };
    let result = interrupt::deferred(|| work(&hub));
    if interrupt::is_requested() { Err(Error::Interrupted) } else { Ok(result?) }
}
