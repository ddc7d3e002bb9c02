//! Each picture goes through the encoder once, before training.

use std::sync::Arc;

use half::bf16;
use mercer_nn::{Oversight, Tensor};
use rayon::prelude::*;

use super::vocabulary::words;
use super::{Encoder, Example};
use crate::{Error, Picture};

/// The most words in a caption.
pub(super) const MAX_WORDS: usize = 500;

/// The features and the words of each picture. They serve any number of fits.
pub struct Encoded {
    pub(super) encoder: Arc<Encoder>,
    /// In half the memory, since they are most of what training needs.
    features: Vec<Vec<bf16>>,
    pub(super) captions: Vec<Vec<Vec<String>>>,
    /// The pictures from here on are held out.
    pub(super) training: usize,
}

impl Encoded {
    /// Reads and encodes every picture, on the current rayon pool. Of `oversight`, the observer
    /// counts pictures, and the features must fit in the memory.
    pub fn new(
        encoder: Encoder,
        training: &[Example],
        held_out: &[Example],
        oversight: &Oversight,
    ) -> Result<Self, Error> {
        let all: Vec<_> = training.iter().chain(held_out).collect();
        let bytes = encoder.shape(all.len()).iter().product::<usize>() * size_of::<bf16>();
        if training.is_empty() {
            return Err(Error::Data("no picture is left to train on".into()));
        } else if bytes > oversight.limits.memory {
            let [needed, limit] =
                [bytes, oversight.limits.memory].map(|bytes| bytes.div_ceil(1 << 20));
            let cause = format!(
                "the pictures' features need {needed} MiB, past the memory limit of {limit} MiB"
            );
            return Err(Error::Data(cause));
        }
        let captions = all.iter().map(|example| example.words()).collect::<Result<_, _>>()?;
        all.par_iter().try_for_each(|example| Picture::check_header(&example.picture))?;

        let monitor = oversight.monitor(all.len());
        let encode = |example: &&Example| {
            if monitor.advance(1, f64::NAN) == Err(mercer_nn::Status::Cancelled) {
                return Err(Error::Cancelled);
            }
            let features = encoder.features(&Picture::read(&example.picture)?)?;
            monitor.finish_problem();
            Ok(features.values().iter().map(|&value| bf16::from_f32(value)).collect())
        };
        let features = all.par_iter().map(encode).collect::<Result<_, _>>()?;
        Ok(Self { encoder: encoder.into(), features, captions, training: training.len() })
    }

    pub(super) fn batch(&self, rows: &[usize]) -> Result<Tensor, mercer_nn::Error> {
        Ok(Tensor::build(&self.encoder.shape(rows.len()), |all| {
            for (values, &row) in all.chunks_mut(self.features[0].len()).zip(rows) {
                values
                    .iter_mut()
                    .zip(&self.features[row])
                    .for_each(|(value, half)| *value = half.to_f32());
            }
        })?)
    }
}

impl Example {
    /// Those of each caption.
    pub(super) fn words(&self) -> Result<Vec<Vec<String>>, Error> {
        let all: Vec<_> = self.captions.iter().map(|caption| words(caption)).collect();
        if all.is_empty() || all.iter().any(|words| !(1..=MAX_WORDS).contains(&words.len())) {
            let cause = format!("it must have a caption, and each from 1 to {MAX_WORDS} words");
            return Err(Error::in_file(&self.picture, cause));
        }
        Ok(all)
    }
}
