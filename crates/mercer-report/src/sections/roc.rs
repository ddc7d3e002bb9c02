//! The ROC curve of the later of two classes, or those of the hardest among more.

use maud::{Markup, html};
use mercer_data::metrics::ClassOutcomes;
use mercer_pipeline::Metric;

use super::stroke;
use crate::draw::{Axis, INK, Plot, Point, Shape, class_style, legend};
use crate::rows::Scored;
use crate::words::{count, score, short};

const MOST_CURVES: usize = 6;

pub(crate) fn roc(scored: &Scored<'_>, outcomes: &ClassOutcomes) -> Markup {
    let (names, ranking) = (scored.evaluation.class_names(), &outcomes.ranking);
    let is_pair = outcomes.classes == 2;
    let classes = usize::from(is_pair)..outcomes.classes;
    let mut areas: Vec<_> =
        classes.filter_map(|class| Some((class, ranking.auc_of(class)?))).collect();
    let is_cut = areas.len() > MOST_CURVES;
    if areas.is_empty() {
        return html! {};
    } else if is_cut {
        areas.sort_by(|a, b| a.1.total_cmp(&b.1));
        areas.truncate(MOST_CURVES);
    }
    let subject =
        if is_pair { format!("“{}”", short(&names[1], 18)) } else { "The class’s".into() };
    let x = Axis::percent("Other rows taken for it (false positives)");
    let plot = Plot::new(Plot::HALF, x, Axis::percent(&format!("{subject} rows found")));
    let colour = |place| class_style(place).0;
    let own_point = is_pair.then(|| operating_point(outcomes)).flatten();

    let content = html! {
        path.guide d=(plot.line([(0.0, 0.0), (1.0, 1.0)])) {}
        @for (place, &(class, _)) in areas.iter().enumerate().rev() {
            path.curve d=(plot.line(ranking.curve_of(class).unwrap_or_default()))
                stroke=(colour(place)) {}
        }
        @if let Some(point) = own_point { (marker(plot.at(point))) }
    };
    let curves = areas.iter().enumerate().map(|(place, &(class, area))| {
        let meaning = format!("{} (AUC {})", short(&names[class], 24), score(Metric::Auc, area));
        (stroke("curve", colour(place)), meaning)
    });
    let others = [
        own_point.map(|_| (marker((0.0, 0.0)), "the model as it is".into())),
        Some((stroke("guide", INK), "chance".into())),
    ];
    html! {
        section #roc {
            h2 { "ROC curve" @if areas.len() > 1 { "s" } }
            p {
                "The more readily a model names a class, the more of its rows it finds, and the "
                "more false alarms it raises. A curve near the top left corner finds many for few."
                @if is_cut {
                    " These are the " (MOST_CURVES) " hardest of " (count(outcomes.classes))
                    " classes."
                }
            }
            (plot.draw("ROC curve", content))
            (legend(curves.chain(others.into_iter().flatten())))
        }
    }
}

/// Where the predictions themselves lie on the curve.
fn operating_point(outcomes: &ClassOutcomes) -> Option<Point> {
    let later = outcomes.confusion().class_counts()[1];
    let others = outcomes.truth.len() - later.actual;
    Some(((later.predicted - later.right) as f64 / others as f64, later.recall()?))
}

fn marker(pixel: Point) -> Markup {
    html! { path d=(Shape::CIRCLE.at([pixel])) fill=(INK) stroke=(INK) stroke-width="2" {} }
}
