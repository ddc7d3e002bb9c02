//! The settings of the models, in one vocabulary. Each [`Kind`](crate::Kind) lists those it takes.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::{Error, Intercept, KernelKind, Penalty};

/// A model's own settings. One that is unset takes the model's default, and one that the model has
/// no use for is refused.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The family of the kernel. An SVM's default is RBF, and a perceptron's is none.
    pub kernel: Option<KernelKind>,
    /// By default, 1 over the sum of the scaled features' variances.
    pub gamma: Option<f64>,
    /// The degree of a polynomial kernel. 3 by default.
    pub degree: Option<u32>,
    /// The constant in a polynomial or sigmoid kernel. 0 by default.
    pub coef0: Option<f64>,

    /// The cost of a unit of loss; for an SVM, infinity is a hard margin. 1 by default.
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

    /// What a linear model pays for a row.
    pub loss: Option<Loss>,
    /// What a linear model pays for its weights.
    pub penalty: Option<Penalty>,
    /// A linear model's b.
    pub intercept: Option<Intercept>,

    /// The size of a perceptron's update.
    pub rate: Option<f64>,
    /// The most passes that a perceptron makes.
    pub passes: Option<u64>,
    /// Whether a perceptron's weights are averaged.
    pub average: bool,
    /// Whether a perceptron visits the rows in a random order.
    pub shuffle: bool,

    /// The widths of a network's hidden layers. 256 and 128 by default.
    pub hidden: Option<Vec<usize>>,
    /// The most passes that a network makes. By default, enough for about 10,000 steps.
    pub epochs: Option<usize>,
    /// The rows in each of its steps.
    pub batch_size: Option<usize>,
    /// Its kind of step. Adam by default.
    pub optimizer: Option<Optimizer>,
    /// The rate that it starts at.
    pub learning_rate: Option<f64>,
    /// How many networks to train, of which the best is kept.
    pub restarts: Option<usize>,
}

impl Options {
    /// The names of those that are set, as the command spells them.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static str> + use<> {
        let all = [
            ("kernel", self.kernel.is_some()),
            ("gamma", self.gamma.is_some()),
            ("degree", self.degree.is_some()),
            ("coef0", self.coef0.is_some()),
            ("cost", self.c.is_some()),
            ("nu", self.nu.is_some()),
            ("epsilon", self.epsilon.is_some()),
            ("tolerance", self.tolerance.is_some()),
            ("class-weight", self.class_weights != ClassWeights::default()),
            ("probability", self.probability),
            ("loss", self.loss.is_some()),
            ("penalty", self.penalty.is_some()),
            ("intercept", self.intercept.is_some()),
            ("rate", self.rate.is_some()),
            ("passes", self.passes.is_some()),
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

/// What a linear model pays for a row with score z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// max(0, 1 − yz).
    Hinge,
    /// Its square: the default for classes.
    SquaredHinge,
    /// ln(1 + e^(−yz)): the default where probabilities are asked for.
    Logistic,
    /// The hinge of the true class's lead over its best rival.
    CrammerSinger,
    /// For regression, max(0, |y − z| − ε).
    Absolute,
    /// Its square: the default for regression.
    Squared,
}

/// How a network's gradient becomes a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Optimizer {
    /// Plain stochastic descent.
    Sgd,
    /// The same with a momentum of 0.9.
    Momentum,
    /// AdamW.
    Adam,
}
