//! An encoding as version 1 of a model's `columns` section holds it. Its training read every cell as
//! text, so its means and categories are those of the text, and later tables must be read to match.

use serde::Deserialize;

use crate::amounts::Unit;
use crate::cell::Style;
use crate::encoding::{Note, Rule};
use crate::typed::Layout;
use crate::{Column, Encoding, Value};

/// What version 1 saved of an [`Encoding`], which it converts into.
#[derive(Debug, Deserialize)]
pub struct EncodingV1 {
    layout: Layout,
    rules: Vec<Rule>,
}

impl From<EncodingV1> for Encoding {
    fn from(EncodingV1 { layout, rules }: EncodingV1) -> Self {
        Self { notes: vec![Note::default(); rules.len()], layout, rules, is_version_1: true }
    }
}

/// `column` as that training saw its own column number `own`.
pub(crate) fn as_in_training(encoding: &Encoding, own: usize, column: &Column) -> Column {
    let style = match encoding.rules[own] {
        Rule::Amount { unit: Unit::Number, style, .. } => style,
        _ => encoding.layout.target_style.filter(|_| encoding.layout.target == Some(own)),
    };
    // Beside text with decimal commas, it took a Parquet file's 1.125 for 1125.
    let had_thousands = encoding.layout.separator.is_none() && style == Some(Style::Second);
    let had_times = matches!(encoding.rules[own], Rule::Amount { unit: Unit::Date, .. });
    let mut seen = Column::default();
    for (row, value) in column.values().enumerate() {
        match value {
            Value::Text(cell) | Value::Untyped(cell) => seen.push(cell),
            Value::Number(_) | Value::Float32(_) if had_thousands => seen.push(column.get(row)),
            Value::Float32(_) => {
                seen.push_value(column.get(row).parse().map_or(value, Value::Number))
            }
            Value::Duration(count, _) if !had_times => seen.push_value(Value::Integer(count)),
            _ => seen.push_value(value),
        }
    }
    seen
}
