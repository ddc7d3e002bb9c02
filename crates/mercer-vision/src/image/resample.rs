//! Resizing as Pillow does it, since that is what pretrained networks have seen.
//!
//! Each new pixel is a weighted mean of the old ones around its centre. The filter widens by the
//! factor of shrinking, which prevents aliasing. Columns are done first and then rows, each time
//! rounded to bytes. Only the region that is wanted is computed.

use serde::{Deserialize, Serialize};

use super::Picture;

/// How neighbouring pixels are weighted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    /// A triangle.
    Bilinear,
    /// Keys's cubic, with a = −½.
    Bicubic,
}

impl Filter {
    fn radius(self) -> f64 {
        if self == Self::Bilinear { 1.0 } else { 2.0 }
    }

    fn weight(self, x: f64) -> f64 {
        match self {
            _ if x >= self.radius() => 0.0,
            Self::Bilinear => 1.0 - x,
            Self::Bicubic if x < 1.0 => (1.5 * x - 2.5) * x * x + 1.0,
            Self::Bicubic => ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0,
        }
    }
}

/// A rectangle in an image, in pixels. Each pair is down, and then across. Where it leaves the
/// image, the edge is repeated.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Region {
    pub start: [f64; 2],
    pub size: [f64; 2],
}

/// The first old pixel that a new one reads, and the weights from there on.
type Taps = (usize, Vec<f32>);

/// Along one axis, of `len` old pixels and `count` new ones.
fn taps(filter: Filter, len: usize, start: f64, extent: f64, count: usize) -> Vec<Taps> {
    let step = extent / count as f64;
    let stretch = step.max(1.0);
    let reach = filter.radius() * stretch;
    let of_pixel = |pixel: usize| {
        let centre = (start + (pixel as f64 + 0.5) * step).max(0.0).min(len as f64 - 0.25);
        let [first, end] = [-reach, reach].map(|side| ((centre + side + 0.5) as usize).min(len));
        let weights =
            (first..end).map(|old| filter.weight((old as f64 + 0.5 - centre).abs() / stretch));
        let total: f64 = weights.clone().sum();
        (first, weights.map(|weight| (weight / total) as f32).collect())
    };
    (0..count).map(of_pixel).collect()
}

fn byte(level: f32) -> u8 {
    (level + 0.5) as u8
}

fn across<const CHANNELS: usize>(row: &[u8], taps: &[Taps], out: &mut Vec<u8>) {
    for (first, weights) in taps {
        let mut sums = [0.0; CHANNELS];
        for (pixel, weight) in row.as_chunks::<CHANNELS>().0[*first..].iter().zip(weights) {
            sums.iter_mut().zip(pixel).for_each(|(sum, &level)| *sum += weight * f32::from(level));
        }
        out.extend(sums.map(byte));
    }
}

impl Picture {
    /// All of it, in so many rows and columns.
    pub fn resized(&self, size: [usize; 2], filter: Filter) -> Self {
        let whole = Region { start: [0.0; 2], size: self.size.map(|len| len as f64) };
        self.resampled(whole, size, filter)
    }

    /// A region of it, in so many rows and columns, of which there is at least one.
    pub fn resampled(&self, region: Region, size: [usize; 2], filter: Filter) -> Self {
        let size = size.map(|len| len.max(1));
        let [rows, columns] = [0, 1].map(|axis| {
            taps(filter, self.size[axis], region.start[axis], region.size[axis], size[axis])
        });
        let top = rows.iter().map(|(first, _)| *first).min().unwrap_or(0);
        let bottom = rows.iter().map(|(first, weights)| first + weights.len()).max().unwrap_or(0);

        let (line, mut narrowed) = (size[1] * self.channels, Vec::new());
        let across = if self.channels == 1 { across::<1> } else { across::<3> };
        for row in self.pixels.chunks(self.size[1] * self.channels).take(bottom).skip(top) {
            across(row, &columns, &mut narrowed);
        }
        let (mut pixels, mut sums) = (Vec::with_capacity(size[0] * line), vec![0.0; line]);
        for (first, weights) in &rows {
            sums.fill(0.0);
            for (row, weight) in narrowed[(first - top) * line..].chunks(line).zip(weights) {
                let pairs = sums.iter_mut().zip(row);
                pairs.for_each(|(sum, &level)| *sum += weight * f32::from(level));
            }
            pixels.extend(sums.iter().copied().map(byte));
        }
        Self { size, channels: self.channels, pixels }
    }
}
