/// Why data, settings or a model cannot be used. Its text is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The fault is in what was asked for, and not in the data.
    #[error("{0}")]
    Setting(String),
    #[error("{0}")]
    Data(String),
    #[error(transparent)]
    Store(#[from] mercer_store::Error),
}
