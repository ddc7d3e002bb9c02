use mercer_pipeline::{EncodedExamples, Evaluation, Pipeline, Task};
use mercer_report::{Report, Rows};

use crate::args::EvaluateArgs;
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::{DataFiles, load_model};
use crate::page::name_of;

pub(crate) fn run(args: &EvaluateArgs, console: &Console) -> Result<Exit, Error> {
    let mut files =
        DataFiles::new(&args.data, &args.format).labels("--labels", args.labels.as_deref());
    args.page.check(&args.model, &files.paths())?;
    let pipeline = args.decision.apply(load_model(&args.model, console)?)?;
    let examples = files.encode_examples(pipeline.encoder(), console)?;
    let evaluation = score(&pipeline, &examples, console).map_err(|error| files.explain(error))?;
    let threshold = pipeline.threshold();
    console.print(&evaluation.summary().with_some("threshold", threshold))?;
    evaluation.warning(evaluation.fairest_metric()).into_iter().for_each(|it| console.warn(it));
    let (title, rows) = (name_of(&args.model), Rows::Given(name_of(&args.data)));
    let report = Report::new(&title, &pipeline).scored(rows, &evaluation, Some(&examples));
    args.page.write(&report, console)?;
    Ok(Exit::Success)
}

pub(super) fn score(
    pipeline: &Pipeline,
    examples: &EncodedExamples,
    console: &Console,
) -> Result<Evaluation, mercer_pipeline::Error> {
    let progress = console.progress("predicting");
    let evaluation = pipeline.evaluate(examples)?;
    drop(progress);
    let (unknown, rows) = (evaluation.unknown(), evaluation.outcomes().rows());
    if unknown > 0 {
        let which = match evaluation.task() {
            Task::OneClass => "other than 1 (inlier) and -1 (outlier)",
            _ => "that training never saw",
        };
        console.warn(format_args!(
            "{unknown} of {rows} rows have a label {which}, and count as wrong"
        ));
    }
    Ok(evaluation)
}
