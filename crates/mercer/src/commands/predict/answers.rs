//! One batch's predictions, and the numbers that go with each.

use std::io;

use mercer_pipeline::{Encoded, Pipeline, Predictions, Sides};

use crate::error::Error;

/// The numbers that follow each prediction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extra {
    None,
    Scores,
    Probabilities,
}

impl Extra {
    pub(super) fn headings(self, pipeline: &Pipeline) -> Vec<String> {
        let (classes, count) = (pipeline.classes(), pipeline.decision_count());
        let mut sides = pipeline.decisions().map(|decision| decision.sides);
        let score = |number: usize| match sides.next() {
            _ if count == 1 => "score".into(),
            Some(Sides::Pair([first, second])) => format!("score {second} over {first}"),
            Some(Sides::Rest(class)) => format!("score {class}"),
            _ if pipeline.kind() == "mlp" => format!("score {}", classes[number]),
            _ => format!("score {}", number + 1),
        };
        match self {
            Self::None => Vec::new(),
            Self::Scores => (0..count).map(score).collect(),
            Self::Probabilities => {
                classes.iter().map(|class| format!("probability {class}")).collect()
            }
        }
    }
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub(super) enum Answer<'a> {
    Class(&'a str),
    Number(f64),
}

pub(super) struct Answers<'a> {
    pipeline: &'a Pipeline,
    features: Encoded,
    predictions: Predictions<'a>,
    extra: Extra,
    probabilities: Vec<f64>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(
        pipeline: &'a Pipeline,
        features: Encoded,
        extra: Extra,
    ) -> Result<Self, Error> {
        let (predictions, probabilities) = match extra {
            _ if features.rows() == 0 => (Predictions::Numbers(Vec::new()), Vec::new()),
            Extra::Probabilities => pipeline.probabilities(&features)?,
            _ => (pipeline.predict(&features)?, Vec::new()),
        };
        Ok(Self { pipeline, features, predictions, extra, probabilities })
    }

    /// Visits each row with its extras. Scores come a few rows at a time: a hundred classes have
    /// thousands a row.
    pub(super) fn for_each_row(
        &self,
        mut visit: impl FnMut(usize, Answer<'_>, &[f64]) -> io::Result<()>,
    ) -> Result<(), Error> {
        const BATCH_SCORES: usize = 1 << 21;
        const BATCH_ROWS: usize = 2048;
        let width = match self.extra {
            Extra::None => 0,
            Extra::Scores => self.pipeline.decision_count(),
            Extra::Probabilities => self.pipeline.classes().len(),
        };
        let (rows, step) =
            (self.features.rows(), (BATCH_SCORES / width.max(1)).clamp(1, BATCH_ROWS));
        for start in (0..rows).step_by(step) {
            let batch: Vec<_> = (start..rows.min(start + step)).collect();
            let extras: &[f64] = match self.extra {
                Extra::Scores => &self.pipeline.scores(&self.features.select(&batch))?,
                _ => &self.probabilities[start * width..],
            };
            for row in batch {
                let answer = match &self.predictions {
                    Predictions::Classes(labels) => Answer::Class(labels[row]),
                    Predictions::Numbers(numbers) => Answer::Number(numbers[row]),
                };
                visit(row, answer, &extras[(row - start) * width..][..width])?;
            }
        }
        Ok(())
    }
}
