//! Resizing images, as selections and sums, which bring their own gradients.

use crate::{Error, Float, Tensor};

impl<T: Float> Tensor<T> {
    /// Resizes [image, row, column, channel] by repeating the nearest pixel.
    pub fn resize_nearest(&self, size: [usize; 2]) -> Result<Self, Error> {
        self.resize(size, |x, axis, old, new| {
            x.select(axis, &(0..new).map(|place| place * old / new).collect::<Vec<_>>())
        })
    }

    /// Resizes it by linear interpolation between the pixels' centres, as PyTorch does by default.
    #[doc(alias = "interpolate")]
    #[inline(never)]
    pub fn resize_bilinear(&self, size: [usize; 2]) -> Result<Self, Error> {
        self.resize(size, |x, axis, old, new| {
            let source =
                |place: usize| ((place as f64 + 0.5) * old as f64 / new as f64 - 0.5).max(0.0);
            let neighbour = |ahead: usize| {
                let places = (0..new).map(|place| (source(place) as usize + ahead).min(old - 1));
                x.select(axis, &places.collect::<Vec<_>>())
            };
            let shares = Self::build(&[new, 1, 1][..4 - axis], |shares| {
                (0..).zip(shares).for_each(|(at, share)| *share = T::from_f64(source(at).fract()));
            })?;
            let first = neighbour(0)?;
            neighbour(1)?.sub(&first)?.mul(&shares)?.add(&first)
        })
    }

    /// `along` takes a tensor, an axis, and that axis's old and new length.
    fn resize(
        &self,
        [rows, columns]: [usize; 2],
        along: impl Fn(&Self, usize, usize, usize) -> Result<Self, Error>,
    ) -> Result<Self, Error> {
        let &[images, old_rows @ (1..), old_columns @ (1..), channels] = self.shape() else {
            return Err(Error::shape("resize", super::convolution::IMAGES, self.shape()));
        };
        crate::tensor::count(&[images, rows, columns, channels])?;
        along(&along(self, 2, old_columns, columns)?, 1, old_rows, rows)
    }
}
