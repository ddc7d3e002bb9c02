//! The `config.json` that timm publishes beside its weights.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::model_args;
use crate::{Architecture, Error, Filter, Normalisation, Preprocessing};

pub(super) struct Config {
    pub(super) architecture: Architecture,
    pub(super) preprocessing: Preprocessing,
    pub(super) class_names: Option<LabelNames>,
}

/// The keys of the file and of its `pretrained_cfg` together. Early files have only one level.
#[derive(Deserialize)]
struct Published {
    architecture: String,
    #[serde(default)]
    model_args: Map<String, Value>,
    global_pool: Option<Value>,
    label_offset: Option<Value>,
    label_names: Option<LabelNames>,
    /// An early name for `label_names`.
    labels: Option<LabelNames>,
    /// Channels, rows and columns.
    input_size: [usize; 3],
    interpolation: Option<Filter>,
    crop_pct: Option<f64>,
    crop_mode: Option<String>,
    mean: Option<Vec<f32>>,
    std: Option<Vec<f32>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "label_names must be a list of names, or names by number")]
pub(super) enum LabelNames {
    List(Vec<String>),
    /// There may be gaps.
    ByNumber(BTreeMap<String, String>),
}

impl LabelNames {
    /// None if they are not those of so many classes, as after a new classifier was fitted.
    pub(super) fn of(self, classes: usize) -> Option<Vec<String>> {
        match self {
            Self::List(names) => Some(names).filter(|names| names.len() == classes),
            Self::ByNumber(given) => {
                let mut names: Vec<_> = (0..classes).map(|at| format!("class {at}")).collect();
                for (number, name) in given {
                    *names.get_mut(number.parse::<usize>().ok()?)? = name;
                }
                Some(names)
            }
        }
    }
}

impl Config {
    /// Fails if it is not of the `expected` architecture.
    pub(super) fn read(path: &Path, expected: Option<Architecture>) -> Result<Self, Error> {
        let text = fs::read(path).map_err(|error| Error::in_file(path, error))?;
        let published = Published::parse(&text)
            .map_err(|error| Error::in_file(path, format!("it is not in timm's form: {error}")))?;
        let architecture =
            published.architecture.parse().map_err(|error| Error::in_file(path, error))?;
        if let Some(expected) = expected.filter(|&expected| expected != architecture) {
            let cause = format!("these weights are {architecture}'s, not {expected}'s");
            return Err(Error::Setting(cause));
        }
        let outside =
            [("global_pool", &published.global_pool), ("label_offset", &published.label_offset)];
        let outside = outside.into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        let inside = published.model_args.iter().map(|(key, value)| (key.as_str(), value));
        if let Some((key, value)) =
            inside.chain(outside).find(|(key, value)| !model_args::is_honoured(key, value))
        {
            let cause = format!(
                "{key:?}: {value} changes the network, and only the plain {architecture} can be built"
            );
            return Err(Error::in_file(path, cause));
        }
        let preprocessing =
            published.preprocessing().map_err(|cause| Error::in_file(path, cause))?;
        let class_names = published.label_names.or(published.labels);
        Ok(Self { architecture, preprocessing, class_names })
    }
}

impl Published {
    fn parse(text: &[u8]) -> serde_json::Result<Self> {
        let mut outer: Map<String, Value> = serde_json::from_slice(text)?;
        let inner = outer.remove("pretrained_cfg").map(Map::deserialize).transpose()?;
        let all = inner.into_iter().flatten().chain(outer);
        Self::deserialize(Value::from_iter(all.filter(|(_, value)| !value.is_null())))
    }

    /// With timm's defaults.
    fn preprocessing(&self) -> Result<Preprocessing, String> {
        let ([channels, side, columns], share) = (self.input_size, self.crop_pct.unwrap_or(0.875));
        let is_central = self.crop_mode.as_ref().is_none_or(|mode| mode == "center");
        if !(is_central && side == columns && (0.1..=1.0).contains(&share)) {
            return Err("its crop is not a square within the image's centre".into());
        }
        let stated = self.model_args.get("in_chans").and_then(Value::as_u64);
        let channels = stated.map_or(channels, |count| count as usize);
        let per_channel = |key, values: Option<&[f32]>, default: [f32; 3]| {
            let values = values.unwrap_or(&default);
            match *values {
                [only] => Ok([only; 3]),
                [red, green, blue] if channels == 1 => Ok([(red + green + blue) / 3.0; 3]),
                [red, green, blue] => Ok([red, green, blue]),
                _ => Err(format!("its {key} must have one value for each channel")),
            }
        };
        let Normalisation { mean, deviation, .. } = Normalisation::IMAGENET;
        Ok(Preprocessing {
            shorter_side: (side as f64 / share) as usize,
            side,
            filter: self.interpolation.unwrap_or(Filter::Bicubic),
            normalisation: Normalisation {
                channels,
                mean: per_channel("mean", self.mean.as_deref(), mean)?,
                deviation: per_channel("std", self.std.as_deref(), deviation)?,
            },
        })
    }
}
