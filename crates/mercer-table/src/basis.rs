//! The features that one number or date becomes.

use mercer_data::{Calendar, Ranks};
use serde::{Deserialize, Serialize};

use crate::cycle::Cycle;
use crate::numeric::Unit;

/// How a table's numbers become features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NumberEncoding {
    /// Each as it is.
    #[default]
    Values,
    /// The share of the training values below it, which no outlier can stretch.
    #[doc(alias = "QuantileTransformer")]
    Ranks,
    /// How much of each of up to 16 pieces, cut at quantiles, lies below it. A linear function of
    /// these can bend at every cut.
    Pieces,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Basis {
    /// The value, and then a date's cycles.
    Value(Vec<Cycle>),
    Rank(Ranks),
    Pieces(Ranks),
}

impl Basis {
    pub(crate) const PLAIN: Self = Self::Value(Vec::new());

    /// `sorted` gives the training values.
    pub(crate) fn fit(unit: Unit, numbers: NumberEncoding, sorted: &dyn Fn() -> Vec<f64>) -> Self {
        const QUANTILES: usize = 256;
        const PIECES: usize = 16;
        match (unit, numbers) {
            (Unit::Date, _) => Self::Value(Cycle::seen_in(&sorted())),
            (_, NumberEncoding::Values) => Self::PLAIN,
            (_, NumberEncoding::Ranks) => Self::Rank(Ranks::of_sorted(&sorted(), QUANTILES)),
            (_, NumberEncoding::Pieces) => Self::Pieces(Ranks::of_sorted(&sorted(), PIECES)),
        }
    }

    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Value(cycles) => 1 + cycles.iter().map(|cycle| cycle.width()).sum::<usize>(),
            Self::Rank(_) => 1,
            Self::Pieces(ranks) => ranks.pieces().max(1),
        }
    }

    /// How many of its first features still need scaling.
    pub(crate) fn unscaled(&self) -> usize {
        usize::from(!matches!(self, Self::Pieces(_)))
    }

    /// Calls `put` with each feature that may not be 0, in rising order. An imputed date has no
    /// place in the calendar.
    #[inline]
    pub(crate) fn write(&self, value: f64, is_imputed: bool, mut put: impl FnMut(usize, f64)) {
        match self {
            Self::Value(cycles) => {
                put(0, value);
                if !cycles.is_empty() && !is_imputed {
                    let moment = Calendar::of(value);
                    let features = cycles.iter().flat_map(|cycle| cycle.features(moment));
                    features.zip(1..).for_each(|(feature, at)| put(at, feature));
                }
            }
            Self::Rank(ranks) => put(0, ranks.rank(value)),
            Self::Pieces(ranks) => {
                let (whole, part) = ranks.locate(value);
                (0..whole).for_each(|piece| put(piece, 1.0));
                put(whole, part);
            }
        }
    }

    /// What follows the column's type in its description.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Value(cycles) => match &Vec::from_iter(cycles.iter().map(|it| it.name()))[..] {
                [] => String::new(),
                [only] => format!(", with their {only}"),
                [first @ .., last] => format!(", with their {} and {last}", first.join(", ")),
            },
            Self::Rank(_) => ", by rank".into(),
            Self::Pieces(_) if self.width() == 1 => ", in 1 piece".into(),
            Self::Pieces(_) => format!(", in {} pieces", self.width()),
        }
    }

    pub(crate) fn names(&self, column: &str) -> Vec<String> {
        match self {
            Self::Value(cycles) => {
                let derived = cycles.iter().flat_map(|cycle| cycle.names(column));
                [column.into()].into_iter().chain(derived).collect()
            }
            Self::Pieces(ranks) if ranks.pieces() > 0 => {
                let name = |ends: &[f64]| format!("{column} from {} to {}", ends[0], ends[1]);
                ranks.knots().windows(2).map(name).collect()
            }
            _ => vec![format!("{column}: rank")],
        }
    }
}
