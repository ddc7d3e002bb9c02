//! The architectures. Each file has a paper's table, under the names that torchvision or timm gives
//! its weights, and a variant for images of about 32 pixels.

mod alexnet;
mod architecture;
mod densenet;
mod googlenet;
mod lenet;
mod preactivation;
mod resnet;
mod vgg;

use mercer_nn::{
    Conv2d, Dense, Error, Float, GlobalAveragePool, Init, Layer, MaxPool, Module, Parts, Pass,
    Sequential, Tensor, Window,
};

pub use self::architecture::Architecture;

/// The square images that a network is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    /// In pixels.
    pub side: usize,
    /// 1 or 3.
    pub channels: usize,
}

/// A classifier of [image, row, column, channel], in the three stages that transfer learning cuts at.
pub struct Network<T: Float = f32> {
    /// To the last feature map, [image, row, column, channel]. It takes images of any size.
    pub convolutions: Sequential<T>,
    /// From there to the features, [image, feature].
    pub summary: Sequential<T>,
    /// From there to a score for each class. It is not used where [`class_count`](Self::class_count)
    /// is 0.
    pub classifier: Dense<T>,
    /// What the classifier is called in a file of weights.
    classifier_name: &'static str,
    has_classifier: bool,
}

impl<T: Float> Network<T> {
    /// The features that the classifier reads.
    pub fn features(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        self.summary.forward(&self.convolutions.forward(x, pass)?, pass)
    }

    /// How many features there are.
    pub fn feature_count(&self) -> usize {
        self.classifier.weight.value().shape()[0]
    }

    /// With a new classifier for so many classes. Its weights are 0, so it sends no noise back into
    /// the trained layers.
    pub fn with_classes(self, classes: usize) -> Result<Self, Error> {
        let zeros = &mut Init::with_variance(0, |_, _| 0.0);
        let classifier = Dense::new(self.feature_count(), classes, zeros)?;
        Ok(Self { classifier, has_classifier: true, ..self })
    }

    /// One that ends at its features, as timm's does with `num_classes=0`.
    pub fn without_classifier(self) -> Self {
        Self { has_classifier: false, ..self }
    }

    /// How many classes there are: 0 with no classifier.
    pub fn class_count(&self) -> usize {
        if self.has_classifier { self.classifier.weight.value().shape()[1] } else { 0 }
    }
}

impl<T: Float> Module<T> for Network<T> {
    fn parts(&self) -> Parts<'_, T> {
        let mut parts: Parts<'_, T> =
            vec![(String::new(), &self.convolutions), (String::new(), &self.summary)];
        if self.has_classifier {
            parts.push((self.classifier_name.into(), &self.classifier));
        }
        parts
    }
}

impl<T: Float> Layer<T> for Network<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        let features = self.features(x, pass)?;
        if self.has_classifier { self.classifier.forward(&features, pass) } else { Ok(features) }
    }
}

/// Builds a [`Network::summary`] when it is wanted. VGG's has most of the weights, and a captioner
/// has no use for it.
type BuildSummary<T> = Box<dyn FnOnce(&mut Init) -> Result<Sequential<T>, Error>>;

/// All of a network but its classifier.
struct Body<T: Float> {
    convolutions: Sequential<T>,
    summary: BuildSummary<T>,
    features: usize,
}

impl<T: Float> Body<T> {
    /// One whose features are the means of its last map's channels.
    fn averaged(convolutions: Sequential<T>, channels: usize) -> Self {
        let summary = Box::new(|_: &mut Init| Ok(Sequential::new().then(GlobalAveragePool)));
        Self { convolutions, summary, features: channels }
    }
}

/// A window that keeps a map's size, unless it is given a stride.
fn same(size: usize) -> Window {
    Window::square(size).padding(size / 2)
}

/// With no bias, since batch normalisation follows.
fn convolution<T: Float>(
    inputs: usize,
    outputs: usize,
    window: Window,
    init: &mut Init,
) -> Result<Conv2d<T>, Error> {
    Ok(Conv2d::new(inputs, outputs, window, init)?.without_bias())
}

fn halve() -> MaxPool {
    MaxPool(Window::square(2).stride(2))
}
