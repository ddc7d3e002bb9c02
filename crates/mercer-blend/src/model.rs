//! Trained blends.

use mercer_data::input::{check_features, check_width, rows};
use mercer_data::{checked_serde, most_probable};
use mercer_estimator::{IntoMatrix, MatrixView, file_methods, impl_predictor};
use mercer_linalg::threads::par_flat_map;
use mercer_nn::Link;
use mercer_nn::table::{Column, Frame};
use serde::{Deserialize, Serialize};

use crate::family::Member;
use crate::outcome::Outcome;
use crate::{Error, Family};

/// One family's members, whose scores are averaged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) family: Family,
    pub(crate) weight: f64,
    pub(crate) members: Vec<Member>,
}

checked_serde! {
    /// The members of every family, and their weights. It is the model of a regression.
    #[derive(Clone, Debug)]
    pub struct Ensemble {
        pub(crate) width: usize,
        pub(crate) columns: Vec<Column>,
        pub(crate) outcome: Outcome,
        pub(crate) constant: Vec<f64>,
        pub(crate) parts: Vec<Part>,
    }
}

impl Ensemble {
    /// Each family in it, with its weight and its number of members. With none it is a constant.
    pub fn families(&self) -> impl Iterator<Item = (Family, f64, usize)> {
        self.parts.iter().map(|part| (part.family, part.weight, part.members.len()))
    }

    /// The features that it was trained on.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The expected target of each row. It is not below 0 unless a training target was.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        Ok(self.outcome.finish(self.scores(rows(x)?.view())?))
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        check_width(Some(self.width), x)?;
        check_features(x)?;
        let size = (x.rows() / 8).clamp(64, 4096);
        Ok(par_flat_map(Vec::from_iter(0..x.rows()).chunks(size), |rows| {
            let (frame, mut sums) =
                (Frame::new(x, rows, &self.columns), self.constant.repeat(rows.len()));
            for Part { weight, members, .. } in &self.parts {
                for member in members {
                    let scores = self.outcome.for_stacking(member.scores(&frame));
                    for ((sum, score), constant) in
                        sums.iter_mut().zip(scores).zip(self.constant.iter().cycle())
                    {
                        *sum += weight / members.len() as f64 * (score - constant);
                    }
                }
            }
            sums
        }))
    }

    fn is_consistent(&self) -> bool {
        let outputs = self.outcome.outputs;
        let is_sound = |part: &Part| {
            part.weight.is_finite() && part.members.iter().all(|it| it.outputs() == outputs)
        };
        Column::are_in_order(&self.columns, self.width)
            && if self.outcome.link == Link::Softmax { outputs > 2 } else { outputs == 1 }
            && self.constant.len() == outputs
            && self.constant.iter().all(|it| it.is_finite())
            && self.parts.iter().all(is_sound)
    }

    /// Whether it predicts a number. That of a [`BlendModel`] does not.
    pub fn is_regression(&self) -> bool {
        self.outcome.is_regression()
    }

    file_methods!();
}

impl_predictor!([] Ensemble => f64, Error);

checked_serde! {
    /// A classifier: an ensemble, and the labels that its outputs stand for.
    #[derive(Clone, Debug)]
    pub struct BlendModel<L> {
        pub(crate) classes: Vec<L>,
        pub(crate) ensemble: Ensemble,
    }
}

impl<L> BlendModel<L> {
    /// The labels, sorted.
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// The members and their weights.
    pub fn ensemble(&self) -> &Ensemble {
        &self.ensemble
    }

    /// Row after row, a logit for each class. Of two classes, only the later has one.
    #[doc(alias = "decision_function")]
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.ensemble.scores(rows(x)?.view())
    }

    /// Row after row, the calibrated probability of each class.
    #[doc(alias = "predict_proba")]
    pub fn probabilities<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.ensemble.predict(x)
    }

    /// The most probable class of each row.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<L>, Error>
    where
        L: Clone,
    {
        let label = |row| self.classes[most_probable(row, |_| 1.0)].clone();
        Ok(self.probabilities(x)?.chunks(self.classes.len()).map(label).collect())
    }

    fn is_consistent(&self) -> bool {
        !self.ensemble.is_regression() && self.classes.len() == self.ensemble.constant.len().max(2)
    }

    file_methods!();
}

impl_predictor!([L: Clone] BlendModel<L> => L, Error);
