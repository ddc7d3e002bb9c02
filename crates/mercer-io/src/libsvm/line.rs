//! The grammar of one line, and the diagnosis of a line that breaks it.

use mercer_table::cell::{is_number, numeric_value};

use crate::error::excerpt;
use crate::{Cause, MAX_INDEX, MAX_LABEL_BYTES, MAX_LINE_BYTES};

pub(super) enum Line<'a> {
    Blank,
    Row { label: Option<&'a str> },
}

/// Parses `line`, leaving its features in `entries` by rising index.
pub(super) fn parse<'a>(line: &'a [u8], entries: &mut Vec<(u32, f64)>) -> Result<Line<'a>, Cause> {
    if line.len() > MAX_LINE_BYTES {
        return Err(Cause::LongLine);
    }
    // Files joined with `cat` have byte-order marks in the middle.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start();
    if matches!(line.first(), None | Some(b'#')) {
        return Ok(Line::Blank);
    }
    parse_row(line, entries).map_err(|cause| if is_table_row(line) { Cause::Table } else { cause })
}

fn parse_row<'a>(line: &'a [u8], entries: &mut Vec<(u32, f64)>) -> Result<Line<'a>, Cause> {
    let first = first_word(line);
    let (label, mut rest) = if first.contains(&b':') && !has_word_for_index(first) {
        (None, line)
    } else {
        (Some(label(first)?), &line[first.len()..])
    };
    entries.clear();
    loop {
        rest = rest.trim_ascii_start();
        if let Some((entry, after)) = feature(rest) {
            entries.push(entry);
            rest = after;
        } else if matches!(rest.first(), None | Some(b'#')) {
            break;
        } else if rest.starts_with(b"qid:") {
            rest = &rest[first_word(rest).len()..];
        } else {
            return Err(diagnose(first_word(rest)));
        }
    }
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        entries.sort_unstable_by_key(|entry| entry.0);
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Cause::RepeatedIndex(pair[0].0));
        }
    }
    Ok(Line::Row { label })
}

fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len())]
}

/// Whether a word with a colon is a label such as `DESC:manner`, and no attempt at a feature.
fn has_word_for_index(word: &[u8]) -> bool {
    word[0].is_ascii_alphabetic() && !word.starts_with(b"qid:")
}

pub(super) fn label(word: &[u8]) -> Result<&str, Cause> {
    if word.len() > MAX_LABEL_BYTES {
        return Err(Cause::LongLabel);
    }
    match str::from_utf8(word) {
        Ok(text) if text.contains([',', ';']) => Err(Cause::CommaInLabel(excerpt(word))),
        Ok(text) if text.parse().is_ok_and(|value: f64| !value.is_finite()) => {
            Err(Cause::NotFinite(excerpt(word)))
        }
        // A no-break space would hide a whole row inside its label.
        Ok(text) if !text.contains(|c: char| c.is_control() || (c.is_whitespace() && c != ' ')) => {
            Ok(text)
        }
        _ => Err(Cause::LabelNotText(excerpt(word))),
    }
}

/// The `index:value` that `text` starts with, and what follows it.
#[inline]
fn feature(text: &[u8]) -> Option<((u32, f64), &[u8])> {
    let (index, rest) = index(text)?;
    let (value, length) = fast_float2::parse_partial::<f64, _>(rest).ok()?;
    let rest = &rest[length..];
    let ends_word = rest.first().is_none_or(|&next| next.is_ascii_whitespace() || next == b'#');
    (ends_word && value.is_finite()).then_some(((index, value), rest))
}

/// The `index:` that `text` starts with, and what follows it.
#[inline]
fn index(text: &[u8]) -> Option<(u32, &[u8])> {
    let mut index = 0u64;
    for (position, &byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' => index = index * 10 + u64::from(byte - b'0'),
            b':' if position > 0 => return Some((index as u32, &text[position + 1..])),
            _ => break,
        }
        if index > u64::from(MAX_INDEX) {
            break;
        }
    }
    None
}

#[cold]
fn diagnose(word: &[u8]) -> Cause {
    let quoted = excerpt(word);
    match index(word) {
        None if word.contains(&b':') => Cause::BadIndex(quoted),
        None => Cause::NotAPair(quoted),
        Some((_, [])) => Cause::MissingValue(quoted),
        Some((_, value)) if value.contains(&b',') => Cause::CommaInValue(quoted),
        Some((_, value)) if fast_float2::parse::<f64, _>(value).is_ok() => Cause::NotFinite(quoted),
        Some(_) => Cause::BadValue(quoted),
    }
}

/// Whether a line that failed to parse is several cells, none of them a feature.
#[cold]
fn is_table_row(line: &[u8]) -> bool {
    let words = || line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_delimited = line.iter().any(|byte| b",;".contains(byte)) || words().nth(2).is_some();
    is_delimited && words().all(|word| index(word).is_none())
}

/// Whether a line is meant as a row with features, though it may be a faulty one. A table's
/// `2024-01-31 10:30,5` is not, nor `2024-01-31 10:30` where a table is expected.
pub(crate) fn resembles_row(line: &[u8], is_table_expected: bool) -> bool {
    let mut entries = Vec::new();
    if !is_table_expected && parse_row(line, &mut entries).is_ok() && !entries.is_empty() {
        return true;
    }
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let mut words = words.take_while(|word| word[0] != b'#').take(100);
    let Some(first) = words.next() else { return false };
    let is_feature = |word: &[u8]| index(word).is_some_and(|(_, value)| !value.contains(&b':'));
    let (features, all) = words
        .fold((0, 0), |(features, all), word| (features + usize::from(is_feature(word)), all + 1));
    let is_cells = first.iter().any(|byte| b";|,".contains(byte))
        && !first.iter().all(|byte| byte.is_ascii_digit() || b"+-,:.".contains(byte));
    let last_cell =
        String::from_utf8_lossy(first.rsplit(|&byte| byte == b',').next().unwrap_or(first));
    let is_date =
        !first.contains(&b':') && !is_number(&last_cell) && numeric_value(&last_cell).is_some();
    match all {
        0 => feature(first).is_some(),
        _ => 2 * features >= all && !is_cells && !is_date,
    }
}
