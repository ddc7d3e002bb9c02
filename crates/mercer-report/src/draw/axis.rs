//! From values to places along one side of a plot, with round ticks.

use chrono::{DateTime, NaiveDate};

use crate::words::number;

/// The room at each end, as a share of the values' range.
const PADDING: f64 = 0.04;
const DAYS_A_YEAR: f64 = 365.2425;

#[derive(Clone)]
pub(crate) struct Axis {
    pub(super) title: String,
    /// Logarithms, if the axis is.
    low: f64,
    high: f64,
    kind: Kind,
    pub(super) fixed_ticks: Option<Vec<(f64, String)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Linear,
    Whole,
    Percent,
    Log,
    Dates,
}

/// The least and the greatest of the finite values, or 0 and 0.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

impl Axis {
    /// Holds `values`, with a little room to spare.
    pub(crate) fn linear(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        let size = low.abs().max(high.abs());
        let room =
            if high - low > 1e-12 * size { PADDING * (high - low) } else { size.max(1.0) / 2.0 };
        let (low, high) = (low - room, high + room);
        Self { title: title.into(), low, high, kind: Kind::Linear, fixed_ticks: None }
    }

    /// The same for counts.
    pub(crate) fn whole(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self { kind: Kind::Whole, ..Self::linear(title, values) }
    }

    /// The same for those above 0, spaced by their ratios.
    pub(crate) fn log(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self { kind: Kind::Log, ..Self::linear(title, values.into_iter().map(f64::log10)) }
    }

    /// The same for days since the start of 1970.
    pub(crate) fn dates(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self { kind: Kind::Dates, ..Self::linear(title, values) }
    }

    /// Shares from 0 to 1.
    pub(crate) fn percent(title: &str) -> Self {
        Self { kind: Kind::Percent, low: -0.02, high: 1.02, ..Self::linear(title, []) }
    }

    /// The same, from 0 to `top` alone.
    pub(crate) fn up_to(self, top: f64) -> Self {
        Self { low: self.low * top, high: self.high * top, ..self }
    }

    /// Gives its values, taken as `count` even steps, half a step of room at each end.
    pub(crate) fn in_steps(self, count: usize) -> Self {
        let half_step = 0.5 / (count.max(2) - 1) as f64;
        let more = (self.high - self.low) / (1.0 + 2.0 * PADDING) * (half_step - PADDING);
        Self { low: self.low - more, high: self.high + more, ..self }
    }

    pub(crate) fn with_ticks(self, ticks: Vec<(f64, String)>) -> Self {
        Self { fixed_ticks: Some(ticks), ..self }
    }

    /// Where `value` lies: 0 at the low end, and 1 at the high.
    pub(crate) fn share(&self, value: f64) -> f64 {
        let value = if self.kind == Kind::Log { value.log10() } else { value };
        (value - self.low) / (self.high - self.low)
    }

    /// The value that lies there.
    pub(crate) fn value(&self, share: f64) -> f64 {
        let value = self.low + share * (self.high - self.low);
        if self.kind == Kind::Log { 10f64.powf(value) } else { value }
    }

    /// At most `most` values, with their labels.
    pub(crate) fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        if let Some(ticks) = &self.fixed_ticks {
            return ticks.iter().step_by(ticks.len().div_ceil(most).max(1)).cloned().collect();
        }
        let values = match self.kind {
            Kind::Log if self.high - self.low > 2.0 => {
                let powers = round_values(self.low, self.high, most, 1.0);
                powers.into_iter().map(|power| 10f64.powf(power)).collect()
            }
            Kind::Log if self.high - self.low > 0.8 => {
                let powers = self.low.floor() as i32..=self.high as i32;
                let all = powers.flat_map(|power| [1.0, 2.0, 5.0].map(|m| m * 10f64.powi(power)));
                all.filter(|&value| (0.0..=1.0).contains(&self.share(value))).collect()
            }
            Kind::Dates => return date_ticks(self.low, self.high, most),
            Kind::Whole => round_values(self.low, self.high, most, 1.0),
            _ => round_values(self.value(0.0), self.value(1.0), most, 0.0),
        };
        let label = |value: f64| match self.kind {
            Kind::Percent => number(100.0 * value, 3) + "%",
            _ if value.abs() >= 1e7 => format!("{:e}", number(value, 14).parse().unwrap_or(value)),
            _ => number(value, 14),
        };
        values.into_iter().map(|value| (value, label(value))).collect()
    }
}

/// Years, days or times, whichever the range has a few of.
fn date_ticks(low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    if high - low > 3.0 * DAYS_A_YEAR {
        let [first, last] = [low, high].map(|day| 1970.0 + day / DAYS_A_YEAR);
        let new_year = |year: f64| {
            let day = NaiveDate::from_yo_opt(year as i32, 1)?.to_epoch_days();
            Some((day.into(), year.to_string()))
        };
        return round_values(first, last, most, 1.0).into_iter().filter_map(new_year).collect();
    }
    let (parts, layout) = if high - low > 3.0 { (1.0, "%F") } else { (24.0, "%F %R") };
    let tick = |part: f64| {
        let time = DateTime::from_timestamp((part * 86_400.0 / parts).round() as i64, 0)?;
        Some((part / parts, time.format(layout).to_string()))
    };
    let steps = round_values(parts * low, parts * high, most, if parts > 1.0 { 0.05 } else { 1.0 });
    steps.into_iter().filter_map(tick).collect()
}

/// The multiples within a range of 1, 2 or 5 times a power of ten, at least `least_step` apart.
fn round_values(low: f64, high: f64, most: usize, least_step: f64) -> Vec<f64> {
    let least = ((high - low) / most as f64).max(least_step);
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|m| m * power >= least).unwrap_or(10.0) * power;
    // Adding 0 turns −0 into 0.
    let multiples = (0..=most).map(|place| ((low / step).ceil() + place as f64) * step + 0.0);
    multiples.filter(|&value| value <= high).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_distinct_at_any_scale() {
        let labels = |axis: Axis| Vec::from_iter(axis.ticks(5).into_iter().map(|tick| tick.1));
        assert_eq!(labels(Axis::linear("", [-0.1, 0.3])), ["-0.1", "0", "0.1", "0.2", "0.3"]);
        let close = labels(Axis::linear("", [2e9, 2e9 + 1.0]));
        assert_eq!(close, ["2e9", "2.0000000005e9", "2.000000001e9"]);
        assert_eq!(labels(Axis::linear("", [4.0, f64::NAN])), ["2", "3", "4", "5", "6"]);
        assert_eq!(labels(Axis::dates("", [0.0, 3700.0]))[..2], ["1970", "1975"]);
        assert_eq!(labels(Axis::dates("", [31.0, 35.0]))[0], "1970-02-01");
        assert_eq!(labels(Axis::dates("", [1.25, 1.375]))[0], "1970-01-02 06:00");
        assert_eq!(labels(Axis::whole("", [1.0, 2.0])), ["1", "2"]);
        assert_eq!(labels(Axis::log("", [0.0, 1e-3, 10.0])), ["0.001", "0.01", "0.1", "1", "10"]);
    }
}
