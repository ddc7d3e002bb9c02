//! The three forms of `predict`'s output. Each is written a batch at a time.

use std::io::{self, BufWriter, Seek, Write};

use mercer_pipeline::Pipeline;
use mercer_table::Table;
use tempfile::SpooledTempFile;

use super::batch::{Batch, Extra, Prediction};
use crate::error::Error;
use crate::spreadsheet::{self, as_text};
use crate::text::exact;

pub(super) trait BatchWriter {
    /// Writes a batch, whose cells are in `table` if the input is one.
    fn add(&mut self, batch: &Batch<'_>, table: Option<&Table>) -> Result<(), Error>;

    fn finish(&mut self) -> io::Result<()>;
}

/// One prediction a line, and any numbers after tabs.
pub(super) struct Lines<'a>(pub(super) &'a mut dyn Write);

impl BatchWriter for Lines<'_> {
    fn add(&mut self, batch: &Batch<'_>, _: Option<&Table>) -> Result<(), Error> {
        batch.for_each_row(|_, prediction, extras| {
            match prediction {
                Prediction::Class(label) if extras.is_empty() => write!(self.0, "{label}")?,
                Prediction::Class(label) => write!(self.0, "{}", as_text(label))?,
                Prediction::Number(number) => write!(self.0, "{}", exact(number))?,
            }
            extras.iter().try_for_each(|&extra| write!(self.0, "\t{}", exact(extra)))?;
            writeln!(self.0)
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) struct Csv<'a> {
    pub(super) writer: spreadsheet::Writer<'a>,
    pub(super) keep: &'a [String],
    /// Those of the extra numbers, while a header is yet to be written.
    pub(super) headings: Option<Vec<String>>,
}

impl BatchWriter for Csv<'_> {
    fn add(&mut self, batch: &Batch<'_>, table: Option<&Table>) -> Result<(), Error> {
        if table.is_none() && !self.keep.is_empty() {
            return Err(Error::Usage("--keep needs a table".into()));
        }
        let none = Table::default();
        let table = table.unwrap_or(&none);
        let kept = table.find_all(self.keep).map_err(mercer_pipeline::Error::from)?;
        if let Some(headings) = self.headings.take() {
            let names = kept.iter().map(|&at| table.names()[at].clone());
            self.writer.write(names.chain(["prediction".into()]).chain(headings))?;
        }
        batch.for_each_row(|row, prediction, extras| {
            let prediction = match prediction {
                Prediction::Class(label) => label.into(),
                Prediction::Number(number) => exact(number),
            };
            let cells = kept.iter().map(|&at| table.columns()[at].get(row).into());
            self.writer.write(cells.chain([prediction]).chain(extras.iter().copied().map(exact)))
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// One object. Its list of extra numbers follows that of the predictions, so it waits on the disk.
pub(super) struct Json<'a> {
    sink: &'a mut dyn Write,
    /// What opens that list, if there is one.
    opening: Option<String>,
    extras: BufWriter<SpooledTempFile>,
    is_empty: bool,
}

impl<'a> Json<'a> {
    const START: &'static str = "{\"predictions\":[";

    pub(super) fn new(sink: &'a mut dyn Write, pipeline: &Pipeline, extra: Extra) -> Self {
        let classes = serde_json::json!(pipeline.classes());
        let opening = match extra {
            Extra::None => None,
            Extra::Scores => Some("],\"scores\":[".into()),
            Extra::Interval(_) => Some("],\"intervals\":[".into()),
            Extra::Probabilities => Some(format!("],\"classes\":{classes},\"probabilities\":[")),
        };
        let extras = BufWriter::new(SpooledTempFile::new(16 << 20));
        Self { sink, opening, extras, is_empty: true }
    }
}

impl BatchWriter for Json<'_> {
    fn add(&mut self, batch: &Batch<'_>, _: Option<&Table>) -> Result<(), Error> {
        batch.for_each_row(|_, prediction, extras| {
            let is_first = std::mem::take(&mut self.is_empty);
            write!(self.sink, "{}", if is_first { Self::START } else { "," })?;
            serde_json::to_writer(&mut *self.sink, &prediction)?;
            if self.opening.is_some() {
                write!(self.extras, "{}", if is_first { "" } else { "," })?;
                serde_json::to_writer(&mut self.extras, extras)?;
            }
            Ok(())
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        write!(self.sink, "{}", if self.is_empty { Self::START } else { "" })?;
        if let Some(opening) = &self.opening {
            write!(self.sink, "{opening}")?;
            self.extras.rewind()?;
            io::copy(self.extras.get_mut(), self.sink)?;
        }
        writeln!(self.sink, "]}}")?;
        self.sink.flush()
    }
}
