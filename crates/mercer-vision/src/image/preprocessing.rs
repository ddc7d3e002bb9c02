//! From images to the tensor that a network expects.

use mercer_nn::{Tensor, par_map};
use serde::{Deserialize, Serialize};

use super::{Filter, Picture, Region};
use crate::{Error, Input};

/// Each level, as a share of 255, becomes (share − mean)/deviation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Normalisation {
    /// 1 for a network that reads grey, which uses the first of each; or 3.
    pub channels: usize,
    pub mean: [f32; 3],
    pub deviation: [f32; 3],
}

impl Normalisation {
    /// ImageNet's means and deviations, which most pretrained networks expect.
    pub const IMAGENET: Self =
        Self { channels: 3, mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };

    /// Images of one size as [image, row, column, channel], in grey or colour as the network is.
    pub fn tensor(&self, images: &[Picture]) -> Result<Tensor, Error> {
        let size = images.first().map_or([1; 2], Picture::size);
        if images.iter().any(|image| image.size != size) {
            return Err(Error::Data("the images of a batch differ in size".into()));
        }
        let is_valid = |c: usize| self.mean[c].is_finite() && self.deviation[c].is_normal();
        if !(matches!(self.channels, 1 | 3) && (0..3).all(is_valid)) {
            return Err(Error::Data(format!("{self:?} cannot be applied")));
        }
        Ok(Tensor::build(&[images.len(), size[0], size[1], self.channels], |out| {
            let outs = out.chunks_mut(size[0] * size[1] * self.channels);
            outs.zip(images).for_each(|(out, image)| self.write(image, out));
        })?)
    }

    fn write(&self, image: &Picture, out: &mut [f32]) {
        let scale = self.deviation.map(|deviation| 1.0 / (255.0 * deviation));
        let pixels = image.pixels.chunks_exact(image.channels);
        for (out, pixel) in out.chunks_exact_mut(self.channels).zip(pixels) {
            let levels = match *pixel {
                // Luma, by ITU-R 601.
                [red, green, blue] if self.channels == 1 => {
                    [0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue); 3]
                }
                [red, green, blue] => [red, green, blue].map(f32::from),
                _ => [f32::from(pixel[0]); 3],
            };
            for (c, out) in out.iter_mut().enumerate() {
                *out = (levels[c] - 255.0 * self.mean[c]) * scale[c];
            }
        }
    }
}

/// Resizes an image, takes the square at its centre, and normalises that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Preprocessing {
    /// What the shorter side is resized to.
    pub shorter_side: usize,
    /// The side of the square.
    pub side: usize,
    pub filter: Filter,
    pub normalisation: Normalisation,
}

impl Preprocessing {
    /// What torchvision's first ImageNet weights expect.
    pub const TORCHVISION: Self = Self {
        shorter_side: 256,
        side: 224,
        filter: Filter::Bilinear,
        normalisation: Normalisation::IMAGENET,
    };

    /// For training from scratch: the largest square, with levels from −2 to 2.
    pub fn plain(side: usize, channels: usize) -> Self {
        let normalisation = Normalisation { channels, mean: [0.5; 3], deviation: [0.25; 3] };
        Self { shorter_side: side, side, filter: Filter::Bilinear, normalisation }
    }

    /// The same view of an image, in a square of another side.
    pub fn at_side(self, side: usize) -> Self {
        let shorter_side = self.shorter_side.saturating_mul(side) / self.side.max(1);
        Self { side, shorter_side, ..self }
    }

    /// What it makes.
    pub fn input(&self) -> Input {
        Input { side: self.side, channels: self.normalisation.channels }
    }

    /// The square's place in an image, with torchvision's roundings.
    pub fn centre(&self, image: &Picture) -> Region {
        let (size, side) = (image.size.map(|len| len as f64), self.side as f64);
        let resized =
            size.map(|len| (self.shorter_side as f64 * len / size[0].min(size[1])).floor());
        let step = [0, 1].map(|axis| size[axis] / resized[axis]);
        Region {
            start: [0, 1].map(|axis| ((resized[axis] - side) / 2.0).round_ties_even() * step[axis]),
            size: step.map(|step| side * step),
        }
    }

    /// The square, not yet normalised.
    pub fn crop(&self, image: &Picture) -> Picture {
        image.resampled(self.centre(image), [self.side; 2], self.filter)
    }

    /// A network's input.
    pub fn batch(&self, images: &[Picture]) -> Result<Tensor, Error> {
        self.normalisation.tensor(&par_map(images, |image| self.crop(image)))
    }
}
