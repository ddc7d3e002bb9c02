//! Reads rows to predict. A table streams, so its size does not matter.

use mercer_io::{Opened, name_of};
use mercer_pipeline::{Encoded, Encoder};
use mercer_table::Table;

use super::{DataFiles, open, table};
use crate::console::Console;
use crate::error::Error;

impl DataFiles<'_> {
    /// Visits the features a batch at a time, with their cells if the file
    /// is a table. Other files come as one batch.
    pub(crate) fn for_each_batch(
        &mut self,
        encoder: &Encoder,
        console: &Console,
        mut visit: impl FnMut(Encoded<'_>, Option<&Table>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        const BATCH_CELLS: usize = 1 << 19;
        let explained = |files: &Self, error| match error {
            Error::Pipeline(error) => files.explain(error),
            other => other,
        };
        let dialect = table::dialect_for(encoder, self.format);
        let mut reader = match open(self.data, &dialect, console)? {
            Opened::Table(reader) => reader,
            Opened::Matrix(dataset) => {
                let features = self.features(dataset).0;
                let encoder = self.aligning(encoder, &features, console);
                let features = encoder.encode(features).map_err(|error| self.explain(error))?;
                return visit(features, None).map_err(|error| explained(self, error));
            }
        };
        let rows =
            (BATCH_CELLS / reader.width().max(encoder.class_names().len())).clamp(1, 1 << 15);
        let (name, mut table) = (name_of(self.data), reader.read_batch(rows)?);
        let mut schema = table::schema(encoder, &table, &self.format.conventions(), &name, console)
            .map_err(|error| self.explain(error))?;
        loop {
            self.places = table.places.clone();
            let typed = schema.features(&table).map_err(|error| self.explain(error))?;
            let features = encoder.encode(typed.into()).map_err(|error| self.explain(error))?;
            visit(features, Some(&table)).map_err(|error| explained(self, error))?;
            table = reader.read_batch(rows)?;
            if table.rows() == 0 {
                break;
            }
        }
        table::tell_skipped(&reader, &name, console);
        table::warn_of_new_values(&schema, &name, console);
        Ok(())
    }
}
