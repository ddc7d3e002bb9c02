use std::fs;
use std::path::Path;

use mercer_nn::{Init, Module, weights};
use mercer_vision::hub::Hub;
use mercer_vision::{
    Architecture, Error, Filter, Input, Network, Pictures, Pretrained, Source, class_names,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::assert_fails;

pub(crate) fn offline(cache: &Path) -> Hub {
    let (endpoint, timeout) = (String::new(), std::time::Duration::from_secs(30));
    Hub { endpoint, cache: cache.into(), token: None, is_offline: true, timeout, watcher: None }
}

/// Fills a folder as timm would, for a network with random weights and four classes.
pub(crate) fn publish(folder: &Path, name: &str) -> Network {
    let architecture: Architecture = name.parse().unwrap();
    let network = architecture.build(Input { side: 16, channels: 3 }, 4, &mut Init::he(5)).unwrap();
    let config = json!({
        "architecture": name,
        "label_names": ["a", "b", "c", "d"],
        "pretrained_cfg": {
            "input_size": [3, 16, 16], "interpolation": "bicubic", "crop_pct": 0.875,
            "mean": [0.5, 0.4, 0.3], "std": [0.2, 0.2, 0.2],
        },
    });
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    weights::save(&network, folder.join("model.safetensors")).unwrap();
    network
}

pub(crate) fn load(path: &Path, architecture: Option<&str>) -> Result<Pretrained, Error> {
    let architecture = architecture.map(|name| name.parse().unwrap());
    Pretrained::load(&Source::of(path), architecture, &offline(path))
}

/// Publishes a ResNet with these keys in its config, and loads it.
fn load_with(keys: Value) -> Result<Pretrained, String> {
    let folder = TempDir::new().unwrap();
    publish(folder.path(), "resnet-small");
    let path = folder.path().join("config.json");
    let mut config: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    config.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    fs::write(path, config.to_string()).unwrap();
    load(folder.path(), None).map_err(|error| error.to_string())
}

#[test]
fn a_config_that_changes_the_network_is_refused_by_its_key() {
    for (keys, cause) in [
        (json!({"model_args": {"act_layer": "silu"}}), r#""act_layer": "silu" changes"#),
        (json!({"model_args": {"output_stride": 8}}), r#""output_stride": 8 changes"#),
        (json!({"model_args": {"norm_layer": "groupnorm"}}), "norm_layer"),
        (json!({"model_args": {"unheard_of": 1}}), "unheard_of"),
        (json!({"mean": [0.5, 0.5]}), "one value for each channel"),
        (json!({"global_pool": "max"}), "global_pool"),
        (json!({"pretrained_cfg": {"input_size": [3, 16, 16], "label_offset": 1}}), "label_offset"),
        (json!({"pretrained_cfg": {"input_size": [3, 16, 16], "crop_mode": "squash"}}), "its crop"),
    ] {
        let message = load_with(keys).err().unwrap();
        assert!(message.contains("config.json: ") && message.contains(cause), "{message}");
    }
    let harmless = json!({
        "num_classes": 4, "in_chans": 3, "global_pool": "avg", "act_layer": "relu", "drop_rate": 0.2,
    });
    load_with(json!({"model_args": harmless, "global_pool": "avg"})).unwrap();
}

#[test]
fn a_config_of_one_level_is_read_with_timms_defaults() {
    let keys =
        json!({"pretrained_cfg": {}, "input_size": [3, 28, 28], "mean": [0.25], "crop_pct": null});
    let found = load_with(keys).unwrap().preprocessing;
    assert_eq!((found.shorter_side, found.side, found.filter), (32, 28, Filter::Bicubic));
    assert_eq!(found.normalisation.mean, [0.25; 3]);
    assert_eq!(found.normalisation.deviation, [0.229, 0.224, 0.225]);
}

#[test]
fn grey_weights_take_the_mean_of_the_colours_statistics() {
    let folder = TempDir::new().unwrap();
    let input = Input { side: 16, channels: 1 };
    let grey: Network =
        "lenet5".parse::<Architecture>().unwrap().build(input, 2, &mut Init::he(0)).unwrap();
    weights::save(&grey, folder.path().join("model.safetensors")).unwrap();
    let recipe = json!({"input_size": [3, 16, 16], "mean": [0.25, 0.5, 0.75]});
    let config =
        json!({"architecture": "lenet5", "model_args": {"in_chans": 1}, "pretrained_cfg": recipe});
    fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
    let found = load(folder.path(), None).unwrap().preprocessing.normalisation;
    assert_eq!((found.channels, found.mean[0]), (1, 0.5));
}

#[test]
fn label_names_may_be_given_by_number_with_gaps() {
    let names = |names| load_with(json!({"label_names": names})).unwrap().class_names;
    assert_eq!(names(json!({"3": "d", "0": "a", "1": "b"})).unwrap(), ["a", "b", "class 2", "d"]);
    assert_eq!(names(json!({"0": "a", "4": "e"})), None);
}

#[test]
fn weights_with_no_classifier_embed_and_do_not_classify() {
    let folder = TempDir::new().unwrap();
    let network = publish(folder.path(), "resnet-small");
    let photo = folder.path().join("photo.png");
    let ramp = image::RgbImage::from_fn(20, 20, |x, y| [9 * x as u8, 9 * y as u8, 0].into());
    ramp.save(&photo).unwrap();
    let images = Pictures::open(&[photo]).unwrap();
    let features = load(folder.path(), None).unwrap().embed(&images).unwrap();

    let path = folder.path().join("model.safetensors");
    weights::save(&network.without_classifier(), &path).unwrap();
    assert!(!weights::File::open(path).unwrap().shapes().unwrap().contains_key("fc.weight"));
    let headless = load(folder.path(), None).unwrap();
    assert_eq!(headless.embed(&images).unwrap(), features);
    assert!(headless.probabilities(&images).unwrap_err().to_string().contains("no classifier"));
    assert_eq!(headless.network.with_classes(3).unwrap().class_count(), 3);
}

#[test]
fn a_name_is_found_in_the_hubs_cache_with_its_preprocessing() {
    let cache = TempDir::new().unwrap();
    let (hub, source) = (offline(cache.path()), Source::of("owner/net.a1"));
    assert_fails(Pretrained::load(&source, None, &hub), "HF_HUB_OFFLINE is set");

    let repository = cache.path().join("models--owner--net.a1");
    let network = publish(&repository.join("snapshots/abc"), "lenet5");
    fs::create_dir(repository.join("refs")).unwrap();
    fs::write(repository.join("refs/main"), "abc").unwrap();
    let loaded = Pretrained::load(&source, None, &hub).unwrap();
    assert_eq!(loaded.network.snapshot(), network.snapshot());
    let found = loaded.preprocessing;
    assert_eq!((found.shorter_side, found.side, found.filter), (18, 16, Filter::Bicubic));
    assert_eq!(loaded.class_names.unwrap(), ["a", "b", "c", "d"]);
}

#[test]
fn weights_of_another_architecture_are_refused() {
    let folder = TempDir::new().unwrap();
    let (network, alone) =
        (publish(folder.path(), "resnet-small"), folder.path().join("alone.safetensors"));
    weights::save(&network, &alone).unwrap();
    assert_eq!(load(&alone, Some("resnet-small")).unwrap().network.snapshot(), network.snapshot());

    assert_fails(load(&alone, None), "does not say its architecture");
    assert_fails(load(&alone, Some("resnet20")), "layer1.1.conv1.weight is missing");
    assert_fails(load(&alone, Some("densenet-small")), "not densenet-small's weights");
    assert_fails(load(folder.path(), Some("vgg16")), "are resnet-small's, not vgg16's");
    let config = folder.path().join("config.json");
    assert_fails(load(&config, Some("lenet5")), "not a whole safetensors");
}

#[test]
fn only_a_plain_name_goes_to_the_hub() {
    for text in ["../up", "/no-such", "a/b/c", "a/b.safetensors", "a/b?c", "plain"] {
        assert_eq!(Source::of(text), Source::File(text.into()));
    }
}

#[test]
fn class_names_come_from_lines_or_json() {
    let folder = TempDir::new().unwrap();
    let read = |text: &str| {
        fs::write(folder.path().join("names"), text).unwrap();
        class_names::read(&folder.path().join("names"), 2).map_err(|error| error.to_string())
    };
    assert_eq!(read("\u{feff}cat\r\nred fox \r\n\r\n").unwrap(), ["cat", "red fox"]);
    assert_eq!(read(r#"{"id2label": {"1": "b", "0": "a"}}"#).unwrap(), ["a", "b"]);
    assert!(read(r#"{"id2label": {"1": "b", "2": "c"}}"#).unwrap_err().contains("from 0"));
    assert!(read("a\nb\nc").unwrap_err().contains("it has 3 names, and the network 2 classes"));
}
