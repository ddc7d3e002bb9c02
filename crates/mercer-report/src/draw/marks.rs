//! Colours, markers and legends. Classes differ in shape as well as colour.

use std::fmt;

use maud::{Markup, html};

use super::Point;

#[derive(Clone, Copy)]
pub(crate) struct Colour(u32);

pub(crate) const INK: Colour = Colour(0x1c2430);
pub(crate) const BLUE: Colour = Colour(0x2b6cb0);
pub(crate) const RED: Colour = Colour(0xd1432f);
pub(crate) const WHITE: Colour = Colour(0xffffff);
const CLASSES: [u32; 10] = [
    0x2b6cb0, 0xe8830c, 0x17976b, 0xd1432f, 0x8659c4, 0x8a5a44, 0xdb64ae, 0x66707e, 0xa5a51b,
    0x1fb0c9,
];
/// From pale yellow to deep blue, ever darker, so that it reads without colour too.
const HEAT: [u32; 5] = [0xfdf6cf, 0xb5e0b0, 0x4fb5bf, 0x2873b3, 0x1b2c6e];

impl Colour {
    fn channels(self) -> [f64; 3] {
        [16, 8, 0].map(|shift| f64::from(self.0 >> shift & 0xff))
    }

    fn towards(self, other: Self, share: f64) -> Self {
        let channels = self.channels().into_iter().zip(other.channels());
        Self(channels.fold(0, |bits, (from, to)| bits << 8 | (from + share * (to - from)) as u32))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:06x}", self.0)
    }
}

/// From white at 0 to `colour` at 1.
pub(crate) fn tint(colour: Colour, strength: f64) -> Colour {
    WHITE.towards(colour, strength)
}

/// The colour of a share from 0 to 1.
pub(crate) fn heat(share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (HEAT.len() - 1) as f64;
    let before = (place as usize).min(HEAT.len() - 2);
    Colour(HEAT[before]).towards(Colour(HEAT[before + 1]), place - before as f64)
}

/// A colour that can be read on `background`.
pub(crate) fn ink_on(background: Colour) -> Colour {
    let [red, green, blue] = background.channels();
    if 0.3 * red + 0.59 * green + 0.11 * blue > 130.0 { INK } else { WHITE }
}

/// A marker's outline, as a path from its centre.
#[derive(Clone, Copy)]
pub(crate) struct Shape(&'static str);

impl Shape {
    pub(crate) const DOT: Self = Self("m-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0");
    pub(crate) const CIRCLE: Self = Self("m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0");
    pub(crate) const RING: Self = Self("m-6.5 0a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0");
    pub(crate) const CROSS: Self = Self("m-3-3l6 6m0-6l-6 6");
    const OF_CLASSES: [Self; 4] = [
        Self::CIRCLE,
        Self("m0-4.6l4.2 7.4h-8.4z"),
        Self("m-3.1-3.1h6.2v6.2h-6.2z"),
        Self("m0-4.4l4.4 4.4l-4.4 4.4l-4.4-4.4z"),
    ];

    /// One path with a marker at each pixel.
    pub(crate) fn at(self, pixels: impl IntoIterator<Item = Point>) -> String {
        pixels.into_iter().map(|(x, y)| format!("M{x} {y}{}", self.0)).collect()
    }
}

/// No two of the first forty classes look alike.
pub(crate) fn class_style(class: usize) -> (Colour, Shape) {
    let (round, place) = (class / CLASSES.len(), class % CLASSES.len());
    (Colour(CLASSES[place]), Shape::OF_CLASSES[(round + place) % Shape::OF_CLASSES.len()])
}

/// Each entry is a sample, drawn around (0, 0) within 11 pixels across, and what it means.
pub(crate) fn legend(entries: impl IntoIterator<Item = (Markup, String)>) -> Markup {
    html! {
        ul.legend {
            @for (sample, meaning) in entries {
                li { svg viewBox="-11 -8 22 16" aria-hidden="true" { (sample) } (meaning) }
            }
        }
    }
}
