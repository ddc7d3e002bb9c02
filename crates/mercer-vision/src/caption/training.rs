//! Training a decoder on pictures that have been encoded.

use std::time::Instant;

use mercer_nn::{Adam, Dropout, Fit, Init, Oversight, Schedule, Trainer, require_within};

use super::decoder::Decoder;
use super::vocabulary::{BOUNDARY, Vocabulary};
use super::{Captioner, Encoded};
use crate::Error;

/// How to train a decoder.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The LSTM's units, and the length of a word's embedding. 256 by default.
    pub width: usize,
    /// A word is learned if it occurs so often. By default 4 times, or fewer among few captions.
    pub least_count: Option<usize>,
    /// By default enough for 750 steps, and at least 6.
    pub epochs: Option<usize>,
    /// Pictures in each step, with all their captions. 12 by default.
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

    /// Trains a decoder, and keeps the epoch that does best on the held-out pictures.
    pub fn fit(&self, encoded: &Encoded) -> Result<Fit<Captioner>, Error> {
        self.check()?;
        let start = Instant::now();
        let Settings {
            width, least_count, epochs, batch_size, rate, dropout, penalty, seed, ..
        } = *self;
        let seen = || encoded.captions[..encoded.training].iter().flatten();
        let least_count = least_count.unwrap_or((seen().count() / 1000).clamp(1, 4));
        let vocabulary = Vocabulary::new(seen().flatten(), least_count);
        if vocabulary.words().is_empty() {
            return Err(Error::Data(format!("no word occurs {least_count} times in the captions")));
        }
        let tokens = |caption: &Vec<String>| -> Vec<_> {
            [BOUNDARY]
                .into_iter()
                .chain(caption.iter().map(|word| vocabulary.token(word)))
                .chain([BOUNDARY])
                .collect()
        };
        let captions: Vec<Vec<_>> =
            encoded.captions.iter().map(|own| own.iter().map(tokens).collect()).collect();

        let mut decoder = Decoder::new(
            encoded.encoder.channels,
            width,
            vocabulary.tokens(),
            &mut Init::xavier(seed),
        )?;
        decoder.dropout = Dropout(dropout);
        decoder.expect(
            captions[..encoded.training].iter().flatten().flat_map(|it| it[1..].iter().copied()),
        )?;
        let steps = encoded.training.div_ceil(batch_size);
        let epochs = epochs.unwrap_or(750_usize.div_ceil(steps).max(6));
        let schedule =
            Schedule { warm_up: steps.saturating_mul(epochs) as u64 / 20, ..rate.into() };
        let trainer = Trainer::new(Adam::decoupled(0.05), schedule)
            .annealed()
            .clip(5.0)
            .epochs(epochs)
            .batch_size(batch_size)
            .validation_rows((encoded.training..captions.len()).collect())
            .seed(seed)
            .oversight(self.oversight.after(start.elapsed()));
        let report = trainer.fit(&decoder, captions.len(), |batch, pass| {
            let own = |(place, &row): (usize, &usize)| {
                captions[row].iter().map(move |it| (place, &it[..]))
            };
            let examples = batch.iter().enumerate().flat_map(own).collect();
            // The held-out loss is the cross-entropy alone.
            decoder.loss(
                &encoded.batch(batch)?,
                examples,
                if pass.is_training { penalty } else { 0.0 },
                pass,
            )
        })?;

        let longest = seen().map(Vec::len).max().unwrap_or(1);
        let (encoder, status) = (encoded.encoder.clone(), report.status);
        let model = Captioner { encoder, vocabulary, width, longest, decoder, status };
        Ok(Fit { model, report })
    }
}
