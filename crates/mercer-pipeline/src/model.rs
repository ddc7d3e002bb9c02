//! All that a pipeline asks of a trained model. Rows are scaled, and classes are numbers: places in
//! the encoder's sorted names.

use mercer_data::most_probable;
use mercer_linalg::MatrixView;
use mercer_store::Writer;

use crate::encoder::Truth;
use crate::rule::Rule;
use crate::{Epoch, Error, Facts, Sides, Task};

/// The class numbers of a one-class model: outside, and inside.
pub(crate) const OUTSIDE_AND_INSIDE: [u32; 2] = [0, 1];

pub(crate) type Functions<'a> = Box<dyn Iterator<Item = Function> + 'a>;

pub(crate) trait Model: Send + Sync {
    fn name(&self) -> &'static str;

    fn task(&self) -> Task {
        if self.classes().is_empty() { Task::Regress } else { Task::Classify }
    }

    /// Those that it can predict, rising. A regression has none.
    fn classes(&self) -> &[u32];

    /// By its own rule. A pipeline may have [another](Rule).
    fn predict(&self, x: MatrixView<'_>) -> Result<Truth, Error>;

    /// The same, but by the vote even if it is an SVM with probabilities.
    fn vote(&self, x: MatrixView<'_>) -> Result<Truth, Error> {
        self.predict(x)
    }

    /// The rule that its training asks for, if that is not its own.
    fn rule(&self) -> Option<Rule> {
        None
    }

    /// How many scores a row has.
    fn function_count(&self) -> usize;

    /// Whether those are one for each pair of classes, and not one for each class.
    fn scores_pairs(&self) -> bool {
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

    /// Its settings, and how its training went.
    fn facts(&self) -> Facts;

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

    /// What gives the scores, each made when it is asked for. This and the rest are for a model
    /// that Mercer trained.
    fn functions(&self) -> Functions<'_> {
        Box::new(std::iter::empty())
    }

    /// Recomputes its certificate from the training rows, their labels and their weights.
    fn check(&self, _: MatrixView<'_>, _: &Truth, _: &[f64]) -> Result<Check, Error> {
        Err(Error::Foreign)
    }

    /// Adds its section to a model file.
    fn add_to<'a>(&'a self, _: &mut Writer<'a>) {}
}

/// The most probable class of each row, and the earliest of those that tie.
pub(crate) fn likeliest(classes: &[u32], probabilities: &[f64]) -> Vec<u32> {
    probabilities.chunks(classes.len()).map(|row| classes[most_probable(row, |_| 1.0)]).collect()
}

/// One function of the scaled features.
#[derive(Default)]
pub(crate) struct Function {
    pub(crate) sides: Sides<u32>,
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
    /// Its figures, under the names that [`Pipeline::facts`](crate::Pipeline::facts) gives them.
    pub facts: Facts,
    /// Whether they meet the model's tolerance or, for a perceptron, show every row separated.
    pub holds: bool,
}

impl Check {
    pub(crate) fn within(tolerance: f64, found: f64, facts: Facts) -> Self {
        // The solver summed the same terms in another order.
        const ROUNDING: f64 = 1.01;
        let holds = found <= ROUNDING * tolerance;
        Self { facts: facts.with("meets_tolerance", holds), holds }
    }
}
