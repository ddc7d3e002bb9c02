//! A date's place t in its day, week or year, from 0 to 1, as the harmonics sin 2πkt and cos 2πkt.
//! Midnight then lies next to 23:00, and a linear model can follow a curve with several peaks.

use std::f64::consts::TAU;

use mercer_data::Calendar;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cycle {
    Hour,
    Weekday,
    Season,
}

impl Cycle {
    /// Those that can be told from the trend of these rising `days`, and that vary among them.
    pub(crate) fn seen_in(days: &[f64]) -> Vec<Self> {
        // The mean resultant length. Daylight saving's one hour leaves it above this.
        let varies = |cycle: &Self| {
            let turns = days.iter().map(|&day| cycle.angle(Calendar::of(day)).sin_cos());
            let (sin, cos) = turns.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            f64::hypot(sin, cos) < 0.99 * days.len() as f64
        };
        let all =
            [Self::Hour, Self::Weekday, Self::Season].into_iter().zip(Calendar::covered_by(days));
        all.filter_map(|(cycle, is_covered)| is_covered.then_some(cycle)).filter(varies).collect()
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Weekday => "weekday",
            Self::Season => "season",
        }
    }

    /// How many harmonics it has, and their total variance. Three span all seven weekdays.
    fn harmonics(self) -> (usize, f64) {
        match self {
            Self::Hour => (6, 4.0),
            Self::Weekday => (3, 1.0),
            Self::Season => (2, 1.0),
        }
    }

    pub(crate) fn width(self) -> usize {
        2 * self.harmonics().0
    }

    pub(crate) fn names(self, column: &str) -> impl Iterator<Item = String> {
        let name = move |k, wave| format!("{column}: {}, {wave} {k}", self.name());
        (1..=self.harmonics().0).flat_map(move |k| [name(k, "sin"), name(k, "cos")])
    }

    pub(crate) fn features(self, moment: Calendar) -> impl Iterator<Item = f64> {
        let ((count, variance), angle) = (self.harmonics(), self.angle(moment));
        let amplitude = (variance / count as f64).sqrt();
        let waves = (1..=count).map(move |k| (k as f64 * angle).sin_cos());
        waves.flat_map(move |(sin, cos)| [amplitude * sin, amplitude * cos])
    }

    fn angle(self, Calendar { hour, weekday, season }: Calendar) -> f64 {
        TAU * match self {
            Self::Hour => hour / 24.0,
            Self::Weekday => f64::from(weekday) / 7.0,
            Self::Season => season,
        }
    }
}
