//! MPS, and QPS, which adds a quadratic objective. `docs/qp.md` gives the dialect.

mod comments;
mod draft;
mod error;
mod fields;
mod headings;
mod sections;
mod warnings;

use std::io::Read;

use mercer_linalg::Matrix;

use self::draft::Draft;
pub use self::error::MpsCause;
use self::fields::{Form, Word};
use self::headings::Section;
use crate::Place;
use crate::Source;
use crate::blocks::lines;
use crate::error::Fault;
use crate::format::decoded;

/// The longest MPS file, once decompressed.
pub const MAX_MPS_BYTES: usize = 2 << 30;

/// Minimise ½xᵀPx + qᵀx + c, with bounds on each row of Ax and on each x.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// Whether the file maximises. P, q and c are then the negatives of the file's.
    pub is_maximised: bool,
    /// P's lower triangle.
    pub quadratic: Matrix,
    /// q.
    pub linear: Vec<f64>,
    /// c.
    pub constant: f64,
    /// A.
    pub matrix: Matrix,
    /// The rows of A.
    pub rows: Bounded,
    /// The variables.
    pub columns: Bounded,
    /// Lines that other solvers read otherwise, or that may be slips. Each starts with its line.
    pub warnings: Vec<String>,
}

#[cfg(feature = "qp")]
impl Program {
    /// The same, checked and ready for the solver.
    pub fn problem(&self) -> Result<mercer_optim::qp::Problem, mercer_optim::qp::Error> {
        mercer_optim::qp::Problem::new(self.linear.len())
            .quadratic(&self.quadratic)?
            .linear(&self.linear)?
            .constant(self.constant)?
            .rows(&self.matrix, &self.rows.lower, &self.rows.upper)?
            .bounds(&self.columns.lower, &self.columns.upper)
    }
}

/// Named quantities with their bounds, which may be infinite.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Bounded {
    pub names: Vec<String>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}

pub(crate) fn read(source: Source<'_>) -> Result<Program, Fault> {
    let mut text = Vec::new();
    decoded(source, None).take(MAX_MPS_BYTES as u64 + 1).read_to_end(&mut text)?;
    if text.len() > MAX_MPS_BYTES {
        return Err(MpsCause::TooLong.into());
    }
    let heads_rows = |line: &[u8]| {
        line.trim_ascii_start().get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"ROWS"))
    };
    if !lines(&text).any(heads_rows) {
        return Err(MpsCause::NotMps.into());
    }
    // Nothing in a file says which form it has, but a name with a space in it fails as free form.
    parse(&text, Form::Free).or_else(|free| {
        parse(&text, Form::Fixed).map_err(|fixed| if fixed.is_past(&free) { fixed } else { free })
    })
}

fn parse(text: &[u8], form: Form) -> Result<Program, Fault> {
    let (mut draft, mut section, mut words) = (Draft::default(), Section::Title, Vec::new());
    for (line, number) in lines(text).zip(1..) {
        draft.line = number;
        section = read_line(line, form, section, &mut words, &mut draft)
            .map_err(|cause| cause.at(Place::Line(number)))?;
    }
    match section {
        Section::End | Section::Appendix => draft.finish(),
        Section::Title => Err(MpsCause::NotMps.into()),
        _ => Err(MpsCause::NoEnd.at(Place::Line(draft.line))),
    }
}

/// Returns the section of the next line.
fn read_line<'a>(
    line: &'a [u8],
    form: Form,
    section: Section,
    words: &mut Vec<Word<'a>>,
    draft: &mut Draft<'a>,
) -> Result<Section, MpsCause> {
    if let Some(comment) = line.strip_prefix(b"*") {
        // By default PuLP gives the sense nowhere else.
        if let (Section::Title, Some(sense)) = (section, comment.strip_prefix(b"SENSE:")) {
            draft.is_maximised_by_comment = sections::maximises(sense.trim_ascii());
        }
        return Ok(section);
    }
    Form::Free.split(line, words)?;
    comments::strip(words, section, draft);
    if words.is_empty() {
        return Ok(section);
    } else if let Some(next) = section.next(line, words, draft)? {
        return Ok(next);
    } else if form == Form::Fixed && (section.has_fields() || section == Section::ObjectiveName) {
        form.split(line, words)?;
        comments::strip(words, section, draft);
    }
    section.read(words, draft).map(|()| section)
}
