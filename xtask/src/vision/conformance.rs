//! The architectures are torchvision's and timm's, and their small forms learn.

use anyhow::{Context, Result, ensure};
use mercer_nn::{Layer, Module, Tensor, weights};
use mercer_vision::hub::Hub;
use mercer_vision::{Architecture, Listing, Pretrained, Source};
use serde::Deserialize;
use serde_json::Value;

use super::transfer;
use crate::command::{mercer, number};
use crate::conformance::Checks;
use crate::data::Data;
use crate::network::conformance::Single;
use crate::python::Python;
use crate::workspace;

/// Each small architecture, and the epochs that it is given.
const SMALL: [(&str, &str); 7] = [
    ("lenet5", "4"),
    ("alexnet-small", "2"),
    ("vgg-small", "2"),
    ("googlenet-small", "2"),
    ("resnet-small", "3"),
    ("resnetv2-small", "3"),
    ("densenet-small", "1"),
];

pub(crate) fn run(checks: &mut Checks<'_>, data: &Data) {
    if !checks.is_full() {
        return;
    }
    let published = Architecture::all().filter(|it| !it.is_small()).map(Architecture::name);
    for name in published.chain(["timm-vgg11", "timm-densenet121"]) {
        checks.check(&format!("vision-match {name}"), || matches_its_twin(name));
    }
    for repository in ["timm/resnet18.a1_in1k", "timm/resnet50.a1_in1k"] {
        checks.check(&format!("vision-top-five {repository}"), || top_five(repository, data));
    }
    for method in transfer::METHODS {
        checks.check(&format!("vision-ants {method}"), || {
            at_least(0.93, &transfer::run(method, data)?.0)
        });
    }
    for (name, epochs) in SMALL {
        checks.check(&format!("vision-fashion {name}"), || {
            at_least(0.88, &fashion(name, epochs, data)?)
        });
    }
}

fn torch<T: serde::de::DeserializeOwned>(
    script: &str,
    arguments: &[&std::ffi::OsStr],
) -> Result<T> {
    let python = Python::with_torch()?;
    workspace::json_from(python.script(script, rayon::current_num_threads()).args(arguments))
}

fn matches_its_twin(name: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Twin {
        weights: usize,
        scores: Vec<f32>,
    }
    let folder = tempfile::tempdir()?;
    let twin: Twin = torch("vision_match.py", &[name.as_ref(), folder.path().as_ref()])?;
    let architecture = name.trim_start_matches("timm-").parse()?;
    let source = Source::File(folder.path().join("weights.safetensors"));
    let network = Pretrained::load(&source, Some(architecture), &Hub::from_environment())?.network;
    let x = Single::new(&Tensor::zeros(&[2, 224, 224, 3])?);
    weights::load(&x, folder.path().join("x"))?;

    let (scores, count) = (network.predict(&x.value.value())?, network.weight_count());
    ensure!(count == twin.weights, "{count} weights, not {}", twin.weights);
    ensure!(scores.values().len() == twin.scores.len(), "the scores are {:?}", scores.shape());
    let errors =
        scores.values().iter().zip(twin.scores).map(|(ours, theirs)| (ours - theirs).abs());
    let error = errors.max_by(f32::total_cmp).context("no scores")?;
    let measured = format!("{count} weights, and scores of up to 10 within {error:.0e}");
    ensure!(error <= 1e-4, measured);
    Ok(measured)
}

fn top_five(repository: &str, data: &Data) -> Result<String> {
    let folder = data.unpack("images/imagenet-samples.tar.xz")?;
    let images = Listing::of(&folder)?.images;
    let arguments: Vec<_> =
        [repository.as_ref()].into_iter().chain(images.iter().map(|it| it.as_os_str())).collect();
    let theirs: Vec<Vec<(u64, f64)>> = torch("vision_top.py", &arguments)?;
    let ours: Value =
        workspace::json_from(mercer("image")?.args(["classify", "--weights"]).args(arguments))?;

    let mut error = 0.0_f64;
    for (place, (image, theirs)) in images.iter().zip(&theirs).enumerate() {
        let ours = &ours["pictures"][place]["top"];
        for (rank, &(class, probability)) in theirs.iter().enumerate() {
            ensure!(ours[rank]["index"] == class, "{}: {ours}, not {theirs:?}", image.display());
            error = error.max((number(&ours[rank], "probability")? - probability).abs());
        }
    }
    Ok(format!("{} images, in timm's order, with probabilities within {error:.0e}", theirs.len()))
}

fn fashion(name: &str, epochs: &str, data: &Data) -> Result<Value> {
    let (files, folder) = (data.fashion_mnist()?, tempfile::tempdir()?);
    let mut command = mercer("image")?;
    command.arg("train").arg(files.train.images).arg("--labels").arg(files.train.labels);
    command.arg("--test").arg(files.test.images).arg("--test-labels").arg(files.test.labels);
    command.args([
        "--architecture",
        name,
        "--epochs",
        epochs,
        "--augment",
        "none",
        "--validation",
        "0.05",
    ]);
    workspace::json_from(command.current_dir(&folder))
}

fn at_least(target: f64, printed: &Value) -> Result<String> {
    let (accuracy, seconds) = (number(printed, "accuracy")?, number(printed, "fit_seconds")?);
    let measured = format!("{:.2}% after {seconds:.0} s of training", 100.0 * accuracy);
    ensure!(accuracy >= target, measured);
    Ok(measured)
}
