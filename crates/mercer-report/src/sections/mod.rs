//! The parts of the page, one to a file.

mod boundary;
mod calibration;
mod confusion;
mod curves;
mod heat_map;
mod importance;
mod leaderboard;
mod model;
mod residuals;
mod scores;
mod search;
mod summary;
mod training;

use maud::{Markup, html};

pub(crate) use self::boundary::boundary;
pub(crate) use self::calibration::calibration;
pub(crate) use self::confusion::confusion;
pub(crate) use self::curves::{precision_recall, roc};
pub(crate) use self::importance::importance;
pub(crate) use self::leaderboard::leaderboard;
pub(crate) use self::model::{columns, model};
pub(crate) use self::residuals::residuals;
pub(crate) use self::scores::scores;
pub(crate) use self::search::search;
pub(crate) use self::summary::summary;
pub(crate) use self::training::training;
use crate::draw::Colour;
use crate::words::{name, short};

/// A user's name for something, cut to `width` letters, which a tooltip gives at length.
fn label(text: &str, width: usize) -> Markup {
    html! { span.label title=(name(text)) { (short(text, width)) } }
}

/// A legend's sample of a line.
fn stroke(class: &str, colour: Colour) -> Markup {
    html! { path class=(class) d="M-11 0h22" stroke=(colour) {} }
}

/// A legend's sample of a colour.
fn swatch(colour: Colour) -> Markup {
    html! { rect x="-11" y="-7" width="22" height="14" fill=(colour) {} }
}
