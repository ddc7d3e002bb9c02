//! A bar for each column: what the score loses without it.

use maud::{Markup, html};

use super::label;
use crate::Rows;
use crate::draw::{BLUE, Colour, INK, extent, rounded, tint};
use crate::measure::{Importance, Loss};
use crate::words::{count, counted, number};

const MOST_BARS: usize = 15;

pub(crate) fn importance(rows: &Rows, importance: &Importance) -> Markup {
    let &Importance { metric, ref losses, skipped, all_rows, .. } = importance;
    let (shown, rest) = losses.split_at(losses.len().min(MOST_BARS));
    let range = extent(shown.iter().flat_map(|loss| loss.by_shuffle.iter().copied()).chain([0.0]));
    let unit = if metric.is_share() { 100.0 } else { 1.0 };
    // Three digits of the largest, and as many decimals for all.
    let largest = unit * range.1.max(-range.0);
    let decimals = if metric.is_share() { 1.0 } else { 2.0 - largest.log10().floor() };
    let amount = |loss: &Loss| match decimals {
        0.0..=6.0 => {
            // Adding 0 turns −0 into 0.
            let step = 0.1f64.powf(decimals);
            format!("{:.*}", decimals as usize, (unit * loss.mean() / step).round() * step + 0.0)
        }
        _ => number(unit * loss.mean(), 3),
    };
    html! {
        section #importance {
            h2 { "Which columns matter" }
            p {
                "Permutation importance: each column in turn was shuffled among the rows. Its bar is "
                "how much worse the model’s "
                (metric) " became" @if metric.is_share() { ", in percentage points" } ". "
                "Columns that say the same thing can cover for each other, and a long bar does not "
                "prove a cause."
            }
            table.bars.few[shown.len() <= 8] { tbody {
                @for loss in shown {
                    tr {
                        th { (label(&loss.column, 44)) }
                        td.bar { (bar(loss, range)) }
                        td { (amount(loss)) }
                    }
                }
            } }
            p.note {
                "Measured on "
                @if importance.rows < all_rows { "a random " (count(importance.rows)) " of " }
                "the " (rows.counted(all_rows)) ". "
                @match shown[0].by_shuffle.len() {
                    1 => "There was time for one shuffle. ",
                    shuffles => { "Thin lines span " (shuffles) " shuffles. " }
                }
                @if let Some(next) = rest.first() {
                    "Not shown: " (counted(rest.len(), "more column")) ", with at most "
                    (amount(next)) ". "
                }
                @if skipped > 0 {
                    "The columns that vary most came first, and time ran out after "
                    (count(losses.len())) ", with " (count(skipped)) " left untried."
                }
            }
        }
    }
}

fn bar(loss: &Loss, (low, high): (f64, f64)) -> Markup {
    let share =
        |value: f64| if high > low { rounded(100.0 * (value - low) / (high - low)) } else { 0.0 };
    let line = |from: f64, to: f64, colour: Colour, width: f64| {
        html! {
            line x1={ (share(from)) "%" } x2={ (share(to)) "%" } y1="8" y2="8" stroke=(colour)
                stroke-width=(width) {}
        }
    };
    let (least, most) = extent(loss.by_shuffle.iter().copied());
    html! {
        svg aria-hidden="true" {
            (line(0.0, loss.mean(), tint(BLUE, 0.7), 15.0))
            (line(least, most, INK, 1.2))
            line.frame x1={ (share(0.0)) "%" } x2={ (share(0.0)) "%" } y1="-10" y2="26" {}
        }
    }
}
