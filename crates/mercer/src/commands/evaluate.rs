use std::time::Instant;

use mercer_pipeline::{EncodedExamples, Evaluation, Pipeline};

use crate::args::EvaluateArgs;
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::facts::{self, Facts};
use crate::input::{DataFiles, load_model};

pub(crate) fn run(args: &EvaluateArgs, console: &Console) -> Result<Exit, Error> {
    let pipeline = load_model(&args.model, console)?;
    let mut files = DataFiles::new(&args.data).labels("--labels", args.labels.as_deref());
    let examples = files.encode_examples(pipeline.encoder(), args.numbering, console)?;
    console.print(&score(&pipeline, &examples, console).map_err(|error| files.explain(error))?)?;
    Ok(Exit::Success)
}

pub(super) fn score(
    pipeline: &Pipeline,
    examples: &EncodedExamples,
    console: &Console,
) -> Result<Facts, mercer_pipeline::Error> {
    let (progress, start) = (console.progress("predicting"), Instant::now());
    let evaluation = pipeline.evaluate(examples)?;
    let elapsed = start.elapsed();
    drop(progress);
    if let Evaluation::Classes { rows, unknown: unknown @ 1.., .. } = evaluation {
        console.warn(format_args!(
            "{unknown} of {rows} rows have a label that training never saw, and count as wrong"
        ));
    }
    Ok(facts::evaluation(evaluation, elapsed))
}
