//! What training returns.

use mercer_monitor::Status;

/// A model, and how its training went.
#[derive(Clone, Debug)]
pub struct Fit<Model, Report> {
    /// The best point reached, whatever the status.
    pub model: Model,
    /// Why the solver stopped, and how close it came.
    pub report: Report,
}

/// A [`Fit`] that was solved as several problems, as one-vs-one and one-vs-rest are.
#[derive(Clone, Debug)]
pub struct FitWithParts<Model, Report, Part = Report> {
    /// The best point reached, whatever the status.
    pub model: Model,
    /// Why the solver stopped, and how close it came.
    pub report: Report,
    /// The same for each problem, in the model's order. A regression has one.
    pub parts: Vec<Part>,
}

impl<Model, Report, Part> From<FitWithParts<Model, Report, Part>> for Fit<Model, Report> {
    fn from(FitWithParts { model, report, .. }: FitWithParts<Model, Report, Part>) -> Self {
        Self { model, report }
    }
}

/// A report of training.
pub trait HasStatus {
    /// Why the solver stopped.
    fn status(&self) -> Status;
}

impl HasStatus for Status {
    fn status(&self) -> Status {
        *self
    }
}
