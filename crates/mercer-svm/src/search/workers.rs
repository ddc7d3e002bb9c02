//! How threads and memory are divided among the solvers of some paths.

use std::sync::{Mutex, MutexGuard, PoisonError};

use mercer_optim::smo::{Smo, Workspace};

pub(super) struct Workers {
    /// How many paths go on at once.
    pub(super) paths: usize,
    /// How many functions each may solve at once.
    pub(super) functions: usize,
    smo: Smo,
    /// Those that no solver is using. They spare the system mapping memory anew for each path.
    workspaces: Mutex<Vec<Workspace>>,
}

impl Workers {
    /// For so many `paths` of so many `functions`, in `memory_share` of the limit.
    pub(super) fn new(paths: usize, functions: usize, memory_share: f64, smo: Smo) -> Self {
        let threads = rayon::current_num_threads();
        let paths = paths.clamp(1, threads);
        // With room for two, a thread that runs out of paths can take functions of another's.
        let functions = threads.div_ceil(paths).max(2).min(threads).min(functions);
        let smo = Smo { memory_share, ..smo }.divided_among(paths * functions);
        Self { paths, functions, smo, workspaces: Mutex::default() }
    }

    pub(super) fn with_solver<R>(&self, work: impl FnOnce(&Smo, &mut Workspace) -> R) -> R {
        let mut workspace = lock(&self.workspaces).pop().unwrap_or_default();
        let result = work(&self.smo, &mut workspace);
        lock(&self.workspaces).push(workspace);
        result
    }
}

/// A panic elsewhere reaches the caller by itself.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
