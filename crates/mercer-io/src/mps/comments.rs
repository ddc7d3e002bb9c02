//! Comments within a line. Writers start them with `$` or `*`, and also start names so: Xpress has
//! called its objective `*OBJ*`, and its right side `*RHS*`.

use super::builder::Builder;
use super::fields::{Word, number};
use super::headings::Section::{self, *};

/// Drops the words from the first that starts with `$` or `*` and cannot be a name.
pub(super) fn strip(words: &mut Vec<Word<'_>>, section: Section, builder: &Builder<'_>) {
    let starts_comment = |&at: &usize| {
        matches!(words[at], [b'$' | b'*', ..]) && !is_name(words, at, section, builder)
    };
    if let Some(start) = (0..words.len()).find(starts_comment) {
        words.truncate(start);
    }
}

/// In doubt it is a name, since a false name is an error and a false comment loses data.
fn is_name(words: &[Word<'_>], at: usize, section: Section, builder: &Builder<'_>) -> bool {
    let is_declared = |at: usize| words.get(at).is_some_and(|word| builder.has_name(word));
    let is_number = |at: usize| words.get(at).is_some_and(|word| number(word).is_ok());
    let is_spelt = words[at].iter().any(u8::is_ascii_alphanumeric);
    let is_new = match (section, at) {
        (Columns | RightSide | Ranges | Quadratic, 0) if is_spelt => is_declared(1) || is_number(2),
        (Columns | RightSide | Ranges | Quadratic, 0) => is_declared(1) && is_number(2),
        (ObjectiveName, 0) | (Rows, 1) | (Bounds, 1 | 2) => is_spelt,
        (_, 1) => is_spelt && words[0].eq_ignore_ascii_case(b"OBJNAME"),
        _ => false,
    };
    is_new || is_declared(at) || words.len() == at + 2 && is_number(at + 1)
}
