use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// What a label map says of a pixel. As text it is `11`, `#804080` or `transparent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Label {
    /// Wholly transparent, whatever its colour.
    Transparent,
    /// A grey level, or a place in a palette.
    Number(u16),
    /// Red, green and blue, not all the same.
    Colour([u8; 3]),
}

impl Label {
    /// A grey is its level, so that a map means the same whether it is saved as grey or as colour.
    pub(super) fn of_colour(colour @ [red, green, blue]: [u8; 3]) -> Self {
        if red == green && green == blue { Self::Number(red.into()) } else { Self::Colour(colour) }
    }

    /// How it looks in 8 bits, with its opacity last.
    pub(super) fn rgba(self) -> [u8; 4] {
        match self {
            Self::Transparent => [0; 4],
            Self::Number(level) => [level as u8, level as u8, level as u8, 255],
            Self::Colour([red, green, blue]) => [red, green, blue, 255],
        }
    }
}

impl FromStr for Label {
    type Err = Error;

    /// The `#` may be left out, since a shell takes it for a comment.
    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.trim().trim_start_matches('#');
        let label = match digits.len() {
            _ if digits.eq_ignore_ascii_case("transparent") => Some(Self::Transparent),
            6 => u32::from_str_radix(digits, 16).ok().map(|number| {
                let [_, colour @ ..] = number.to_be_bytes();
                Self::of_colour(colour)
            }),
            _ => text.trim().parse().ok().map(Self::Number),
        };
        let wanted = "a number, a colour such as e0e0c0, or `transparent`";
        label.ok_or_else(|| Error::Setting(format!("{text:?} is not {wanted}")))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transparent => formatter.write_str("transparent"),
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Colour([red, green, blue]) => {
                write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
            }
        }
    }
}
