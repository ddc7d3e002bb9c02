//! A frame with two labelled axes, into which a figure draws in pixels.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::Axis;
use crate::words::short;

pub(crate) type Point = (f64, f64);

/// The width of a digit in a label, in the widest of the usual fonts.
pub(crate) const LETTER: f64 = 7.7;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 46.0;

pub(crate) struct Plot {
    x: Axis,
    y: Axis,
    outer: Point,
    left: f64,
    /// The size of the part within the frame.
    pub(crate) inner: Point,
}

impl Plot {
    /// The size of one that has half the page's width.
    pub(crate) const HALF: Point = (480.0, 360.0);

    pub(crate) fn new(outer: Point, x: Axis, y: Axis) -> Self {
        let mut plot = Self { x, y, outer, left: 0.0, inner: (0.0, outer.1 - TOP - BOTTOM) };
        plot.left = 32.0 + widest(&plot.y_ticks());
        plot.inner.0 = outer.0 - plot.left - (widest(&plot.x.ticks(12)) / 2.0).max(10.0);
        plot
    }

    /// The pixel of these values, from the frame's top left corner.
    pub(crate) fn at(&self, (x, y): Point) -> Point {
        self.at_shares((self.x.share(x), self.y.share(y)))
    }

    /// The same for shares of the frame's width and height, from its bottom left corner.
    pub(crate) fn at_shares(&self, (x, y): Point) -> Point {
        let pixel = |share: f64, length: f64| rounded(share.clamp(-9.0, 9.0) * length);
        (pixel(x, self.inner.0), pixel(1.0 - y, self.inner.1))
    }

    /// The path through these values.
    pub(crate) fn line(&self, values: impl IntoIterator<Item = Point>) -> String {
        path(values.into_iter().map(|values| self.at(values)))
    }

    /// A dashed line right across, at `y`, with a label above it.
    pub(crate) fn level(&self, y: f64, label: &str) -> Markup {
        let y = self.at_shares((0.0, self.y.share(y))).1;
        html! {
            path.guide d=(path([(0.0, y), (self.inner.0, y)])) {}
            text.halo x="8" y=(rounded(if y < 20.0 { y + 15.0 } else { y - 6.0 })) { (label) }
        }
    }

    /// The whole plot. `content` is cut off at the frame.
    pub(crate) fn draw(&self, description: &str, content: Markup) -> Markup {
        let (width, height) = self.inner;
        let title = |axis: &Axis, room: f64| short(&axis.title, (room / LETTER / 1.1) as usize);
        html! {
            .scroll { svg.plot viewBox={ "0 0 " (self.outer.0) " " (self.outer.1) } role="img"
                aria-label=(description) style={ "--width:" (self.outer.0) "px" } {
                g transform={ "translate(" (self.left) " " (TOP) ")" } {
                    @for (value, label) in self.x_ticks() {
                        @let x = rounded(self.x.share(value) * width);
                        path.grid d={ "M" (x) " 0V" (height + 4.0) } {}
                        text x=(x) y=(height + 18.0) text-anchor="middle" { (label) }
                    }
                    @for (value, label) in self.y_ticks() {
                        @let y = rounded((1.0 - self.y.share(value)) * height);
                        path.grid d={ "M-4 " (y) "H" (width) } {}
                        text x="-8" y=(y) dy="4" text-anchor="end" { (label) }
                    }
                    svg width=(width) height=(height) { (content) }
                    rect.frame width=(width) height=(height) {}
                    text.title x=(width / 2.0) y=(height + 40.0) text-anchor="middle" {
                        (title(&self.x, width))
                    }
                    // A lone letter on its side, such as γ, is hard to know.
                    @let turn = if self.y.title.width() > 1 { -90 } else { 0 };
                    @let centre = format!("translate({} {})", 10.0 - self.left, height / 2.0);
                    text.title transform={ (centre) " rotate(" (turn) ")" }
                        dy="4" text-anchor="middle" {
                        (title(&self.y, height))
                    }
                }
            } }
        }
    }

    /// As many as fit side by side.
    fn x_ticks(&self) -> Vec<(f64, String)> {
        let fit = |ticks: &Vec<(f64, String)>| {
            ticks.windows(2).all(|pair| {
                let apart = (self.x.share(pair[1].0) - self.x.share(pair[0].0)) * self.inner.0;
                apart > (widest(&pair[..1]) + widest(&pair[1..])) / 2.0 + 10.0
            })
        };
        let counts = (1..=(self.inner.0 / 50.0) as usize).rev();
        counts.map(|most| self.x.ticks(most)).find(fit).unwrap_or_default()
    }

    fn y_ticks(&self) -> Vec<(f64, String)> {
        let room = if self.y.fixed_ticks.is_some() { 20.0 } else { 38.0 };
        self.y.ticks(((self.inner.1 / room) as usize).max(2))
    }
}

fn widest(ticks: &[(f64, String)]) -> f64 {
    (LETTER * ticks.iter().map(|tick| tick.1.width()).max().unwrap_or(0) as f64).ceil()
}

/// To a tenth of a pixel, which keeps the page small.
pub(crate) fn rounded(pixel: f64) -> f64 {
    (10.0 * pixel).round() / 10.0
}

/// The path through these pixels, less those within half a pixel of the one before.
pub(crate) fn path(pixels: impl IntoIterator<Item = Point>) -> String {
    let mut pixels: Vec<_> = pixels.into_iter().filter(|at| (at.0 + at.1).is_finite()).collect();
    pixels.dedup_by(|next, kept| (next.0 - kept.0).hypot(next.1 - kept.1) < 0.5);
    let step = |(place, (x, y))| {
        format!("{}{} {}", if place == 0 { 'M' } else { 'L' }, rounded(x), rounded(y))
    };
    pixels.into_iter().enumerate().map(step).collect()
}
