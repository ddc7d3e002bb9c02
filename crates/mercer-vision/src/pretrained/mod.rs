//! A network with weights that someone else trained.

pub mod class_names;
mod config;
mod model_args;

use std::path::{Path, PathBuf};

use mercer_nn::{Init, Layer, weights};

use self::config::Config;
use crate::hub::{self, Hub};
use crate::{Architecture, Error, Network, Normalisation, Pictures, Preprocessing};

const CONFIG: &str = "config.json";
const WEIGHTS: &str = "model.safetensors";

/// Where weights are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A repository of timm's on the hub, such as `timm/resnet18.a1_in1k`.
    Hub(String),
    /// A copy of one: a folder with `config.json` and `model.safetensors`, or the latter in it.
    Folder(PathBuf),
    /// A safetensors file alone, which is taken to expect torchvision's preprocessing.
    File(PathBuf),
}

impl Source {
    /// What a user's text means: a path if it exists, and else a repository if it has that form.
    pub fn of(text: impl AsRef<Path>) -> Self {
        let path = text.as_ref();
        let is_repository =
            |name: &&str| hub::is_repository(name) && !name.ends_with(".safetensors");
        if path.is_dir() {
            Self::Folder(path.into())
        } else if path.ends_with(WEIGHTS) && path.with_file_name(CONFIG).is_file() {
            Self::Folder(path.with_file_name(""))
        } else if let Some(name) = path.to_str().filter(is_repository).filter(|_| !path.exists()) {
            Self::Hub(name.into())
        } else {
            Self::File(path.into())
        }
    }
}

/// A trained network, and how it wants its images.
#[allow(missing_docs)]
pub struct Pretrained {
    pub architecture: Architecture,
    pub network: Network,
    pub preprocessing: Preprocessing,
    /// The names of its classes, if they came with it.
    pub class_names: Option<Vec<String>>,
}

impl Pretrained {
    /// Loads weights, and downloads them first if need be. A file alone needs its `architecture`.
    pub fn load(
        source: &Source,
        architecture: Option<Architecture>,
        hub: &Hub,
    ) -> Result<Self, Error> {
        let read_config = |path: PathBuf| Config::read(&path, architecture);
        let (config, path) = match source {
            Source::Hub(name) => (read_config(hub.get(name, CONFIG)?)?, hub.get(name, WEIGHTS)?),
            Source::Folder(folder) => (read_config(folder.join(CONFIG))?, folder.join(WEIGHTS)),
            Source::File(path) => (Config::assumed(path, architecture)?, path.clone()),
        };
        let Config { architecture, preprocessing, class_names } = config;
        let file = weights::File::open(&path)?;
        let rename = |name: &str| architecture.own_name(name);

        let weight = format!("{}.weight", architecture.classifier_name());
        let found =
            file.shapes()?.into_iter().find(|(name, _)| rename(name).as_ref() == Some(&weight));
        let classes = found.and_then(|(_, shape)| shape.first().copied());
        let build = |classes| architecture.build(preprocessing.input(), classes, &mut Init::he(0));
        let network = match classes {
            Some(classes) => build(classes)?,
            None => build(1)?.without_classifier(),
        };
        file.load(&network, rename).map_err(|error| mismatch(error, architecture))?;
        let class_names = class_names.and_then(|names| names.of(network.class_count()));
        Ok(Self { architecture, network, preprocessing, class_names })
    }

    /// The same weights, for squares of another side.
    pub fn at_side(self, side: usize) -> Result<Self, Error> {
        let (architecture, own) = (self.architecture, self.preprocessing.side);
        if side != own && !architecture.is_averaged() {
            let cause = format!("these weights of {architecture} take only {own} pixels");
            return Err(Error::Setting(cause));
        }
        architecture.check_side(side)?;
        Ok(Self { preprocessing: self.preprocessing.at_side(side), ..self })
    }

    /// How many classes it tells apart. Weights with no classifier are an error.
    pub fn class_count(&self) -> Result<usize, Error> {
        Some(self.network.class_count()).filter(|&count| count > 0).ok_or_else(|| {
            Error::Data("these weights have no classifier; they can embed, or be trained on".into())
        })
    }

    /// The probability of each class, image after image.
    pub fn probabilities(&self, images: &Pictures) -> Result<Vec<f32>, Error> {
        self.class_count()?;
        images.through(&self.preprocessing, &|x, pass| {
            Ok(self.network.forward(x, pass)?.softmax()?)
        })
    }

    /// The features that its classifier reads, image after image.
    #[doc(alias("features", "extract_features"))]
    pub fn embed(&self, images: &Pictures) -> Result<Vec<f32>, Error> {
        images.through(&self.preprocessing, &|x, pass| self.network.features(x, pass))
    }
}

/// Another architecture's weights have hundreds of faults.
fn mismatch(error: mercer_nn::Error, architecture: Architecture) -> Error {
    const SHOWN: usize = 3;
    let text = error.to_string();
    let faults: Vec<_> = text.split("; ").collect();
    match faults.split_at_checked(SHOWN) {
        Some((first, rest @ [_, ..])) => Error::Data(format!(
            "{}; and {} more, so these are not {architecture}'s weights",
            first.join("; "),
            rest.len()
        )),
        _ => error.into(),
    }
}

impl Config {
    fn assumed(path: &Path, architecture: Option<Architecture>) -> Result<Self, Error> {
        path.metadata().map_err(|error| Error::in_file(path, error))?;
        let architecture = architecture.ok_or_else(|| {
            Error::Setting(format!("{} does not say its architecture; name it", path.display()))
        })?;
        let mut preprocessing = Preprocessing::TORCHVISION;
        // torchvision's weights for it came from TensorFlow, and its `transform_input` does this.
        if architecture.name() == "googlenet" {
            preprocessing.normalisation =
                Normalisation { channels: 3, mean: [0.5; 3], deviation: [0.5; 3] };
        }
        Ok(Self { architecture, preprocessing, class_names: None })
    }
}
