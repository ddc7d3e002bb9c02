//! Facts for a person: one a line, with short numbers and long lists cut.

use std::io::{self, Write};

use mercer_pipeline::Facts;
use serde_json::{Map, Value};

/// How many items of a list are shown.
pub(crate) const SHOWN: usize = 12;

pub(crate) fn write(sink: &mut dyn Write, facts: &Facts) -> io::Result<()> {
    write_indented(sink, &facts.0, 0)
}

fn write_indented(
    sink: &mut dyn Write,
    facts: &Map<String, Value>,
    indent: usize,
) -> io::Result<()> {
    for (name, value) in facts {
        let heading = format!("{:indent$}{}", "", name.replace('_', " "));
        let text = match (name.as_str(), value) {
            (_, Value::Object(inner)) => {
                writeln!(sink, "{heading}")?;
                write_indented(sink, inner, indent + 2)?;
                continue;
            }
            ("accuracy", Value::Number(share)) => {
                share.as_f64().map(|share| number(100.0 * share, 6) + "%")
            }
            (
                "fit_seconds" | "predict_seconds" | "duality_gap" | "relative_gap"
                | "kkt_violation" | "solve_seconds" | "primal_residual" | "dual_residual",
                _,
            ) => value.as_f64().map(|value| number(value, 3)),
            ("objective" | "primal_objective", _) => value.as_f64().map(|value| number(value, 9)),
            _ => None,
        };
        writeln!(sink, "{heading:19} {}", text.unwrap_or_else(|| inline(value)))?;
    }
    Ok(())
}

fn inline(value: &Value) -> String {
    match value {
        Value::Null => "n/a".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let item = |item: &Value| match item {
                Value::Array(parts) => parts.iter().map(inline).collect::<Vec<_>>().join(":"),
                _ => inline(item),
            };
            let shown = items.iter().take(SHOWN).map(item).collect::<Vec<_>>().join(" ");
            if items.len() > SHOWN {
                format!("{shown} … ({} in all)", items.len())
            } else {
                shown
            }
        }
        _ => match value.as_f64() {
            Some(float) if value.is_f64() => number(float, 6),
            _ => value.to_string(),
        },
    }
}

/// `value` to so many significant digits, with no trailing zeros.
pub(crate) fn number(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    exact(rounded)
}

/// The shortest text that reads back as `value`.
pub(crate) fn exact(value: f64) -> String {
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}
