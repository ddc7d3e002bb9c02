//! The families that a blend tried, and what each adds to it.

use maud::{Markup, html};
use mercer_pipeline::{Metric, Pipeline};
use serde_json::Value;

use crate::words::{capital, name, number, score};

pub(crate) fn leaderboard(pipeline: &Pipeline) -> Markup {
    let summary = pipeline.summary();
    let Some(Value::Array(entries)) = summary.0.get("leaderboard") else { return html! {} };
    let is_shown = |metric: &Metric| entries.iter().any(|entry| entry.get(metric.key()).is_some());
    let metrics: Vec<_> = Metric::ALL.into_iter().filter(is_shown).collect();
    let text = |value: &Value| name(&value.as_str().unwrap_or_default().replace('_', " "));
    html! {
        section #leaderboard .wide {
            h2 { "Leaderboard" }
            p {
                "Each family of models is scored on training rows that it had not seen, before any "
                "class weights. The blend weighs them so as to predict those rows best, and "
                "leaves out any of weight 0."
            }
            .scroll { table {
                thead { tr {
                    th { "Model" }
                    @for &metric in &metrics { th { (capital(metric)) } }
                    th { "Weight" }
                    th { "Status" }
                } }
                tbody {
                    @for (place, entry) in entries.iter().enumerate() {
                        tr.strong[place == 0] {
                            td { (capital(text(&entry["model"]))) }
                            @for &metric in &metrics {
                                td { (score(metric, entry[metric.key()].as_f64())) }
                            }
                            td { @if let Some(weight) = entry["weight"].as_f64() { (number(weight, 2)) } }
                            td { (text(&entry["status"])) }
                        }
                    }
                }
            } }
        }
    }
}
