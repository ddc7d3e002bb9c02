//! Every score beside the baseline's, with what it means and which rows it is from.

use maud::{Markup, html};
use mercer_data::metrics::ClassOutcomes;
use mercer_pipeline::{Metric, Outcomes};

use crate::Rows;
use crate::rows::Scored;
use crate::words::{capital, count, counted, percent, score, short};

/// `scored` is not empty.
pub(crate) fn scores(scored: &[Scored<'_>], is_tuned: bool) -> Markup {
    let first = scored[0].evaluation;
    let subject = match (first.class_names(), first.outcomes()) {
        (names @ [_, _], Outcomes::Classes(it)) => format!("“{}”", short(&names[it.positive], 30)),
        _ => "a class".into(),
    };
    html! {
        section #scores .wide {
            h2 { "Scores" }
            p {
                "The baseline ignores the columns and gives every row the same answer. A useful "
                "model beats it. "
                @for Scored { rows, .. } in scored {
                    (rows.explanation()) " "
                    @if is_tuned && matches!(rows, Rows::CrossValidated { .. }) {
                        "The same rows chose the settings, so those scores lean a little in the "
                        "model’s favour. "
                    }
                }
            }
            .scroll { table {
                thead { tr {
                    td {}
                    @for Scored { rows, evaluation, .. } in scored {
                        th {
                            (rows.heading()) br;
                            span.soft { (counted(evaluation.outcomes().rows(), "row")) }
                        }
                        th { "Baseline" }
                    }
                    th.prose.meaning { "What it means" }
                } }
                tbody {
                    @for metric in first.metrics().filter(|&metric| metric != Metric::Mse) {
                        tr {
                            th { (capital(metric)) }
                            @for Scored { evaluation, .. } in scored {
                                td.strong { (score(metric, evaluation.score(metric))) }
                                td.soft { (score(metric, evaluation.outcomes().baseline(metric))) }
                            }
                            td.prose.meaning { (meaning(metric, &subject)) }
                        }
                    }
                }
            } }
            @if let Outcomes::Classes(outcomes) = first.outcomes() {
                p.note { (footnote(&scored[0].rows, outcomes)) }
            }
        }
    }
}

fn footnote(rows: &Rows, outcomes: &ClassOutcomes) -> Markup {
    let (all, ranked) = (outcomes.truth.len(), outcomes.ranking.rows());
    let accuracy = outcomes.confusion().accuracy().filter(|_| *rows != Rows::Training);
    html! {
        @if let Some([low, high]) = accuracy.map(|accuracy| likely_range(accuracy, all)) {
            "Other rows would score a little differently: going by these " (count(all))
            ", the accuracy in the long run is probably between " (low) " and " (high) ". "
        }
        @if outcomes.classes > 2 {
            "Precision, recall, F1, AUC and average precision are averages in which each class counts the same. "
        }
        @if (1..all).contains(&ranked) {
            "The AUC is that of a sample of " (count(ranked)) " rows."
        }
    }
}

/// Wilson's 95% interval around a `share` of so many `rows`.
fn likely_range(share: f64, rows: usize) -> [String; 2] {
    let pull = 1.96 * 1.96 / rows as f64;
    let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    [-reach, reach]
        .map(|reach| percent(((share + pull / 2.0 + reach) / (1.0 + pull)).clamp(0.0, 1.0)))
}

fn meaning(metric: Metric, class: &str) -> String {
    match metric {
        Metric::Accuracy => "The share of rows that it gets right.".into(),
        Metric::BalancedAccuracy => "The same, as if every class were equally common.".into(),
        Metric::Precision => format!("When it names {class}, how often it is right."),
        Metric::Recall => format!("Of the rows that are in {class}, the share that it finds."),
        Metric::F1 => "Precision and recall in one figure, high only if both are.".into(),
        Metric::Auc => {
            format!("How well it ranks the rows of {class} first. Chance is 0.5, and perfect 1.")
        }
        Metric::AveragePrecision => {
            format!("The same, as the mean precision on the way down to each row of {class}.")
        }
        Metric::LogLoss => {
            "How surprised its probabilities are by the truth. Lower is better.".into()
        }
        Metric::Rmse => {
            "Its typical error, in which large errors count extra. Lower is better.".into()
        }
        Metric::Mae => "The average size of its errors. Lower is better.".into(),
        Metric::Mse => "The average of its squared errors. Lower is better.".into(),
        Metric::R2 => "The share of the target’s variation that it explains. Perfect is 1.".into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_likely_range_is_that_of_scipys_binomial_test() {
        assert_eq!(super::likely_range(78.0 / 86.0, 86), ["82.7%", "95.2%"]);
    }
}
