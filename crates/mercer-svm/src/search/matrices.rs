//! Each split's features, made when they are first needed, and their distances. Both are kept
//! while there is room.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mercer_data::input::{check_count, check_features};
use mercer_kernel::Distances;
use mercer_linalg::{Matrix, MatrixView};
use mercer_monitor::Monitor;

use super::{Features, Validation};
use crate::{Error, Result};

/// A table of distances costs about as much as it saves on this many paths.
const PATHS_TO_REPAY: f64 = 3.0;

pub(crate) struct Matrices<'a> {
    features: Features<'a>,
    rows: usize,
    kept: Vec<OnceLock<Matrix>>,
    /// One for each split, or one for all.
    distances: Vec<Option<Distances>>,
    /// Bytes that are left to keep them in.
    room: AtomicUsize,
}

impl<'a> Matrices<'a> {
    pub(crate) fn new(validation: &Validation<'a>, splits: usize, room: usize) -> Result<Self> {
        let (features, rows) = (validation.features, validation.weights.len());
        if let Features::Shared(x) = features {
            check_features(x)?;
        }
        let matrices = if let Features::Shared(_) = features { 1 } else { splits };
        let (kept, distances) =
            (vec![OnceLock::new(); splits], (0..matrices).map(|_| None).collect());
        Ok(Self { features, rows, kept, distances, room: room.into() })
    }

    /// Tabulates the distances of `splits`, where that repays so many `lines` on each of them.
    pub(super) fn tabulate(
        &mut self,
        splits: Range<usize>,
        lines: f64,
        class_of: impl Fn(usize) -> u32 + Copy,
        monitor: &Monitor<'_>,
    ) -> Result<()> {
        let (matrices, paths) = match self.features {
            Features::Shared(_) => (0..1, lines * splits.len() as f64),
            Features::PerSplit(_) => (splits, lines),
        };
        let bytes = Distances::bytes(self.rows);
        for matrix in matrices {
            if paths >= PATHS_TO_REPAY && self.distances[matrix].is_none() && self.take_room(bytes)
            {
                let table = self.with(matrix, |x| Ok(Distances::new(x, class_of, monitor)))?;
                *self.room.get_mut() += if table.is_none() { bytes } else { 0 };
                self.distances[matrix] = table;
            }
        }
        Ok(())
    }

    pub(super) fn distances(&self, split: usize) -> Option<&Distances> {
        self.distances.get(split).unwrap_or(&self.distances[0]).as_ref()
    }

    /// Sets aside `bytes`, if there is room.
    pub(super) fn take_room(&self, bytes: usize) -> bool {
        self.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(bytes)).is_ok()
    }

    /// Runs `work` on the features of `split`.
    pub(crate) fn with<R>(
        &self,
        split: usize,
        work: impl FnOnce(MatrixView<'_>) -> Result<R>,
    ) -> Result<R> {
        let make = match (self.features, self.kept[split].get()) {
            (Features::Shared(x), _) => return work(x),
            (_, Some(matrix)) => return work(matrix.view()),
            (Features::PerSplit(make), None) => make,
        };
        let matrix =
            make(split).map_err(|cause| Error::Features { split, cause: cause.to_string() })?;
        let x = matrix.view();
        check_count(x, "weights", self.rows)?;
        check_features(x)?;
        let value = if x.is_f32() { 4 } else { 8 } + if x.is_sparse() { 4 } else { 0 };
        let bytes = x.stored() * value + x.rows() * size_of::<usize>();
        if self.take_room(bytes) {
            return work(self.kept[split].get_or_init(|| matrix).view());
        }
        work(x)
    }
}
