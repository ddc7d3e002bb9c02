//! Sounds whose every sample is known.

use std::f64::consts::{PI, TAU};
use std::path::{Path, PathBuf};

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sound/files").join(name)
}

pub(crate) fn sampled(rate: usize, seconds: f64, wave: impl Fn(f64) -> f64) -> Vec<f32> {
    (0..(seconds * rate as f64) as usize).map(|at| wave(at as f64 / rate as f64) as f32).collect()
}

/// What `files/make.py` writes, for a second.
pub(crate) fn chord(time: f64) -> f64 {
    let notes = [220.0, 1000.0, 3100.0].map(|hertz| note(hertz)(time));
    notes.iter().sum::<f64>() * (PI * time).sin()
}

pub(crate) fn note(hertz: f64) -> impl Fn(f64) -> f64 {
    move |time| 0.2 * (TAU * hertz * time).sin()
}

/// A WAV file of floats, with the same samples in each channel.
pub(crate) fn wav(rate: usize, channels: usize, samples: &[f32]) -> Vec<u8> {
    let (frame, length) = (4 * channels, 4 * channels * samples.len());
    let words =
        |words: &[usize]| Vec::from_iter(words.iter().flat_map(|&it| (it as u32).to_le_bytes()));
    let format = words(&[16, 3 | channels << 16, rate, rate * frame, frame | 32 << 16]);
    let data: Vec<_> = samples.iter().flat_map(|it| it.to_le_bytes().repeat(channels)).collect();
    [b"RIFF", &words(&[36 + length])[..], b"WAVEfmt ", &format, b"data", &words(&[length]), &data]
        .concat()
}
