use std::io::{self, BufWriter, Write};

use mercer_pipeline::{Encoded, Pipeline, Predictions, Task};

use crate::args::PredictArgs;
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::{DataFiles, load_model};
use crate::text::exact;
use crate::{interrupt, output};

pub(crate) fn run(args: &PredictArgs, console: &Console) -> Result<Exit, Error> {
    let path = args.output.as_deref().filter(|&path| !output::is_stdout(path));
    if let Some(path) = path {
        output::check(path, &[&args.model, &args.data])?;
    }
    let pipeline = load_model(&args.model, console)?;
    if args.scores && pipeline.encoder().task() == Task::Regress {
        return Err(mercer_pipeline::Error::NoScores.into());
    } else if args.probability && !pipeline.has_probabilities() {
        return Err(mercer_pipeline::Error::NoProbabilities.into());
    }
    let mut files = DataFiles::new(&args.data);
    let features = files.encode_features(pipeline.encoder(), args.numbering, console)?;
    let progress = console.progress("predicting");
    let predicted = match args.probability {
        true => pipeline
            .probabilities(&features)
            .map(|(labels, all)| (labels, Extra::Probabilities(all))),
        false => {
            let extra = if args.scores { Extra::Scores } else { Extra::None };
            pipeline.predict(&features).map(|predictions| (predictions, extra))
        }
    };
    let (predictions, extra) = predicted.map_err(|error| files.explain(error))?;
    drop(progress);
    if args.probability && !console.json {
        console.note(format_args!("probabilities of: {}", pipeline.classes().join(" ")));
    }

    let table = Table { pipeline: &pipeline, features, predictions, extra };
    let write = |sink: &mut dyn Write| {
        if console.json { table.write_json(sink) } else { table.write_lines(sink) }
    };
    match path {
        Some(path) => interrupt::deferred(|| mercer_store::write_atomically(path, write)).map_err(
            |error| {
                if interrupt::is_requested() {
                    Error::Interrupted
                } else {
                    output::cannot_write(path, error)
                }
            },
        )?,
        None => {
            let mut sink = BufWriter::new(io::stdout().lock());
            write(&mut sink).and_then(|()| sink.flush()).map_err(Error::Stdout)?;
        }
    }
    Ok(Exit::Success)
}

struct Table<'a> {
    pipeline: &'a Pipeline,
    features: Encoded,
    predictions: Predictions<'a>,
    extra: Extra,
}

/// The numbers that follow each prediction.
enum Extra {
    None,
    Scores,
    Probabilities(Vec<f64>),
}

impl Table<'_> {
    fn write_lines(&self, sink: &mut dyn Write) -> io::Result<()> {
        self.for_each_row(|row, extras| {
            match &self.predictions {
                Predictions::Classes(labels) => write!(sink, "{}", labels[row])?,
                Predictions::Numbers(numbers) => write!(sink, "{}", exact(numbers[row]))?,
            }
            extras.iter().try_for_each(|&extra| write!(sink, "\t{}", exact(extra)))?;
            writeln!(sink)
        })
    }

    fn write_json(&self, sink: &mut dyn Write) -> io::Result<()> {
        write!(sink, "{{\"predictions\":")?;
        match &self.predictions {
            Predictions::Classes(labels) => serde_json::to_writer(&mut *sink, labels)?,
            Predictions::Numbers(numbers) => serde_json::to_writer(&mut *sink, numbers)?,
        }
        match self.extra {
            Extra::None => return writeln!(sink, "}}"),
            Extra::Scores => write!(sink, ",\"scores\":[")?,
            Extra::Probabilities(_) => {
                let classes = serde_json::json!(self.pipeline.classes());
                write!(sink, ",\"classes\":{classes},\"probabilities\":[")?;
            }
        }
        self.for_each_row(|row, extras| {
            sink.write_all(if row == 0 { b"" } else { b"," })?;
            Ok(serde_json::to_writer(&mut *sink, extras)?)
        })?;
        writeln!(sink, "]}}")
    }

    /// Visits each row with its extras. Scores come a batch at a time: a hundred classes have
    /// thousands a row.
    fn for_each_row(
        &self,
        mut visit: impl FnMut(usize, &[f64]) -> io::Result<()>,
    ) -> io::Result<()> {
        const BATCH_SCORES: usize = 1 << 21;
        const BATCH_ROWS: usize = 2048;
        let width = match self.extra {
            Extra::None => 0,
            Extra::Scores => self.pipeline.decision_count(),
            Extra::Probabilities(_) => self.pipeline.classes().len(),
        };
        let (rows, step) =
            (self.features.rows(), (BATCH_SCORES / width.max(1)).clamp(1, BATCH_ROWS));
        for start in (0..rows).step_by(step) {
            if interrupt::is_requested() {
                return Err(io::Error::other("interrupted"));
            }
            let batch: Vec<_> = (start..rows.min(start + step)).collect();
            let extras: &[f64] = match &self.extra {
                Extra::None => &[],
                Extra::Scores => &self
                    .pipeline
                    .scores(&self.features.select(&batch))
                    .map_err(io::Error::other)?,
                Extra::Probabilities(all) => &all[start * width..],
            };
            batch
                .iter()
                .try_for_each(|&row| visit(row, &extras[(row - start) * width..][..width]))?;
        }
        Ok(())
    }
}
