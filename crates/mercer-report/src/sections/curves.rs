//! The ROC and precision-recall curves of the positive of two classes, or of the hardest among more.

use maud::{Markup, html};
use mercer_data::metrics::{ClassCounts, ClassOutcomes, Ranking};
use mercer_linalg::sort;
use mercer_pipeline::Metric;

use super::stroke;
use crate::draw::{Axis, INK, Plot, Point, Shape, class_style, legend};
use crate::rows::Scored;
use crate::words::{count, score, short};

const MOST_CURVES: usize = 6;
/// A longer curve keeps about so many of its points.
const MOST_POINTS: usize = 1000;

/// What differs between the two figures.
struct Figure {
    id: &'static str,
    title: &'static str,
    explanation: &'static str,
    metric: Metric,
    area: fn(&Ranking, usize) -> Option<f64>,
    curve: fn(&Ranking, usize) -> Option<Vec<Point>>,
    /// Where the predictions themselves lie, from a class's counts and the number of rows.
    operating_point: fn(ClassCounts, usize) -> Option<Point>,
    chance: Option<[Point; 2]>,
}

pub(crate) fn roc(scored: &Scored<'_>, outcomes: &ClassOutcomes) -> Markup {
    let figure = Figure {
        id: "roc",
        title: "ROC curve",
        explanation: "The more readily a model names a class, the more of its rows it finds, and \
            the more false alarms it raises. A curve near the top left corner finds many for few.",
        metric: Metric::Auc,
        area: Ranking::auc_of,
        curve: Ranking::curve_of,
        operating_point: |it, rows| {
            Some(((it.predicted - it.right) as f64 / (rows - it.actual) as f64, it.recall()?))
        },
        chance: Some([(0.0, 0.0), (1.0, 1.0)]),
    };
    let x = Axis::percent("Other rows taken for it (false positives)");
    figure.draw(scored, outcomes, Plot::new(Plot::HALF, x, found(scored, outcomes)))
}

pub(crate) fn precision_recall(scored: &Scored<'_>, outcomes: &ClassOutcomes) -> Markup {
    let share = scored.evaluation.outcomes().baseline(Metric::AveragePrecision);
    let figure = Figure {
        id: "precision-recall",
        title: "Precision-recall curve",
        explanation: "The more of a class’s rows a model finds, the less often it is right to name \
            that class. For a rare class this shows what the ROC curve hides. Higher is better.",
        metric: Metric::AveragePrecision,
        area: Ranking::average_precision_of,
        curve: |ranking, class| {
            // Each precision holds back to the recall before it, so the area is the average precision.
            let mut before = 0.0;
            let step = |(x, y)| [(std::mem::replace(&mut before, x), y), (x, y)];
            Some(ranking.precision_recall_of(class)?.into_iter().flat_map(step).collect())
        },
        operating_point: |it, _| it.recall().zip(it.precision()),
        chance: share.filter(|_| outcomes.classes == 2).map(|share| [(0.0, share), (1.0, share)]),
    };
    let y = Axis::percent("Right when named (precision)");
    figure.draw(scored, outcomes, Plot::new(Plot::HALF, found(scored, outcomes), y))
}

fn found(scored: &Scored<'_>, outcomes: &ClassOutcomes) -> Axis {
    Axis::percent(&match scored.evaluation.class_names() {
        names @ [_, _] => format!("“{}” rows found (recall)", short(&names[outcomes.positive], 12)),
        _ => "The class’s rows found (recall)".into(),
    })
}

impl Figure {
    fn draw(&self, scored: &Scored<'_>, outcomes: &ClassOutcomes, plot: Plot) -> Markup {
        let (names, ranking) = (scored.evaluation.class_names(), &outcomes.ranking);
        let with_area = |class| Some((class, (self.area)(ranking, class)?));
        let mut areas: Vec<_> = outcomes.scored_classes().filter_map(with_area).collect();
        let is_cut = areas.len() > MOST_CURVES;
        if areas.is_empty() {
            return html! {};
        } else if is_cut {
            sort::by_key(&mut areas, |it| it.1);
            areas.truncate(MOST_CURVES);
        }
        let colour = |place| class_style(place).0;
        let own_point = (outcomes.classes == 2)
            .then(|| outcomes.confusion().class_counts()[outcomes.positive])
            .and_then(|counts| (self.operating_point)(counts, outcomes.truth.len()));

        let content = html! {
            @if let Some(ends) = self.chance { path.guide d=(plot.line(ends)) {} }
            @for (place, &(class, _)) in areas.iter().enumerate().rev() {
                path.curve d=(plot.line(thinned((self.curve)(ranking, class).unwrap_or_default())))
                    stroke=(colour(place)) {}
            }
            @if let Some(point) = own_point { (marker(plot.at(point))) }
        };
        let curves = areas.iter().enumerate().map(|(place, &(class, area))| {
            let (name, metric) = (short(&names[class], 24), self.metric);
            (stroke("curve", colour(place)), format!("{name} ({metric} {})", score(metric, area)))
        });
        let others = [
            own_point.map(|_| (marker((0.0, 0.0)), "the model as it is".into())),
            self.chance.map(|_| (stroke("guide", INK), "chance".into())),
        ];
        html! {
            section id=(self.id) {
                h2 { (self.title) @if areas.len() > 1 { "s" } }
                p {
                    (self.explanation)
                    @if is_cut {
                        " These are the " (MOST_CURVES) " hardest of " (count(outcomes.classes))
                        " classes."
                    }
                }
                (plot.draw(self.title, content))
                (legend(curves.chain(others.into_iter().flatten())))
            }
        }
    }
}

/// Without the points that the eye could not tell from the last that was kept.
fn thinned(mut points: Vec<Point>) -> Vec<Point> {
    let last = points.pop();
    let step = if points.len() > MOST_POINTS { 3.0 / MOST_POINTS as f64 } else { 0.0 };
    points.dedup_by(|next, kept| (next.0 - kept.0).abs() + (next.1 - kept.1).abs() < step);
    points.into_iter().chain(last).collect()
}

fn marker(pixel: Point) -> Markup {
    html! { path d=(Shape::CIRCLE.at([pixel])) fill=(INK) stroke=(INK) stroke-width="2" {} }
}
