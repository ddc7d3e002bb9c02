mod batch;
mod writer;

use mercer_pipeline::Task;

use self::batch::{Batch, Extra};
use self::writer::{BatchWriter, Csv, Json, Lines};
use crate::args::PredictArgs;
use crate::console::Console;
use crate::destination::{Destination, row_formats};
use crate::error::{Error, Exit};
use crate::file_format::FileFormat;
use crate::input::{DataFiles, load_model};
use crate::spreadsheet;

pub(crate) fn run(args: &PredictArgs, console: &Console) -> Result<Exit, Error> {
    let has_header = args.csv || !args.keep.is_empty();
    if console.json && has_header {
        let cause = "--keep and --csv write CSV, so they cannot go with --json";
        return Err(Error::Usage(cause.into()));
    }
    let formats =
        if has_header { &[FileFormat::Csv, FileFormat::Tsv] } else { row_formats(console) };
    let destination = Destination::of(args.output.as_deref(), &[&args.model, &args.data], formats)?;
    let pipeline = args.decision.apply(load_model(&args.model, console)?)?;
    if args.scores && pipeline.encoder().task() == Task::Regress {
        return Err(mercer_pipeline::Error::NoScores.into());
    } else if args.probability && !pipeline.has_probabilities() {
        return Err(mercer_pipeline::Error::NoProbabilities.into());
    }
    let extra = match (args.scores, args.probability, args.interval) {
        (true, ..) => Extra::Scores,
        (_, true, _) => Extra::Probabilities,
        (.., Some(coverage)) => {
            pipeline.intervals(&[], coverage).map(|_| Extra::Interval(coverage))?
        }
        _ => Extra::None,
    };
    if args.probability && !console.json && !has_header {
        console.note(format_args!("probabilities of: {}", pipeline.classes().join(" ")));
    }
    let headings = has_header.then(|| extra.headings(&pipeline));
    destination.write(|sink| {
        let mut writer: Box<dyn BatchWriter> = match destination.format {
            FileFormat::Json => Box::new(Json::new(sink, &pipeline, extra)),
            FileFormat::Tsv if !has_header => Box::new(Lines(sink)),
            _ => {
                let writer = spreadsheet::Writer::new(sink, destination.separator());
                Box::new(Csv { writer, keep: &args.keep, headings })
            }
        };
        let mut files = DataFiles::new(&args.data, &args.format);
        files.for_each_batch(pipeline.encoder(), console, |features, table| {
            let progress = console.progress("predicting");
            let batch = Batch::new(&pipeline, features, extra)?;
            drop(progress);
            writer.add(&batch, table)
        })?;
        Ok::<_, Error>(writer.finish()?)
    })?;
    Ok(Exit::Success)
}
