//! A file's tree of types as a flat list of named fields.

use mercer_table::Origin;
use parquet::basic::{ConvertedType, LogicalType};
use parquet::errors::Result;
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::{ColumnDescriptor, Type};

use super::annotations::Annotations;
use super::value_type::ValueType;

pub(super) struct Field {
    /// That of a struct's member is `struct.member`.
    pub(super) name: String,
    /// Its place among the file's stored columns.
    pub(super) leaf: usize,
    pub(super) value_type: ValueType,
    /// Lists are [`Origin::Element`], whatever their lengths.
    pub(super) origin: Origin,
}

pub(super) fn fields(file: &FileMetaData) -> Result<Vec<Field>> {
    let (schema, annotations) = (file.schema_descr(), Annotations::of(file)?);
    let (mut fields, mut first_leaf) = (Vec::<Field>::new(), 0);
    for (leaf, column) in schema.columns().iter().enumerate() {
        if schema.get_column_root_idx(leaf) != schema.get_column_root_idx(first_leaf) {
            first_leaf = leaf;
        }
        let root = schema.get_column_root(leaf);
        let arrow_type = annotations.arrow_type(root.name(), leaf - first_leaf);
        let has_dtype = |name| annotations.has_dtype(root.name(), name);
        let value_type = match ValueType::of(column) {
            ValueType::Itself => arrow_type.unwrap_or(ValueType::Itself),
            // fastparquet stores durations as times of day.
            ValueType::Time(unit) if has_dtype("timedelta") => ValueType::Duration(unit),
            own => own,
        };
        let is_text = column.physical_type() == parquet::basic::Type::BYTE_ARRAY;
        let (name, is_map) = name_of(root, column);
        let origin = match column.max_rep_level() {
            _ if is_map => Origin::Nested,
            1.. => Origin::Element,
            _ if annotations.is_index(root.name()) => Origin::Index,
            _ if !is_text && has_dtype("categorical") => Origin::Categorical,
            _ => Origin::Plain,
        };
        // A map's keys and values are one field.
        if !is_map || fields.last().is_none_or(|last| last.name != name) {
            fields.push(Field { name, leaf, value_type, origin });
        }
    }
    Ok(fields)
}

/// The path to `column` without the levels that only wrap a list's elements. If it passes through
/// a map or a variant, the path to that, and true.
fn name_of(root: &Type, column: &ColumnDescriptor) -> (String, bool) {
    let (mut node, mut name, mut wrappers) = (root, root.name().to_owned(), 0);
    for part in column.path().parts().iter().skip(1) {
        let info = node.get_basic_info();
        let Some(child) = node.get_fields().iter().find(|it| it.name() == part) else { break };
        match (info.converted_type(), info.logical_type_ref()) {
            (ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE, _)
            | (_, Some(LogicalType::Variant { .. })) => return (name, true),
            // Older writers repeat the element itself, with no group around it.
            (ConvertedType::LIST, _) => {
                wrappers = 1 + usize::from(child.is_group() && child.get_fields().len() == 1);
            }
            _ => {}
        }
        match wrappers {
            0 => name = format!("{name}.{part}"),
            _ => wrappers -= 1,
        }
        node = child;
    }
    (name, false)
}
