//! The map of a model of two columns, with its margins and support vectors.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{stroke, swatch};
use crate::Rows;
use crate::draw::{Colour, INK, Plot, Point, Shape, WHITE, class_style, heat, legend, path, tint};
use crate::measure::{Legend, Plane, Regions};
use crate::words::{count, short};

pub(crate) fn boundary(rows: &Rows, plane: &Plane) -> Markup {
    let [x, y] = plane.axes.clone();
    let plot = Plot::new((900.0, 520.0), x, y);
    let is_regression = matches!(plane.legend, Legend::Bands(_));
    let has_support = plane.points.iter().any(|point| point.is_support);
    let labels: BTreeSet<_> = plane.points.iter().map(|point| point.label).collect();
    let style = |label| style_of(&plane.legend, label);
    let outlines = |regions: &Regions, label| -> String {
        let outline = |shares: &Vec<Point>| path(shares.iter().map(|&at| plot.at_shares(at))) + "Z";
        regions.get(&label).into_iter().flatten().map(outline).collect()
    };
    let strength = match plane.beyond_margins {
        Some(_) => 0.07,
        None if is_regression => 1.0,
        None => 0.2,
    };

    let content = html! {
        @for &label in plane.regions.keys() {
            path d=(outlines(&plane.regions, label)) fill=(tint(style(label).0, strength)) {}
            @if let Some(beyond) = &plane.beyond_margins {
                path d=(outlines(beyond, label)) fill=(tint(style(label).0, 0.22))
                    stroke=(style(label).0) stroke-dasharray="5 4" {}
            }
        }
        @if !is_regression {
            @for &label in plane.regions.keys() { path.edge d=(outlines(&plane.regions, label)) {} }
        }
        @for &label in &labels {
            @let own = plane.points.iter().filter(|point| point.label == label);
            (markers(style(label), is_regression, own.map(|point| plot.at(point.at))))
        }
        (rings(plane.points.iter().filter(|point| point.is_support).map(|point| plot.at(point.at))))
    };
    let all_labels: BTreeSet<_> = labels.iter().chain(plane.regions.keys()).collect();
    let samples = all_labels.into_iter().map(|&label| {
        let sample = match is_regression {
            true => swatch(style(label).0),
            false => markers(style(label), false, [(0.0, 0.0)]),
        };
        (sample, meaning(&plane.legend, label))
    });
    let others = [
        has_support.then(|| (rings([(0.0, 0.0)]), "support vector")),
        (!is_regression).then(|| (stroke("edge", INK), "boundary")),
        plane.beyond_margins.as_ref().map(|_| (stroke("guide", INK), "margin")),
    ];
    let others = others.into_iter().flatten().map(|(sample, meaning)| (sample, meaning.into()));
    html! {
        section #boundary .wide {
            h2 {
                @if is_regression { "What it predicts everywhere" }
                @else { "Where it draws the line" }
            }
            p {
                "The background’s colour is the model’s answer at each point. The marks are "
                @if plane.points.len() < plane.all_rows {
                    "a random " (count(plane.points.len())) " of "
                }
                "the " (rows.counted(plane.all_rows)) ", in the colour of their true "
                @if is_regression { "value, so one that stands out is an error. " }
                @else { "class. " }
                @if plane.beyond_margins.is_some() { "Within the pale margins it is less sure. " }
                @if has_support {
                    "The ringed rows are the support vectors, which alone decide the answers."
                }
            }
            (plot.draw("The model’s answer at each point", content))
            (legend(samples.chain(others)))
        }
    }
}

fn style_of(legend: &Legend, label: u32) -> (Colour, Shape) {
    match legend {
        Legend::Classes(names) if (label as usize) < names.len() => class_style(label as usize),
        Legend::Classes(_) => (INK, Shape::DOT),
        Legend::Bands(edges) => {
            (heat(0.75 * f64::from(label) / edges.len().max(1) as f64), Shape::CIRCLE)
        }
    }
}

fn meaning(legend: &Legend, label: u32) -> String {
    let label = label as usize;
    match legend {
        Legend::Classes(names) => {
            names.get(label).map_or("(unknown)".into(), |name| short(name, 30))
        }
        Legend::Bands(edges) => match (edges[..label].last(), edges.get(label)) {
            (Some(low), Some(high)) => format!("{} to {}", low.1, high.1),
            (Some(low), None) => format!("{} or more", low.1),
            (None, high) => format!("under {}", high.map_or("", |high| &high.1)),
        },
    }
}

fn markers(
    (colour, shape): (Colour, Shape),
    has_dark_rim: bool,
    pixels: impl IntoIterator<Item = Point>,
) -> Markup {
    let rim = if has_dark_rim { INK } else { WHITE };
    html! { path.marks d=(shape.at(pixels)) fill=(colour) stroke=(rim) stroke-width="0.6" {} }
}

fn rings(pixels: impl IntoIterator<Item = Point>) -> Markup {
    html! { path.support d=(Shape::RING.at(pixels)) {} }
}
