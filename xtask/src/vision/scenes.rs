//! Each design labels CamVid, and the scores are those of the maps that it writes.

use std::path::Path;

use anyhow::{Result, ensure};
use mercer_vision::Picture;
use mercer_vision::scene::Examples;
use serde_json::Value;

use crate::command::{mercer, number};
use crate::conformance::Checks;
use crate::data::Data;
use crate::workspace;

const CLASSES: u8 = 11;

/// The flags, and the least accuracy on the test images.
const RUNS: [(&str, f64); 5] = [
    ("--design=convolutional", 0.80),
    ("--scales=1", 0.70),
    ("--scales=3", 0.75),
    ("--steps=1", 0.70),
    ("--steps=3", 0.75),
];

pub(crate) fn run(checks: &mut Checks<'_>, data: &Data) {
    for (flag, least) in RUNS.into_iter().filter(|_| checks.is_full()).collect::<Vec<_>>() {
        checks.check(&format!("scene-camvid {flag}"), || camvid(flag, least, data));
    }
}

fn camvid(flag: &str, least: f64, data: &Data) -> Result<String> {
    let folder = data.unpack("scenes/camvid.tar.xz")?;
    let scene = |arguments: &str| -> Result<Value> {
        workspace::json_from(
            mercer("scene")?.args(arguments.split(' ')).current_dir(folder.path().join("camvid")),
        )
    };
    let test = scene(&format!("train train -o model --void 11 --test test {flag}"))?;
    let validation = scene("evaluate model val")?;
    scene("predict model test/images -o found")?;

    let scores = |printed: &Value| {
        Ok::<_, anyhow::Error>([number(printed, "accuracy")?, number(printed, "mean_iou")?])
    };
    let (printed, baseline) = (scores(&test)?, scores(&test["place_baseline"])?);
    let recounted = recount(&folder.path().join("camvid"))?;
    ensure!(
        (0..2).all(|it| (printed[it] - recounted[it]).abs() < 1e-9),
        "{printed:?}, not {recounted:?}"
    );
    let measured = format!(
        "accuracy and mean IoU {printed:.3?}, baseline {baseline:.3?}, validation {:.3?}, trained in {:.0} s",
        scores(&validation)?,
        number(&test, "fit_seconds")?
    );
    ensure!(printed[0] >= least && printed[0] > baseline[0] + 0.1, measured);
    Ok(measured)
}

/// Accuracy and mean IoU, straight from the files' grey levels.
fn recount(camvid: &Path) -> Result<[f64; 2]> {
    let mut pixels = Vec::new();
    for pair in Examples::find(camvid.join("test"), None)?.pairs {
        let name =
            format!("found/{}.labels.png", pair.image.file_name().unwrap_or_default().display());
        let (truth, found) = (Picture::read(&pair.labels)?, Picture::read(camvid.join(name))?);
        let both = truth.pixels().iter().copied().zip(found.pixels().iter().copied());
        pixels.extend(both.step_by(3).filter(|&(truth, _)| truth < CLASSES));
    }
    let count = |holds: &dyn Fn(u8, u8) -> bool| {
        pixels.iter().filter(|it| holds(it.0, it.1)).count() as f64
    };
    let iou =
        |class| count(&|a, b| a == class && b == class) / count(&|a, b| a == class || b == class);
    Ok([
        count(&|a, b| a == b) / pixels.len() as f64,
        (0..CLASSES).map(iou).sum::<f64>() / f64::from(CLASSES),
    ])
}
