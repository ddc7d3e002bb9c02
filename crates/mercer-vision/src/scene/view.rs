//! Data augmentation: crops, mirror images and colour jitter, which the labels follow.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::Labelling;
use crate::{Error, Filter, Normalisation, Picture, Region};

pub(super) const NORMALISATION: Normalisation =
    Normalisation { channels: 3, mean: [0.5; 3], deviation: [0.25; 3] };

/// The same shape with this longer side, in whole cells of the coarsest grid of scores.
pub(super) fn working_size(size: [usize; 2], longer: usize) -> [usize; 2] {
    let scale = longer as f64 / size[0].max(size[1]) as f64;
    size.map(|side| 4 * (side as f64 * scale / 4.0).round().max(1.0) as usize)
}

/// A part of an image, perhaps mirrored, and in another light.
pub(super) struct View {
    region: Region,
    is_mirrored: bool,
    /// What each channel's levels are multiplied by.
    gains: [f32; 3],
    gamma: f32,
}

impl View {
    /// The `window` at the centre of an image of this size, as it is.
    pub(super) fn central(size: [usize; 2], window: [usize; 2]) -> Self {
        let start = [0, 1].map(|axis| (size[axis] as f64 - window[axis] as f64) / 2.0);
        let region = Region { start, size: window.map(|side| side as f64) };
        Self { region, is_mirrored: false, gains: [1.0; 3], gamma: 1.0 }
    }

    /// A window at any place, from a little further away to a little nearer.
    pub(super) fn random(
        size: [usize; 2],
        window: [usize; 2],
        may_mirror: bool,
        random: &mut Xoshiro256PlusPlus,
    ) -> Self {
        let mut factor = |least: f64, most: f64| random.random_range(least.ln()..most.ln()).exp();
        let (zoom, light, gamma) = (factor(0.85, 1.4), factor(0.7, 1.3), factor(0.75, 1.33));
        let gains = [(); 3].map(|()| (light * factor(0.93, 1.07)) as f32);
        let seen = window.map(|side| side as f64 / zoom);
        let start = [0, 1].map(|axis| (size[axis] as f64 - seen[axis]) * random.random::<f64>());
        let is_mirrored = may_mirror && random.random();
        Self { region: Region { start, size: seen }, is_mirrored, gains, gamma: gamma as f32 }
    }

    pub(super) fn image(&self, image: &Picture, window: [usize; 2]) -> Result<Picture, Error> {
        let part = image.resampled(self.region, window, Filter::Bilinear);
        let part = if self.is_mirrored { part.mirrored() } else { part };
        let curves = self.gains.map(|gain| {
            std::array::from_fn::<_, 256, _>(|level| {
                (255.0 * gain * (level as f32 / 255.0).powf(self.gamma)).round() as u8
            })
        });
        let relit =
            |pixel: &[u8; 3]| [0, 1, 2].map(|channel| curves[channel][usize::from(pixel[channel])]);
        let pixels: Vec<_> = part.pixels().as_chunks().0.iter().map(relit).collect();
        Picture::new(window, 3, pixels.into_flattened())
    }

    /// The label at the centre of each cell of a grid over the view.
    pub(super) fn labels(&self, labels: &Labelling, grid: [usize; 2]) -> Labelling {
        labels.sampled(grid, |axis, share| {
            let share = if axis == 1 && self.is_mirrored { 1.0 - share } else { share };
            (self.region.start[axis] + share * self.region.size[axis]) / labels.size()[axis] as f64
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::scene::labelling::VOID;

    #[test]
    fn labels_move_with_their_pixels() {
        let is_white = |pixel: usize| u8::from(pixel / 40 < 11 && pixel % 40 < 29);
        let labels = Labelling::new([32, 40], (0..32 * 40).map(is_white).collect());
        let levels = labels.classes().iter().flat_map(|&class| [255 * class; 3]).collect();
        let (image, random) =
            (Picture::new([32, 40], 3, levels).unwrap(), &mut Xoshiro256PlusPlus::seed_from_u64(0));
        for _ in 0..50 {
            let view = View::random([32, 40], [36, 36], true, random);
            let (seen, labels) =
                (view.image(&image, [36, 36]).unwrap(), view.labels(&labels, [36, 36]));
            for (pixel, &class) in seen.pixels().chunks(3).zip(labels.classes()) {
                assert!(class == VOID || if class == 1 { pixel[0] > 20 } else { pixel[0] < 230 });
            }
        }
    }
}
