//! A sparse set shaped like short texts, the same every time.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const WORDS: usize = 100_000;

/// Rows of 10 to 30 words by Zipf's law, weighted by rarity and of length 1. The label is drawn
/// from a logistic model in which one word in five counts.
pub(super) fn write(rows: usize, path: &Path) -> io::Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut weight =
        |_| if random.random_bool(0.2) { random.random_range(-20.0..20.0) } else { 0.0 };
    let truth: Vec<f64> = (0..=WORDS).map(&mut weight).collect();
    let mut file = BufWriter::new(File::create(path)?);
    for _ in 0..rows {
        let length = random.random_range(10..=30);
        let mut words: Vec<_> =
            (0..length).map(|_| (WORDS as f64).powf(random.random()) as usize).collect();
        words.sort_unstable();
        words.dedup();
        let rarity = |word: usize| (1.0 + word as f64).ln();
        let norm = words.iter().map(|&word| rarity(word).powi(2)).sum::<f64>().sqrt();
        let score: f64 = words.iter().map(|&word| truth[word] * rarity(word) / norm).sum();
        write!(file, "{}", if random.random_bool(1.0 / (1.0 + (-score).exp())) { 1 } else { -1 })?;
        for word in words {
            write!(file, " {word}:0.{:04}", ((1e4 * rarity(word) / norm) as u32).clamp(1, 9999))?;
        }
        writeln!(file)?;
    }
    file.flush()
}
