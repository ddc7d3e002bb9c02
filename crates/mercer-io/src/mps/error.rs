use crate::MAX_MPS_BYTES;

pub(super) type Result<T, E = MpsCause> = std::result::Result<T, E>;

/// What was wrong with an MPS or QPS file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MpsCause {
    #[error("it is longer than the limit of {} GiB", MAX_MPS_BYTES >> 30)]
    TooLong,
    #[error("this is not MPS or QPS: it has no ROWS section")]
    NotMps,
    #[error("it ends with no ENDATA; is it cut short?")]
    NoEnd,
    #[error("it has no columns")]
    NoColumns,
    #[error("{0:?} is not the name of a section")]
    UnknownSection(String),
    #[error("expected {0}")]
    Shape(&'static str),
    #[error(
        "{0} are not supported: this is a solver for continuous, linearly constrained problems"
    )]
    Unsupported(&'static str),
    #[error("the row {0:?} is not in ROWS")]
    UnknownRow(String),
    #[error("the column {0:?} is not in COLUMNS")]
    UnknownColumn(String),
    #[error("{0} is given twice")]
    Repeated(String),
    #[error("{second:?} is a second set after {first:?}; keep the one that is meant")]
    SecondSet { first: String, second: String },
    #[error("{0:?} is not a number")]
    BadNumber(String),
    #[error("{0:?} has a comma; write decimals with a point")]
    CommaInNumber(String),
    #[error("{0:?} is not a finite number")]
    NotFinite(String),
    #[error("{0} differs from its mirror image; the matrix must be symmetric")]
    NotSymmetric(String),
    #[error(
        "{0} has no mirror image; give the whole matrix under QMATRIX, or one triangle under QUADOBJ"
    )]
    NoMirror(String),
    #[error(
        "{0} is also given as its mirror image, which HiGHS and Gurobi add to it and Xpress does \
         not; give one triangle under QUADOBJ, or the whole matrix under QMATRIX"
    )]
    BothTriangles(String),
}
