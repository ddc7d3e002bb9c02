//! The mel-spectrogram: a sound's power by time and pitch, in bands as wide as the ear's.
//!
//! Frame t is the spectrum of the samples around t·hop, under Hann's window and with silence beyond
//! the ends. A band sums its power under a triangle of area 1, whose corners are evenly spaced on
//! Slaney's (1998) scale from 0 to half the rate. These are librosa's defaults.

use std::f64::consts::TAU;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};

use crate::{Error, Result};

/// The scale is linear up to this many hertz, which is so many mels.
const KNEE: (f64, f64) = (1000.0, 15.0);

/// Above the knee, 27 mels multiply the frequency by 6.4.
fn mels_of(hertz: f64) -> f64 {
    let ratio = hertz / KNEE.0;
    if ratio < 1.0 { KNEE.1 * ratio } else { KNEE.1 + 27.0 * ratio.log(6.4) }
}

fn hertz_of(mels: f64) -> f64 {
    KNEE.0 * if mels < KNEE.1 { mels / KNEE.1 } else { 6.4_f64.powf((mels - KNEE.1) / 27.0) }
}

struct Band {
    first_bin: usize,
    weights: Vec<f64>,
}

/// The plan of a mel-spectrogram.
pub struct Mel {
    transform: Arc<dyn RealToComplex<f64>>,
    window: Vec<f64>,
    hop: usize,
    bands: Vec<Band>,
}

impl Mel {
    /// For so many samples a second, in frames of `length` samples that start `hop` apart. The
    /// length is even and at most 65,536, and there are at most half as many bands.
    pub fn new(rate: usize, length: usize, hop: usize, bands: usize) -> Result<Self> {
        let fits =
            length.is_multiple_of(2) && length <= 1 << 16 && (1..=length / 2).contains(&bands);
        if !fits || rate == 0 || hop == 0 {
            return Err(Error::Setting(format!(
                "no spectrogram has {bands} bands at {rate} Hz, in frames of {length} that are {hop} apart"
            )));
        }
        let (spacing, top) = (rate as f64 / length as f64, mels_of(rate as f64 / 2.0));
        let band = |number: usize| {
            let corner = |which| hertz_of(top * (number + which) as f64 / (bands + 1) as f64);
            let [low, peak, high] = [0, 1, 2].map(corner);
            let bins = (low / spacing).ceil() as usize..(high / spacing).ceil() as usize;
            let height =
                |hertz: f64| ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak));
            let weight = |bin: usize| height(bin as f64 * spacing).max(0.0) * 2.0 / (high - low);
            Band { first_bin: bins.start, weights: bins.map(weight).collect() }
        };
        let hann = |at: usize| 0.5 - 0.5 * (TAU * at as f64 / length as f64).cos();
        Ok(Self {
            transform: RealFftPlanner::new().plan_fft_forward(length),
            window: (0..length).map(hann).collect(),
            hop,
            bands: (0..bands).map(band).collect(),
        })
    }

    /// The power in each band, frame after frame. There are 1 + samples / hop frames.
    pub fn power(&self, samples: &[f32]) -> Vec<f64> {
        let Self { transform, window, hop, bands } = self;
        let (mut frame, mut spectrum) = (transform.make_input_vec(), transform.make_output_vec());
        let (mut scratch, mut power) = (transform.make_scratch_vec(), Vec::new());
        for centre in (0..=samples.len()).step_by(*hop) {
            let before = (window.len() / 2).saturating_sub(centre);
            let decoded =
                samples[centre + before - window.len() / 2..].iter().zip(&window[before..]);
            frame.fill(0.0);
            for (value, (&sample, weight)) in frame[before..].iter_mut().zip(decoded) {
                *value = f64::from(sample) * weight;
            }
            transform
                .process_with_scratch(&mut frame, &mut spectrum, &mut scratch)
                .expect("the transform made its own buffers");
            power.extend(bands.iter().map(|Band { first_bin, weights }| {
                let bins = spectrum[*first_bin..].iter().zip(weights);
                bins.map(|(bin, weight)| bin.norm_sqr() * weight).sum::<f64>()
            }));
        }
        power
    }
}
