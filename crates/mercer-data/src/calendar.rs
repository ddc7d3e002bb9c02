/// Where a moment falls in its day, its week and its year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calendar {
    /// The time of day in hours, from 0 and below 24, to the second.
    pub hour: f64,
    /// From 0 for Monday to 6 for Sunday.
    pub weekday: u8,
    /// The share of the year that had passed when the day began, to within two days.
    pub season: f64,
}

impl Calendar {
    /// Of the moment so many `days` after the start of 1970.
    pub fn of(days: f64) -> Self {
        const DAY: f64 = 86_400.0;
        const MEAN_YEAR: f64 = 365.2425;
        /// The first of January 1970 was a Thursday.
        const FIRST_WEEKDAY: f64 = 3.0;
        let seconds = (days * DAY).round();
        let day = seconds.div_euclid(DAY);
        Self {
            hour: seconds.rem_euclid(DAY) / 3600.0,
            weekday: (day + FIRST_WEEKDAY).rem_euclid(7.0) as u8,
            season: (day / MEAN_YEAR).rem_euclid(1.0),
        }
    }

    /// Whether the hour, the weekday and the season can each be told from the trend of these rising
    /// `days`. One that cannot would take part of the trend's effect, and give it back as it wraps.
    pub fn covered_by(days: &[f64]) -> [bool; 3] {
        let Some(span) = days.last().map(|last| last - days[0]) else { return [false; 3] };
        let distinct = days.chunk_by(|a, b| a.floor() == b.floor()).count() as f64;
        // The weekday of a monthly record means nothing.
        [
            span >= 1.0 || days[0].floor() == 0.0,
            span >= 13.0 && span < 25.0 * distinct,
            span >= 360.0,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_moments_have_their_hour_weekday_and_season() {
        // 20:00 on Sunday 20 July 1969, and 07:00 on Monday 2 July 2012.
        for (days, hour, weekday, day_of_year) in
            [(-165.0, 20.0, 6, 200.0), (15523.0, 7.0, 0, 183.0)]
        {
            let found = Calendar::of(days + hour / 24.0);
            assert_eq!((found.hour, found.weekday), (hour, weekday));
            assert!((found.season * 365.25 - day_of_year).abs() < 2.0);
        }
    }
}
