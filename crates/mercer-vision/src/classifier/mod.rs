//! Image classification: by [`Transfer`] learning with an SVM, or by [`Training`] a network, from
//! scratch or by fine-tuning.

mod augmentation;
mod examples;
mod features;
mod training;
mod transfer;

use mercer_data::ClassNames;
use mercer_nn::{Layer, Status};
use mercer_store::Section;
use mercer_svm::{StandardKernel, SvcModel};
use serde::{Deserialize, Serialize};

pub use self::augmentation::Augmentation;
pub use self::examples::Examples;
pub use self::training::Training;
pub use self::transfer::Transfer;
use crate::weights::Weights;
use crate::{Architecture, Error, Network, Pictures, Preprocessing};

const SECTION: Section = Section::required("image", 1);

/// Everything between an image and its class.
pub struct Classifier {
    description: Description,
    network: Network,
    svm_images: Option<usize>,
}

/// With the weights, this is the `image` section, so it must not change.
#[derive(Serialize, Deserialize)]
struct Description {
    architecture: Architecture,
    preprocessing: Preprocessing,
    classes: ClassNames,
    status: Status,
    /// Takes the place of the network's own classifier.
    svm: Option<SvcModel<StandardKernel, u32>>,
}

impl Classifier {
    /// The network's design.
    pub fn architecture(&self) -> Architecture {
        self.description.architecture
    }

    /// What an image goes through first.
    pub fn preprocessing(&self) -> Preprocessing {
        self.description.preprocessing
    }

    /// The names of the classes, sorted.
    pub fn classes(&self) -> &[String] {
        self.description.classes.names()
    }

    /// Why its training stopped.
    pub fn status(&self) -> Status {
        self.description.status
    }

    /// The SVM, if it has one. Its classes are places in [`classes`](Self::classes).
    pub fn svm(&self) -> Option<&SvcModel<StandardKernel, u32>> {
        self.description.svm.as_ref()
    }

    /// How many images the SVM learned from, which a time limit may cut. A file does not hold it.
    pub fn svm_images(&self) -> Option<usize> {
        self.svm_images
    }

    /// The network's features, image after image.
    pub fn embed(&self, images: &Pictures) -> Result<Vec<f32>, Error> {
        images.through(&self.preprocessing(), &|x, pass| self.network.features(x, pass))
    }

    /// The class of each image.
    pub fn predict(&self, images: &Pictures) -> Result<Vec<&str>, Error> {
        let Some(svm) = self.svm() else {
            let all = self.probabilities(images)?;
            return Ok(all.chunks(self.classes().len()).map(|row| self.likeliest(row)).collect());
        };
        let classes = svm.predict(&transfer::directions(self.embed(images)?, &self.network)?)?;
        Ok(classes.iter().map(|&class| self.classes()[class as usize].as_str()).collect())
    }

    /// The probability of each class, image after image. An SVM must have been trained for them.
    #[doc(alias = "predict_proba")]
    pub fn probabilities(&self, images: &Pictures) -> Result<Vec<f32>, Error> {
        match self.svm() {
            None => images.through(&self.preprocessing(), &|x, pass| {
                Ok(self.network.forward(x, pass)?.softmax()?)
            }),
            Some(svm) if svm.has_probabilities() => {
                let x = transfer::directions(self.embed(images)?, &self.network)?;
                let all = svm.probabilities(&x)?;
                Ok(all.into_iter().map(|probability| probability as f32).collect())
            }
            Some(_) => {
                Err(Error::Setting("this model's SVM was trained without probabilities".into()))
            }
        }
    }

    /// The class with the largest of one image's probabilities. Of those that tie, the earliest.
    pub fn likeliest(&self, probabilities: &[f32]) -> &str {
        let best = self.classes().iter().zip(probabilities).min_by(|a, b| b.1.total_cmp(a.1));
        best.map_or("", |(name, _)| name)
    }

    /// The share that it gets right. A class that it does not know counts as wrong.
    pub fn accuracy(&self, examples: &Examples) -> Result<f64, Error> {
        let number = |name| self.description.classes.number_of(name);
        let predicted: Vec<_> = self.predict(&examples.images)?.into_iter().map(number).collect();
        let truth: Vec<_> = examples.labels().map(number).collect();
        Ok(mercer_data::metrics::accuracy(&truth, &predicted).expect("one for each image"))
    }

    /// The classes of `examples` that it does not know.
    pub fn unknown_classes<'a>(&self, examples: &'a Examples) -> Vec<&'a str> {
        let names = examples.names.names().iter().map(String::as_str);
        names.filter(|name| self.description.classes.number_of(name).is_none()).collect()
    }

    mercer_store::section_methods!(SECTION);

    fn saved(&self) -> impl Serialize {
        (&self.description, Weights::of(&self.network))
    }

    fn restored((description, weights): (Description, Weights)) -> Result<Self, Error> {
        let Description { architecture, preprocessing, classes, svm, .. } = &description;
        let count = classes.names().len();
        if svm.as_ref().is_some_and(|svm| !svm.classes().iter().copied().eq(0..count as u32)) {
            return Err(Error::Data("the SVM and its labels disagree".into()));
        }
        let network =
            weights.rebuild(|init| architecture.build(preprocessing.input(), count, init))?;
        Ok(Self { description, network, svm_images: None })
    }
}
