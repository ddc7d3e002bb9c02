//! Says what was chosen from the data, while there is still time to stop and choose otherwise.

use std::time::Duration;

use indicatif::HumanDuration;
use mercer_data::Affine;
use mercer_monitor::Limits;
use mercer_pipeline::{Encoder, Plan, Settings, Source, StandardKernel, Summary, Task};
use serde_json::Map;

use crate::console::Console;
use crate::text::number;

pub(super) fn announce(plan: &Plan, settings: &Settings, is_tuned: bool, console: &Console) {
    let encoder = plan.encoder();
    list_columns(&encoder.sources(), console);
    if let Some(merges) = encoder.merged_classes() {
        console.note(format_args!("classes: {merges}"));
    }
    if let Some(task_reason) = plan.task_reason() {
        let classes = encoder.class_names().len();
        let task = match encoder.task() {
            Task::Classify => format!("classification into {classes} classes"),
            other => other.to_string(),
        };
        console.note(format_args!("task: {task}, as {task_reason} (--task overrides)"));
    }
    if settings.scaling == mercer_data::Scaling::Auto && !settings.model.cross_validates() {
        let target =
            if encoder.target_scaling() == Affine::IDENTITY { "" } else { "; target standardised" };
        console.note(format_args!("scaling: {}{target} (--scale overrides)", encoder.scaling()));
    }
    if let Some(
        StandardKernel::Rbf { gamma }
        | StandardKernel::Laplace { gamma }
        | StandardKernel::Matern { gamma }
        | StandardKernel::Polynomial { gamma, .. }
        | StandardKernel::Sigmoid { gamma, .. },
    ) = plan.kernel()
        && settings.options.gamma.is_none()
        && !settings.options.learn_scales
        && !is_tuned
    {
        console
            .note(format_args!("gamma: {}, from the data (--gamma overrides)", number(gamma, 6)));
    }
    plan.warnings().into_iter().for_each(|warning| console.warn(warning));
    for flag in settings.unused_options(encoder.task()) {
        console.warn(format_args!("--{flag} has no effect with this kernel and task"));
    }
}

/// Says how long a model that plans its work will take, and warns of any other that will be slow.
pub(super) fn forecast(
    plan: &Plan,
    settings: &Settings,
    has_folds: bool,
    limits: Limits,
    console: &Console,
) {
    let Some(time) = (!console.quiet).then(|| plan.forecast(limits)).flatten() else { return };
    if !settings.model.cross_validates() {
        let has_quicker = plan.encoder().task() != Task::OneClass;
        let warning = slow_fit_warning(time, has_folds, has_quicker);
        return warning.into_iter().for_each(|warning| console.warn(warning));
    }
    let time = HumanDuration(time.min(limits.time.unwrap_or(time)).max(Duration::from_secs(1)));
    let name = settings.model.info.name;
    console.note(format_args!("model: {name}, in about {time} (--model overrides)"));
}

fn slow_fit_warning(fit: Duration, has_folds: bool, has_quicker: bool) -> Option<String> {
    const SLOW: Duration = Duration::from_secs(60);
    let (whole, which) = if has_folds { (5 * fit, "each of its fits") } else { (fit, "it") };
    let advice = match has_quicker {
        true => {
            "--model nystrom takes time linear in the rows, as does `mercer tune` on a table with no --model"
        }
        false => "--time-limit bounds it",
    };
    (whole >= SLOW).then(|| format!(
        "an exact SVM's time grows as the square of the rows, and by a sample {which} will take about {}; {advice}",
        HumanDuration(fit)
    ))
}

fn list_columns(sources: &[Source], console: &Console) {
    /// In a wider table, neighbours that were treated alike share a line.
    const LISTED_SINGLY: usize = 40;
    let is_alike =
        |a: &Source, b: &Source| sources.len() > LISTED_SINGLY && a.description == b.description;
    let line = |run: &[Source]| match run {
        [first, .., last] => (format!("{} … {}", first.name, last.name), first.description.clone()),
        _ => (run[0].name.clone(), run[0].description.clone()),
    };
    let lines: Vec<_> = sources.chunk_by(is_alike).map(line).collect();
    let Some(width) = lines.iter().map(|line| line.0.chars().count().min(30)).max() else { return };
    console.note("columns (--numeric, --categorical, --text and --ignore override):");
    for (name, description) in lines {
        console.note(format_args!("  {name:width$}  {description}"));
    }
}

/// What was made of each column of a table.
pub(crate) fn column_summary(encoder: &Encoder) -> Summary {
    let entry = |source: Source| (source.name, source.description.into());
    let columns = Map::from_iter(encoder.sources().into_iter().map(entry));
    Summary::default().with_some("columns", Some(columns).filter(|columns| !columns.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_minutes_of_work_earn_a_warning() {
        let warning =
            |seconds, has_folds| slow_fit_warning(Duration::from_secs(seconds), has_folds, true);
        assert!(warning(30, false).is_none() && warning(5, true).is_none());
        assert!(warning(30, true).unwrap().contains("each of its fits will take about 30 seconds"));
        assert!(warning(300, false).unwrap().contains("about 5 minutes; --model nystrom"));
    }
}
