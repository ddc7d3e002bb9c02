//! What the search tried, and its best hyperparameters.

use maud::{Markup, html};
use mercer_pipeline::Tuning;

use super::heat_map::heat_map;
use crate::search::{SearchAxis, ranked, spell_trial, spell_value};
use crate::words::{capital, counted, score};

const LISTED: usize = 10;

pub(crate) fn search(search: &Tuning) -> Markup {
    let (ranked, metric) = (ranked(search), search.metric);
    let Some(best) = ranked.first() else { return html! {} };
    let axes = SearchAxis::all_of(best);
    let others: Vec<_> = axes.iter().skip(2).map(|axis| axis.name).collect();
    let listed = ranked.iter().filter(|trial| trial.is_full).take(LISTED);
    html! {
        section #search .wide {
            h2 { "Hyperparameter search" }
            p {
                "It tried " (counted(ranked.len(), "setting")) " and chose "
                strong { (spell_trial(&axes, best)) }
                ", whose " (metric) " is " (score(metric, best.score))
                ". Each patch has the colour of the nearest setting tried. Darker is better, by "
                "rank, so a big step in colour may be a small one in score."
                @if !others.is_empty() {
                    " Each shows its best score over " (others.join(" and ")) "."
                }
            }
            .beside {
                div { (heat_map(metric, &axes, &ranked)) }
                .scroll { table {
                    thead {
                        tr {
                            @for axis in &axes { th { (axis.name) } }
                            th { (capital(metric)) }
                        }
                    }
                    tbody {
                        @for (place, trial) in listed.enumerate() {
                            tr.strong[place == 0] {
                                @for axis in &axes {
                                    td { (spell_value(axis.of(trial))) }
                                }
                                td { (score(metric, trial.score)) }
                            }
                        }
                    }
                } }
            }
            p.note { @for axis in &axes { (meaning(axis.name)) } }
        }
    }
}

fn meaning(setting: &str) -> &'static str {
    match setting {
        "C" => "A larger C tries harder to get every training row right. ",
        "γ" => "A larger γ lets the model bend more sharply. ",
        "ε" => "Training ignores errors smaller than ε. ",
        _ => "",
    }
}
