//! An image in memory, and its way from a file to a network's input.

mod preprocessing;
mod read;
mod resample;

pub use self::preprocessing::{Normalisation, Preprocessing};
pub use self::read::MAX_PIXELS;
pub use self::resample::{Filter, Region};
use crate::Error;

/// An image, as bytes in [row, column, channel]: grey, or red, green and blue. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "Image")]
pub struct Picture {
    size: [usize; 2],
    channels: usize,
    pixels: Vec<u8>,
}

impl Picture {
    /// So many rows and columns, of 1 or 3 channels.
    pub fn new(size: [usize; 2], channels: usize, pixels: Vec<u8>) -> Result<Self, Error> {
        let count = size[0].saturating_mul(size[1]).saturating_mul(channels);
        if matches!(channels, 1 | 3) && count > 0 && count == pixels.len() {
            return Ok(Self { size, channels, pixels });
        }
        let ([rows, columns], bytes) = (size, pixels.len());
        let shape = format!("{rows} × {columns} × {channels}");
        Err(Error::Data(format!("{bytes} bytes are not a grey or colour image of {shape}")))
    }

    /// Rows and columns.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// 1 or 3.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Row after row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// With left and right exchanged.
    pub fn mirrored(&self) -> Self {
        let rows = self.pixels.chunks(self.size[1] * self.channels);
        let pixels = rows.flat_map(|row| row.rchunks(self.channels).flatten()).copied().collect();
        Self { pixels, ..*self }
    }
}
