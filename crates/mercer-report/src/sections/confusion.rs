//! Which classes are taken for which, and how each class fares.

use maud::{Markup, html};
use mercer_data::metrics::{ClassCounts, ClassOutcomes, Confusion};
use mercer_linalg::sort;
use mercer_pipeline::Metric;
use unicode_width::UnicodeWidthStr;

use super::label;
use crate::draw::{BLUE, RED, ink_on, tint};
use crate::rows::Scored;
use crate::words::{count, percent, score};

/// With more classes than this, lists of the worst take the place of the whole.
const LARGEST_MATRIX: usize = 30;
/// With no more than this, the matrix and the classes' scores share half the page's width.
const SMALL_MATRIX: usize = 4;
const LISTED: usize = 12;
/// The pixels that the cells may take across half the page, and across all of it.
const ROOM: [usize; 2] = [340, 860];

pub(crate) fn confusion(scored: &Scored<'_>, outcomes: &ClassOutcomes) -> Markup {
    let (confusion, rows) = (outcomes.confusion(), scored.rows.counted(outcomes.truth.len()));
    let mut names: Vec<_> = scored.evaluation.class_names().iter().map(String::as_str).collect();
    names.push("(unknown)");
    let table = by_class(outcomes, confusion.class_counts(), &names);
    let is_small = outcomes.classes <= SMALL_MATRIX;
    html! {
        @if outcomes.classes <= LARGEST_MATRIX {
            section #confusion .wide[!is_small] {
                (matrix(&confusion, &names, &rows, ROOM[usize::from(!is_small)]))
                @if is_small { .below { (table) } }
            }
        } @else {
            (mistakes(&confusion, &names, &rows))
        }
        @if !is_small { section #classes { h2 { "Class by class" } (table) } }
    }
}

fn matrix(confusion: &Confusion, names: &[&str], rows: &str, room: usize) -> Markup {
    let (per_class, known) = (confusion.class_counts(), &names[..names.len() - 1]);
    let cell = (room / known.len().max(1)).min(100);
    let is_upright = known.iter().any(|name| 8 * name.width() > cell);
    html! {
        h2 { "Confusion matrix" }
        p {
            "The " (rows)
            ", counted by their true class and the model’s answer. Blue is right and red is wrong; "
            "the deeper the colour, the greater the share of that true class."
        }
        @let style = format!("--cell:{cell}px");
        .scroll { table.matrix.upright[is_upright].dense[cell < 40] style=(style) {
            thead {
                tr { td {} th.axis colspan=(known.len()) { "Predicted" } }
                tr {
                    th.axis { "True class" }
                    @for name in known { th scope="col" { (label(name, 18)) } }
                }
            }
            tbody {
                @for (truth, counts) in per_class.iter().enumerate() {
                    tr {
                        th scope="row" { (label(names[truth], 18)) }
                        @for said in 0..known.len() {
                            (matrix_cell(confusion.count(truth, said), counts.actual, truth == said))
                        }
                    }
                }
            }
        } }
    }
}

fn matrix_cell(rows: usize, of: usize, is_right: bool) -> Markup {
    if rows == 0 {
        return html! { td style="background:#f4f6f9;color:#98a2b1" { "0" } };
    }
    let share = rows as f64 / of as f64;
    let background = tint(if is_right { BLUE } else { RED }, 0.12 + 0.88 * share.sqrt());
    html! {
        td style={ "background:" (background) ";color:" (ink_on(background)) }
            title={ (percent(share)) " of its true class" } { (count(rows)) }
    }
}

fn mistakes(confusion: &Confusion, names: &[&str], rows: &str) -> Markup {
    let mistakes = confusion.mistakes();
    html! {
        section #confusion {
            h2 { "Commonest mistakes" }
            p {
                "There are too many classes for a confusion matrix. Among the " (rows) ", "
                @match mistakes.len() {
                    0 => "none is wrong.",
                    1..=LISTED => "these are all the mistakes.",
                    kinds => { "these are the commonest of " (count(kinds)) " kinds of mistake." }
                }
            }
            @if !mistakes.is_empty() {
                .scroll { table {
                    thead { tr { th { "True class" } th.prose { "Predicted" } th { "Rows" } } }
                    tbody {
                        @for &(truth, said, rows) in mistakes.iter().take(LISTED) {
                            tr {
                                th { (label(names[truth], 40)) }
                                td.prose { (label(names[said], 40)) }
                                td { (count(rows)) }
                            }
                        }
                    }
                } }
            }
        }
    }
}

fn by_class(outcomes: &ClassOutcomes, per_class: &[ClassCounts], names: &[&str]) -> Markup {
    let mut shown: Vec<_> = per_class.iter().take(outcomes.classes).enumerate().collect();
    let is_cut = shown.len() > LISTED;
    if is_cut {
        shown.retain(|(_, counts)| counts.actual > 0);
        sort::by_key(&mut shown, |it| it.1.f1().unwrap_or(0.0));
        shown.truncate(LISTED);
    }
    html! {
        p {
            "Low precision means that other rows are taken for the class; low recall, that its own "
            "are missed."
            @if is_cut {
                " These are the " (shown.len()) " of " (count(outcomes.classes))
                " classes with the lowest F1."
            }
        }
        .scroll { table {
            thead {
                tr { th { "Class" } th { "Rows" } th { "Precision" } th { "Recall" } th { "F1" } }
            }
            tbody {
                @for (class, counts) in shown {
                    tr {
                        th { (label(names[class], 40)) }
                        td { (count(counts.actual)) }
                        @for share in [counts.precision(), counts.recall(), counts.f1()] {
                            td { (score(Metric::F1, share)) }
                        }
                    }
                }
            }
        } }
    }
}
