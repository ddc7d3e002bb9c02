//! Changing the rate of samples as they arrive, so that a file is never held at its own.

use num_integer::gcd;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

/// The sample rate of everything that is read, in hertz.
pub const RATE: usize = 16_000;

/// The least samples in a block, at the lower rate. The filter then cuts off within 1% of the limit.
const BLOCK: usize = 2048;

fn text(error: impl ToString) -> String {
    error.to_string()
}

pub(super) struct Resampler {
    rate: usize,
    /// None where the rate is right already.
    filter: Option<Fft<f64>>,
    waiting: Vec<f64>,
    block: Vec<f64>,
    taken: u64,
    /// The samples that have left the filter, of which the first are only its delay.
    made: u64,
}

impl Resampler {
    pub(super) fn new(rate: usize) -> Result<Self, String> {
        // With an even number of samples at both rates, the delay is a whole number at both.
        let size = (BLOCK * rate / rate.min(RATE)).next_multiple_of(2 * rate / gcd(rate, RATE));
        let filter = (rate != RATE).then(|| Fft::new(rate, RATE, size, 1, FixedSync::Both));
        let filter = filter.transpose().map_err(text)?;
        let block = vec![0.0; size * RATE / rate];
        Ok(Self { rate, filter, waiting: Vec::new(), block, taken: 0, made: 0 })
    }

    pub(super) fn push(
        &mut self,
        samples: impl ExactSizeIterator<Item = f64>,
        out: &mut Vec<f32>,
    ) -> Result<(), String> {
        let Some(filter) = &mut self.filter else {
            out.extend(samples.map(|sample| sample as f32));
            return Ok(());
        };
        self.taken += samples.len() as u64;
        self.waiting.extend(samples);
        let (size, length) = (filter.input_frames_next(), self.block.len());
        for input in self.waiting.chunks_exact(size) {
            let input = InterleavedSlice::new(input, 1, size).map_err(text)?;
            let mut output =
                InterleavedSlice::new_mut(&mut self.block[..], 1, length).map_err(text)?;
            filter.process_into_buffer(&input, &mut output, None).map_err(text)?;
            let delay = (filter.output_delay() as u64).saturating_sub(self.made) as usize;
            out.extend(self.block.iter().skip(delay).map(|&sample| sample as f32));
            self.made += length as u64;
        }
        self.waiting.drain(..self.waiting.len() / size * size);
        Ok(())
    }

    /// Flushes the filter with silence, and takes back what is past the sound's end.
    pub(super) fn finish(mut self, out: &mut Vec<f32>) -> Result<(), String> {
        let Some(filter) = &self.filter else { return Ok(()) };
        let due =
            (self.taken * RATE as u64).div_ceil(self.rate as u64) + filter.output_delay() as u64;
        self.push(std::iter::repeat_n(0.0, 2 * filter.input_frames_next()), out)?;
        out.truncate(out.len() - (self.made - due) as usize);
        Ok(())
    }
}
