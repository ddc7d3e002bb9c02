//! `train`, and `tune`, which is the same with a search before the fit.

mod announce;
mod scores;
mod search;
mod status;

use std::sync::Arc;
use std::time::Instant;

use mercer_monitor::{Limits, Oversight, Status};
use mercer_pipeline::{TrainingSet, Tuner, Tuning};
use mercer_report::{Report, Rows, Trace};

pub(super) use self::announce::column_summary;
use self::announce::{announce, forecast};
use self::scores::{Scores, suggest_threshold};
use super::evaluate::score;
use super::fitting::{Fitted, Fitting};
use crate::args::TrainArgs;
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::{DataFiles, check_one_stdin};
use crate::watcher::Watcher;
use crate::{interrupt, page};

pub(crate) fn run(
    args: &TrainArgs,
    tuner: Option<Tuner>,
    console: &Console,
) -> Result<Exit, Error> {
    let mut files =
        DataFiles::new(&args.data, &args.format).labels("--labels", args.labels.as_deref());
    files.weights = args.weights.as_deref();
    let test_files = (args.test.as_deref()).map(|data| {
        DataFiles::new(data, &args.format).labels("--test-labels", args.test_labels.as_deref())
    });
    let inputs =
        [files.paths(), test_files.as_ref().map(DataFiles::paths).unwrap_or_default()].concat();
    let (mut settings, mut limits) = (args.settings(), Limits::from(args.limits));
    tuner.map_or_else(|| settings.check(), |tuner| tuner.check(&settings))?;
    check_one_stdin(&inputs)?;
    let fitting = Fitting::new(args.output.as_deref(), &args.data, inputs.clone(), console)?;
    args.page.check(&fitting.path, &inputs)?;

    // All that can be wrong with the data comes to light before the first fit.
    let kind = |is_table| match (tuner, args.model) {
        (Some(tuner), None) => tuner.kind_for(&settings, is_table),
        _ => settings.model,
    };
    let keeps_time = kind(true).cross_validates();
    let data = files.read_training(&args.columns, keeps_time, settings.task, console)?;
    settings.model = kind(matches!(data.features, mercer_pipeline::Features::Table(_)));
    // Such a model needs neither a search nor further folds.
    let (mut tuner, mut folds) = (tuner, args.folds);
    if settings.model.cross_validates() {
        settings.options.metric = tuner.take().and_then(|tuner| tuner.metric);
        settings.options.folds = folds.take();
    }
    let explain = |error| files.explain(error);
    let training_set = TrainingSet::new(&settings, data).map_err(explain)?;
    let training_set = training_set.oversight(Oversight { limits, observer: None });
    let mut for_folds = (tuner.is_some() || folds.is_some()).then(|| training_set.clone());
    let planning = settings
        .options
        .learn_scales
        .then(|| (Instant::now(), console.progress("learning scales")));
    let mut plan = training_set.into_plan().map_err(explain)?;
    limits = planning.map_or(limits, |(start, _)| limits.after(start.elapsed()));
    announce(&plan, &settings, tuner.is_some(), console);
    let test =
        test_files.map(|mut files| files.encode_examples(plan.encoder(), console)).transpose()?;

    forecast(&plan, &settings, for_folds.is_some(), limits, console);

    let mut tuning = None;
    if let (Some(tuner), Some(training_set)) = (&tuner, &mut for_folds) {
        let found =
            search::run(training_set, &mut plan, tuner, limits, console).map_err(explain)?;
        limits = limits.after_search(found.elapsed);
        tuning = Some(found);
    }

    let (trace, start) = (Arc::new(Trace::default()), Instant::now());
    let fit = |bar| {
        let watcher = Watcher {
            criterion: settings.model.info.criterion,
            trace: args.page.is_wanted().then(|| trace.clone()),
            ..Watcher::new(bar)
        };
        let pipeline = plan.fit(limits, Some(Arc::new(watcher))).map_err(explain)?;
        let status = pipeline.training().expect("it was trained here").status;
        if let Some(warning) = status::warning(status, &settings) {
            console.warn(warning);
        }
        let (summary, has_learnt) = (pipeline.summary(), pipeline.has_learnt());
        Ok(Fitted { model: pipeline, status, has_learnt, summary })
    };
    let Fitted { model: pipeline, status, mut summary, .. } =
        fitting.run(fit, |pipeline, path| pipeline.save(path))?;

    if console.json {
        summary =
            summary.and(column_summary(plan.encoder())).with_some("skipped_rows", files.skipped);
    }
    summary = tuning.iter().fold(summary, |rest, found| search::summary(found, console).and(rest));
    let mut is_whole =
        status.is_success() && tuning.as_ref().is_none_or(|found| found.stopped.is_none());

    if interrupt::is_requested() || status == Status::Infeasible {
        console.print(&summary)?;
        if args.page.is_wanted() {
            console.warn("there are no scores, so the report was not written");
        }
    } else {
        let mut scores = Scores::default();
        let test = args.test.as_deref().map(|file| Rows::Test(page::name_of(file))).zip(test);
        for (rows, examples) in test.into_iter().chain(Some(Rows::HeldOut).zip(plan.held_out())) {
            scores.0.push((rows, score(&pipeline, &examples, console)?, Some(examples)));
        }
        if let Some(own) = pipeline.out_of_fold() {
            scores.0.push((
                Rows::CrossValidated { folds: own.folds },
                own.evaluation.clone(),
                None,
            ));
        }
        // A search has its score already. Only a page needs the predictions behind it.
        let page_lacks_scores = args.page.is_wanted() && scores.0.is_empty();
        let folds = tuner.map_or(folds, |tuner| page_lacks_scores.then_some(tuner.folds));
        if let (Some(folds), Some(training_set)) = (folds, &for_folds) {
            is_whole &= scores
                .cross_validate(training_set, folds, limits.after(start.elapsed()), console)
                .map_err(explain)?;
        }
        let own_metric = settings.options.metric_for(plan.encoder().task());
        let metric = tuning.as_ref().map_or(own_metric, |found| found.metric);
        if let Some(own) = pipeline.out_of_fold().filter(|_| console.json) {
            summary = summary.with("metric", metric.name()).with("folds", own.folds);
            summary = summary.with("cv_score", own.evaluation.score(metric));
        }
        console.print(&scores.summary(metric, console).and(summary))?;
        let warning = match scores.0.first() {
            Some((_, evaluation, _)) => evaluation.warning(metric),
            None => tuning.as_ref().and_then(Tuning::warning),
        };
        warning.into_iter().for_each(|warning| console.warn(warning));
        suggest_threshold(&pipeline, metric, console);

        let title = page::name_of(&args.data);
        let report = scores.shown_in(Report::new(&title, &pipeline).trained_on(plan.examples()));
        let report = tuning.iter().fold(report, Report::search);
        args.page.write(&report.trace(&trace).seed(settings.seed), console)?;
    }
    Ok(Exit::after_fit(is_whole))
}
