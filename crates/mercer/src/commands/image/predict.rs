use std::path::PathBuf;
use std::time::Instant;

use mercer_pipeline::Summary;
use mercer_vision::classifier::{Classifier, Examples};

use super::{listing, load_model, read_examples, read_images};
use crate::args::image::{EvaluateArgs, PredictArgs};
use crate::console::Console;
use crate::destination::row_formats;
use crate::error::Error;
use crate::watcher::counter;

pub(super) fn run(args: &PredictArgs, console: &Console) -> Result<(), Error> {
    let model = load_model(&args.model, console)?;
    if args.probability && model.svm().is_some_and(|svm| !svm.has_probabilities()) {
        return Err(mercer_pipeline::Error::NoProbabilities.into());
    }
    let images = read_images(&args.images, console)?;
    let inputs: Vec<_> = args.images.iter().chain([&args.model]).map(PathBuf::as_path).collect();
    let destination =
        listing::destination(args.output.as_deref(), &images, &inputs, row_formats(console))?;

    let progress = console.progress("predicting");
    let images = images.observer(counter("images", &progress));
    let probabilities = args.probability.then(|| model.probabilities(&images)).transpose()?;
    let rows = probabilities.as_ref().map(|all| all.chunks(model.classes().len()));
    let classes = match rows.clone() {
        Some(rows) => rows.map(|row| model.likeliest(row)).collect(),
        None => model.predict(&images)?,
    };
    drop(progress);

    if console.json {
        let summary = Summary::of("pictures", images.names().collect::<Vec<_>>())
            .with("predictions", classes)
            .with_some("classes", args.probability.then(|| model.classes()))
            .with_some("probabilities", rows.map(Vec::from_iter));
        return destination.write_json(&summary);
    } else if args.probability {
        console.note(format_args!("probabilities of: {}", model.classes().join(" ")));
    }
    destination.write_rows(listing::rows(&images, &classes, &probabilities.unwrap_or_default()))
}

pub(super) fn evaluate(args: &EvaluateArgs, console: &Console) -> Result<(), Error> {
    let model = load_model(&args.model, console)?;
    let examples = read_examples(&args.data, "--labels", args.labels.as_deref(), console)?;
    console.print(&score(&model, examples, console)?)
}

pub(super) fn score(
    model: &Classifier,
    examples: Examples,
    console: &Console,
) -> Result<Summary, Error> {
    let unknown = model.unknown_classes(&examples);
    if !unknown.is_empty() {
        let unknown = unknown.join(", ");
        console.warn(format_args!("training never saw {unknown}, whose images count as wrong"));
    }
    let (progress, start, count) =
        (console.progress("predicting"), Instant::now(), examples.images().len());
    let accuracy = model.accuracy(&examples.observer(counter("images", &progress)))?;
    Ok(Summary::of("test_pictures", count)
        .with("accuracy", accuracy)
        .with("predict_seconds", start.elapsed().as_secs_f64()))
}
