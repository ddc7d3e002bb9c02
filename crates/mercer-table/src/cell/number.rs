//! Numbers as programs and spreadsheets write them: `1e-3`, `1.234,5`, `(1 200)`, `$5`, `12%`.

use mercer_data::Labels;
use unicode_normalization::UnicodeNormalization;

use super::{Form, Reading, Scalar};

const SIGNS: [&str; 9] = ["%", "$", "€", "£", "¥", "₹", "₩", "₽", "₺"];

fn is_currency(char: char) -> bool {
    SIGNS[1..].iter().any(|sign| sign.starts_with(char))
}

pub(crate) fn number(cell: &str) -> Option<Reading> {
    let unsigned = cell.strip_prefix('+').filter(|rest| !rest.starts_with('-')).unwrap_or(cell);
    plain_number(unsigned).or_else(|| parsed(cell)).map(Scalar::reading).or_else(|| formatted(cell))
}

/// The number that `cell` has before a `suffix` such as `mm`.
pub(crate) fn number_before<'a>(cell: &'a str, suffix: &str) -> Option<&'a str> {
    cell.strip_suffix(suffix).map(str::trim_end).filter(|rest| number(rest).is_some())
}

pub(crate) fn strip_suffix(words: &Labels, suffix: &str) -> Labels {
    words.iter().map(|word| number_before(word, suffix).unwrap_or(word)).collect()
}

/// The percent or currency sign of a number, with any letters that say whose dollar it is.
pub(crate) fn sign(cell: &str) -> Option<&str> {
    if let Some(length @ 1..) = country(cell).filter(|_| !cell.starts_with("US$")) {
        return Some(&cell[..=length]);
    }
    let find = |char| SIGNS.into_iter().find(|sign| sign.starts_with(char));
    match cell.is_ascii() {
        true => {
            cell.bytes().find(|byte| matches!(byte, b'%' | b'$')).map(char::from).and_then(find)
        }
        false => cell.nfkc().find_map(find),
    }
}

/// How many letters stand before a dollar sign, as in `R$`.
fn country(cell: &str) -> Option<usize> {
    cell.find('$').filter(|&at| at <= 2 && cell[..at].bytes().all(|byte| byte.is_ascii_uppercase()))
}

/// A number whose spelling tells no more than its value and its places. `007`, `+1`, `1E5` and
/// twenty digits may be names.
pub(crate) fn plain_number(cell: &str) -> Option<Scalar> {
    match (leading_decimal(cell.as_bytes()), cell.strip_prefix('-').unwrap_or(cell).as_bytes()) {
        (Some((number, length)), _) if length == cell.len() => Some(number),
        (_, [] | [b'0', b'0'..=b'9', ..] | [b'+' | b':'.., ..]) => None,
        _ => parsed(cell).filter(|number| number.reading().has_fraction() || cell.contains('.')),
    }
}

/// The plain number of up to fifteen digits that `text` starts with, and its length. The digits and
/// the power of ten are exact as floats, so their quotient is correctly rounded.
#[inline(always)]
pub(crate) fn leading_decimal(text: &[u8]) -> Option<(Scalar, usize)> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let mut digits = 0i64;
    let mut run_from = |mut at: usize| {
        while let Some(digit @ 0..10) = text.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            (digits, at) = (digits.wrapping_mul(10).wrapping_add(digit.into()), at + 1);
        }
        at
    };
    let start = usize::from(text.first() == Some(&b'-'));
    let point = run_from(start);
    if point == start || (text[start] == b'0' && point > start + 1) {
        return None;
    }
    let end = if text.get(point) == Some(&b'.') { run_from(point + 1) } else { point };
    let places = (end - point).saturating_sub(1);
    if point - start + places > 15 {
        return None;
    }
    let value = digits as f64 / POWERS[places] * [1.0, -1.0][start];
    let may_be_thousands = places == 3 && (1000..1_000_000).contains(&digits);
    let form = if may_be_thousands { Form::UNCLEAR } else { Form::places(places) };
    Some((Scalar { value, form }, end))
}

fn parsed(cell: &str) -> Option<Scalar> {
    let value = fast_float2::parse(cell).ok().filter(|value: &f64| value.is_finite())?;
    Some(Scalar { value, form: Form::SHORTEST })
}

fn formatted(cell: &str) -> Option<Reading> {
    const LONGEST: usize = 120;
    let cell = &cell[country(cell).unwrap_or(0)..];
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() && !matches!(byte, b'e' | b'E');
    if cell.len() > LONGEST || cell.bytes().any(is_letter) {
        return None;
    }
    let plain = |char| match char {
        '−' | '–' => '-',
        '\'' | '’' => ' ',
        other => other,
    };
    let cell: String = cell.nfkc().map(plain).collect();
    let bare = |text| str::trim_matches(text, |char| char == ' ' || is_currency(char));
    let text = bare(&cell);
    // Accountants write nothing as a dash.
    if text == "-" && cell.contains(is_currency) {
        return Some(Reading::Sure(0.0));
    }
    let negative = (text.strip_prefix('(').and_then(|text| text.strip_suffix(')')))
        .or(text.strip_prefix('-'))
        .or(text.strip_suffix('-'));
    let text = bare(negative.or(text.strip_prefix('+')).unwrap_or(text));
    let (text, divisor) = text.strip_suffix('%').map_or((text, 1.0), |text| (text.trim(), 100.0));
    let sign = if negative.is_some() { -1.0 } else { 1.0 };
    let read = |mark, other| magnitude(text, mark, other).map(|value| sign * value / divisor);
    Reading::of(read('.', ','), read(',', '.'))
}

/// Reads `text` with the decimal `mark`, and spaces or the `other` mark between thousands.
fn magnitude(text: &str, mark: char, other: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let is_plain = whole.starts_with(|char: char| char.is_ascii_digit()) || whole.is_empty();
    let whole = match [other, ' '].into_iter().find(|&gap| whole.contains(gap)) {
        Some(gap) => is_grouped(whole, gap).then(|| whole.replace(gap, ""))?,
        None => is_plain.then(|| whole.into())?,
    };
    let plain = if fraction.is_empty() { whole } else { format!("{whole}.{fraction}") };
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Whether `gap` groups the digits in thousands, or in lakhs as in 12,34,567.
fn is_grouped(whole: &str, gap: char) -> bool {
    let mut groups = whole.as_bytes().split(|&byte| byte == gap as u8);
    let (first, last) = (groups.next().unwrap_or_default(), groups.next_back().unwrap_or_default());
    matches!(first, [b'1'..=b'9'] | [b'1'..=b'9', _] | [b'1'..=b'9', _, _])
        && last.len() == 3
        && groups.all(|group| group.len() == 3 || (group.len() == 2 && gap == ','))
        && whole.bytes().all(|byte| byte == gap as u8 || byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::Reading::*;
    use super::*;
    use crate::cell::Style::*;

    #[test]
    fn each_spelling_has_its_value_and_shows_its_style() {
        let cases = [
            ("12", Sure(12.0)),
            ("１２", Sure(12.0)),
            ("1'200", Sure(1200.0)),
            ("(1 200)", Sure(-1200.0)),
            ("5-", Sure(-5.0)),
            ("-$5", Sure(-5.0)),
            ("$-5", Sure(-5.0)),
            ("R$ 5", Sure(5.0)),
            ("$ -", Sure(0.0)),
            ("12 %", Sure(0.12)),
            ("1.2e3", Sure(1200.0)),
            ("0.125", Only(First, 0.125)),
            ("1234.567", Only(First, 1234.567)),
            ("−1,234.5", Only(First, -1234.5)),
            ("12,34,567", Only(First, 1234567.0)),
            ("1,5E-2", Only(Second, 0.015)),
            ("0,125", Only(Second, 0.125)),
            ("1.234.567", Only(Second, 1234567.0)),
            ("1\u{202f}234,5\u{a0}€", Only(Second, 1234.5)),
            ("-123.456", Either([-123.456, -123456.0])),
            ("1,234", Either([1234.0, 1.234])),
        ];
        for (cell, expected) in cases {
            assert_eq!(number(cell), Some(expected), "{cell}");
        }
    }

    #[test]
    fn short_decimals_have_the_bits_that_rust_parses() {
        for seed in 1..20_000u64 {
            let digits = (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (seed % 50)).to_string();
            let (whole, fraction) = digits.split_at(1 + seed as usize % digits.len());
            let cell = format!("-{whole}.{fraction}");
            assert_eq!(plain_number(&cell).map(|number| number.value), cell.parse().ok(), "{cell}");
        }
    }

    #[test]
    fn near_misses_are_not_numbers() {
        let cells = "4O|inf|nan|1e999|1,2,3|1.2.3|12 34|1-2|--1|-|$|,|.|e|()|2024-01-31|10:30|3+|";
        cells.split('|').for_each(|cell| assert_eq!(number(cell), None, "{cell}"));
    }
}
