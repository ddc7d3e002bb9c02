//! Durations as pandas, Python and databases write them, in days: `1 days 13:00:00`, `37:00:00`.

use crate::value::day_fraction;

pub(crate) fn duration(cell: &str) -> Option<f64> {
    let Some((days, rest)) = cell.split_once(" day") else { return with_clock(0, cell) };
    let days: i32 = days.parse().ok()?;
    match rest.strip_prefix('s').unwrap_or(rest).trim_start_matches([',', ' ']) {
        "" => Some(days.into()),
        clock => with_clock(days.into(), clock),
    }
}

/// The clock has a sign of its own: pandas writes minus an hour as `-1 days +23:00:00`.
fn with_clock(days: i64, clock: &str) -> Option<f64> {
    const SECOND: i128 = 1_000_000_000;
    let digits = |text: &str| {
        text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse::<u32>().ok())?
    };
    let sixtieths = |text: &str| digits(text).filter(|&value| text.len() == 2 && value < 60);
    let (hours, rest) = clock.strip_prefix(['+', '-']).unwrap_or(clock).split_once(':')?;
    let (minutes, rest) = rest.split_once(':')?;
    let (seconds, fraction) = rest.split_once('.').unwrap_or((rest, "0"));

    let seconds = i128::from(digits(hours)?) * 3600
        + i128::from(sixtieths(minutes)? * 60 + sixtieths(seconds)?);
    let fraction = digits(fraction)? * 10u32.pow(9usize.checked_sub(fraction.len())? as u32);
    let sign = if clock.starts_with('-') { -1 } else { 1 };
    let total = sign * (seconds * SECOND + i128::from(fraction));
    let (seconds, nanoseconds) = (total.div_euclid(SECOND) as i64, total.rem_euclid(SECOND) as u32);
    let days = days + seconds.div_euclid(86_400);
    Some(days as f64 + day_fraction(seconds.rem_euclid(86_400), nanoseconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_duration_has_one_number_in_any_spelling() {
        for cell in ["1 days 12:00:00", "1 day, 12:00:00", "36:00:00", "2 days -12:00:00.000"] {
            assert_eq!(duration(cell), Some(1.5), "{cell}");
        }
        assert_eq!([duration("-1 days +18:00:00"), duration("-06:00:00")], [Some(-0.25); 2]);
        assert_eq!(duration("3 days"), Some(3.0));
    }

    #[test]
    fn near_misses_are_not_durations() {
        let cells = ["12:30", "1:60:00", "1:2:3", "3 days ago", "a day", "1:00:00.0123456789", ""];
        cells.iter().for_each(|cell| assert_eq!(duration(cell), None, "{cell}"));
    }
}
