//! The names of a pretrained network's classes, which files of weights do not hold.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::Error;
use crate::hub::Hub;

/// How many classes ImageNet has.
pub const IMAGENET_COUNT: usize = 1000;

/// Their names, from the configuration of a model on the hub that lists them.
pub fn imagenet(hub: &Hub) -> Result<Vec<String>, Error> {
    read(&hub.get("microsoft/resnet-50", "config.json")?, IMAGENET_COUNT)
}

/// Reads so many names: one on each line, or JSON with an `id2label`.
pub fn read(path: &Path, count: usize) -> Result<Vec<String>, Error> {
    #[derive(Deserialize)]
    struct Labelled {
        id2label: BTreeMap<usize, String>,
    }
    let text = fs::read_to_string(path).map_err(|error| Error::in_file(path, error))?;
    let text = text.trim_start_matches('\u{feff}').trim();
    let names: Vec<_> = if text.starts_with('{') {
        let labelled: Labelled =
            serde_json::from_str(text).map_err(|error| Error::in_file(path, error))?;
        if !labelled.id2label.keys().copied().eq(0..labelled.id2label.len()) {
            return Err(Error::in_file(path, "its classes must be numbered from 0, with no gap"));
        }
        labelled.id2label.into_values().collect()
    } else {
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect()
    };
    if names.len() != count {
        let cause = format!("it has {} names, and the network {count} classes", names.len());
        return Err(Error::in_file(path, cause));
    }
    Ok(names)
}
