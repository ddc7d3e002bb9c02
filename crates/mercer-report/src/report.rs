//! Gathers what is known of a model, and lays out the page.

use maud::{DOCTYPE, PreEscaped, html};
use mercer_pipeline::{
    Criterion, EncodedExamples, Error, Evaluation, Metric, Outcomes, Pipeline, Task, Tuning,
};

use crate::measure::{Importance, Plane, affordable, sample};
use crate::rows::Scored;
use crate::words::name;
use crate::{Rows, Trace, sections};

/// With no other scores, the page scores at most this many training rows.
const MOST_TRAINING_ROWS: usize = 10_000;
/// The browser itself then refuses to run or to fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A page about one model. It shows whatever it has been given the means to.
pub struct Report<'a> {
    title: &'a str,
    pipeline: &'a Pipeline,
    training: Option<&'a EncodedExamples>,
    scored: Vec<Scored<'a>>,
    search: Option<&'a Tuning>,
    trace: Option<&'a Trace>,
    seed: u64,
}

impl<'a> Report<'a> {
    /// A page with this title, such as the name of the data.
    pub fn new(title: &'a str, pipeline: &'a Pipeline) -> Self {
        let scored = Vec::new();
        Self { title, pipeline, training: None, scored, search: None, trace: None, seed: 0 }
    }

    /// Gives the rows that the model was fitted to, as its plan has them.
    pub fn trained_on(self, examples: &'a EncodedExamples) -> Self {
        Self { training: Some(examples), ..self }
    }

    /// Adds scores. The first are the ones that the figures show. `examples` are those rows, where
    /// this model itself predicted them; the columns' importance is measured on the first such.
    pub fn scored(
        mut self,
        rows: Rows,
        evaluation: &'a Evaluation,
        examples: Option<&'a EncodedExamples>,
    ) -> Self {
        self.scored.push(Scored { rows, evaluation, examples });
        self
    }

    /// Adds the search that chose the model's hyperparameters.
    pub fn search(self, search: &'a Tuning) -> Self {
        let has_winner = search.winner().is_some_and(|best| !best.score.is_nan());
        Self { search: has_winner.then_some(search), ..self }
    }

    /// Adds what the fit told its observer.
    pub fn trace(self, trace: &'a Trace) -> Self {
        Self { trace: Some(trace), ..self }
    }

    /// Decides the samples of rows, and the shuffles.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Measures what the figures need, which takes some seconds at most, and writes the page.
    pub fn html(&self) -> Result<String, Error> {
        let (pipeline, title) = (self.pipeline, name(self.title));
        let training = self.training.filter(|_| self.scored.is_empty()).map(|examples| {
            let most = affordable(pipeline, MOST_TRAINING_ROWS);
            pipeline.evaluate(&examples.select(&sample(examples.present_rows(), most, self.seed)))
        });
        let (training, mut scored) = (training.transpose()?, self.scored.clone());
        let of_training = |evaluation| Scored { rows: Rows::Training, evaluation, examples: None };
        scored.extend(training.as_ref().map(of_training));
        let (importance, plane) = (self.importance()?, self.plane()?);

        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (title) " · Mercer report" }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    (sections::summary(&title, pipeline, scored.first()))
                    main {
                        @if let Some(first) = scored.first() {
                            (sections::scores(&scored, self.search.is_some()))
                            @match first.evaluation.outcomes() {
                                Outcomes::Classes(outcomes) => {
                                    (sections::confusion(first, outcomes))
                                    (sections::roc(first, outcomes))
                                    (sections::precision_recall(first, outcomes))
                                    (sections::calibration(first, outcomes))
                                }
                                Outcomes::Numbers { truth, predicted } => {
                                    (sections::residuals(&first.rows, truth, predicted, self.seed))
                                }
                            }
                        }
                        @if let Some((rows, plane)) = &plane { (sections::boundary(rows, plane)) }
                        @if let Some((rows, importance)) = &importance {
                            (sections::importance(rows, importance))
                        }
                        (sections::training(pipeline, self.trace))
                        @if let Some(search) = self.search { (sections::search(search)) }
                        (sections::leaderboard(pipeline))
                        (sections::columns(pipeline))
                        (sections::model(pipeline))
                    }
                    footer { "Made by Mercer " (env!("CARGO_PKG_VERSION")) }
                }
            }
        };
        Ok(page.into_string())
    }

    fn unseen(&self) -> Option<(Rows, &EncodedExamples)> {
        self.scored.iter().find_map(|scored| Some((scored.rows.clone(), scored.examples?)))
    }

    fn seen(&self) -> Option<(Rows, &EncodedExamples)> {
        self.training.map(|examples| (Rows::Training, examples))
    }

    fn importance(&self) -> Result<Option<(Rows, Importance)>, Error> {
        let Some((rows, examples)) = self.unseen().or(self.seen()) else { return Ok(None) };
        let metric = match (self.search, self.pipeline.encoder().task()) {
            (Some(search), _) => search.metric,
            (None, Task::Regress) => Metric::Rmse,
            // Accuracy hardly sees a rare class, nor is it what a threshold was chosen for.
            _ if self.pipeline.kind().criterion == Criterion::CrossValidation => Metric::LogLoss,
            (None, _) => Metric::Accuracy,
        };
        let importance = Importance::of(self.pipeline, examples, metric, self.seed)?;
        Ok(importance.map(|importance| (rows, importance)))
    }

    fn plane(&self) -> Result<Option<(Rows, Plane)>, Error> {
        let Some((rows, examples)) = self.seen().or(self.unseen()) else { return Ok(None) };
        let plane = Plane::of(self.pipeline, examples, rows == Rows::Training, self.seed)?;
        Ok(plane.map(|plane| (rows, plane)))
    }
}
