//! A line's words, and the numbers among them.

use std::ops::Range;

use super::{MpsCause, Result};
use crate::error::excerpt;

pub(super) type Word<'a> = &'a [u8];

/// Where the six fields of fixed form lie. Numbers get the gap after theirs, which they often use.
const FIELDS: [Range<usize>; 6] = [1..4, 4..14, 14..24, 24..39, 39..49, 49..72];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Spaces separate the words.
    Free,
    /// Each word has its own columns, and may hold spaces.
    Fixed,
}

impl Form {
    pub(super) fn split<'a>(self, line: &'a [u8], words: &mut Vec<Word<'a>>) -> Result<()> {
        words.clear();
        let is_there = |word: &Word<'_>| !word.is_empty();
        if self == Self::Free {
            // One more than any section takes is enough to refuse a line.
            words.extend(line.split(u8::is_ascii_whitespace).filter(is_there).take(7));
        } else {
            let is_gap = |at: usize| line.get(at).is_none_or(|&byte| byte == b' ');
            if !FIELDS.iter().all(|field| is_gap(field.start - 1)) {
                Err(MpsCause::Shape("each field in its own columns, as fixed form has them"))?;
            }
            let field = |field: Range<usize>| line.get(field.start..field.end.min(line.len()));
            let fields = FIELDS.into_iter().flat_map(field).map(<[u8]>::trim_ascii);
            words.extend(fields.filter(is_there));
        }
        Ok(())
    }
}

/// A number, which may be infinite, or have Fortran's D for its E.
pub(super) fn number(word: Word<'_>) -> Result<f64> {
    let with_e = || word.iter().map(|&byte| if byte | 0x20 == b'd' { b'e' } else { byte });
    match fast_float2::parse(word).or_else(|_| fast_float2::parse(with_e().collect::<Vec<_>>())) {
        Ok(value) if !f64::is_nan(value) => Ok(value),
        _ if word.contains(&b',') => Err(MpsCause::CommaInNumber(excerpt(word))),
        _ => Err(MpsCause::BadNumber(excerpt(word))),
    }
}

pub(super) fn finite(word: Word<'_>) -> Result<f64> {
    let value = number(word)?;
    if value.is_finite() { Ok(value) } else { Err(MpsCause::NotFinite(excerpt(word))) }
}
