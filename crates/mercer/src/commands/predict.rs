use std::io::{self, BufWriter, Write};
use std::path::Path;

use mercer_pipeline::{Encoded, Pipeline, Predictions, Task};

use crate::args::PredictArgs;
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::{DataFiles, load_model};
use crate::text::exact;
use crate::{interrupt, output};

pub(crate) fn run(args: &PredictArgs, console: &Console) -> Result<Exit, Error> {
    let path = args.output.as_deref().filter(|&path| path != Path::new("-"));
    if let Some(path) = path {
        output::check(path, &[&args.model, &args.data])?;
    }
    let pipeline = load_model(&args.model, console)?;
    if args.scores && pipeline.encoder().task() == Task::Regress {
        return Err(Error::Usage("--scores needs classes, and this model is a regression".into()));
    }
    let mut files = DataFiles::new(&args.data);
    let features = files.encode_features(pipeline.encoder(), args.numbering, console)?;
    let progress = console.progress("predicting");
    let predictions = pipeline.predict(&features).map_err(|error| files.explain(error))?;
    drop(progress);

    let table = Table { pipeline: &pipeline, features, predictions, with_scores: args.scores };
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
    with_scores: bool,
}

impl Table<'_> {
    fn write_lines(&self, sink: &mut dyn Write) -> io::Result<()> {
        self.for_each_row(|row, scores| {
            match &self.predictions {
                Predictions::Classes(labels) => write!(sink, "{}", labels[row])?,
                Predictions::Numbers(numbers) => write!(sink, "{}", exact(numbers[row]))?,
            }
            scores.iter().try_for_each(|&score| write!(sink, "\t{}", exact(score)))?;
            writeln!(sink)
        })
    }

    fn write_json(&self, sink: &mut dyn Write) -> io::Result<()> {
        write!(sink, "{{\"predictions\":")?;
        match &self.predictions {
            Predictions::Classes(labels) => serde_json::to_writer(&mut *sink, labels)?,
            Predictions::Numbers(numbers) => serde_json::to_writer(&mut *sink, numbers)?,
        }
        if self.with_scores {
            write!(sink, ",\"scores\":[")?;
            self.for_each_row(|row, scores| {
                sink.write_all(if row == 0 { b"" } else { b"," })?;
                Ok(serde_json::to_writer(&mut *sink, scores)?)
            })?;
            write!(sink, "]")?;
        }
        writeln!(sink, "}}")
    }

    /// Visits each row with its scores, which come a batch at a time: a hundred classes have
    /// thousands a row.
    fn for_each_row(
        &self,
        mut visit: impl FnMut(usize, &[f64]) -> io::Result<()>,
    ) -> io::Result<()> {
        const BATCH_SCORES: usize = 1 << 21;
        const BATCH_ROWS: usize = 2048;
        let pairs = if self.with_scores { self.pipeline.decisions().len() } else { 0 };
        let (rows, step) =
            (self.features.rows(), (BATCH_SCORES / pairs.max(1)).clamp(1, BATCH_ROWS));
        for start in (0..rows).step_by(step) {
            if interrupt::is_requested() {
                return Err(io::Error::other("interrupted"));
            }
            let batch: Vec<_> = (start..rows.min(start + step)).collect();
            let scores = match self.with_scores {
                true => {
                    self.pipeline.scores(&self.features.select(&batch)).map_err(io::Error::other)?
                }
                false => Vec::new(),
            };
            batch
                .iter()
                .try_for_each(|&row| visit(row, &scores[(row - start) * pairs..][..pairs]))?;
        }
        Ok(())
    }
}
