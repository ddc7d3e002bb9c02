//! What became of a table's columns, and the model's settings and certificate.

use maud::{Markup, html};
use mercer_pipeline::Pipeline;
use serde_json::Value;

use super::label;
use crate::words::{count, number, short};

const LISTED: usize = 12;
const MOST_COLUMNS: usize = 200;

pub(crate) fn columns(pipeline: &Pipeline) -> Markup {
    let sources = pipeline.encoder().sources();
    html! {
        @if !sources.is_empty() {
            section #columns .wide {
                h2 { "The columns" }
                p {
                    "What training took each column of the table for."
                    @if sources.len() > MOST_COLUMNS {
                        " These are the first " (MOST_COLUMNS) " of " (count(sources.len())) "."
                    }
                }
                table { tbody {
                    @for source in sources.iter().take(MOST_COLUMNS) {
                        tr { th { (label(&source.name, 80)) } td.prose { (source.description) } }
                    }
                } }
            }
        }
    }
}

pub(crate) fn model(pipeline: &Pipeline) -> Markup {
    html! {
        section #model .wide {
            h2 { "The model in detail" }
            p { "Its settings, and how its training ended." }
            dl.summary {
                @for (name, value) in pipeline.summary().0.iter().filter(|it| it.0 != "leaderboard") {
                    div { dt { (name.replace('_', " ")) } dd { (spell(value)) } }
                }
            }
        }
    }
}

fn spell(value: &Value) -> String {
    let list = |items: Vec<String>, all: usize| match items.join(", ") {
        shown if all > LISTED => format!("{shown}, … ({} in all)", count(all)),
        shown => shown,
    };
    match value {
        Value::Null => "–".into(),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
        Value::Number(figure) => match figure.as_u64() {
            Some(whole) => count(whole as usize),
            None => number(figure.as_f64().unwrap_or_default(), 6),
        },
        Value::String(text) => short(text, 30),
        Value::Array(items) => list(items.iter().take(LISTED).map(spell).collect(), items.len()),
        Value::Object(items) => {
            let item =
                |(name, value): (&String, _)| format!("{} = {}", short(name, 30), spell(value));
            list(items.iter().take(LISTED).map(item).collect(), items.len())
        }
    }
}
