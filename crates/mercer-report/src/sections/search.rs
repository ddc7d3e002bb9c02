//! What the search tried, and its best settings.

use maud::{Markup, html};

use super::heat_map::heat_map;
use crate::Search;
use crate::search::spell_setting;
use crate::words::{capital, counted, score};

const LISTED: usize = 10;

pub(crate) fn search(search: &Search) -> Markup {
    let (ranked, metric) = (search.ranked(), search.metric);
    let Some(best) = ranked.first() else { return html! {} };
    let others: Vec<_> = search.axes.iter().skip(2).map(|axis| axis.name.as_str()).collect();
    let listed = ranked.iter().filter(|trial| !trial.is_partial).take(LISTED);
    html! {
        section #search .wide {
            h2 { "The search for settings" }
            p {
                "It tried " (counted(ranked.len(), "setting")) " and chose "
                strong { (search.settings_of(best)) }
                ", whose " (metric) " is " (score(metric, best.score))
                ". Each patch has the colour of the nearest setting tried. Darker is better, by "
                "rank, so a big step in colour may be a small one in score."
                @if !others.is_empty() {
                    " Each shows its best score over " (others.join(" and ")) "."
                }
            }
            .beside {
                div { (heat_map(search, &ranked)) }
                .scroll { table {
                    thead {
                        tr {
                            @for axis in &search.axes { th { (axis.name) } }
                            th { (capital(metric)) }
                        }
                    }
                    tbody {
                        @for (place, trial) in listed.enumerate() {
                            tr.strong[place == 0] {
                                @for number in 0..search.axes.len() {
                                    td { (spell_setting(trial.on(number))) }
                                }
                                td { (score(metric, trial.score)) }
                            }
                        }
                    }
                } }
            }
            p.note { @for axis in &search.axes { (meaning(&axis.name)) } }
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
