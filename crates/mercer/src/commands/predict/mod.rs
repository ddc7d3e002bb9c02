mod batch;
mod writer;

use mercer_pipeline::{Pipeline, Task};

use self::batch::{Batch, Extra};
use self::writer::{BatchWriter, Csv, Json, Lines};
use crate::args::PredictArgs;
use crate::console::Console;
use crate::destination::{Destination, row_formats};
use crate::error::{Error, Exit};
use crate::file_format::FileFormat;
use crate::input::{DataFiles, load_model};

pub(crate) fn run(args: &PredictArgs, console: &Console) -> Result<Exit, Error> {
    let has_header = args.csv || !args.keep.is_empty();
    if console.json && has_header {
        return Err(Error::Usage(
            "--keep and --csv write CSV, so they cannot go with --json".into(),
        ));
    }
    let formats =
        if has_header { &[FileFormat::Csv, FileFormat::Tsv] } else { row_formats(console) };
    let destination = Destination::of(args.output.as_deref(), &[&args.model, &args.data], formats)?;
    let pipeline = load_model(&args.model, console)?;
    if args.scores && pipeline.encoder().task() == Task::Regress {
        return Err(mercer_pipeline::Error::NoScores.into());
    } else if args.probability && !pipeline.has_probabilities() {
        return Err(mercer_pipeline::Error::NoProbabilities.into());
    }
    let extra = match (args.scores, args.probability) {
        (true, _) => Extra::Scores,
        (_, true) => Extra::Probabilities,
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
            _ => Box::new(Csv::new(sink, destination.separator(), &args.keep, headings)),
        };
        predict(&pipeline, args, extra, &mut *writer, console)
    })?;
    Ok(Exit::Success)
}

fn predict(
    pipeline: &Pipeline,
    args: &PredictArgs,
    extra: Extra,
    writer: &mut dyn BatchWriter,
    console: &Console,
) -> Result<(), Error> {
    DataFiles::new(&args.data, &args.format).for_each_batch(
        pipeline.encoder(),
        console,
        |features, table| {
            let progress = console.progress("predicting");
            let batch = Batch::new(pipeline, features, extra)?;
            drop(progress);
            writer.add(&batch, table)
        },
    )?;
    Ok(writer.finish()?)
}
