//! A trained model.

use std::fmt;
use std::sync::Arc;

use mercer_nn::{Module, Status, require_within, try_par_map};
use mercer_store::Section;

use super::decoder::Decoder;
use super::encoded::MAX_WORDS;
use super::vocabulary::Vocabulary;
use super::{Encoder, Example, bleu, encoder};
use crate::weights::Weights;
use crate::{Error, Picture};

const SECTION: Section = Section::required("caption", 1);

/// Says what an image shows.
pub struct Captioner {
    pub(super) encoder: Arc<Encoder>,
    pub(super) vocabulary: Vocabulary,
    pub(super) width: usize,
    /// It writes no more words than the longest caption that it has seen.
    pub(super) longest: usize,
    pub(super) decoder: Decoder,
    pub(super) status: Status,
}

/// Version 1 of the model file's section: the fields above, with the weights for the decoder.
type Saved = (encoder::Saved, Vocabulary, usize, usize, Weights, Status);

/// What a model says of one image. It is displayed as its words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Caption {
    /// In lower case.
    pub words: Vec<String>,
    /// Each word's attention: weights that sum to 1, row after row of a square grid on the image.
    pub attention: Vec<Vec<f32>>,
    /// ln p of these words, and then the end.
    pub log_probability: f64,
}

/// How a model did on captioned images.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// BLEU-1 to BLEU-4, from 0 to 1.
    pub bleu: [f64; 4],
    /// The same where each image is exchanged for the one halfway round the list, if there is
    /// another. It shows what fluent words earn by themselves.
    pub bleu_with_wrong_images: Option<[f64; 4]>,
}

impl Captioner {
    /// Its convolutional encoder.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// The words that it can write, sorted.
    pub fn words(&self) -> &[String] {
        self.vocabulary.words()
    }

    /// Why its training stopped.
    pub fn status(&self) -> Status {
        self.status
    }

    /// How many numbers its decoder has learned.
    pub fn weight_count(&self) -> usize {
        self.decoder.weight_count()
    }

    /// The best caption that a beam of this width finds, from 1 to 100.
    pub fn predict(&self, image: &Picture, beam: usize) -> Result<Caption, Error> {
        require_within("the beam", beam, 1..=100)?;
        let (best, attention) =
            self.decoder.generate(&self.encoder.features(image)?, beam, self.longest)?;
        let words = best.tokens.iter().filter_map(|&token| self.vocabulary.word(token)).cloned();
        Ok(Caption { words: words.collect(), attention, log_probability: best.log_probability })
    }

    /// Scores it, with an image on each thread of the current rayon pool.
    pub fn evaluate(&self, examples: &[Example], beam: usize) -> Result<Evaluation, Error> {
        let references = examples.iter().map(Example::words).collect::<Result<Vec<_>, _>>()?;
        let write =
            |it: &Example| self.predict(&Picture::read(&it.image)?, beam).map(|it| it.words);
        let written = try_par_map(examples, write)?;
        let score = |shift: usize| {
            let candidates = written.iter().cycle().skip(shift).map(Vec::as_slice);
            bleu(candidates.zip(references.iter().map(Vec::as_slice)))
        };
        let wrong = (examples.len() > 1).then(|| score(examples.len() / 2));
        Ok(Evaluation { bleu: score(0), bleu_with_wrong_images: wrong })
    }

    mercer_store::section_methods!(SECTION);

    fn saved(&self) -> Saved {
        let (encoder, decoder) = (self.encoder.saved(), Weights::of(&self.decoder));
        (encoder, self.vocabulary.clone(), self.width, self.longest, decoder, self.status)
    }

    fn restored(saved: Saved) -> Result<Self, Error> {
        let (encoder, vocabulary, width, longest, decoder, status) = saved;
        require_within("the width", width, Decoder::WIDTHS)?;
        require_within("the longest caption", longest, 1..=MAX_WORDS)?;
        let encoder = Encoder::restored(encoder)?;
        let decoder = decoder.rebuild(|init| {
            Ok(Decoder::new(encoder.channels, width, vocabulary.tokens(), init)?)
        })?;
        Ok(Self { encoder: encoder.into(), vocabulary, width, longest, decoder, status })
    }
}

impl fmt::Display for Caption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.words.join(" "))
    }
}
