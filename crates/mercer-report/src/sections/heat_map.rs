//! A search's scores by setting. Trials may lie anywhere, so each colours the background that is nearer
//! to it than to any other. On a grid, that gives the usual rectangles.

use std::collections::BTreeSet;

use maud::{Markup, html};
use mercer_linalg::sort;
use mercer_pipeline::{Metric, Trial};

use super::swatch;
use crate::draw::{
    Axis, Colour, INK, LETTER, Plot, Point, RED, Shape, WHITE, heat, ink_on, legend, path,
};
use crate::search::{SearchAxis, spell_trial, spell_value};
use crate::words::score;

const MOST_PATCHES: usize = 1000;
/// The height that a score needs, to be written on its patch.
const LINE: f64 = 24.0;

/// Of trials at one place, it shows the first of `ranked`.
pub(super) fn heat_map(metric: Metric, axes: &[SearchAxis<'_>], ranked: &[&Trial]) -> Markup {
    let Some((plot, trials, pixels)) = lay_out(axes, ranked) else { return html! {} };
    let spell = |trial: &Trial| score(metric, trial.score);
    let width = LETTER * trials.iter().map(|trial| spell(trial).len()).max().unwrap_or(0) as f64;
    let is_apart =
        |a: &Point, b: &Point| (a.0 - b.0).abs() > width + 8.0 || (a.1 - b.1).abs() > LINE;
    let has_partial = trials.iter().any(|trial| !trial.is_full);
    let has_room = !has_partial
        && pixels.iter().all(|a| a.0.min(plot.inner.0 - a.0) > width / 2.0)
        && pixels.iter().all(|a| pixels.iter().all(|b| a == b || is_apart(a, b)));
    let shows_best = std::ptr::eq(trials[0], ranked[0]);

    // Colours go by rank, since scores crowd just under the best and a few lie far below.
    let mut signed: Vec<_> = trials.iter().map(|trial| metric.signed(trial.score)).collect();
    sort::values(&mut signed);
    signed.dedup();
    let of_rank = |rank: usize| heat(rank as f64 / (signed.len() - 1).max(1) as f64);
    let colour = |trial: &Trial| {
        of_rank(signed.partition_point(|&score| score < metric.signed(trial.score)))
    };
    let content = html! {
        @for (trial, &pixel) in trials.iter().zip(&pixels) {
            @let outline = path(patch(pixel, &pixels, plot.inner)) + "Z";
            path d=(outline) fill=(colour(trial)) stroke=(colour(trial)) {
                title { (spell_trial(axes, trial)) ": " (spell(trial)) }
            }
        }
        @for (trial, &(x, y)) in trials.iter().zip(&pixels) {
            @let ink = ink_on(colour(trial));
            @if has_room {
                text x=(x) y=(y) dy="4" text-anchor="middle" style={ "fill:" (ink) } {
                    (spell(trial))
                }
            } @else {
                (mark((x, y), ink, !trial.is_full))
            }
        }
        @if shows_best {
            (highlight(pixels[0], if has_room { (width / 2.0 + 7.0, LINE / 2.0) } else { (8.0, 8.0) }))
        }
    };
    let steps = signed.len().min(5);
    let swatches = (0..steps).map(|step| {
        let rank = step * (signed.len() - 1) / (steps - 1).max(1);
        (swatch(of_rank(rank)), score(metric, metric.signed(signed[rank])))
    });
    let keys = [
        shows_best.then(|| (highlight((0.0, 0.0), (6.0, 6.0)), "chosen".into())),
        (!has_room).then(|| (mark((0.0, 0.0), INK, false), "tried".into())),
        has_partial.then(|| (mark((0.0, 0.0), INK, true), "tried only in part".into())),
    ];
    html! {
        (plot.draw("Scores by setting", content))
        (legend(swatches.chain(keys.into_iter().flatten())))
    }
}

/// The frame, and the trials that show in it with their pixels, if any do.
fn lay_out<'a>(
    axes: &[SearchAxis<'_>],
    ranked: &[&'a Trial],
) -> Option<(Plot, Vec<&'a Trial>, Vec<Point>)> {
    axes.first()?;
    let on = |trial: &Trial, side: usize| axes.get(side).map_or(Some(0.0), |axis| axis.of(trial));
    let mut taken = BTreeSet::new();
    let shown = ranked.iter().filter_map(|&trial| Some((trial, [on(trial, 0)?, on(trial, 1)?])));
    let shown = shown.filter(|(_, at)| taken.insert(at.map(f64::to_bits)));
    let (trials, places): (Vec<_>, Vec<_>) = shown.take(MOST_PATCHES).unzip();
    let [x, y] = [0, 1].map(|side| match axes.get(side) {
        Some(own) => axis(own, places.iter().map(|at| at[side])),
        None => Axis::linear("", []).with_ticks(Vec::new()),
    });
    let plot = Plot::new((760.0, if axes.len() == 1 { 150.0 } else { 480.0 }), x, y);
    let pixels = places.into_iter().map(|at| plot.at(at.into())).collect();
    (!trials.is_empty()).then_some((plot, trials, pixels))
}

/// Where few values were tried, those are the ticks.
fn axis(axis: &SearchAxis<'_>, values: impl Iterator<Item = f64>) -> Axis {
    let mut values: Vec<_> = values.collect();
    sort::values(&mut values);
    values.dedup();
    let scale = if axis.is_log { Axis::log } else { Axis::linear };
    let plain = scale(axis.name, values.clone()).in_steps(values.len().min(12));
    let is_spread = values.windows(2).all(|two| plain.share(two[1]) - plain.share(two[0]) > 0.06);
    let tick = |&value: &f64| (value, spell_value(Some(value)));
    if is_spread { plain.with_ticks(values.iter().map(tick).collect()) } else { plain }
}

/// The part of the frame that is nearer to `own` than to any other of `all`.
fn patch(own: Point, all: &[Point], (width, height): Point) -> Vec<Point> {
    let frame = vec![(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)];
    all.iter().fold(frame, |corners, other| {
        let squared = |a: Point, b: &Point| (a.0 - b.0).powi(2) + (a.1 - b.1).powi(2);
        // This is linear in the point, and above 0 where the other is nearer.
        let excess = |point: Point| squared(point, &own) - squared(point, other);
        let mut kept = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            kept.extend((excess(from) <= 0.0).then_some(from));
            if (excess(from) <= 0.0) != (excess(to) <= 0.0) {
                let share = excess(from) / (excess(from) - excess(to));
                kept.push((from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1)));
            }
        }
        kept
    })
}

fn mark(pixel: Point, ink: Colour, is_partial: bool) -> Markup {
    let shape = if is_partial { Shape::CROSS } else { Shape::DOT };
    html! { path d=(shape.at([pixel])) stroke=(ink) fill=(ink) {} }
}

/// A frame around the winner, which reaches so far to each side.
fn highlight((x, y): Point, (across, up): Point) -> Markup {
    html! {
        @for (colour, width) in [(WHITE, 5), (RED, 2)] {
            rect x=(x - across) y=(y - up) width=(2.0 * across) height=(2.0 * up) rx=(up)
                fill="none" stroke=(colour) stroke-width=(width) {}
        }
    }
}
