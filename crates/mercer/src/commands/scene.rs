//! `mercer scene`.

use std::path::Path;
use std::time::Instant;

use mercer_pipeline::Summary;
use mercer_vision::Picture;
use mercer_vision::scene::{Classes, Design, Examples, Labeller, Pair, PixelCounts, Plan};

use super::drawings::{self, Drawings};
use super::fitting::{Fitting, if_any};
use super::image::read_files;
use crate::args::scene::{PredictArgs, SceneCommand, TrainArgs};
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::accept_model;

const ENDINGS: [&str; 2] = [".labels.png", ".overlay.png"];

pub(crate) fn run(command: &SceneCommand, console: &Console) -> Result<Exit, Error> {
    let summary = match command {
        SceneCommand::Train(args) => return train(args, console),
        SceneCommand::Predict(args) => predict(args, console)?,
        SceneCommand::Evaluate(args) => {
            let model = load(&args.model, console)?;
            let pairs = find(&args.scenes.folder, args.scenes.labels.as_deref(), console)?;
            score(&model, &pairs, console)?
        }
    };
    console.print(&summary).map(|()| Exit::Success)
}

fn train(args: &TrainArgs, console: &Console) -> Result<Exit, Error> {
    let (settings, folder) = (args.settings()?, &args.scenes.folder);
    let pairs = find(folder, args.scenes.labels.as_deref(), console)?;
    let test = args.test.as_deref().map(|test| find(test, args.test_labels.as_deref(), console));
    let test = test.transpose()?.unwrap_or_default();
    test.iter().flat_map(|pair| [&pair.image, &pair.labels]).try_for_each(Picture::check_header)?;
    let inputs = pairs.iter().chain(&test).flat_map(|pair| [&*pair.image, &pair.labels]).collect();
    let fitting = Fitting::new(args.output.as_deref(), folder, inputs, console)?;

    let progress = console.progress("reading the images");
    let plan = Plan::new(settings, &pairs)?;
    drop(progress);
    let (count, void) = (plan.classes().all().len(), void(plan.classes()));
    let left_out = if void.is_empty() { "none".into() } else { void.join(", ") };
    console.note(format_args!("classes: {count}; void: {left_out} (--void overrides)"));

    let held_out: Vec<_> = plan.held_out().iter().map(|&place| pairs[place].clone()).collect();
    let fit = |oversight| plan.oversight(oversight).fit();
    let fitted = fitting.run_network(args.limits.into(), fit, |model, path| model.save(path))?;
    let summary = describe(&fitted.model).with("training_pictures", pairs.len() - held_out.len());
    fitted.report(summary, [if_any(&test), if_any(&held_out)], console, |model, pairs| {
        score(model, pairs, console)
    })
}

fn predict(args: &PredictArgs, console: &Console) -> Result<Summary, Error> {
    let (model, all) = (load(&args.model, console)?, read_files(&args.images, console)?);
    // An earlier run may have written among the images.
    let is_drawn =
        |path: &Path| ENDINGS.iter().any(|ending| path.to_string_lossy().ends_with(ending));
    let images: Vec<_> = all.files().filter(|path| !is_drawn(path)).collect();
    let (drawings, classes) = (Drawings::new(&args.output, &images)?, model.classes());
    drawings::for_each(&images, console.progress("labelling"), |path, image| {
        let labelling = model.predict(image)?;
        drawings.write(path, ENDINGS[0], &classes.label_map(&labelling)?)?;
        drawings.write(path, ENDINGS[1], &classes.overlay(image, &labelling)?)
    })?;
    let legend = args.output.join("overlay.legend.svg");
    drawings::write(&legend, &[&args.model], classes.legend().as_bytes())?;

    let colour = |class| {
        let [red, green, blue] = classes.colour(class);
        format!("#{red:02x}{green:02x}{blue:02x}")
    };
    Ok(Summary::of("pictures", images.len())
        .with("folder", args.output.to_string_lossy())
        .with("colours", by_class(classes, colour)))
}

pub(crate) fn describe(model: &Labeller) -> Summary {
    let (design, classes) = (model.design(), model.classes());
    let repeats = match design {
        Design::Convolutional => Summary::default(),
        Design::Multiscale { scales } => Summary::of("scales", scales),
        Design::Recurrent { steps } => Summary::of("steps", steps),
    };
    Summary::of("design", design.name())
        .and(repeats)
        .with("weights", model.weight_count())
        .with("size", model.size())
        .with("classes", Vec::from_iter(classes.all().iter().map(|class| &class.name)))
        .with_some("void", Some(void(classes)).filter(|void| !void.is_empty()))
}

fn void(classes: &Classes) -> Vec<String> {
    classes.void().map(|label| label.to_string()).collect()
}

fn load(path: &Path, console: &Console) -> Result<Labeller, Error> {
    accept_model(path, Labeller::load(path), Labeller::status, console)
}

fn find(folder: &Path, labels: Option<&Path>, console: &Console) -> Result<Vec<Pair>, Error> {
    let Examples { pairs, unpaired, strays, .. } = Examples::find(folder, labels)?;
    console.warn_of_skipped("stray file", &strays);
    console.warn_of_skipped("unpaired file", &unpaired);
    Ok(pairs)
}

fn score(model: &Labeller, pairs: &[Pair], console: &Console) -> Result<Summary, Error> {
    let (progress, start) = (console.progress("labelling"), Instant::now());
    let found = model.evaluate(pairs)?;
    drop(progress);
    if let count @ 1.. = found.counts.unknown_pixels() {
        console.warn(format_args!(
            "{count} pixels have labels that training never saw, and count as wrong"
        ));
    }
    let scores = |counts: &PixelCounts| {
        Summary::of("accuracy", counts.accuracy()).with("mean_iou", counts.mean_iou())
    };
    Ok(Summary::of("test_pictures", pairs.len())
        .and(scores(&found.counts))
        .with("iou", by_class(model.classes(), |class| found.counts.iou(class)))
        .with("place_baseline", scores(&found.baseline))
        .with("predict_seconds", start.elapsed().as_secs_f64()))
}

fn by_class<T: serde::Serialize>(classes: &Classes, value: impl Fn(u8) -> T) -> Summary {
    let numbered = classes.all().iter().zip(0..);
    numbered
        .fold(Summary::default(), |summary, (class, place)| summary.with(&class.name, value(place)))
}
