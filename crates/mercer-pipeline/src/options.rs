//! The hyperparameters of the models, in one vocabulary. Each [`Kind`](crate::Kind) lists those it takes.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::{Error, Intercept, KernelKind, Metric, Optimizer, Penalty, Task};

pub(crate) const ONE_CLASS_NU: f64 = 0.5;

/// A model's hyperparameters. One that is unset takes the model's default, and one that the model has
/// no use for is refused.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The family of the kernel. An SVM's default is RBF, a Nyström model's Laplace, and a
    /// perceptron's none.
    pub kernel: Option<KernelKind>,
    /// By default, 1 over the sum of the scaled features' variances. For one class, the multiple of
    /// that which suits the data.
    pub gamma: Option<f64>,
    /// The degree of a polynomial kernel. 3 by default.
    pub degree: Option<u32>,
    /// The constant in a polynomial or sigmoid kernel. 0 by default.
    pub coef0: Option<f64>,
    /// Whether each column's scale in the kernel's distance is learnt from the targets (ARD). γ is
    /// then 1 by default.
    pub learn_scales: bool,
    /// The most rows that a Nyström model keeps as centres. 2,000 by default.
    pub landmarks: Option<usize>,

    /// The cost of a unit of loss; for an SVM, infinity is a hard margin. 1 by default, but for a
    /// Nyström model, whose λ is 1/C.
    pub c: Option<f64>,
    /// The share of margin errors, in place of C for classes and of ε for regression. One class
    /// always has it, and its default there is 0.5.
    pub nu: Option<f64>,
    /// The error that a regression ignores, in the target's own units. By default, 0.1 of the
    /// scaled target.
    pub epsilon: Option<f64>,
    /// Where the solver stops: an SVM's KKT violation, or a linear model's relative duality gap.
    pub tolerance: Option<f64>,
    /// What multiplies C in each class.
    pub class_weights: ClassWeights,
    /// Whether the model is to give probabilities.
    pub probability: bool,

    /// A linear model's loss.
    pub loss: Option<Loss>,
    /// A linear model's regularisation.
    pub penalty: Option<Penalty>,
    /// A linear model's b.
    pub intercept: Option<Intercept>,

    /// The size of a perceptron's update, 1 by default; or the rate that a network starts at.
    pub learning_rate: Option<f64>,
    /// The most passes over the rows. By default 100 for a perceptron, and enough for about 10,000
    /// steps for a network.
    pub epochs: Option<usize>,
    /// Whether a perceptron's weights are averaged.
    pub average: bool,
    /// Whether a perceptron visits the rows in a random order.
    pub shuffle: bool,

    /// The widths of a network's hidden layers. 256 and 128 by default.
    pub hidden: Option<Vec<usize>>,
    /// The rows in each of its mini-batches.
    pub batch_size: Option<usize>,
    /// Its optimizer. Adam by default.
    pub optimizer: Option<Optimizer>,
    /// How many networks to train, of which the best is kept.
    pub restarts: Option<usize>,

    /// Of two classes, the label of the one of interest, for any model. By default the rarer.
    pub positive: Option<String>,
    /// What a model that cross-validates itself is to decide for. F1 and balanced accuracy choose a
    /// threshold.
    pub metric: Option<Metric>,
    /// The number of its folds. By default they are planned from the size of the data.
    pub folds: Option<usize>,

    /// What the command has no flag for.
    pub solver: SolverOptions,
}

/// Options that no model refuses, for a front that must match another library's.
#[derive(Clone, Copy, Debug)]
pub struct SolverOptions {
    /// Whether an SVM uses the shrinking heuristic. It does by default.
    pub shrinking: bool,
    /// Whether there may be more classes than half the rows. Not by default.
    pub allows_any_class_count: bool,
    /// Whether a linear model weighs a class also where it is among the rest. It does by default.
    pub weighs_the_rest: bool,
    /// How a linear model is solved.
    pub method: mercer_linear::Method,
}

impl Default for SolverOptions {
    fn default() -> Self {
        let method = mercer_linear::Method::Auto;
        Self { shrinking: true, allows_any_class_count: false, weighs_the_rest: true, method }
    }
}

impl Options {
    /// The names of those that are set, as the command spells them.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static str> + use<> {
        let all = [
            ("kernel", self.kernel.is_some()),
            ("gamma", self.gamma.is_some()),
            ("degree", self.degree.is_some()),
            ("coef0", self.coef0.is_some()),
            ("learn-scales", self.learn_scales),
            ("landmarks", self.landmarks.is_some()),
            ("cost", self.c.is_some()),
            ("nu", self.nu.is_some()),
            ("epsilon", self.epsilon.is_some()),
            ("tolerance", self.tolerance.is_some()),
            ("class-weight", self.class_weights.is_set()),
            ("probability", self.probability),
            ("positive", self.positive.is_some()),
            ("metric", self.metric.is_some()),
            ("folds", self.folds.is_some()),
            ("loss", self.loss.is_some()),
            ("penalty", self.penalty.is_some()),
            ("intercept", self.intercept.is_some()),
            ("average", self.average),
            ("shuffle", self.shuffle),
            ("hidden", self.hidden.is_some()),
            ("epochs", self.epochs.is_some()),
            ("batch-size", self.batch_size.is_some()),
            ("optimizer", self.optimizer.is_some()),
            ("learning-rate", self.learning_rate.is_some()),
            ("restarts", self.restarts.is_some()),
        ];
        all.into_iter().filter_map(|(name, is_set)| is_set.then_some(name))
    }

    /// The metric that they name, or else accuracy, balanced accuracy under class weights, or R².
    pub fn metric_for(&self, task: Task) -> Metric {
        self.metric.unwrap_or(match task {
            Task::Regress => Metric::R2,
            // Plain accuracy would favour the model that best undoes the weights.
            _ if self.class_weights.is_set() => Metric::BalancedAccuracy,
            _ => Metric::Accuracy,
        })
    }

    /// Fails if any of `names` is set, as one that does not apply `to` something.
    pub(crate) fn refuse(&self, names: &[&str], to: impl Display) -> Result<(), Error> {
        let option = self.given().find(|name| names.contains(name));
        option.map_or(Ok(()), |option| Err(Error::Inapplicable { option, to: to.to_string() }))
    }
}

/// What multiplies C in each class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassWeights {
    /// Whether every class gets the same total weight.
    pub balanced: bool,
    /// A further factor for some classes, each in any of its spellings.
    pub by_label: Vec<(String, f64)>,
}

impl ClassWeights {
    pub(crate) fn is_set(&self) -> bool {
        *self != Self::default()
    }
}

/// A linear model's loss on a row with score z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// max(0, 1 − yz).
    Hinge,
    /// Its square: the default for classes.
    SquaredHinge,
    /// ln(1 + e^(−yz)): the default where probabilities are asked for.
    Logistic,
    /// The hinge of the true class's margin over the best other class.
    CrammerSinger,
    /// For regression, max(0, |y − z| − ε).
    Absolute,
    /// Its square: the default for regression.
    Squared,
}
