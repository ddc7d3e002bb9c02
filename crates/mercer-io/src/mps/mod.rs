//! MPS, and QPS, which adds a quadratic objective. `docs/command/qp.md` gives the dialect.

mod builder;
mod comments;
mod error;
mod fields;
mod headings;
mod program;
mod sections;
mod warnings;

use std::io::Read;

use self::builder::Builder;
pub use self::error::MpsCause;
use self::error::Result;
use self::fields::{Form, Word};
use self::headings::Section;
pub use self::program::{Bounded, Program};
use crate::blocks::lines;
use crate::compression::decompress;
use crate::source::{Source, decoded};
use crate::{Fault, MAX_MPS_BYTES, Place};

pub(crate) fn read(source: Source<'_>) -> Result<Program, Fault> {
    let mut text = Vec::new();
    decoded(decompress(source)?, None).take(MAX_MPS_BYTES as u64 + 1).read_to_end(&mut text)?;
    if text.len() > MAX_MPS_BYTES {
        return Err(MpsCause::TooLong.into());
    }
    let heads_rows = |line: &[u8]| {
        line.trim_ascii_start().get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"ROWS"))
    };
    if !lines(&text).any(heads_rows) {
        return Err(MpsCause::NotMps.into());
    }
    let reach =
        |fault: &Fault| if let Some(Place::Line(line)) = fault.0 { line } else { usize::MAX };
    // Nothing in a file says which form it has, but a name with a space in it fails as free form.
    parse(&text, Form::Free).or_else(|free| {
        parse(&text, Form::Fixed).map_err(|fixed| std::cmp::max_by_key(fixed, free, reach))
    })
}

fn parse(text: &[u8], form: Form) -> Result<Program, Fault> {
    let (mut builder, mut section, mut words) = (Builder::default(), Section::Title, Vec::new());
    for (line, number) in lines(text).zip(1..) {
        builder.line = number;
        section = read_line(line, form, section, &mut words, &mut builder)
            .map_err(|cause| cause.at(Place::Line(number)))?;
    }
    match section {
        Section::End | Section::Appendix => builder.finish(),
        Section::Title => Err(MpsCause::NotMps.into()),
        _ => Err(MpsCause::NoEnd.at(Place::Line(builder.line))),
    }
}

/// Returns the section of the next line.
fn read_line<'a>(
    line: &'a [u8],
    form: Form,
    section: Section,
    words: &mut Vec<Word<'a>>,
    builder: &mut Builder<'a>,
) -> Result<Section> {
    if let Some(comment) = line.strip_prefix(b"*") {
        // By default PuLP gives the sense nowhere else.
        if let (Section::Title, Some(sense)) = (section, comment.strip_prefix(b"SENSE:")) {
            builder.is_maximised_by_comment = sections::maximises(sense.trim_ascii());
        }
        return Ok(section);
    }
    Form::Free.split(line, words)?;
    comments::strip(words, section, builder);
    if words.is_empty() {
        return Ok(section);
    } else if let Some(next) = section.next(line, words, builder)? {
        return Ok(next);
    } else if form == Form::Fixed && (section.has_fields() || section == Section::ObjectiveName) {
        form.split(line, words)?;
        comments::strip(words, section, builder);
    }
    section.read(words, builder).map(|()| section)
}
