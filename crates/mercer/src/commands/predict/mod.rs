mod answers;
mod sheet;

use std::io::Write;

use mercer_pipeline::{Pipeline, Task};

use self::answers::{Answers, Extra};
use self::sheet::{Csv, Json, Lines, Sheet};
use crate::args::PredictArgs;
use crate::console::Console;
use crate::destination::Destination;
use crate::error::{Error, Exit};
use crate::input::{DataFiles, load_model};

pub(crate) fn run(args: &PredictArgs, console: &Console) -> Result<Exit, Error> {
    let destination = Destination::new(args.output.as_deref(), &[&args.model, &args.data])?;
    if console.json && (args.csv || !args.keep.is_empty()) {
        return Err(Error::Usage(
            "--keep and --csv write CSV, so they cannot go with --json".into(),
        ));
    }
    let pipeline = load_model(&args.model, console)?;
    if args.scores && pipeline.encoder().task() == Task::Regress {
        return Err(mercer_pipeline::Error::NoScores.into());
    } else if args.probability && !pipeline.has_probabilities() {
        return Err(mercer_pipeline::Error::NoProbabilities.into());
    }
    destination.write(|sink| predict(&pipeline, args, sink, console))?;
    Ok(Exit::Success)
}

fn predict(
    pipeline: &Pipeline,
    args: &PredictArgs,
    sink: &mut dyn Write,
    console: &Console,
) -> Result<(), Error> {
    let extra = match (args.scores, args.probability) {
        (true, _) => Extra::Scores,
        (_, true) => Extra::Probabilities,
        _ => Extra::None,
    };
    let mut sheet: Box<dyn Sheet> = if console.json {
        Box::new(Json::new(sink, pipeline, extra))
    } else if args.csv || !args.keep.is_empty() {
        Box::new(Csv::new(sink, &args.keep, extra.headings(pipeline)))
    } else {
        if args.probability {
            console.note(format_args!("probabilities of: {}", pipeline.classes().join(" ")));
        }
        Box::new(Lines(sink))
    };
    DataFiles::new(&args.data, &args.format).for_each_batch(
        pipeline.encoder(),
        console,
        |features, table| {
            let progress = console.progress("predicting");
            let answers = Answers::new(pipeline, features, extra)?;
            drop(progress);
            sheet.add(&answers, table)
        },
    )?;
    Ok(sheet.finish()?)
}
