use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use mercer_pipeline::Summary;
use mercer_vision::classifier::{Classifier, Examples, Training, Transfer};
use mercer_vision::{Fit, Pretrained};

use super::predict::score;
use super::{describe, load_pretrained, read_examples};
use crate::args::image::{Method, TrainArgs};
use crate::commands::fitting::{Fitted, Fitting, network_summary, warn_of_status};
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::watcher::{Watcher, counter};

pub(super) fn run(args: &TrainArgs, console: &Console) -> Result<Exit, Error> {
    let method = method(args)?;
    let mut examples = read_examples(&args.data, "--labels", args.labels.as_deref(), console)?;
    examples.check_for_training().map_err(|error| Error::in_file(&args.data, error))?;
    if let Some(fraction) = args.validation {
        examples = examples.hold_out(fraction, args.seed)?;
    }
    let read_test =
        |test| read_examples(test, "--test-labels", args.test_labels.as_deref(), console);
    let test = args.test.as_deref().map(read_test).transpose()?;
    let named =
        [&args.labels, &args.test, &args.test_labels, &args.network.weights].into_iter().flatten();
    let files = test.iter().chain([&examples]).flat_map(|it| it.images().files());
    let inputs: Vec<_> = named.chain([&args.data]).map(PathBuf::as_path).chain(files).collect();
    let fitting = Fitting::new(args.output.as_deref(), &args.data, inputs, console)?;
    let pretrained = (method != Method::Scratch).then(|| pretrained(args, console)).transpose()?;

    let fit = |bar| {
        fit(args, method, pretrained, &examples, bar, console)
            .inspect(|fitted| warn_of_status(fitted.status, console))
    };
    let fitted = fitting.run(fit, |model, path| model.save(path))?;
    let used = fitted.model.svm_images().unwrap_or_else(|| examples.for_training().images().len());
    let summary = describe(&fitted.model)
        .with("training_pictures", used)
        .with("skipped_files", examples.images().strays().len());
    fitted.report(summary, [test, examples.held_out()], console, |model, examples| {
        score(model, examples, console)
    })
}

/// Fails if a flag does not go with it.
fn method(args: &TrainArgs) -> Result<Method, Error> {
    let has_weights = args.network.weights.is_some();
    let is_new = !has_weights && (args.labels.is_some() || args.network.architecture.is_some());
    let method = args.method.unwrap_or(if is_new { Method::Scratch } else { Method::Svm });
    let flags = match method {
        Method::Svm => vec![
            ("--epochs", args.epochs.is_some()),
            ("--batch-size", args.batch_size.is_some()),
            ("--learning-rate", args.learning_rate.is_some()),
            ("--augment", args.augmentation().is_some()),
        ],
        _ => {
            vec![("-c", args.c.is_some()), ("--weights", has_weights && method == Method::Scratch)]
        }
    };
    match flags.into_iter().find(|&(_, is_given)| is_given) {
        Some((flag, _)) => Err(Error::Usage(format!("{flag} does not apply to --method {method}"))),
        None => Ok(method),
    }
}

fn pretrained(args: &TrainArgs, console: &Console) -> Result<Pretrained, Error> {
    let pretrained = load_pretrained(&args.network, console)?;
    let side = args.size.unwrap_or(pretrained.preprocessing.side);
    Ok(pretrained.at_side(side)?)
}

fn fit(
    args: &TrainArgs,
    method: Method,
    pretrained: Option<Pretrained>,
    examples: &Examples,
    bar: ProgressBar,
    console: &Console,
) -> Result<Fitted<Classifier>, Error> {
    let architecture = pretrained.as_ref().map(|it| it.architecture).or(args.network.architecture);
    let architecture = architecture.map_or_else(|| "resnet-small".parse(), Ok)?;
    bar.suspend(|| console.note(format_args!("method: {method}, with {architecture}")));
    let examples = &examples.clone().observer(counter("images", &bar));
    let watcher = if method == Method::Svm { Watcher::new(bar) } else { Watcher::of_network(bar) };
    let (seed, oversight) = (args.seed, watcher.within(args.limits.into()));
    let training = Training {
        epochs: args.epochs,
        batch_size: args.batch_size,
        rate: args.learning_rate,
        augmentation: args.augmentation().unwrap_or_default(),
        seed,
        oversight: oversight.clone(),
    };

    let start = Instant::now();
    // A report's time leaves out a pretrained network's feature extraction.
    let fitted = |model: Classifier, has_learnt, summary: Summary, elapsed: Duration| {
        let encoding = (method != Method::Scratch).then(|| start.elapsed().saturating_sub(elapsed));
        let summary = summary
            .with("method", method.to_string())
            .with_some("encode_seconds", encoding.map(|time| time.as_secs_f64()))
            .with("fit_seconds", elapsed.as_secs_f64());
        Ok(Fitted { status: model.status(), has_learnt, model, summary })
    };
    let Fit { model, report } = match pretrained {
        Some(pretrained) if method == Method::Svm => {
            let c = args.c.unwrap_or(Transfer::default().c);
            let transfer = Transfer { c, probability: args.probability, seed, oversight };
            let Fit { model, report } = transfer.fit(pretrained, examples)?;
            let summary = Summary::of("status", model.status())
                .with("duality_gap", report.certificate.duality_gap)
                .with("kkt_violation", report.certificate.kkt_violation)
                .with("support_vectors", model.svm().map(|svm| svm.support().len()));
            let has_learnt = model
                .svm()
                .is_some_and(|svm| svm.pairs().all(|pair| !pair.coefficients().is_empty()));
            return fitted(model, has_learnt, summary, report.elapsed);
        }
        Some(pretrained) => training.fine_tune(pretrained, examples)?,
        None => training.from_scratch(architecture, args.size, examples)?,
    };
    fitted(model, report.has_learnt(), network_summary(&report), report.elapsed)
}
