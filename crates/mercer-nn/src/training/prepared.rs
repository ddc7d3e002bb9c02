//! Training on batches that take time to make, such as images that are decoded and cropped.

use super::Trainer;
use super::run::Batch;
use crate::{Error, Float, Module, Pass, Report, Tensor};

impl Trainer {
    /// As [`fit`](Self::fit), but `prepare(rows, seed)` makes each batch, on another of the pool's
    /// threads while the network runs on the one before. Its seed is for any random changes to the
    /// rows; there is none where they are only scored.
    pub fn fit_prepared<T: Float, B: Send, E: From<Error> + Send>(
        &self,
        network: &dyn Module<T>,
        rows: usize,
        prepare: impl Fn(&[usize], Option<u64>) -> Result<B, E> + Sync,
        mut loss: impl FnMut(B, &mut Pass) -> Result<Tensor<T>, Error> + Send,
    ) -> Result<Report, E> {
        // Inverted, so that these draws are not dropout's.
        let prepare = |batch: Batch<'_>| prepare(batch.rows, batch.seed.map(|seed| !seed));
        let (mut ahead, mut failure) = (None, None);
        let mut step = |batch: Batch<'_>, next: Option<Batch<'_>>| {
            let ready = ahead.take().filter(|(seed, _)| *seed == batch.seed);
            let ready =
                ready.map_or_else(|| prepare(batch), |(_, ready)| ready).map_err(|error| {
                    failure = Some(error);
                    Error::Setting("a batch could not be prepared")
                })?;
            let mean;
            (mean, ahead) = mercer_linalg::threads::join(
                || loss(ready, &mut batch.pass()),
                || next.map(|next| (next.seed, prepare(next))),
            );
            mean
        };
        let report = self.run(network, rows, &mut step, &self.oversight.monitor(self.epochs), 0);
        report.map_err(|error| failure.unwrap_or_else(|| error.into()))
    }
}
