//! What Arrow and pandas note in a file's metadata, because Parquet's own types cannot say it.

use std::collections::HashMap;

use base64::Engine;
use mercer_table::TimeUnit;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::{self, ReadAsRoot};
use polars_arrow_format::ipc::{self, FieldRef, MessageHeaderRef, MessageRef, TypeRef};

pub(super) struct Annotations {
    /// For each top-level field, the unit of each of its leaves that is a duration.
    durations: HashMap<String, Vec<Option<TimeUnit>>>,
    pandas: serde_json::Value,
}

impl Annotations {
    pub(super) fn of(file: &FileMetaData) -> Result<Self> {
        let entry =
            |key| file.key_value_metadata()?.iter().find(|it| it.key == key)?.value.as_ref();
        let broken = || ParquetError::General("its Arrow schema cannot be decoded".into());
        let durations = entry("ARROW:schema").map(|schema| durations(schema).ok_or_else(broken));
        let pandas = entry("pandas").and_then(|json| serde_json::from_str(json).ok());
        Ok(Self {
            durations: durations.transpose()?.unwrap_or_default(),
            pandas: pandas.unwrap_or_default(),
        })
    }

    /// The unit of the leaf at `position` in `field`, if it is a duration.
    pub(super) fn duration(&self, field: &str, position: usize) -> Option<TimeUnit> {
        *self.durations.get(field)?.get(position)?
    }

    /// fastparquet stores such a column as times of day.
    pub(super) fn is_timedelta(&self, field: &str) -> bool {
        let mut columns = self.pandas["columns"].as_array().into_iter().flatten();
        let kind = columns.find(|it| it["field_name"] == field).map(|it| &it["numpy_type"]);
        kind.and_then(|kind| kind.as_str()).is_some_and(|kind| kind.starts_with("timedelta"))
    }

    pub(super) fn is_index(&self, field: &str) -> bool {
        self.pandas["index_columns"].as_array().into_iter().flatten().any(|name| name == field)
    }
}

/// `schema` is an Arrow IPC message in base64, after its length and any continuation mark.
fn durations(schema: &str) -> Option<HashMap<String, Vec<Option<TimeUnit>>>> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(schema).ok()?;
    let message = bytes.strip_prefix(&[0xff; 4]).unwrap_or(&bytes).get(4..)?;
    let header = MessageRef::read_as_root(message).ok()?.header().ok()??;
    let MessageHeaderRef::Schema(schema) = header else { return None };
    // Fields can share their children, so a small schema can have any number of leaves.
    let mut budget = message.len();
    let of_field = |field: planus::Result<FieldRef<'_>>| {
        let (field, mut units) = (field.ok()?, Vec::new());
        let mut pending = vec![field];
        while let Some(field) = pending.pop() {
            let children = field.children().ok()?.into_iter().flatten();
            let children = children.collect::<planus::Result<Vec<_>>>().ok()?;
            budget = budget.checked_sub(children.len())?;
            if children.is_empty() {
                units.push(duration_unit(field));
            }
            pending.extend(children.into_iter().rev());
        }
        Some((field.name().ok()?.unwrap_or_default().into(), units))
    };
    schema.fields().ok()?.into_iter().flatten().map(of_field).collect()
}

fn duration_unit(field: FieldRef<'_>) -> Option<TimeUnit> {
    let TypeRef::Duration(duration) = field.type_().ok()?? else { return None };
    Some(match duration.unit().ok()? {
        ipc::TimeUnit::Second => TimeUnit::Second,
        ipc::TimeUnit::Millisecond => TimeUnit::Millisecond,
        ipc::TimeUnit::Microsecond => TimeUnit::Microsecond,
        ipc::TimeUnit::Nanosecond => TimeUnit::Nanosecond,
    })
}
