//! The top of the page: what the model is, how good, and what to beware of.

use maud::{Markup, html};
use mercer_data::metrics::mean;
use mercer_pipeline::{Criterion, Metric, Outcomes, Pipeline, Task};

use crate::Rows;
use crate::rows::Scored;
use crate::words::{capital, count, counted, name, number, percent, score};

pub(crate) fn summary(title: &str, pipeline: &Pipeline, scored: Option<&Scored<'_>>) -> Markup {
    html! {
        header {
            h1 { (title) }
            p { (what_it_is(pipeline)) }
            @if let Some(scored) = scored { p.verdict { (verdict(scored, pipeline.threshold().is_some())) } }
            @for caution in cautions(pipeline, scored) { p.caution { (caution) } }
        }
    }
}

fn what_it_is(pipeline: &Pipeline) -> String {
    let (kind, encoder) = (pipeline.kind().noun, pipeline.encoder());
    let target = encoder.columns().and_then(|table| table.target());
    let target = target.map_or(String::new(), |target| format!("“{}”, ", name(target)));
    let classes = count(encoder.class_names().len());
    let threshold = pipeline.threshold().map_or(String::new(), |threshold| {
        let positive = name(&encoder.class_names()[encoder.positive_class()]);
        format!(" It says “{positive}” from a probability of {}.", percent(threshold))
    });
    match encoder.task() {
        Task::Classify => {
            format!("{kind} that predicts {target}one of {classes} classes.{threshold}")
        }
        Task::Regress => format!("{kind} that predicts {target}a number."),
        Task::OneClass => format!("{kind} that tells ordinary rows (1) from outliers (-1)."),
    }
}

fn verdict(Scored { rows, evaluation, .. }: &Scored<'_>, has_threshold: bool) -> Markup {
    let outcomes = evaluation.outcomes();
    let is_one_class = evaluation.task() == Task::OneClass;
    let both =
        |metric| (score(metric, outcomes.score(metric)), score(metric, outcomes.baseline(metric)));
    html! {
        "On " (rows.counted(outcomes.rows()))
        @match outcomes {
            // With no outliers among them, there is nothing to be right about.
            Outcomes::Classes(classes) if is_one_class && classes.truth.iter().all(|&c| c == 1) => {
                " it takes " strong { (both(Metric::Accuracy).0) } " for ordinary."
            }
            // A threshold gives up accuracy on purpose.
            Outcomes::Classes(classes) if has_threshold => {
                " it finds " strong { (both(Metric::Recall).0) } " of the “"
                (name(&evaluation.class_names()[classes.positive])) "” rows, and is right "
                strong { (both(Metric::Precision).0) } " of the times that it says so."
            }
            Outcomes::Classes(classes) => {
                @let (model, baseline) = both(Metric::Accuracy);
                @let commonest = evaluation.class_names().get(classes.confusion().commonest());
                " it is right " strong { (model) } " of the time. Always answering “"
                (name(commonest.map_or("", String::as_str))) "” would be right " (baseline)
                " of the time."
                @if let (2, Some(recall)) = (classes.classes, outcomes.score(Metric::Recall)) {
                    " The model finds " strong { (percent(recall)) } " of the “"
                    (name(&evaluation.class_names()[classes.positive])) "” rows."
                }
            }
            Outcomes::Numbers { truth, .. } => {
                @let (model, baseline) = both(Metric::Mae);
                " it is off by " strong { (model) } " on average. Always answering their mean, "
                (number(mean(truth.iter().copied()).unwrap_or(0.0), 4)) ", would be off by "
                (baseline) "."
            }
        }
    }
}

fn cautions(pipeline: &Pipeline, scored: Option<&Scored<'_>>) -> Vec<String> {
    let mut cautions = Vec::new();
    if let Some(training) = pipeline.training().filter(|training| !training.status.is_success()) {
        cautions.push(match pipeline.kind().criterion {
            Criterion::Separation => "Training stopped with some of its rows still wrong.".into(),
            _ => format!("Training did not finish: its status is {}.", training.status),
        });
    }
    let Some(Scored { rows, evaluation, .. }) = scored else { return cautions };
    let (outcomes, unknown) = (evaluation.outcomes(), evaluation.unknown());
    if *rows == Rows::Training {
        cautions.push(rows.explanation());
    }
    if unknown > 0 {
        cautions.push(format!(
            "The model does not know the label of {} ({}). Such rows count as wrong.",
            counted(unknown, "row"),
            percent(unknown as f64 / outcomes.rows() as f64),
        ));
    }
    cautions.extend(evaluation.warning(evaluation.fairest_metric()).map(|it| capital(it) + "."));
    cautions
}
