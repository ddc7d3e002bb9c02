//! Training a decoder on images that have been encoded.

use std::time::Instant;

use mercer_nn::{Dropout, Init, Report, Trainer, require_within};

use super::decoder::Decoder;
use super::vocabulary::{BOUNDARY, Vocabulary};
use super::{Captioner, Encoded};
use crate::{Error, Fit, Oversight, Status};

/// How to train a decoder.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The LSTM's units, and the length of a word's embedding. 256 by default.
    pub width: usize,
    /// A word is learned if it occurs so often. By default 4 times, or fewer among few captions.
    pub least_count: Option<usize>,
    /// By default enough for 750 steps, and at least 6.
    pub epochs: Option<usize>,
    /// Images in each step, with all their captions. 12 by default.
    pub batch_size: usize,
    /// AdamW's peak rate. 0.004 by default.
    pub rate: f64,
    /// The share that is dropped of the features, and before each layer of the output. 0.4 by default.
    pub dropout: f64,
    /// λ, the weight of the doubly stochastic penalty. 0.01 by default.
    pub penalty: f64,
    /// Decides the first weights, the batches and dropout.
    pub seed: u64,
    /// The limits and the observer.
    pub oversight: Oversight,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            width: 256,
            least_count: None,
            epochs: None,
            batch_size: 12,
            rate: 0.004,
            dropout: 0.4,
            penalty: 0.01,
            seed: 0,
            oversight: Oversight::default(),
        }
    }
}

impl Settings {
    /// Fails if they are out of range.
    pub fn check(&self) -> Result<(), Error> {
        require_within("the width", self.width, Decoder::WIDTHS)?;
        require_within("the batch size", self.batch_size, 1..=1024)?;
        require_within("the dropout", self.dropout, 0.0..=0.9)?;
        Ok(require_within("the penalty", self.penalty, 0.0..=1000.0)?)
    }

    /// Trains a decoder, and keeps the epoch that does best on the held-out images.
    pub fn fit(&self, encoded: &Encoded) -> Result<Fit<Captioner, Report>, Error> {
        self.check()?;
        let start = Instant::now();
        let Settings { width, epochs, batch_size, rate, dropout, penalty, seed, .. } = *self;
        let seen = || encoded.captions[..encoded.training].iter().flatten();
        let least_count = self.least_count.unwrap_or((seen().count() / 1000).clamp(1, 4));
        let vocabulary = Vocabulary::new(seen().flatten(), least_count);
        if vocabulary.words().is_empty() {
            return Err(Error::Data(format!("no word occurs {least_count} times in the captions")));
        }
        let tokens = |caption: &Vec<String>| -> Vec<_> {
            let words = caption.iter().map(|word| vocabulary.token(word));
            [BOUNDARY].into_iter().chain(words).chain([BOUNDARY]).collect()
        };
        let captions: Vec<Vec<_>> =
            encoded.captions.iter().map(|own| own.iter().map(tokens).collect()).collect();

        let init = &mut Init::xavier(seed);
        let mut decoder = Decoder::new(encoded.encoder.channels, width, vocabulary.tokens(), init)?;
        decoder.dropout = Dropout(dropout);
        let targets = captions[..encoded.training].iter().flatten().flat_map(|it| &it[1..]);
        decoder.set_prior(targets.copied())?;

        let rows = &encoded.features;
        let training = encoded.training_places().len();
        let steps = training.div_ceil(batch_size);
        let epochs = epochs.unwrap_or(750_usize.div_ceil(steps).max(6));
        let trainer = Trainer::adamw(rate, epochs, steps, 20)
            .clip(5.0)
            .batch_size(batch_size)
            .validation_rows((training..rows.len()).collect())
            .seed(seed)
            .oversight(self.oversight.after(start.elapsed()));
        let mut report = trainer.fit(&decoder, rows.len(), |batch, pass| {
            let own = |(place, &row): (usize, &usize)| {
                captions[rows[row].0].iter().map(move |it| (place, &it[..]))
            };
            let examples = batch.iter().enumerate().flat_map(own).collect();
            // The held-out loss is the cross-entropy alone.
            let penalty = if pass.is_training { penalty } else { 0.0 };
            decoder.loss(&encoded.batch(batch)?, examples, penalty, pass)
        })?;
        if rows.len() < captions.len() {
            report.status = report.status.worse(Status::TimeLimit);
        }

        let longest = seen().map(Vec::len).max().unwrap_or(1);
        let (encoder, status) = (encoded.encoder.clone(), report.status);
        let model = Captioner { encoder, vocabulary, width, longest, decoder, status };
        Ok(Fit { model, report })
    }
}
