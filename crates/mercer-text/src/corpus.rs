//! Texts as tokens, with a part held out.

use mercer_nn::require_within;

use crate::alphabet::Token;
use crate::error::require_characters;
use crate::{Alphabet, Error};

/// The fewest characters to train on.
pub const MIN_CHARACTERS: usize = 100;

/// By default no more are held out than measure the loss well.
const MOST_HELD_OUT: f64 = 250_000.0;

/// Shorter texts are joined before an end is held out, so that most of their ends are learned.
const LEAST_RUN: usize = 50_000;

/// What a model is trained on. It serves any number of fits.
#[derive(Clone, Debug)]
pub struct Corpus {
    pub(crate) alphabet: Alphabet,
    pub(crate) training: Vec<Token>,
    pub(crate) held_out: Vec<Token>,
}

impl Corpus {
    /// Holds out this share at the end of each text, from 0 to 0.5: by default a tenth, and at most
    /// about 250,000 characters. Texts under 50,000 characters are first joined to the next.
    pub fn new(texts: &[impl AsRef<str>], held_out: Option<f64>) -> Result<Self, Error> {
        let runs = runs(texts);
        let total = runs.iter().map(|(_, length)| length).sum();
        require_characters(total, MIN_CHARACTERS)?;
        let share = held_out.unwrap_or((MOST_HELD_OUT / total as f64).min(0.1));
        require_within("the share to hold out", share, 0.0..=0.5)?;

        let kept = |length: usize| length - (share * length as f64).ceil() as usize;
        let training = || runs.iter().flat_map(|(run, length)| joined(run).take(kept(*length)));
        let held_out = runs.iter().flat_map(|(run, length)| joined(run).skip(kept(*length)));
        let alphabet = Alphabet::of(training());
        let (training, held_out) = (alphabet.encode(training()), alphabet.encode(held_out));
        Ok(Self { alphabet, training, held_out })
    }

    /// That of the training part alone.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// How many characters are trained on.
    pub fn training_characters(&self) -> usize {
        self.training.len() - 1
    }

    /// How many are held out.
    pub fn held_out_characters(&self) -> usize {
        self.held_out.len() - 1
    }

    /// How many of either part are outside the alphabet.
    pub fn unknown_characters(&self) -> usize {
        let tokens = self.training[1..].iter().chain(&self.held_out[1..]);
        tokens.filter(|&&token| token == self.alphabet.unknown()).count()
    }
}

/// The characters of some texts, each of which starts on a line of its own.
pub(crate) fn joined(texts: &[impl AsRef<str>]) -> impl Iterator<Item = char> {
    texts.iter().map(AsRef::as_ref).enumerate().flat_map(move |(number, text)| {
        let is_open = number + 1 < texts.len() && !text.is_empty() && !text.ends_with('\n');
        text.chars().chain(is_open.then_some('\n'))
    })
}

/// Runs of neighbouring texts, each with its length in characters.
fn runs<T: AsRef<str>>(texts: &[T]) -> Vec<(&[T], usize)> {
    let mut length = 0;
    let ends_run = |text: &T| {
        length += text.as_ref().chars().count();
        length >= LEAST_RUN && std::mem::take(&mut length) > 0
    };
    texts.split_inclusive(ends_run).map(|run| (run, joined(run).count())).collect()
}
