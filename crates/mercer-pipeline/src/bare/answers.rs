//! What a pipeline says of borrowed rows, and of itself, as plain numbers.

use mercer_data::Method;
use mercer_linalg::MatrixView;
use mercer_table::{Choices, Encoding, Table, Typed};
use serde::Deserialize;

use crate::encoder::{Inputs, Truth};
use crate::{Encoded, Error, Features, Origin, Pipeline, Task};

/// What to say of each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// A regression's number, or a class's place in [`Encoder::class_names`](crate::Encoder).
    Prediction,
    /// Its [`scores`](Pipeline::scores).
    Scores,
    /// Its [`probabilities`](Pipeline::probabilities).
    Probabilities,
}

impl Pipeline {
    /// The answers for an array, row after row. It is copied only if it has to be scaled or lined up.
    pub fn answer(&self, answer: Answer, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let is_ready = match &self.encoder.inputs {
            Inputs::Features(numbering, scaler) => {
                (numbering.origin, numbering.cols) == (Origin::Array, x.cols())
                    && scaler.method() == Method::None
            }
            Inputs::KernelValues(serials) => serials.are_columns(x.cols()),
        };
        if is_ready && self.encoder.columns.is_none() {
            return self.answer_ready(answer, x);
        }
        let copy = x.select_rows(&(0..x.rows()).collect::<Vec<_>>());
        self.answer_encoded(answer, &self.encoder.encode(Features::array(copy))?)
    }

    /// The same, for features that its encoder made.
    pub fn answer_encoded(&self, answer: Answer, features: &Encoded) -> Result<Vec<f64>, Error> {
        self.answer_ready(answer, features.0.view())
    }

    fn answer_ready(&self, answer: Answer, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let truth = match answer {
            Answer::Prediction => self.decide(x)?,
            Answer::Scores if self.encoder.task() == Task::Regress => return Err(Error::NoScores),
            Answer::Scores => return self.model.scores(x),
            Answer::Probabilities if self.has_probabilities() => {
                return Ok(self.model.probabilities(x)?.1);
            }
            Answer::Probabilities => return Err(Error::NoProbabilities),
        };
        Ok(match truth {
            Truth::Classes(classes) => classes.into_iter().map(f64::from).collect(),
            Truth::Numbers(numbers) => self.in_own_units(&numbers),
        })
    }

    /// Whether it has a score for each pair of classes, and not for each class.
    pub fn scores_pairs(&self) -> bool {
        self.model.scores_pairs()
    }

    /// An SVM's support vectors: their training rows, rising, and their scaled values.
    pub fn support(&self) -> Option<(&[usize], MatrixView<'_>)> {
        self.model.support()
    }

    /// The steps that each of an SVM's or linear model's problems took, unless it came from a file.
    pub fn iterations(&self) -> &[u64] {
        self.model.iterations()
    }

    /// A model of an array as one of a table, which finds its columns by these names. Each comes
    /// with the mean that is to fill its gaps.
    pub fn with_columns(
        mut self,
        columns: &[(String, f64)],
        target: Option<&str>,
    ) -> Result<Self, Error> {
        let expected = self.encoder.feature_count().ok_or(Error::NeedsMatrix)?;
        // Two rows either side of the means teach an encoding just what the whole table would.
        let row = |side: f64| {
            let cell = move |&(_, mean): &(_, f64)| mean + side * mean.abs().max(1.0);
            let label = target.map(|_| side.to_string());
            columns.iter().map(cell).map(|value| format!("{value:e}")).chain(label)
        };
        let header = columns.iter().map(|(name, _)| name.as_str()).chain(target);
        let table = Table::from_rows(header, [row(-1.0), row(1.0)])?;
        let (numeric, target) = table.names().split_at(columns.len());
        let choices = Choices {
            numeric: numeric.into(),
            target: target.first().cloned(),
            ..Choices::default()
        };
        let encoding = Encoding::fit(&Typed::infer(&table, &choices)?, None);
        if encoding.width() != expected {
            return Err(Error::Width { found: encoding.width(), expected });
        }
        self.encoder.columns = Some(encoding);
        Ok(self)
    }
}
