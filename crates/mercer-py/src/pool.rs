//! Runs work on Mercer's own threads, with the GIL released. Ctrl-C cancels it.
//!
//! Nothing may use rayon's global pool, which could be neither limited nor replaced after a fork.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::process;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use mercer_monitor::{Limits, Oversight, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How often the calling thread runs Python's signal handlers.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[pyclass(frozen, module = "mercer._mercer")]
pub(crate) struct Pool {
    threads: Option<ThreadPool>,
    process: u32,
}

/// The first exception that was raised beside some work, which cancels it.
#[derive(Default)]
pub(crate) struct Cancellation(OnceLock<PyErr>);

impl Cancellation {
    pub(crate) fn request(&self, cause: PyErr) {
        self.0.get_or_init(|| cause);
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.0.get().is_some()
    }

    pub(crate) fn oversight(self: &Arc<Self>, limits: Limits) -> Oversight {
        let cancellation = self.clone();
        let observer = move |_: &Progress| match cancellation.is_requested() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        Oversight { limits, observer: Some(Arc::new(observer)) }
    }
}

#[pymethods]
impl Pool {
    #[new]
    fn new(threads: usize) -> PyResult<Self> {
        let builder = ThreadPoolBuilder::new().thread_name(|number| format!("mercer-{number}"));
        let threads = builder.num_threads(threads).build();
        let threads = threads.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        Ok(Self { threads: Some(threads), process: process::id() })
    }
}

impl Pool {
    /// Runs `work` that is over before another thread could wake.
    pub(crate) fn run_small<T: Send>(&self, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        if is_own_pool() { Ok(Python::attach(|py| py.detach(work))) } else { self.run(|_| work()) }
    }

    /// The calling thread only waits, since signal handlers run on no thread but Python's main one.
    pub(crate) fn run<T: Send>(
        &self,
        work: impl FnOnce(&Arc<Cancellation>) -> T + Send,
    ) -> PyResult<T> {
        let (cancellation, mut outcome) = (&Arc::<Cancellation>::default(), None);
        let (threads, slot) = (self.threads.as_ref().expect("only drop takes them"), &mut outcome);
        let run_and_wait = || {
            // A scorer that calls Mercer is on one of these threads, and could wait for ever.
            if threads.current_thread_index().is_some() {
                *slot = Some(work(cancellation));
                return;
            }
            let (is_working, until_done) = channel::<()>();
            threads.in_place_scope(|scope| {
                scope.spawn(move |_| {
                    *slot = Some(work(cancellation));
                    drop(is_working);
                });
                while until_done.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if let Some(Err(cause)) = Python::try_attach(|py| py.check_signals()) {
                        cancellation.request(cause);
                    }
                }
            });
        };
        Python::attach(|py| py.detach(run_and_wait));
        let cause = cancellation.0.get().map(|cause| Python::attach(|py| cause.clone_ref(py)));
        cause.map_or_else(|| Ok(outcome.expect("the scope waited for it")), Err)
    }
}

/// Whether the calling thread is a pool of one, so that small work can stay on it.
///
/// Rayon never frees such a pool, so only the first few threads that ask become one.
fn is_own_pool() -> bool {
    const MOST: usize = 256;
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    let build = || ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
    thread_local!(static OWN: OnceCell<Option<ThreadPool>> = const { OnceCell::new() });
    OWN.with(|own| {
        own.get_or_init(|| (ASKED.fetch_add(1, Relaxed) < MOST).then(build)?.ok()).is_some()
    })
}

impl Drop for Pool {
    fn drop(&mut self) {
        // A forked child has none of the threads, and they may have held the pool's locks.
        if self.process != process::id() {
            std::mem::forget(self.threads.take());
        }
    }
}
