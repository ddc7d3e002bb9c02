//! Dates and times, as days since the start of 1970. A time with an offset is brought to UTC.

use chrono::format::{Item, Parsed, StrftimeItems, parse_and_remainder};
use chrono::{Datelike, NaiveDate, Timelike};
use std::sync::LazyLock;

use super::Reading;
use crate::value::day_fraction;

/// Years of two digits run from 1940 to 2039, to take in both births and plans.
const PIVOT: i32 = 40;

type Format = Vec<Item<'static>>;

fn compile(format: &'static str) -> Format {
    StrftimeItems::new(format).collect()
}

/// Each layout, with its month-first form, if it has one. `%B` takes `Jan` too.
static LAYOUTS: LazyLock<Vec<(Format, Option<Format>)>> = LazyLock::new(|| {
    let year_first = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"];
    let day_first = ["%d.%m.%Y", "%d.%m.%y", "%d %B %Y", "%d. %B %Y", "%d %B %y"];
    let joined = ["%d-%B-%Y", "%d-%B-%y", "%d/%B/%Y"];
    let in_words = ["%B %d, %Y", "%B %d %Y", "%A, %B %d, %Y", "%A, %d %B %Y"];
    let with_no_day = ["%Y-%m", "%B %Y", ""];
    let clear = [&year_first[..], &day_first, &joined, &in_words, &with_no_day].concat();
    let ambiguous = ["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y"];
    let ambiguous = ambiguous.into_iter().zip(["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y"]);
    let ambiguous = ambiguous.map(|(day, month)| (compile(day), Some(compile(month))));
    clear.into_iter().map(|format| (compile(format), None)).chain(ambiguous).collect()
});

static CLOCKS: LazyLock<[Format; 4]> =
    LazyLock::new(|| ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"].map(compile));
static OFFSET: LazyLock<Format> = LazyLock::new(|| compile("%#z"));

/// Reads the cells of one column, trying first the layout that fitted last.
#[derive(Default)]
pub(crate) struct Dates {
    last: usize,
}

impl Dates {
    pub(crate) fn read(&mut self, cell: &str) -> Option<Reading> {
        // The shortest are 1/2/24 and 9:30; 1.2.24 is more likely a version.
        let is_version = cell.len() < 8 && cell.contains('.');
        if !(4..=60).contains(&cell.len()) || is_version || !cell.contains(char::is_numeric) {
            return None;
        }
        let (layout, reading) = (self.last..LAYOUTS.len()).chain(0..self.last).find_map(|at| {
            let reading = match &LAYOUTS[at] {
                (only, None) => days(cell, only).map(Reading::Sure),
                (day, Some(month)) => Reading::of(days(cell, day), days(cell, month)),
            };
            Some(at).zip(reading)
        })?;
        self.last = layout;
        Some(reading)
    }
}

fn days(cell: &str, layout: &Format) -> Option<f64> {
    if layout.is_empty() {
        return time_of_day(cell);
    }
    let mut parsed = Parsed::new();
    let rest = parse_and_remainder(&mut parsed, cell, layout.iter()).ok()?;
    if let Some(year) = parsed.year_mod_100() {
        parsed.set_year_div_100(if year < PIVOT { 20 } else { 19 }).ok()?;
    }
    parsed.set_day(parsed.day().unwrap_or(1).into()).ok()?;
    // Databases write 0001-01-01 for the start of time, but 1/2/3 is no date.
    let first_year =
        if matches!(cell.as_bytes(), [b'0', _, _, _, b'-', _, _, b'-', ..]) { 1 } else { 1000 };
    let is_likely = |date: &NaiveDate| (first_year..=9999).contains(&date.year());
    let date = parsed.to_naive_date().ok().filter(is_likely)?;
    let time = match rest.strip_prefix(['T', ' ', ',']) {
        Some(time) => time_of_day(time.trim_start())?,
        None => rest.is_empty().then_some(0.0)?,
    };
    Some(f64::from(date.to_epoch_days()) + time)
}

fn time_of_day(text: &str) -> Option<f64> {
    let has_half = text.contains(['M', 'm']);
    CLOCKS[if has_half { 0 } else { 2 }..].iter().find_map(|clock| {
        let mut parsed = Parsed::new();
        let zone = parse_and_remainder(&mut parsed, text, clock.iter()).ok()?.trim_start();
        if !matches!(zone, "" | "UTC" | "GMT") {
            chrono::format::parse(&mut parsed, zone, OFFSET.iter()).ok()?;
        }
        let time = parsed.to_naive_time().ok()?;
        let seconds = time.num_seconds_from_midnight() as i32 - parsed.offset().unwrap_or(0);
        Some(day_fraction(seconds.into(), time.nanosecond()))
    })
}

#[cfg(test)]
mod tests {
    use super::super::Style;
    use super::*;

    /// 31 January 2024: 54 years with 13 leap days, and 30 days.
    const DAY: f64 = 54.0 * 365.0 + 13.0 + 30.0;

    #[test]
    fn one_day_has_one_number_in_any_spelling() {
        let mut dates = Dates::default();
        let spellings = "2024-01-31|2024/1/31|31.01.2024|31.01.24|31 Jan 2024|31-JAN-24|\
            January 31, 2024|31/01/2024|1/31/24|01-31-2024|2024-01-31T00:00:00Z|\
            2024-01-31 02:00+02:00|1/31/2024 12:00 AM|Wed, 31 Jan 2024 00:00:00 GMT";
        for cell in spellings.split('|') {
            assert_eq!(dates.read(cell).map(|day| day.value(Style::First)), Some(DAY), "{cell}");
        }
        assert_eq!(dates.read("2024-01-31 6:00:00 PM"), Some(Reading::Sure(DAY + 0.75)));
        assert_eq!(dates.read("2024-02"), Some(Reading::Sure(DAY + 1.0)));
        assert_eq!(dates.read("31.12.69"), Some(Reading::Sure(-1.0)));
        assert_eq!(dates.read("18:00"), Some(Reading::Sure(0.75)));
        assert_eq!(dates.read("01/02/2024"), Some(Reading::Either([DAY + 1.0, DAY - 29.0])));
    }

    #[test]
    fn near_misses_are_not_dates() {
        let cells = ["2023-02-29", "2024-01-31x", "1.2.10", "10-12", "May", "25:61", "555-12-34"];
        cells.iter().for_each(|cell| assert_eq!(Dates::default().read(cell), None, "{cell}"));
    }
}
