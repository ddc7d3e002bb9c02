//! The three designs. Model files name them, so what one builds must never change.

use mercer_nn::{Init, require_within};
use serde::{Deserialize, Serialize};

use super::convolutional::Convolutional;
use super::multiscale::Multiscale;
use super::recurrent::Recurrent;
use super::stage::Network;
use crate::Error;

/// How a network gathers the context of a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Design {
    /// By depth: down to a sixteenth of the image's size, and up again.
    #[default]
    Convolutional,
    /// By one shallow network on several sizes of the image.
    Multiscale {
        /// From 1 to 8.
        scales: usize,
    },
    /// By one shallow network that is applied again to its own output.
    Recurrent {
        /// From 1 to 8.
        steps: usize,
    },
}

impl Design {
    /// Its name at the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Convolutional => "convolutional",
            Self::Multiscale { .. } => "multiscale",
            Self::Recurrent { .. } => "recurrent",
        }
    }

    pub(super) fn check(self, width: usize) -> Result<(), Error> {
        if let Self::Multiscale { scales: count } | Self::Recurrent { steps: count } = self {
            require_within("the number of scales or steps", count, 1..=8)?;
        }
        Ok(require_within("the width", width, 1..=256)?)
    }

    pub(super) fn build(
        self,
        width: usize,
        classes: usize,
        init: &mut Init,
    ) -> Result<Box<dyn Network>, Error> {
        self.check(width)?;
        Ok(match self {
            Self::Convolutional => Box::new(Convolutional::new(width, classes, init)?),
            Self::Multiscale { scales } => Box::new(Multiscale::new(scales, width, classes, init)?),
            Self::Recurrent { steps } => Box::new(Recurrent::new(steps, width, classes, init)?),
        })
    }
}
