//! A classifier's last feature map, as the locations that a decoder attends to.

use mercer_nn::{Layer, Pass, Sequential, Tensor};

use crate::weights::Weights;
use crate::{Architecture, Error, Picture, Preprocessing, Pretrained};

/// The convolutions of a pretrained network. Training leaves them as they are.
pub struct Encoder {
    architecture: Architecture,
    preprocessing: Preprocessing,
    convolutions: Sequential,
    /// The locations along each side of the map.
    pub(super) side: usize,
    pub(super) channels: usize,
}

pub(super) type Saved = (Architecture, Preprocessing, Weights);

impl Encoder {
    /// Keeps all of a network that comes before its pooling and its classifier.
    pub fn new(pretrained: Pretrained) -> Result<Self, Error> {
        let Pretrained { architecture, network, preprocessing, .. } = pretrained;
        Self::of(architecture, preprocessing, network.convolutions)
    }

    fn of(
        architecture: Architecture,
        preprocessing: Preprocessing,
        convolutions: Sequential,
    ) -> Result<Self, Error> {
        let blank = preprocessing.batch(&[Picture::new([1, 1], 1, vec![0])?])?;
        let map = convolutions.forward(&blank, &mut Pass::inference())?;
        let (side, channels) = (map.shape()[1], map.shape()[3]);
        Ok(Self { architecture, preprocessing, convolutions, side, channels })
    }

    /// Its network's.
    pub fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// [images, locations, channels].
    pub(super) fn shape(&self, images: usize) -> [usize; 3] {
        [images, self.side * self.side, self.channels]
    }

    /// A caption may speak of anything in an image, so all of it is squeezed into the square.
    pub(super) fn features(&self, image: &Picture) -> Result<Tensor, Error> {
        let Preprocessing { side, filter, normalisation, .. } = self.preprocessing;
        let x = normalisation.tensor(&[image.resized([side; 2], filter)])?;
        Ok(self.convolutions.forward(&x, &mut Pass::inference())?.reshape(&self.shape(1))?)
    }

    pub(super) fn saved(&self) -> Saved {
        (self.architecture, self.preprocessing, Weights::of(&self.convolutions))
    }

    pub(super) fn restored((architecture, preprocessing, weights): Saved) -> Result<Self, Error> {
        let convolutions =
            weights.rebuild(|init| architecture.convolutions(preprocessing.input(), init))?;
        Self::of(architecture, preprocessing, convolutions)
    }
}
