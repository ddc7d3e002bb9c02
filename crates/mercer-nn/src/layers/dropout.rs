use rand::Rng;

use crate::error::require;
use crate::{Error, Float, Pass, Tensor};

/// In training, sets this share of the entries to 0 and scales up the rest to keep their mean
/// (Srivastava and others 2014).
#[derive(Clone, Copy, Debug)]
pub struct Dropout(pub f64);

impl Dropout {
    fn apply<T: Float>(self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        require((0.0..1.0).contains(&self.0), "dropout must be at least 0 and below 1")?;
        if !pass.is_training || self.0 == 0.0 {
            return Ok(x.clone());
        }
        let (threshold, kept) = ((self.0 * 65536.0) as u16, T::from_f64(1.0 / (1.0 - self.0)));
        let mask = x.build_like(|mask| {
            for four in mask.chunks_mut(4) {
                let draws = pass.random.next_u64();
                for (place, factor) in four.iter_mut().enumerate() {
                    // A table, since a branch here cannot be predicted.
                    *factor =
                        [T::ZERO, kept][usize::from((draws >> (16 * place)) as u16 >= threshold)];
                }
            }
        });
        Ok(x.mul(&mask)?)
    }
}

super::plain_layer!(Dropout, |own, x, pass| own.apply(x, pass));
