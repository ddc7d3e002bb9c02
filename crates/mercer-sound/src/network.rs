//! Convolutions over time alone, since a pattern at another pitch is another pattern; then pooling
//! over all of time, since when it happens does not matter; then dense layers to the latent vector.

use mercer_nn::{
    Activation, BatchNorm, Conv2d, Dense, Dropout, Error, GlobalAveragePool, GlobalMaxPool, Init,
    Layer, MaxPool, Module, OutOfRange, Parts, Pass, Sequential, Tensor, Window, on_threads, parts,
    require_within,
};

use crate::excerpt::{BANDS, Excerpt, FRAMES};

type Result<T, E = Error> = std::result::Result<T, E>;

/// The layers of filters.
pub const LAYERS: usize = 3;
const MAX_FILTERS: usize = 1024;
/// How many of the steps before it each layer takes as one.
const POOLS: [usize; LAYERS] = [1, 4, 2];
/// The steps that a filter spans.
const SPAN: usize = 4;
const DROPOUT: f64 = 0.3;
/// Excerpts at a time in prediction.
const BATCH: usize = 64;

pub(crate) struct Network {
    input: BatchNorm,
    layers: Vec<Sequential>,
    head: Sequential,
}

impl Network {
    pub(crate) fn check(filters: usize) -> Result<(), OutOfRange> {
        require_within("the filters", filters, 1..=MAX_FILTERS)
    }

    /// With so many filters in each layer.
    pub(crate) fn new(filters: usize, factors: usize, init: &mut Init) -> Result<Self> {
        let mut layers = Vec::new();
        for (number, pool) in POOLS.into_iter().enumerate() {
            let inputs = if number == 0 { BANDS } else { filters };
            let layer = Sequential::new()
                .then(MaxPool(Window { stride: [1, pool], ..Window::new(1, pool) }))
                .then(Conv2d::new(inputs, filters, Window::new(1, SPAN), init)?)
                .then(BatchNorm::new(filters)?);
            layers.push(layer.then(Activation::Relu));
        }
        let (pooled, hidden) = (2 * LAYERS * filters, 4 * filters);
        let head = Sequential::new()
            .then(Dropout(DROPOUT))
            .then(Dense::new(pooled, hidden, init)?)
            .then(BatchNorm::new(hidden)?)
            .then(Activation::Relu)
            .then(Dropout(DROPOUT))
            .then(Dense::new(hidden, factors, init)?);
        Ok(Self { input: BatchNorm::new(BANDS)?, layers, head })
    }

    /// Each layer's response: [excerpt, 1, step, filter].
    fn responses(&self, x: &Tensor, pass: &mut Pass) -> Result<Vec<Tensor>> {
        let (mut x, mut all) = (self.input.forward(x, pass)?, Vec::new());
        for layer in &self.layers {
            x = layer.forward(&x, pass)?;
            all.push(x.clone());
        }
        Ok(all)
    }

    /// Its output, excerpt after excerpt.
    pub(crate) fn outputs(&self, excerpts: &[&Excerpt]) -> Result<Vec<f32>> {
        in_batches(excerpts, |x, pass| self.forward(x, pass))
    }

    /// The mean response of each filter in a layer, excerpt after excerpt.
    pub(crate) fn mean_responses(&self, layer: usize, excerpts: &[&Excerpt]) -> Result<Vec<f32>> {
        in_batches(excerpts, |x, pass| {
            GlobalAveragePool.forward(&self.responses(x, pass)?[layer], pass)
        })
    }
}

fn in_batches(
    excerpts: &[&Excerpt],
    work: impl Fn(&Tensor, &mut Pass) -> Result<Tensor> + Sync,
) -> Result<Vec<f32>> {
    let mut all = Vec::new();
    for batch in excerpts.chunks(BATCH) {
        let x = Tensor::build(&[batch.len(), 1, FRAMES, BANDS], |x| {
            x.chunks_mut(FRAMES * BANDS).zip(batch).for_each(|(x, excerpt)| excerpt.write(0, x));
        })?;
        all.extend(on_threads(|| work(&x, &mut Pass::inference()))?.values());
    }
    Ok(all)
}

impl Module for Network {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: input, layers, head]
    }
}

impl Layer for Network {
    /// From [excerpt, 1, frame, band].
    fn forward(&self, x: &Tensor, pass: &mut Pass) -> Result<Tensor> {
        let mut pooled = Vec::new();
        for response in self.responses(x, pass)? {
            pooled.push(GlobalAveragePool.forward(&response, pass)?);
            pooled.push(GlobalMaxPool.forward(&response, pass)?);
        }
        self.head.forward(&Tensor::concat(&pooled.iter().collect::<Vec<_>>(), 1)?, pass)
    }
}
