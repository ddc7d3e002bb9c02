use std::time::Instant;

use mercer_pipeline::{EncodedExamples, Evaluation, Facts, Pipeline, Task};

use crate::args::EvaluateArgs;
use crate::console::Console;
use crate::error::{Error, Exit};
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
    let facts = match evaluation {
        Evaluation::Classes { rows, accuracy, log_loss, unknown } => {
            if unknown > 0 {
                let which = match pipeline.encoder().task() {
                    Task::OneClass => "other than 1 (inside) and -1 (outside)",
                    _ => "that training never saw",
                };
                console.warn(format_args!(
                    "{unknown} of {rows} rows have a label {which}, and count as wrong"
                ));
            }
            Facts::of("test_rows", rows).with("accuracy", accuracy).with_some("log_loss", log_loss)
        }
        Evaluation::Numbers { rows, mse, r2 } => {
            Facts::of("test_rows", rows).with("mse", mse).with("r2", r2)
        }
    };
    Ok(facts.with("predict_seconds", elapsed.as_secs_f64()))
}
