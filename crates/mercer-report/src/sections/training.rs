//! How training went: a network's losses by epoch, or a solver's way to the optimum.

use maud::{Markup, html};
use mercer_pipeline::Criterion::{Separation, Tolerance};
use mercer_pipeline::{Epoch, Pipeline, Summary};
use serde_json::Value;

use super::stroke;
use crate::Trace;
use crate::draw::{Axis, INK, Plot, Point, Shape, class_style, legend, path};
use crate::measure::Sample;
use crate::words::{count, counted, number};

const MOST_EPOCHS: usize = 1000;

pub(crate) fn training(pipeline: &Pipeline, trace: Option<&Trace>) -> Markup {
    let (summary, samples) = (pipeline.summary(), trace.map(Trace::samples).unwrap_or_default());
    match (pipeline.epochs(), samples.last()) {
        (epochs @ [_, ..], _) => learning(epochs, figure(&summary, "kept_epoch")),
        (_, Some(last)) if matches!(pipeline.kind().criterion, Tolerance | Separation) => {
            convergence(&samples, last.problems, &summary)
        }
        _ => html! {},
    }
}

fn figure(summary: &Summary, name: &str) -> Option<f64> {
    summary.0.get(name).and_then(Value::as_f64)
}

fn learning(epochs: &[Epoch], kept: Option<f64>) -> Markup {
    let curve = |loss: fn(&Epoch) -> Option<f64>| -> Vec<Point> {
        let numbered = (1..).zip(epochs).step_by(epochs.len().div_ceil(MOST_EPOCHS));
        let points = numbered.filter_map(|(number, epoch)| Some((f64::from(number), loss(epoch)?)));
        points.filter(|point| point.1 > 0.0 && point.1.is_finite()).collect()
    };
    let mut curves = vec![
        ("training loss", curve(|epoch| Some(epoch.training_loss))),
        ("validation loss", curve(|epoch| epoch.validation_loss)),
    ];
    curves.retain(|curve| !curve.1.is_empty());
    let x = Axis::whole("Passes over the rows (epochs)", [1.0, epochs.len() as f64]);
    let y = Axis::log("Loss", curves.iter().flat_map(|curve| &curve.1).map(|point| point.1));
    let plot = Plot::new(Plot::HALF, x, y);
    let content = html! {
        @if let Some(x) = kept.map(|epoch| plot.at((epoch, 1.0)).0) {
            path.guide d=(path([(x, 0.0), (x, plot.inner.1)])) {}
        }
        @for (place, (_, points)) in curves.iter().enumerate() { (series(&plot, points, place)) }
    };
    let lines = curves.iter().enumerate();
    let lines = lines.map(|(place, curve)| (stroke("curve", class_style(place).0), curve.0.into()));
    let kept = kept.map(|epoch| (stroke("guide", INK), format!("epoch {epoch}, which was kept")));
    html! {
        section #training {
            h2 { "Learning curves" }
            p {
                "The loss is how wrong the network is, so it should fall."
                @if curves.len() > 1 {
                    " Once it falls only on the training rows, the network is overfitting: it is "
                    "learning those by heart."
                }
            }
            (plot.draw("Loss by epoch", content))
            (legend(lines.chain(kept)))
        }
    }
}

fn convergence(samples: &[Sample], problems: usize, summary: &Summary) -> Markup {
    let seconds = figure(summary, "fit_seconds").unwrap_or(0.0);
    let seconds = samples.iter().fold(seconds, |latest, sample| latest.max(sample.seconds));
    let (unit, title) = if seconds < 1.0 { (1e3, "Milliseconds") } else { (1.0, "Seconds") };
    let last = figure(summary, "kkt_violation").or(figure(summary, "relative_gap"));
    let aim = last.zip(figure(summary, "tolerance"));
    let readings = |reading: fn(&Sample) -> f64, end: Option<f64>| -> Vec<Point> {
        let all = samples.iter().map(|sample| (unit * sample.seconds, reading(sample)));
        all.chain(end.map(|end| (unit * seconds, end))).filter(|at| at.1.is_finite()).collect()
    };
    let is_success =
        summary.0.get("status").is_some_and(|is| is == "optimal" || is == "stationary");

    let time = Axis::linear(title, [0.0, unit * seconds]);
    let (x, y, points) = match aim {
        // The readings of problems that run side by side would be jumbled.
        _ if problems > 1 => {
            let points = readings(|at| at.solved as f64, is_success.then_some(problems as f64));
            (time, Axis::whole("Problems finished", [0.0, problems as f64]), points)
        }
        Some((last, tolerance)) => {
            let mut points = readings(|sample| sample.violation, Some(last));
            // An exact answer has no place on a scale of ratios.
            points.iter_mut().for_each(|point| point.1 = point.1.max(1e-3 * tolerance));
            let values = points.iter().map(|point| point.1).chain([tolerance]);
            (time, Axis::log("Distance from the best answer", values), points)
        }
        None => {
            // A pass's mistakes are told as the next one starts.
            let passes = figure(summary, "passes").unwrap_or(1.0);
            let points = samples.iter().map(|at| (at.iterations as f64 - 1.0, at.violation));
            let points = points.chain(is_success.then_some((passes, 0.0)));
            let points: Vec<_> = points.filter(|point| point.1.is_finite()).collect();
            let values = points.iter().map(|point| point.1).chain([0.0, 1.0]);
            let x = Axis::whole("Passes over the rows", [1.0, passes]);
            (x, Axis::whole("Mistakes in a pass", values), points)
        }
    };
    let plot = Plot::new(Plot::HALF, x, y);
    let content = html! {
        @if let (Some((_, tolerance)), 1) = (aim, problems) { (plot.level(tolerance, "tolerance")) }
        (series(&plot, &points, 0))
    };
    html! {
        section #training {
            h2 { "Convergence" }
            p {
                @if problems > 1 {
                    "Training had " (count(problems)) " separate problems to solve. "
                }
                @if let Some((last, tolerance)) = aim {
                    "The solver measures how far it is from the best answer for these settings. "
                    "It ended at " (number(last, 2)) ", "
                    @if last <= tolerance { "within" } @else { "short of" }
                    " its tolerance of " (number(tolerance, 3)) "."
                } @else if let Some(mistakes) = figure(summary, "mistakes") {
                    "A perceptron goes over the rows until it makes no mistake, or its passes run "
                    "out. It made " (counted(mistakes as usize, "mistake")) " in all."
                }
            }
            (plot.draw("The solver’s progress", content))
        }
    }
}

/// A line through the points, with dots where they are few.
pub(super) fn series(plot: &Plot, points: &[Point], place: usize) -> Markup {
    let colour = class_style(place).0;
    html! {
        path.curve d=(plot.line(points.iter().copied())) stroke=(colour) {}
        @if points.len() <= 40 {
            path d=(Shape::CIRCLE.at(points.iter().map(|&point| plot.at(point)))) fill=(colour) {}
        }
    }
}
