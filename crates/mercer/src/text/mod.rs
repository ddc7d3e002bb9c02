//! A summary for a person: one value a line, with short numbers and long lists cut.

mod confusion;

use std::io::{self, Write};

use mercer_pipeline::Metric;
pub(crate) use mercer_report::words::{exact, number};
pub(crate) use mercer_store::printable;
use serde_json::{Map, Value};

/// How many items of a list are shown.
pub(crate) const SHOWN: usize = 12;

pub(crate) fn write(
    sink: &mut dyn Write,
    summary: &Map<String, Value>,
    indent: usize,
) -> io::Result<()> {
    let heading = |name: &str| format!("{:indent$}{}", "", printable(name).replace('_', " "));
    let baseline = summary.get("baseline").and_then(Value::as_object);
    for (name, value) in summary {
        let text = match (name.as_str(), value) {
            ("per_class", Value::Array(_)) | ("cv_baseline", Value::Number(_) | Value::Null) => {
                continue;
            }
            ("cv_score", Value::Number(_)) => {
                let metric = summary.get("metric").and_then(Value::as_str).unwrap_or_default();
                beside(metric, value, summary.get("cv_baseline"))
            }
            ("leaderboard", Value::Array(rows)) => {
                writeln!(
                    sink,
                    "{:19} each model's out-of-fold score, and its weight",
                    heading(name)
                )?;
                table(rows).iter().try_for_each(|line| writeln!(sink, "{:indent$}  {line}", ""))?;
                continue;
            }
            ("confusion_matrix" | "commonest_mistakes", Value::Array(_)) => {
                if let Some((title, remark, lines)) = confusion::lines(summary) {
                    writeln!(sink, "{:19} {remark}", heading(title))?;
                    lines.iter().try_for_each(|line| writeln!(sink, "{:indent$}  {line}", ""))?;
                }
                continue;
            }
            ("baseline", Value::Object(guess)) => match guess.get("class") {
                Some(class) => format!("always {}, the commonest class", inline(class)),
                None => format!("always {}, the mean", guess.get("mean").map_or("".into(), inline)),
            },
            (_, Value::Object(inner)) => {
                writeln!(sink, "{}", heading(name))?;
                write(sink, inner, indent + 2)?;
                continue;
            }
            _ => beside(name, value, baseline.and_then(|scores| scores.get(name))),
        };
        writeln!(sink, "{:19} {text}", heading(name))?;
    }
    Ok(())
}

fn beside(name: &str, value: &Value, baseline: Option<&Value>) -> String {
    match baseline {
        Some(other) => format!("{:12} baseline {}", spell(name, value), spell(name, other)),
        None => spell(name, value),
    }
}

/// Objects with the same names, under those names.
fn table(rows: &[Value]) -> Vec<String> {
    let rows = rows.iter().filter_map(Value::as_object);
    let heading =
        |row: &Map<_, _>| row.keys().map(|name: &String| name.replace('_', " ")).collect();
    let cell = |(name, value): (&String, &Value)| match value {
        Value::Null => String::new(),
        _ => spell(name, value),
    };
    let cells = |row: &Map<_, _>| row.iter().map(cell).collect();
    confusion::aligned(rows.clone().take(1).map(heading).chain(rows.map(cells)).collect())
}

fn spell(name: &str, value: &Value) -> String {
    let is_share = Metric::named(&name.replace('_', "-")).is_some_and(Metric::is_share);
    match (name, value.as_f64()) {
        (_, Some(share)) if is_share => number(100.0 * share, 6) + "%",
        (
            "fit_seconds" | "predict_seconds" | "duality_gap" | "relative_gap" | "kkt_violation"
            | "solve_seconds" | "primal_residual" | "dual_residual" | "weight" | "threshold",
            Some(value),
        ) => number(value, 3),
        ("objective" | "primal_objective", Some(value)) => number(value, 9),
        ("average", None) => "macro: each class counts the same".into(),
        _ => inline(value),
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::Null => "n/a".into(),
        Value::String(text) => printable(text),
        Value::Array(items) => {
            let item = |item: &Value| match item {
                Value::Array(parts) => parts.iter().map(inline).collect::<Vec<_>>().join(":"),
                _ => inline(item),
            };
            let shown = items.iter().take(SHOWN).map(item).collect::<Vec<_>>().join(" ");
            let count = items.len();
            if count > SHOWN { format!("{shown} … ({count} in all)") } else { shown }
        }
        _ => match value.as_f64() {
            Some(float) if value.is_f64() => number(float, 6),
            _ => value.to_string(),
        },
    }
}
