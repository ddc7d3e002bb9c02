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
    /// The ends of one with this coverage.
    Interval(f64),
}

impl Extra {
    pub(super) fn headings(self, pipeline: &Pipeline) -> Vec<String> {
        let score = |sides| match sides {
            Sides::Pair([first, second]) if pipeline.decision_count() > 1 => {
                format!("score {second} over {first}")
            }
            Sides::Rest(class) => format!("score {class}"),
            _ => "score".into(),
        };
        match self {
            Self::None => Vec::new(),
            Self::Scores => pipeline.sides().map(score).collect(),
            Self::Interval(_) => vec!["lower".into(), "upper".into()],
            Self::Probabilities => {
                pipeline.classes().iter().map(|class| format!("probability {class}")).collect()
            }
        }
    }
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub(super) enum Prediction<'a> {
    Class(&'a str),
    Number(f64),
}

pub(super) struct Batch<'a> {
    pipeline: &'a Pipeline,
    features: Encoded<'a>,
    predictions: Predictions<'a>,
    extra: Extra,
    /// Row after row, the probabilities or the ends of the interval.
    numbers: Vec<f64>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        pipeline: &'a Pipeline,
        features: Encoded<'a>,
        extra: Extra,
    ) -> Result<Self, Error> {
        let (predictions, mut numbers) = match extra {
            _ if features.rows() == 0 => (Predictions::Numbers(Vec::new()), Vec::new()),
            Extra::Probabilities => pipeline.predict_with_probabilities(&features)?,
            _ => (pipeline.predict(&features)?, Vec::new()),
        };
        if let (Extra::Interval(coverage), Predictions::Numbers(said)) = (extra, &predictions) {
            numbers = pipeline.intervals(said, coverage)?.into_flattened();
        }
        Ok(Self { pipeline, features, predictions, extra, numbers })
    }

    /// Visits each row with its extras. Scores come a few rows at a time: a hundred classes have
    /// thousands a row.
    pub(super) fn for_each_row(
        &self,
        mut visit: impl FnMut(usize, Prediction<'_>, &[f64]) -> io::Result<()>,
    ) -> Result<(), Error> {
        const BATCH_SCORES: usize = 1 << 21;
        const BATCH_ROWS: usize = 2048;
        let width = match self.extra {
            Extra::None => 0,
            Extra::Scores => self.pipeline.decision_count(),
            Extra::Probabilities => self.pipeline.classes().len(),
            Extra::Interval(_) => 2,
        };
        let (rows, step) =
            (self.features.rows(), (BATCH_SCORES / width.max(1)).clamp(1, BATCH_ROWS));
        for start in (0..rows).step_by(step) {
            let part: Vec<_> = (start..rows.min(start + step)).collect();
            let extras: &[f64] = match self.extra {
                Extra::Scores => &self.pipeline.scores(&self.features.select(&part))?,
                _ => &self.numbers[start * width..],
            };
            for row in part {
                let prediction = match &self.predictions {
                    Predictions::Classes(labels) => Prediction::Class(labels[row]),
                    Predictions::Numbers(numbers) => Prediction::Number(numbers[row]),
                };
                visit(row, prediction, &extras[(row - start) * width..][..width])?;
            }
        }
        Ok(())
    }
}
