//! Each image goes through the encoder once, before training.

use std::sync::Arc;

use half::bf16;
use mercer_linalg::sort;
use mercer_nn::{Tensor, try_par_map};

use super::vocabulary::words;
use super::{Encoder, Example};
use crate::{Error, Oversight, Picture, Status};

/// The most words in a caption.
pub(super) const MAX_WORDS: usize = 500;

/// The features and the words of each image. They serve any number of fits.
pub struct Encoded {
    pub(super) encoder: Arc<Encoder>,
    /// Each image's place and features, in order. They are most of what training needs, so they have
    /// half the precision.
    pub(super) features: Vec<(usize, Vec<bf16>)>,
    /// By place, for every image, even if there was no time for its features.
    pub(super) captions: Vec<Vec<Vec<String>>>,
    /// The images from this place on are held out.
    pub(super) training: usize,
}

impl Encoded {
    /// Reads and encodes every image, on the current rayon pool. Of `oversight`, the observer
    /// counts images, and the features must fit in the memory. It may take half of a time
    /// limit: a fit then learns from the images that it reached, and has that status.
    pub fn new(
        encoder: Encoder,
        training: &[Example],
        held_out: &[Example],
        oversight: &Oversight,
    ) -> Result<Self, Error> {
        let all: Vec<_> = training.iter().chain(held_out).collect();
        let bytes = encoder.shape(all.len()).iter().product::<usize>() * size_of::<bf16>();
        if training.is_empty() {
            return Err(Error::Data("no image is left to train on".into()));
        } else if bytes > oversight.limits.memory {
            let [needed, limit] =
                [bytes, oversight.limits.memory].map(|bytes| bytes.div_ceil(1 << 20));
            let cause =
                format!("the features need {needed} MiB, past the memory limit of {limit} MiB");
            return Err(Error::Data(cause));
        }
        let captions = all.iter().map(|example| example.words()).collect::<Result<_, _>>()?;
        try_par_map(&all, |example| Picture::check_header(&example.image))?;

        let mut oversight = oversight.clone();
        oversight.limits.time = oversight.limits.time.map(|time| time / 2);
        let monitor = oversight.monitor(all.len());
        let encode = |place: usize| {
            match monitor.advance(1, f64::NAN) {
                Err(Status::Cancelled) => return Err(Error::Cancelled),
                Err(_) if place > 0 => return Ok(None),
                _ => {}
            }
            let features = encoder.features(&Picture::read(&all[place].image)?)?;
            Ok(Some((place, features.values().iter().map(|&x| bf16::from_f32(x)).collect())))
        };
        // Any stretch of this order is spread over all the images.
        let mut order = Vec::from_iter(0..all.len());
        sort::by_key(&mut order, |place| place.reverse_bits());
        let mut features = Vec::from_iter(try_par_map(order, encode)?.into_iter().flatten());
        sort::by_key(&mut features, |&(place, _)| place);
        Ok(Self { encoder: encoder.into(), features, captions, training: training.len() })
    }

    /// The places of the training images that there was time to encode.
    pub fn training_places(&self) -> Vec<usize> {
        self.features.iter().map(|&(place, _)| place).filter(|&it| it < self.training).collect()
    }

    pub(super) fn batch(&self, rows: &[usize]) -> Result<Tensor, mercer_nn::Error> {
        Ok(Tensor::build(&self.encoder.shape(rows.len()), |all| {
            for (values, &row) in all.chunks_mut(self.features[0].1.len()).zip(rows) {
                let pairs = values.iter_mut().zip(&self.features[row].1);
                pairs.for_each(|(value, half)| *value = half.to_f32());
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
            return Err(Error::in_file(&self.image, cause));
        }
        Ok(all)
    }
}
