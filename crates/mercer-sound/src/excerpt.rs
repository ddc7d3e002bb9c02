//! The network's input: a few seconds from each of several places.
//!
//! Saved models depend on every number here.

use std::sync::LazyLock;

use crate::{Error, Mel, RATE, Result};

pub(crate) const BANDS: usize = 64;
/// In an excerpt: about four seconds.
pub(crate) const FRAMES: usize = 128;
const HOP: usize = 512;
const SAMPLES: usize = FRAMES * HOP;
/// For each file.
const MOST_EXCERPTS: usize = 8;

/// The shortest sound.
pub const MIN_SECONDS: f64 = 0.1;
/// The variance of silence: 80 dB below full scale, which is above 16-bit dither.
const SILENCE: f64 = 1e-8;
/// A level is a byte, which counts steps of this many decibels up from the floor.
const STEP: f64 = 0.4;
const FLOOR: f64 = -60.0;

static MEL: LazyLock<Mel> =
    LazyLock::new(|| Mel::new(RATE, 2 * HOP, HOP, BANDS).expect("these sizes fit together"));

/// About four seconds of a mel-spectrogram, in decibels about their own loudness, so that the volume
/// does not matter.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    start: usize,
    /// Frame after frame.
    levels: Vec<u8>,
}

impl Excerpt {
    /// Up to eight, spread evenly over those parts of the samples that are not silent. The samples
    /// are at [`RATE`], and are repeated if they do not fill one. Silence alone is an error.
    pub fn all_of(samples: &[f32]) -> Result<Vec<Self>> {
        let seconds = samples.len() as f64 / RATE as f64;
        if seconds < MIN_SECONDS {
            let fault = format!("it lasts {seconds:.3} seconds, and the least is {MIN_SECONDS}");
            return Err(Error::Data(fault));
        }
        let length = SAMPLES.min(samples.len());
        let (gaps, room) = (samples.len().div_ceil(SAMPLES) - 1, samples.len() - length);
        let starts =
            (0..=gaps).map(|number| (room as u64 * number as u64 / gaps.max(1) as u64) as usize);
        let mut parts: Vec<_> =
            starts.map(|at| (at, mean_and_variance(&samples[at..][..length]))).collect();
        parts.retain(|(_, (_, variance))| *variance > SILENCE);
        let count = parts.len().min(MOST_EXCERPTS);
        if count == 0 {
            return Err(Error::Data("it is silent".into()));
        }
        let excerpt = |number: usize| {
            let (start, (mean, variance)) = parts[(2 * number + 1) * parts.len() / (2 * count)];
            let centred: Vec<_> =
                samples[start..][..length].iter().map(|it| it - mean as f32).collect();
            let level =
                |power: &f64| ((10.0 * (power / variance).log10() - FLOOR) / STEP).round() as u8;
            let levels =
                MEL.power(&centred).iter().cycle().take(FRAMES * BANDS).map(level).collect();
            Self { start, levels }
        };
        Ok((0..count).map(excerpt).collect())
    }

    /// Where it starts in its sound, in seconds.
    pub fn start(&self) -> f64 {
        self.start as f64 / RATE as f64
    }

    /// Writes its frames from `first` on, as numbers near 0.
    pub(crate) fn write(&self, first: usize, out: &mut [f32]) {
        for (value, &level) in out.iter_mut().zip(&self.levels[first * BANDS..]) {
            *value = (f32::from(level) - 160.0) / 40.0;
        }
    }
}

/// The mean and the variance.
fn mean_and_variance(samples: &[f32]) -> (f64, f64) {
    let (wide, count) = (|| samples.iter().map(|&sample| f64::from(sample)), samples.len() as f64);
    let mean = wide().sum::<f64>() / count;
    (mean, wide().map(|sample| (sample - mean).powi(2)).sum::<f64>() / count)
}
