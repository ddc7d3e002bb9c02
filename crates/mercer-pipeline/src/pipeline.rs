//! A trained model with its encoder: predictions, scores and a second look at the certificate.

use std::sync::Arc;

use mercer_data::{Affine, Intervals};
use mercer_linalg::MatrixView;
use mercer_monitor::Status;
use mercer_table::Encoding;
use serde::{Deserialize, Serialize};

use crate::encoded::leave_out;
use crate::model::Model;
use crate::rule::Rule;
use crate::targets::UNKNOWN_CLASS;
use crate::{
    Check, Criterion, Encoded, EncodedExamples, Encoder, Epoch, Error, KindInfo, OutOfFold,
    Summary, Targets, Task,
};

/// How a model came about.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// Why the solver stopped.
    pub status: Status,
    /// The number of rows given.
    pub rows: usize,
    /// Whether the rows came with weights.
    pub is_weighted: bool,
    /// The rows that were held out, rising.
    pub held_out: Vec<usize>,
}

impl Training {
    /// With no row held out.
    pub fn new(status: Status, rows: usize, is_weighted: bool) -> Self {
        Self { status, rows, is_weighted, held_out: Vec::new() }
    }
}

/// One prediction a row, in the user's own terms.
#[derive(Clone, Debug, PartialEq)]
pub enum Predictions<'a> {
    /// Labels, spelled as in training. A one-class model says 1 for an inlier, and -1 for an outlier.
    Classes(Vec<&'a str>),
    /// Numbers, in the target's own units.
    Numbers(Vec<f64>),
}

/// A trained model with all that lies between it and the user's data.
#[derive(Clone)]
pub struct Pipeline {
    pub(crate) encoder: Encoder,
    pub(crate) model: Arc<dyn Model>,
    pub(crate) rule: Option<Rule>,
    pub(crate) intervals: Option<Intervals>,
    pub(crate) training: Option<Training>,
    pub(crate) out_of_fold: Option<Arc<OutOfFold>>,
    pub(crate) has_text_labels: bool,
}

impl Pipeline {
    /// A model that has just been trained, or read from another program's file.
    pub(crate) fn new(encoder: Encoder, model: Arc<dyn Model>, training: Option<Training>) -> Self {
        let (rule, intervals, out_of_fold) = (model.rule(), None, None);
        Self { encoder, model, rule, intervals, training, out_of_fold, has_text_labels: false }
    }

    /// Makes data ready for the other methods.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// What kind of model it is.
    pub fn kind(&self) -> KindInfo {
        self.model.kind()
    }

    /// The data, the hyperparameters and the outcome of training.
    pub fn summary(&self) -> Summary {
        let (encoder, training) = (self.encoder(), self.training());
        let target = Some(encoder.target_scaling()).filter(|&map| map != Affine::IDENTITY);
        let rows = training.map(|training| training.rows.saturating_sub(training.held_out.len()));
        let is_pair = encoder.task() == Task::Classify && encoder.class_names().len() == 2;
        // A blend's members each scale for themselves.
        let is_blend = self.kind().criterion == Criterion::CrossValidation;
        let scaling = (!is_blend).then(|| Summary::from(encoder.scaling()));
        Summary::of("model", self.kind().name)
            .with("task", encoder.task())
            .with_some("target", encoder.columns().and_then(|columns| columns.target()))
            .with_some("training_rows", rows)
            .with_some("features", training.and(encoder.feature_count()))
            .with_some("classes", (encoder.task() == Task::Classify).then(|| encoder.class_names()))
            .with_some(
                "positive_class",
                encoder.class_names().get(encoder.positive_class()).filter(|_| is_pair),
            )
            .and(scaling.unwrap_or_default())
            .and(encoder.target_scale().map(Summary::from).unwrap_or_default())
            .with_some("target_shift", target.map(|map| map.shift))
            .with_some("target_divisor", target.map(|map| map.divisor))
            .and(self.model.summary())
            .with_some("decision_rule", self.rule.as_ref().map(Rule::name))
            .with_some("threshold", self.threshold())
    }

    /// How it came about. Another program's file does not say.
    pub fn training(&self) -> Option<&Training> {
        self.training.as_ref()
    }

    /// False if a limit or the observer ended its fit before it had learnt anything.
    pub fn has_learnt(&self) -> bool {
        self.training().is_none_or(|training| !training.status.is_stopped())
            || self.model.has_learnt()
    }

    /// The classes that it can predict, sorted. One whose rows all had weight 0 is not among them.
    pub fn classes(&self) -> Vec<&str> {
        self.names_of(self.model.classes())
    }

    /// Predicts each row.
    pub fn predict(&self, features: &Encoded<'_>) -> Result<Predictions<'_>, Error> {
        Ok(match self.predict_targets(features)? {
            Targets::Classes(classes) => Predictions::Classes(self.names_of(&classes)),
            Targets::Numbers(numbers) => Predictions::Numbers(numbers),
        })
    }

    /// The same, with each class as its index among the [`class_names`](Encoder::class_names).
    pub fn predict_targets(&self, features: &Encoded<'_>) -> Result<Targets, Error> {
        Ok(match self.model.decide(self.rule.as_ref(), features.view())? {
            Targets::Numbers(scaled) => self.in_own_units(&scaled).into(),
            classes => classes,
        })
    }

    /// Row after row, a score for each of its [`sides`](Self::sides).
    #[doc(alias = "decision_function")]
    pub fn scores(&self, features: &Encoded<'_>) -> Result<Vec<f64>, Error> {
        match self.encoder.task() {
            Task::Regress => Err(Error::NoScores),
            _ => self.model.scores(features.view()),
        }
    }

    /// Whether those are one-vs-one, and not one-vs-rest.
    pub fn scores_pairs(&self) -> bool {
        self.model.scores_pairs()
    }

    /// Whether it has a score for each pair of classes, which training pushed out to ±1.
    pub fn has_margins(&self) -> bool {
        self.model.has_margins()
    }

    /// Whether [`probabilities`](Self::probabilities) has any to give.
    pub fn has_probabilities(&self) -> bool {
        self.model.has_probabilities()
    }

    /// Row after row, the probability of each of the [`classes`](Self::classes).
    #[doc(alias = "predict_proba")]
    pub fn probabilities(&self, features: &Encoded<'_>) -> Result<Vec<f64>, Error> {
        Ok(self.model.probabilities(features.view())?.1)
    }

    /// The predictions and the probabilities, for the cost of the latter alone.
    pub fn predict_with_probabilities(
        &self,
        features: &Encoded<'_>,
    ) -> Result<(Predictions<'_>, Vec<f64>), Error> {
        let (rule, x) = (self.rule.as_ref(), features.view());
        let (classes, probabilities) = self.model.decide_with_probabilities(rule, x)?;
        Ok((Predictions::Classes(self.names_of(&classes)), probabilities))
    }

    /// An SVM's support vectors: their training rows, rising, and their scaled values.
    pub fn support(&self) -> Option<(&[usize], MatrixView<'_>)> {
        self.model.support()
    }

    /// The steps that each of an SVM's or linear model's problems took, unless it came from a file.
    pub fn iterations(&self) -> &[u64] {
        self.model.iterations()
    }

    /// A network's losses, epoch by epoch. Other models have none.
    pub fn epochs(&self) -> &[Epoch] {
        self.model.epochs()
    }

    /// The same classifier, deciding as scikit-learn's do: by its scores or its vote, even if it has
    /// probabilities. Ties go to the first in `precedence`, which orders the indices of its
    /// [`classes`](Self::classes). If it `breaks_ties`, tied votes first go by their scores' sums.
    pub fn deciding_by_scores(
        self,
        precedence: Vec<u32>,
        breaks_ties: bool,
    ) -> Result<Self, Error> {
        let breaks_ties = breaks_ties && self.model.scores_pairs() && precedence.len() > 2;
        let is_own = precedence.is_sorted() && !breaks_ties && !self.has_probabilities();
        let rule = Rule::HighestScore { precedence, breaks_ties };
        rule.suits(&*self.model).then_some(()).ok_or(Error::ClassNames)?;
        Ok(Self { rule: (!is_own).then_some(rule), ..self })
    }

    /// Records that its labels are text even if they spell numbers, for a front that has types.
    pub fn with_text_labels(self) -> Self {
        Self { has_text_labels: true, ..self }
    }

    /// Whether [that](Self::with_text_labels) was recorded.
    pub fn has_text_labels(&self) -> bool {
        self.has_text_labels
    }

    /// A model of an array as one of a table, whose numeric `columns` are its features.
    pub fn with_columns(mut self, columns: Encoding) -> Result<Self, Error> {
        let expected = self.encoder.feature_count().ok_or(Error::NeedsMatrix)?;
        if columns.width() != expected {
            return Err(Error::Width { found: columns.width(), expected });
        }
        self.encoder.columns = Some(columns);
        Ok(self)
    }

    /// Recomputes the certificate from the training data, which is of the scaled problem.
    pub fn check(&self, examples: EncodedExamples) -> Result<Check, Error> {
        let EncodedExamples { x, targets, mut weights, .. } = examples;
        let &Training { rows, is_weighted, ref held_out, .. } =
            self.training().ok_or(Error::Foreign)?;
        let has_new_label = targets.classes().is_ok_and(|classes| classes.contains(&UNKNOWN_CLASS));
        if x.view().rows() != rows {
            return Err(Error::OtherData("it has another number of rows"));
        } else if is_weighted && weights.is_none() {
            return Err(Error::OtherData("its sample weights are missing"));
        } else if !is_weighted && weights.is_some() {
            return Err(Error::OtherData("it has sample weights"));
        } else if has_new_label && self.encoder.task() == Task::Classify {
            return Err(Error::OtherData("it has other labels"));
        }
        leave_out(&mut weights, held_out, rows);
        self.model.check(x.view(), &targets, &weights.unwrap_or_else(|| vec![1.0; rows]))
    }

    pub(crate) fn name_of(&self, class: u32) -> &str {
        &self.encoder.class_names()[class as usize]
    }

    fn names_of(&self, classes: &[u32]) -> Vec<&str> {
        classes.iter().map(|&class| self.name_of(class)).collect()
    }

    pub(crate) fn in_own_units(&self, scaled: &[f64]) -> Vec<f64> {
        scaled.iter().map(|&output| self.encoder.target.prediction(output)).collect()
    }

    pub(crate) fn truth_in_own_units(&self, scaled: &[f64]) -> Vec<f64> {
        scaled.iter().map(|&target| self.encoder.target.truth(target)).collect()
    }
}
