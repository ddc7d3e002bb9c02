//! Whether a classifier's probabilities come true as often as they say.

use maud::{Markup, html};
use mercer_data::metrics::ClassOutcomes;

use super::stroke;
use super::training::series;
use crate::draw::{Axis, INK, Plot, class_style, legend};
use crate::rows::Scored;
use crate::words::{count, short};

/// A bin has at least so many rows, or its share would be mostly noise.
const BIN_ROWS: usize = 25;
const MOST_BINS: usize = 20;

pub(crate) fn calibration(scored: &Scored<'_>, outcomes: &ClassOutcomes) -> Markup {
    let rows = outcomes.ranking.rows();
    let bins = (rows / BIN_ROWS).clamp(2, MOST_BINS);
    if !outcomes.has_probabilities() || outcomes.classes < 2 {
        return html! {};
    }
    let points = outcomes.ranking.calibration(outcomes.positive, bins);
    let subject = match scored.evaluation.class_names() {
        names @ [_, _] => format!("“{}”", short(&names[outcomes.positive], 18)),
        _ => "the most probable class".into(),
    };
    // A rare class has only small probabilities.
    let highest = points.iter().fold(0.1, |top: f64, &(x, y)| top.max(x).max(y));
    let top = if highest > 0.5 { 1.0 } else { (10.0 * highest).ceil() / 10.0 };
    let x = Axis::percent(&format!("Probability given to {subject}")).up_to(top);
    let plot = Plot::new(Plot::HALF, x, Axis::percent("Rows where that came true").up_to(top));
    let content = html! {
        path.guide d=(plot.line([(0.0, 0.0), (top, top)])) {}
        (series(&plot, &points, 0))
    };
    html! {
        section #calibration {
            h2 { "Calibration" }
            p {
                "Of the rows that get a probability of 70%, about 70% should come true. Each dot is "
                "about " (count(rows.div_ceil(bins))) " rows with similar probabilities."
            }
            (plot.draw("Calibration curve", content))
            (legend([
                (stroke("curve", class_style(0).0), "the model".into()),
                (stroke("guide", INK), "perfectly calibrated".into()),
            ]))
        }
    }
}
