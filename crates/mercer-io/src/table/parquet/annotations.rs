//! What Arrow and pandas note in a file's metadata, because Parquet's own types cannot say it.

use std::collections::HashMap;

use base64::Engine;
use mercer_table::TimeUnit;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::{self, ReadAsRoot};
use polars_arrow_format::ipc::{self, FieldRef, MessageHeaderRef, MessageRef, TypeRef};
use serde_json::Value as Json;

use super::value_type::ValueType;

pub(super) struct Annotations {
    /// For each top-level field, the type of each of its leaves, where only Arrow has it.
    types: HashMap<String, Vec<Option<ValueType>>>,
    pandas: Json,
    /// Where each field is among the columns of pandas.
    columns: HashMap<String, usize>,
}

impl Annotations {
    pub(super) fn of(file: &FileMetaData) -> Result<Self> {
        let entry =
            |key| file.key_value_metadata()?.iter().find(|it| it.key == key)?.value.as_ref();
        let broken = || ParquetError::General("its Arrow schema cannot be decoded".into());
        let types = entry("ARROW:schema").map(|schema| arrow_types(schema).ok_or_else(broken));
        let types = types.transpose()?.unwrap_or_default();
        let pandas = entry("pandas").and_then(|json| serde_json::from_str(json).ok());
        let pandas: Json = pandas.unwrap_or_default();
        let columns = pandas["columns"].as_array().into_iter().flatten();
        let names = columns.map(|it| it["field_name"].as_str().unwrap_or_default().into());
        Ok(Self { types, columns: names.zip(0..).collect(), pandas })
    }

    /// The type of the leaf at `position` in `field`, if Parquet lacks it.
    pub(super) fn arrow_type(&self, field: &str, position: usize) -> Option<ValueType> {
        *self.types.get(field)?.get(position)?
    }

    /// Whether the `field`'s pandas or NumPy type starts with `name`.
    pub(super) fn has_dtype(&self, field: &str, name: &str) -> bool {
        let dtype = |key| self.pandas["columns"][*self.columns.get(field)?][key].as_str();
        ["pandas_type", "numpy_type"].into_iter().flat_map(dtype).any(|it| it.starts_with(name))
    }

    pub(super) fn is_index(&self, field: &str) -> bool {
        self.pandas["index_columns"].as_array().into_iter().flatten().any(|name| name == field)
    }
}

/// `schema` is an Arrow IPC message in base64, after its length and any continuation mark.
fn arrow_types(schema: &str) -> Option<HashMap<String, Vec<Option<ValueType>>>> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(schema).ok()?;
    let message = bytes.strip_prefix(&[0xff; 4]).unwrap_or(&bytes).get(4..)?;
    let header = MessageRef::read_as_root(message).ok()?.header().ok()??;
    let MessageHeaderRef::Schema(schema) = header else { return None };
    // Fields can share their children, so a small schema can have any number of leaves.
    let mut budget = message.len();
    let of_field = |field: planus::Result<FieldRef<'_>>| {
        let (field, mut types) = (field.ok()?, Vec::new());
        let mut pending = vec![field];
        while let Some(field) = pending.pop() {
            let children = field.children().ok()?.into_iter().flatten();
            let children = children.collect::<planus::Result<Vec<_>>>().ok()?;
            budget = budget.checked_sub(children.len())?;
            if children.is_empty() {
                types.push(arrow_type(field));
            }
            pending.extend(children.into_iter().rev());
        }
        Some((field.name().ok()?.unwrap_or_default().into(), types))
    };
    schema.fields().ok()?.into_iter().flatten().map(of_field).collect()
}

fn arrow_type(field: FieldRef<'_>) -> Option<ValueType> {
    match field.type_().ok()?? {
        TypeRef::Int(it) if it.bit_width().ok()? == 128 => {
            Some(if it.is_signed().ok()? { ValueType::Signed128 } else { ValueType::Unsigned128 })
        }
        TypeRef::Duration(it) => Some(ValueType::Duration(match it.unit().ok()? {
            ipc::TimeUnit::Second => TimeUnit::Second,
            ipc::TimeUnit::Millisecond => TimeUnit::Millisecond,
            ipc::TimeUnit::Microsecond => TimeUnit::Microsecond,
            ipc::TimeUnit::Nanosecond => TimeUnit::Nanosecond,
        })),
        _ => None,
    }
}
