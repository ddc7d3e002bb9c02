//! All that a pipeline asks of a trained model. Rows are scaled, and classes are numbers: indices into
//! the encoder's sorted names.

use mercer_data::{class_pairs, most_probable};
use mercer_linalg::MatrixView;
use mercer_store::Writer;

use crate::rule::Rule;
use crate::{Epoch, Error, Summary, Targets, Task};

/// The class numbers of a one-class model.
pub(crate) const OUTLIER_AND_INLIER: [u32; 2] = [0, 1];

pub(crate) type Functions<'a> = Box<dyn Iterator<Item = Function> + 'a>;

/// What a front needs to know of a model's kind, so that it need know none by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KindInfo {
    /// That of its [`Kind`](crate::Kind) and its section of a model file, or of another program.
    pub name: &'static str,
    /// How a sentence about it starts, such as "A linear model".
    pub noun: &'static str,
    /// When its training is done.
    pub criterion: Criterion,
}

/// A stopping criterion. It is also what a solver reports as it goes, and what a [`Check`] tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// The distance from optimality is within a tolerance.
    Tolerance,
    /// No training row is misclassified. On most data the epochs run out first.
    Separation,
    /// The epochs are done, or the validation loss has stopped falling.
    Epochs,
    /// Every fold's models are fitted, and blended by their out-of-fold predictions.
    CrossValidation,
}

pub(crate) trait Model: Send + Sync {
    fn kind(&self) -> KindInfo;

    fn task(&self) -> Task {
        if self.classes().is_empty() { Task::Regress } else { Task::Classify }
    }

    /// Those that it can predict, rising. A regression has none.
    fn classes(&self) -> &[u32];

    /// By its own rule. A pipeline may have [another](Rule).
    fn predict(&self, x: MatrixView<'_>) -> Result<Targets, Error>;

    /// The same, but by the vote even if it is an SVM with probabilities.
    fn vote(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        self.predict(x)
    }

    /// The rule that its training asks for, if that is not its own.
    fn rule(&self) -> Option<Rule> {
        None
    }

    /// Whether its scores are one-vs-one, and not one-vs-rest. Two classes share one either way.
    fn scores_pairs(&self) -> bool {
        false
    }

    /// Whether training pushed the score of each pair of classes out to ±1.
    fn has_margins(&self) -> bool {
        false
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error>;

    fn has_probabilities(&self) -> bool {
        false
    }

    /// Each row's class, and the probability of each of its classes, one row after another.
    fn probabilities(&self, _: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        Err(Error::NoProbabilities)
    }

    /// Its hyperparameters, and how its training went.
    fn summary(&self) -> Summary;

    /// The steps that each of its problems took. A file does not keep them.
    fn iterations(&self) -> &[u64] {
        &[]
    }

    /// Whether a solver that was stopped had taken a step on each of its problems, and found more
    /// than constants.
    fn has_learnt(&self) -> bool {
        let varies = |Function { expansion, weights, .. }| {
            expansion.is_some_and(|(rows, _)| !rows.is_empty())
                || weights.is_some_and(|weights| weights.iter().any(|&(_, weight)| weight != 0.0))
        };
        !self.iterations().contains(&0) && self.functions().any(varies)
    }

    /// An SVM's support vectors: their training rows, rising, and their values.
    fn support(&self) -> Option<(&[usize], MatrixView<'_>)> {
        None
    }

    /// The losses as it learnt, if it is a network.
    fn epochs(&self) -> &[Epoch] {
        &[]
    }

    /// What cross-validation predicted, if that is how it was trained. A file does not keep it.
    fn out_of_fold(&self) -> Option<&HeldOut> {
        None
    }

    /// What gives the scores, each made when it is asked for. This and the rest are for a model
    /// that Mercer trained.
    fn functions(&self) -> Functions<'_> {
        Box::new(std::iter::empty())
    }

    /// Recomputes its certificate from the training rows, their labels and their weights.
    fn check(&self, _: MatrixView<'_>, _: &Targets, _: &[f64]) -> Result<Check, Error> {
        Err(Error::Foreign)
    }

    /// Adds its section to a model file.
    fn add_to<'a>(&'a self, _: &mut Writer<'a>) {}
}

/// Predictions for training rows, each by a model that never saw that row.
pub(crate) struct HeldOut {
    /// Rising. They need not be all of the training rows.
    pub(crate) rows: Vec<usize>,
    /// Row after row, the probability of each of the model's classes, or the scaled prediction.
    pub(crate) values: Vec<f64>,
    /// How many folds those rows came in.
    pub(crate) folds: usize,
}

/// The classes that a function tells apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sides<Class> {
    /// It is a regression, or the edge of one class.
    #[default]
    None,
    /// Those that a negative and a positive score mean.
    Pair([Class; 2]),
    /// A positive score means this one, against all the rest.
    Rest(Class),
}

/// Those of each of `model`'s scores.
pub(crate) fn sides(model: &dyn Model) -> Box<dyn Iterator<Item = Sides<u32>> + '_> {
    let classes = model.classes();
    if model.task() != Task::Classify {
        Box::new(std::iter::once(Sides::None))
    } else if model.scores_pairs() || classes.len() == 2 {
        Box::new(class_pairs(classes.len()).map(|(a, b)| Sides::Pair([classes[a], classes[b]])))
    } else {
        Box::new(classes.iter().copied().map(Sides::Rest))
    }
}

/// How many scores a row has.
pub(crate) fn function_count(model: &dyn Model) -> usize {
    match (model.task(), model.classes().len()) {
        (Task::Classify, count) if model.scores_pairs() => count * count.saturating_sub(1) / 2,
        (Task::Classify, count @ 3..) => count,
        _ => 1,
    }
}

/// The most probable class of each row, and the earliest of those that tie.
pub(crate) fn likeliest(classes: &[u32], probabilities: &[f64]) -> Vec<u32> {
    probabilities.chunks(classes.len()).map(|row| classes[most_probable(row, |_| 1.0)]).collect()
}

/// One function of the scaled features.
#[derive(Default)]
pub(crate) struct Function {
    /// Training rows and their coefficients, if it is a sum of kernel values.
    pub(crate) expansion: Option<(Vec<usize>, Vec<f64>)>,
    /// w, if it is linear.
    pub(crate) weights: Option<Vec<(usize, f64)>>,
    pub(crate) bias: f64,
    pub(crate) margin: Option<f64>,
}

/// A certificate, recomputed from the training data with no help from the solver.
#[derive(Clone, Debug)]
pub struct Check {
    /// Its figures, under the names that [`Pipeline::summary`](crate::Pipeline::summary) gives them.
    pub summary: Summary,
    /// Whether they meet the model's [`Criterion`]: for a network, give the loss that it was saved with.
    pub holds: bool,
}

impl Check {
    pub(crate) fn within(tolerance: f64, found: f64, summary: Summary) -> Self {
        // The solver summed the same terms in another order.
        const ROUNDING: f64 = 1.01;
        let holds = found <= ROUNDING * tolerance;
        Self { summary: summary.with("meets_tolerance", holds), holds }
    }
}
