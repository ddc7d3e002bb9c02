//! An encoding as version 1 of a model's `columns` section holds it. Its training read every cell as
//! text, so its means and categories are those of the text, and later tables must be read to match.

use serde::Deserialize;

use crate::basis::Basis;
use crate::cell::Style;
use crate::numeric::Unit;
use crate::transform::Transform;
use crate::typed::{Layout, Note, Role};
use crate::{Column, Encoding, Value, Vocabulary};

/// What version 1 saved of an [`Encoding`], which it converts into.
#[derive(Debug, Deserialize)]
pub struct EncodingV1 {
    layout: Layout,
    transforms: Vec<TransformV1>,
}

#[derive(Debug, Deserialize)]
enum TransformV1 {
    Numeric { unit: Unit, style: Option<Style>, mean: f64, missing: usize },
    OneHot { known: Vocabulary, mode: usize, missing: usize },
    Dropped(Role),
}

impl From<EncodingV1> for Encoding {
    fn from(EncodingV1 { layout, transforms }: EncodingV1) -> Self {
        let notes = vec![Note::default(); transforms.len()];
        let convert = |transform| match transform {
            TransformV1::Numeric { unit, style, mean, missing } => {
                Transform::Numeric { unit, style, mean, missing, range: None, basis: Basis::PLAIN }
            }
            TransformV1::OneHot { known, mode, missing } => {
                Transform::OneHot { known, mode, missing }
            }
            TransformV1::Dropped(role) => Transform::Dropped(role),
        };
        let transforms = transforms.into_iter().map(convert).collect();
        Self { layout, transforms, notes, quote: None, is_version_1: true }
    }
}

/// `column` as that training saw its own column number `own`.
pub(crate) fn as_in_training(encoding: &Encoding, own: usize, column: &Column) -> Column {
    let style = match encoding.transforms[own] {
        Transform::Numeric { unit: Unit::Number, style, .. } => style,
        _ => encoding.layout.target_style.filter(|_| encoding.layout.target == Some(own)),
    };
    // Beside text with decimal commas, it took a Parquet file's 1.125 for 1125.
    let had_thousands = encoding.layout.separator.is_none() && style == Some(Style::Second);
    let had_times = matches!(encoding.transforms[own], Transform::Numeric { unit: Unit::Date, .. });
    let mut seen = Column::default();
    for (row, value) in column.values().enumerate() {
        match value {
            Value::Text(cell) | Value::Untyped(cell) => seen.push(cell),
            Value::Number(_) | Value::Float32(_) if had_thousands => seen.push(column.get(row)),
            Value::Float32(_) => {
                seen.push_value(column.get(row).parse().map_or(value, Value::Number))
            }
            Value::Duration(count, _) if !had_times => {
                match interval(&encoding.transforms[own], count) {
                    Some(category) => seen.push(&category),
                    None => seen.push_value(Value::Integer(count)),
                }
            }
            _ => seen.push_value(value),
        }
    }
    seen
}

/// It took a Parquet interval's bytes for a category, as text or else in hexadecimal. They count
/// months, days and milliseconds, and a length can be split among those in several ways.
fn interval(transform: &Transform, milliseconds: i64) -> Option<String> {
    const DAY: i64 = 86_400_000;
    let Transform::OneHot { known, .. } = transform else { return None };
    let (days, rest) = (milliseconds / DAY, milliseconds % DAY);
    let splits = [[0, 0, milliseconds], [0, days, rest], [days / 30, days % 30, rest]];
    let spellings = splits.into_iter().map(|counts| {
        let bytes = counts.map(|count| (count as i32).to_le_bytes()).concat();
        let hexadecimal = || bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        str::from_utf8(&bytes).map_or_else(|_| hexadecimal(), |text| text.trim().into())
    });
    // A duration of another kind was its count. Many texts are blank, so the longest is the surest.
    let cells = spellings.chain([milliseconds.to_string()]);
    cells.filter(|cell| known.find_any(cell).is_some()).max_by_key(String::len)
}
