//! What a line means in each section.

use super::MpsCause;
use super::draft::{Draft, Entry, Sense};
use super::fields::{Word, finite, number};
use crate::error::excerpt;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    /// Up to the first section that holds data.
    Title,
    ObjectiveSense,
    ObjectiveName,
    Rows,
    Columns,
    RightSide,
    Ranges,
    Bounds,
    Quadratic,
    End,
}

impl Section {
    /// The section that this line starts, if it is a heading.
    pub(super) fn headed<'a>(
        line: &[u8],
        words: &[Word<'a>],
        draft: &mut Draft<'a>,
    ) -> Result<Option<Self>, MpsCause> {
        let (is_flush, rest) = (!line[0].is_ascii_whitespace(), &words[1..]);
        if !is_flush && rest.len() > 1 {
            return Ok(None);
        }
        let section = match (&words[0].to_ascii_uppercase()[..], rest.len()) {
            // CPLEX once put the quadratic part after ENDATA, under a second NAME.
            (b"NAME", _) if draft.is_between_parts() => Self::Title,
            (b"OBJSENSE" | b"OBJSENS", 0 | 1) => Self::ObjectiveSense,
            (b"OBJNAME", 0 | 1) => Self::ObjectiveName,
            (b"ROWS", 0) => Self::Rows,
            (b"COLUMNS", 0) => Self::Columns,
            (b"RHS", 0) => Self::RightSide,
            (b"RANGES", 0) => Self::Ranges,
            (b"BOUNDS", 0) => Self::Bounds,
            (b"QUADOBJ", 0) | (b"QSECTION", 0) => Self::Quadratic,
            (b"QSECTION", 1) if draft.is_objective(rest[0]) => Self::Quadratic,
            (b"QMATRIX", 0) => {
                draft.is_whole_matrix = true;
                Self::Quadratic
            }
            (b"ENDATA", 0) => Self::End,
            (b"QSECTION" | b"QCMATRIX", 1) => Err(MpsCause::Unsupported("quadratic constraints"))?,
            (b"CSECTION", _) if is_flush => Err(MpsCause::Unsupported("cones"))?,
            (b"SOS" | b"SETS", 0) => Err(MpsCause::Unsupported("special ordered sets"))?,
            (b"INDICATORS", 0) => Err(MpsCause::Unsupported("indicator constraints"))?,
            _ => return Ok(None),
        };
        if !rest.is_empty() && matches!(section, Self::ObjectiveSense | Self::ObjectiveName) {
            section.read(rest, draft)?;
        }
        draft.start(section);
        Ok(Some(section))
    }

    pub(super) fn has_fields(self) -> bool {
        self != Self::ObjectiveSense
    }

    pub(super) fn read<'a>(
        self,
        words: &[Word<'a>],
        draft: &mut Draft<'a>,
    ) -> Result<(), MpsCause> {
        match (self, words) {
            (Self::Title, _) => Ok(()),
            (Self::ObjectiveSense, [sense]) => read_sense(sense, draft),
            (Self::ObjectiveName, [name]) => {
                draft.objective_name = Some(name);
                Ok(())
            }
            (Self::End, _) => Err(MpsCause::Shape("nothing after ENDATA")),
            (_, [word]) => Err(MpsCause::UnknownSection(excerpt(word))),
            (Self::ObjectiveSense | Self::ObjectiveName, _) => Err(MpsCause::Shape("one word")),
            (Self::Rows, _) => read_row(words, draft),
            (Self::Columns, _) => read_column(words, draft),
            (Self::RightSide | Self::Ranges, _) => read_row_values(self, words, draft),
            (Self::Bounds, _) => read_bound(words, draft),
            (Self::Quadratic, _) => read_quadratic(words, draft),
        }
    }
}

fn read_sense(word: Word<'_>, draft: &mut Draft<'_>) -> Result<(), MpsCause> {
    draft.is_maximised = match &word.to_ascii_uppercase()[..] {
        b"MAX" | b"MAXIMIZE" | b"MAXIMISE" => true,
        b"MIN" | b"MINIMIZE" | b"MINIMISE" => false,
        _ => return Err(MpsCause::Shape("MIN or MAX")),
    };
    Ok(())
}

fn read_row<'a>(words: &[Word<'a>], draft: &mut Draft<'a>) -> Result<(), MpsCause> {
    let (sense, name) = match words {
        [b"N" | b"n", name] => (Sense::Free, name),
        [b"E" | b"e", name] => (Sense::Equal, name),
        [b"L" | b"l", name] => (Sense::AtMost, name),
        [b"G" | b"g", name] => (Sense::AtLeast, name),
        _ => return Err(MpsCause::Shape("N, E, L or G, and a row's name")),
    };
    draft.add_row(name, sense)
}

/// One or two pairs of a name and a value.
fn pairs<'a, 'b>(
    words: &'b [Word<'a>],
    shape: &'static str,
) -> Result<&'b [[Word<'a>; 2]], MpsCause> {
    match words.as_chunks() {
        (pairs @ ([_] | [_, _]), []) => Ok(pairs),
        _ => Err(MpsCause::Shape(shape)),
    }
}

fn read_column<'a>(words: &[Word<'a>], draft: &mut Draft<'a>) -> Result<(), MpsCause> {
    let is_marker = |word: &Word<'_>| {
        [&b"'MARKER'"[..], b"'INTORG'", b"INTORG"].iter().any(|it| word.eq_ignore_ascii_case(it))
    };
    if words.iter().skip(1).any(is_marker) {
        return Err(MpsCause::Unsupported("integer variables"));
    }
    let pairs = pairs(
        words.get(1..).unwrap_or_default(),
        "a column, then a row and a value once or twice",
    )?;
    let column = draft.add_column(words[0])?;
    for [row, value] in pairs {
        let entry = Entry { row: draft.row(row)?, column, value: finite(value)?, line: draft.line };
        draft.entries.push(entry);
    }
    Ok(())
}

fn read_row_values<'a>(
    section: Section,
    words: &[Word<'a>],
    draft: &mut Draft<'a>,
) -> Result<(), MpsCause> {
    let (set, words) = words.split_at(words.len() % 2);
    for [name, value] in pairs(words, "a set's name, then a row and a value once or twice")? {
        let value = if draft.is_objective(name) { finite(value)? } else { number(value)? };
        let row = draft.row(name)?;
        draft.check_set(set.first())?;
        let row = &mut draft.rows[row as usize];
        let slot = if section == Section::Ranges { &mut row.range } else { &mut row.right_side };
        if slot.replace(value).is_some() {
            return Err(MpsCause::Repeated(format!("the value for {:?}", excerpt(name))));
        }
    }
    Ok(())
}

fn read_bound<'a>(words: &[Word<'a>], draft: &mut Draft<'a>) -> Result<(), MpsCause> {
    const SHAPE: MpsCause =
        MpsCause::Shape("LO, UP, FX, FR, MI or PL, then a set's name, a column and a value");
    let (kind, rest) = words.split_first().ok_or(SHAPE)?;
    let kind = &kind.to_ascii_uppercase()[..];
    let (set, name, value) = match (kind, rest) {
        (b"BV" | b"LI" | b"UI", _) => return Err(MpsCause::Unsupported("integer variables")),
        (b"SC" | b"SI", _) => return Err(MpsCause::Unsupported("semi-continuous variables")),
        (b"FR" | b"MI" | b"PL", [name]) => (None, name, 0.0),
        (b"FR" | b"MI" | b"PL", [set, name] | [set, name, _]) => (Some(set), name, 0.0),
        (b"LO" | b"UP" | b"FX", [name, value]) => (None, name, number(value)?),
        (b"LO" | b"UP" | b"FX", [set, name, value]) => (Some(set), name, number(value)?),
        _ => return Err(SHAPE),
    };
    let column = draft.column(name)?;
    draft.check_set(set)?;
    let column = &mut draft.columns[column as usize];
    match kind {
        b"LO" => column.lower = Some(value),
        b"UP" => column.upper = value,
        b"FX" => (column.lower, column.upper) = (Some(value), value),
        b"FR" => (column.lower, column.upper) = (Some(f64::NEG_INFINITY), f64::INFINITY),
        b"MI" => column.lower = Some(f64::NEG_INFINITY),
        _ => column.upper = f64::INFINITY,
    }
    Ok(())
}

fn read_quadratic<'a>(words: &[Word<'a>], draft: &mut Draft<'a>) -> Result<(), MpsCause> {
    for [other, value] in pairs(words.get(1..).unwrap_or_default(), "two columns and a value")? {
        let (row, column) = (draft.column(words[0])?, draft.column(other)?);
        draft.quadratic.push(Entry { row, column, value: finite(value)?, line: draft.line });
    }
    Ok(())
}
