//! The crate against a naive network, sources of known entropy, and texts with known properties.

mod cells;
mod corpus;
mod files;
mod naive;
mod sampling;
mod training;

use mercer_text::{Corpus, Kind, LanguageModel, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const KINDS: [Kind; 3] = [Kind::Rnn, Kind::Lstm, Kind::Gru];

/// So many of `pieces`, each drawn evenly.
fn drawn(pieces: &[&str], count: usize, seed: u64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| pieces[random.random_range(0..pieces.len())]).collect()
}

/// Text in which every property varies.
fn code(pieces: usize, seed: u64) -> String {
    drawn(&["ab ", "ba ", "é ", "\"ab a\" ", "\n", "\n    ", "// ba b\n"], pieces, seed)
}

/// Two small layers, briefly trained on such text.
fn small_model(kind: Kind) -> LanguageModel {
    let settings =
        Settings { kind, layers: Some(2), units: Some(7), epochs: Some(3), ..Settings::default() };
    settings.fit(&Corpus::new(&[code(600, 0)], None).unwrap()).unwrap().model
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}
