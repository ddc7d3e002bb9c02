//! Numbers and users' text, spelled for a person: on the page, or at a terminal.

use mercer_pipeline::Metric;
pub use mercer_store::printable;
use unicode_width::UnicodeWidthChar;

/// `value` to so many significant digits, at least 1, with no trailing zeros.
pub fn number(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(value);
    exact(rounded)
}

/// The shortest text that reads back as `value`.
pub fn exact(value: f64) -> String {
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// [`printable`] `text`, in at most `width` columns. Long names often differ only at their ends, so
/// an ellipsis stands for its middle.
pub fn short(text: &str, width: usize) -> String {
    fn within(letters: impl Iterator<Item = char>, width: usize) -> Vec<char> {
        let mut used = 0;
        let fits = |letter: &char| {
            // A heap of accents must end too.
            used += letter.width().unwrap_or(0).max(1);
            used <= width
        };
        letters.take_while(fits).collect()
    }
    let (text, end) = (printable(text), width / 3);
    if within(text.chars(), width).len() == text.chars().count() {
        return text;
    }
    let start = within(text.chars(), width.saturating_sub(end + 1)).into_iter();
    start.chain(['…']).chain(within(text.chars().rev(), end).into_iter().rev()).collect()
}

/// A user's name for a class, a column or a file, no longer than a page can bear.
pub(crate) fn name(text: &str) -> String {
    short(text, 80)
}

/// With commas between the thousands.
pub(crate) fn count(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// A count with its noun, which takes an s in the plural.
pub(crate) fn counted(many: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(many), if many == 1 { "" } else { "s" })
}

/// To one decimal, but never rounded to all or none.
pub(crate) fn percent(share: f64) -> String {
    match share {
        _ if share == 0.0 || share == 1.0 => format!("{}%", 100.0 * share),
        ..0.0005 => "< 0.1%".into(),
        0.9995.. => "> 99.9%".into(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}

/// A value of `metric`, or a dash if there is none.
pub(crate) fn score(metric: Metric, value: impl Into<Option<f64>>) -> String {
    match (metric, value.into()) {
        (_, None) => "–".into(),
        (_, Some(share)) if metric.is_share() => percent(share),
        (Metric::Auc | Metric::AveragePrecision | Metric::R2, Some(0.9995..1.0)) => {
            "> 0.999".into()
        }
        (Metric::Auc | Metric::AveragePrecision | Metric::R2, Some(value))
            if value.abs() < 10.0 =>
        {
            format!("{value:.3}")
        }
        (_, Some(value)) => number(value, 4),
    }
}

/// With a capital first letter.
pub(crate) fn capital(text: impl ToString) -> String {
    let text = text.to_string();
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_both_its_ends_and_no_control_character() {
        assert_eq!(short("satisfaction with price", 13), "satisfac…rice");
        assert_eq!(short("日本語の長い名前です", 10), "日本語…す");
        assert_eq!(short("a\u{1b}[2J\n\u{9b}", 30), r"a\u{1b}[2J\n\u{9b}");
    }

    #[test]
    fn a_share_is_all_or_none_only_if_it_is() {
        let shares = [0.0, 1e-6, 0.25, 0.99999, 1.0].map(percent);
        assert_eq!(shares, ["0%", "< 0.1%", "25.0%", "> 99.9%", "100%"]);
    }
}
