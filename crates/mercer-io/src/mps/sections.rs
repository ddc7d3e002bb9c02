//! What a line means in each section.

use super::builder::{Builder, Entry, Sense};
use super::fields::{Word, finite, number};
use super::headings::Section;
use super::warnings::Warning;
use super::{MpsCause, Result};
use crate::error::excerpt;

impl Section {
    pub(super) fn read<'a>(self, words: &[Word<'a>], builder: &mut Builder<'a>) -> Result<()> {
        match (self, words) {
            // A title is free text, but a misspelt OBJSENSE must not pass for one.
            (Self::Title, [first] | [first, _]) if words.iter().any(is_about_objective) => {
                Err(MpsCause::UnknownSection(excerpt(first)))
            }
            (Self::Title, _) | (_, []) => Ok(()),
            (Self::End | Self::Appendix, _) => {
                builder.warn(Warning::AfterEnd);
                Ok(())
            }
            (Self::ObjectiveSense, [sense]) => read_sense(sense, builder),
            (Self::ObjectiveName, [name]) => {
                builder.objective_name = Some(name);
                Ok(())
            }
            (Self::Name, [word, ..]) | (_, [word]) => Err(MpsCause::UnknownSection(excerpt(word))),
            (Self::ObjectiveSense | Self::ObjectiveName, _) => Err(MpsCause::Shape("one word")),
            (Self::Rows, _) => read_row(words, builder),
            (Self::Columns, _) => read_column(words, builder),
            (Self::RightSide | Self::Ranges, _) => read_row_values(self, words, builder),
            (Self::Bounds, _) => read_bound(words, builder),
            (Self::Quadratic, _) => read_quadratic(words, builder),
        }
    }
}

/// Whether the word says to maximise, if it is a sense.
pub(super) fn maximises(word: Word<'_>) -> Option<bool> {
    match &word.to_ascii_uppercase()[..] {
        b"MAX" | b"MAXIMIZE" | b"MAXIMISE" => Some(true),
        b"MIN" | b"MINIMIZE" | b"MINIMISE" => Some(false),
        _ => None,
    }
}

fn is_about_objective(word: &Word<'_>) -> bool {
    word.starts_with(b"OBJ") || maximises(word).is_some()
}

fn read_sense(word: Word<'_>, builder: &mut Builder<'_>) -> Result<()> {
    let sense = maximises(word).ok_or(MpsCause::Shape("MIN or MAX"))?;
    match builder.is_maximised.replace(sense) {
        Some(earlier) if earlier != sense => Err(MpsCause::Repeated("the sense".into())),
        _ => Ok(()),
    }
}

fn read_row<'a>(words: &[Word<'a>], builder: &mut Builder<'a>) -> Result<()> {
    let (sense, name) = match words {
        [b"N" | b"n", name] => (Sense::Free, name),
        [b"E" | b"e", name] => (Sense::Equal, name),
        [b"L" | b"l", name] => (Sense::AtMost, name),
        [b"G" | b"g", name] => (Sense::AtLeast, name),
        // A priority, a weight and two tolerances.
        [b"N", _, _, _, _, last] if number(last).is_ok() => {
            return Err(MpsCause::Unsupported("multiple objectives"));
        }
        _ => return Err(MpsCause::Shape("N, E, L or G, and a row's name")),
    };
    builder.add_row(name, sense)
}

/// One or two pairs of a name and a value.
fn pairs<'a, 'b>(words: &'b [Word<'a>], shape: &'static str) -> Result<&'b [[Word<'a>; 2]]> {
    match words.as_chunks() {
        (pairs @ ([_] | [_, _]), []) => Ok(pairs),
        _ => Err(MpsCause::Shape(shape)),
    }
}

fn read_column<'a>(words: &[Word<'a>], builder: &mut Builder<'a>) -> Result<()> {
    let is_marker = |word: &Word<'_>| {
        [&b"'MARKER'"[..], b"'INTORG'", b"INTORG"].iter().any(|it| word.eq_ignore_ascii_case(it))
    };
    if words.iter().skip(1).any(is_marker) {
        return Err(MpsCause::Unsupported("integer variables"));
    }
    let pairs = pairs(&words[1..], "a column, then a row and a value once or twice")?;
    let column = builder.add_column(words[0]);
    for [row, value] in pairs {
        let entry =
            Entry { row: builder.row(row)?, column, value: finite(value)?, line: builder.line };
        builder.entries.push(entry);
    }
    Ok(())
}

fn read_row_values<'a>(
    section: Section,
    words: &[Word<'a>],
    builder: &mut Builder<'a>,
) -> Result<()> {
    let (set, words) = words.split_at(words.len() % 2);
    for [name, value] in pairs(words, "a set's name, then a row and a value once or twice")? {
        let value = if builder.is_objective(name) { finite(value)? } else { number(value)? };
        let row = builder.row(name)?;
        builder.check_set(set.first())?;
        let row = &mut builder.rows[row as usize];
        let slot = if section == Section::Ranges { &mut row.range } else { &mut row.right_side };
        if slot.replace(value).is_some() {
            return Err(MpsCause::Repeated(format!("the value for {:?}", excerpt(name))));
        }
    }
    Ok(())
}

fn read_bound<'a>(words: &[Word<'a>], builder: &mut Builder<'a>) -> Result<()> {
    const SHAPE: MpsCause =
        MpsCause::Shape("LO, UP, FX, FR, MI or PL, then a set's name, a column and a value");
    let (kind, rest) = words.split_first().ok_or(SHAPE)?;
    let kind = &kind.to_ascii_uppercase()[..];
    let (set, name, value) = match (kind, rest) {
        (b"BV" | b"LI" | b"UI", _) => return Err(MpsCause::Unsupported("integer variables")),
        (b"SC" | b"SI", _) => return Err(MpsCause::Unsupported("semi-continuous variables")),
        (b"FR" | b"MI" | b"PL", [name]) => (None, name, 0.0),
        (b"FR" | b"MI" | b"PL", [name, value])
            if builder.has_name(name) && !builder.has_name(value) && number(value).is_ok() =>
        {
            (None, name, 0.0)
        }
        (b"FR" | b"MI" | b"PL", [set, name] | [set, name, _]) => (Some(set), name, 0.0),
        (b"LO" | b"UP" | b"FX", [name, value]) => (None, name, number(value)?),
        (b"LO" | b"UP" | b"FX", [set, name, value]) => (Some(set), name, number(value)?),
        _ => return Err(SHAPE),
    };
    builder.check_set(set)?;
    let (lower, upper) = match kind {
        b"LO" => (Some(value), None),
        b"UP" => (None, Some(value)),
        b"FX" => (Some(value), Some(value)),
        b"FR" => (Some(f64::NEG_INFINITY), Some(f64::INFINITY)),
        b"MI" => (Some(f64::NEG_INFINITY), None),
        _ => (None, Some(f64::INFINITY)),
    };
    builder.add_bounds(name, [lower, upper])
}

fn read_quadratic<'a>(words: &[Word<'a>], builder: &mut Builder<'a>) -> Result<()> {
    for [other, value] in pairs(&words[1..], "two columns and a value")? {
        let (row, column) = (builder.column(words[0])?, builder.column(other)?);
        builder.quadratic.push(Entry { row, column, value: finite(value)?, line: builder.line });
    }
    Ok(())
}
