//! The sections, and the lines that start them.

use super::builder::Builder;
use super::fields::Word;
use super::warnings::Warning;
use super::{MpsCause, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    /// Before the first heading.
    Title,
    Name,
    ObjectiveSense,
    ObjectiveName,
    Rows,
    Columns,
    RightSide,
    Ranges,
    Bounds,
    Quadratic,
    /// After ENDATA, where CPLEX once put the quadratic part, under a second NAME.
    End,
    /// After ENDATA and another section, such as those of a second program.
    Appendix,
}

impl Section {
    /// The section that this line starts, if it is a heading.
    pub(super) fn next<'a>(
        self,
        line: &[u8],
        words: &[Word<'a>],
        builder: &mut Builder<'a>,
    ) -> Result<Option<Self>> {
        let (is_flush, rest) = (!line[0].is_ascii_whitespace(), &words[1..]);
        if !is_flush && rest.len() > 1 || self == Self::Appendix {
            return Ok(None);
        }
        let keyword = &words[0].to_ascii_uppercase()[..];
        // Some writers name the set here too.
        let is_bare = rest.is_empty() || is_flush && rest.len() == 1 && !builder.has_name(words[0]);
        let section = match (keyword, rest.len()) {
            (b"NAME", _) if !self.has_fields() => Self::Name,
            (b"OBJSENSE" | b"OBJSENS", 0 | 1) => Self::ObjectiveSense,
            (b"OBJNAME", 0 | 1) => Self::ObjectiveName,
            // Gurobi gives lazy constraints a level, which changes only the speed.
            (b"ROWS" | b"DELAYEDROWS", 0) | (b"LAZYCONS", 0 | 1) => Self::Rows,
            (b"USERCUTS" | b"MODELCUTS", 0) => {
                builder.warn(Warning::Cuts);
                Self::Rows
            }
            (b"COLUMNS", 0) => Self::Columns,
            (b"RHS", _) if is_bare => Self::RightSide,
            (b"RANGES", _) if is_bare => Self::Ranges,
            (b"BOUNDS", _) if is_bare => Self::Bounds,
            (b"QUADOBJ" | b"QSECTION", 0) => Self::Quadratic,
            (b"QSECTION", 1) if builder.is_objective(rest[0]) => Self::Quadratic,
            (b"QMATRIX", 0) => {
                builder.is_whole_matrix = true;
                Self::Quadratic
            }
            (b"ENDATA", 0) => Self::End,
            (b"QSECTION" | b"QCMATRIX", 1) => Err(MpsCause::Unsupported("quadratic constraints"))?,
            (b"CSECTION", _) if is_flush => Err(MpsCause::Unsupported("cones"))?,
            (b"SOS" | b"SETS", 0) => Err(MpsCause::Unsupported("special ordered sets"))?,
            (b"INDICATORS", 0) => Err(MpsCause::Unsupported("indicator constraints"))?,
            (b"GENCONS", 0) => Err(MpsCause::Unsupported("general constraints"))?,
            (b"PWLOBJ", 0) => Err(MpsCause::Unsupported("piecewise-linear objectives"))?,
            _ => return Ok(None),
        };
        match (self, section) {
            (Self::End, Self::Name | Self::End) => return Ok(Some(Self::End)),
            (Self::End, Self::Quadratic) => builder.warn(Warning::QuadraticAfterEnd),
            (Self::End, _) => {
                builder.warn(Warning::AfterEnd);
                return Ok(Some(Self::Appendix));
            }
            (_, Self::ObjectiveSense | Self::ObjectiveName) if !rest.is_empty() => {
                section.read(rest, builder)?;
            }
            _ => {}
        }
        builder.set = None;
        Ok(Some(section))
    }

    /// Whether its lines are data, which has its own columns in fixed form.
    pub(super) fn has_fields(self) -> bool {
        use Section::*;
        matches!(self, Rows | Columns | RightSide | Ranges | Bounds | Quadratic)
    }
}
