//! The flags that set up a model. The pipeline knows which model takes which.

use clap::value_parser;
use mercer_pipeline::{ClassWeights, Intercept, KernelKind, Loss, Optimizer, Options, Penalty};

use super::values::{self, ClassWeight, flag};

const KERNEL: &str = "Kernel (svm, nystrom, perceptron)";
const COST: &str = "Objective (svm, nystrom, linear)";
const LINEAR: &str = "Linear model";
const STEPS: &str = "Steps (perceptron, mlp)";
const PERCEPTRON: &str = "Perceptron";
const NETWORK: &str = "Network (mlp)";

#[derive(clap::Args)]
pub(super) struct OptionArgs {
    /// The kernel [default: rbf for an SVM, laplace for nystrom, none for a perceptron]
    #[arg(long, help_heading = KERNEL)]
    kernel: Option<KernelFlag>,

    /// The kernel's γ, on the scaled features [default: 1 over the sum of their variances]
    #[arg(short, long, value_parser = values::positive, help_heading = KERNEL)]
    gamma: Option<f64>,

    /// The degree of a polynomial kernel [default: 3]
    #[arg(long, value_parser = value_parser!(u32).range(1..), help_heading = KERNEL)]
    degree: Option<u32>,

    /// The constant in a polynomial or sigmoid kernel [default: 0]
    #[arg(long, value_parser = values::finite, help_heading = KERNEL)]
    coef0: Option<f64>,

    /// Learn a scale for each column from the target (svm, nystrom; rbf, laplace or matern)
    #[arg(long, help_heading = KERNEL)]
    learn_scales: bool,

    /// The most rows that nystrom keeps as centres; with all, it is exact [default: 2000]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = KERNEL)]
    landmarks: Option<usize>,

    /// The cost of a margin violation; for an SVM, `inf` is a hard margin [default: 1; for nystrom, where it is 1/λ, 10 or learnt]
    #[arg(short, long = "cost", value_parser = values::cost, help_heading = COST)]
    c: Option<f64>,

    /// The share of margin errors, in place of an SVM's -c or --epsilon [default for one class: 0.5]
    #[arg(long, value_parser = values::share, help_heading = COST)]
    nu: Option<f64>,

    /// The error that a regression ignores, in the target's units [default: 0.1 of the scaled target]
    #[arg(long, value_parser = values::non_negative, help_heading = COST)]
    epsilon: Option<f64>,

    /// `balanced`, or LABEL=WEIGHT to multiply C in one class; repeat it, or use commas
    #[arg(long, value_name = "WEIGHT", help_heading = COST)]
    #[arg(value_delimiter = ',', allow_hyphen_values = true, value_parser = values::class_weight)]
    class_weight: Vec<ClassWeight>,

    /// Learn probabilities (an SVM by Platt scaling), and predict the most probable class
    #[arg(long, alias = "probabilities", help_heading = COST)]
    probability: bool,

    /// Where to stop [default: a KKT violation of 0.001; for linear and nystrom, a relative gap of 0.0001]
    #[arg(long, value_parser = values::positive, help_heading = COST)]
    tolerance: Option<f64>,

    /// The loss [default: squared-hinge; logistic with --probability; squared for regression]
    #[arg(long, help_heading = LINEAR)]
    loss: Option<LossFlag>,

    /// The regularisation of w; l1 makes many weights 0 [default: l2]
    #[arg(long, help_heading = LINEAR)]
    penalty: Option<PenaltyFlag>,

    /// The value of a constant feature, `free` for a b with no penalty, or `none` [default: 1]
    #[arg(long, value_name = "B", value_parser = values::intercept, help_heading = LINEAR)]
    intercept: Option<Intercept>,

    /// A perceptron's step, or a network's first, which falls to 0 [default: 1; sgd 0.2, momentum 0.03, adam 0.002]
    #[arg(long, visible_alias = "rate", value_name = "RATE", value_parser = values::positive, help_heading = STEPS)]
    learning_rate: Option<f64>,

    /// The most passes over the rows [default: 100; for a network, enough for 10,000 steps, from 20 to 500]
    #[arg(long, visible_alias = "passes", value_name = "N", value_parser = values::count, help_heading = STEPS)]
    epochs: Option<usize>,

    /// Predict with the mean of the weights, for classes that are not separable
    #[arg(long, help_heading = PERCEPTRON)]
    average: bool,

    /// Visit the rows in a new random order on each pass
    #[arg(long, help_heading = PERCEPTRON)]
    shuffle: bool,

    /// The widths of the hidden layers [default: 256,128]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = values::count, help_heading = NETWORK)]
    hidden: Option<Vec<usize>>,

    /// The rows in each mini-batch [default: a fiftieth of them, from 16 to 128]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = NETWORK)]
    batch_size: Option<usize>,

    /// The optimizer [default: adam]
    #[arg(long, alias = "optimiser", help_heading = NETWORK)]
    optimizer: Option<OptimizerFlag>,

    /// Train this many networks and keep the best [default: 1]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = NETWORK)]
    restarts: Option<usize>,
}

flag!(KernelFlag for KernelKind: Linear, Poly => Polynomial, Rbf, Laplace, Matern, Sigmoid, Precomputed);
flag!(LossFlag for Loss: Hinge, SquaredHinge, Logistic, CrammerSinger, Absolute, Squared);
flag!(PenaltyFlag for Penalty: L2, L1);
flag!(OptimizerFlag for Optimizer: Sgd, Momentum, Adam);

impl OptionArgs {
    pub(super) fn options(&self) -> Options {
        let mut class_weights = ClassWeights::default();
        for weight in self.class_weight.iter().cloned() {
            match weight {
                ClassWeight::Balanced => class_weights.balanced = true,
                ClassWeight::Label(label, weight) => class_weights.by_label.push((label, weight)),
            }
        }
        Options {
            kernel: self.kernel.map(Into::into),
            gamma: self.gamma,
            degree: self.degree,
            coef0: self.coef0,
            learn_scales: self.learn_scales,
            landmarks: self.landmarks,
            c: self.c,
            nu: self.nu,
            epsilon: self.epsilon,
            tolerance: self.tolerance,
            class_weights,
            probability: self.probability,
            loss: self.loss.map(Into::into),
            penalty: self.penalty.map(Into::into),
            intercept: self.intercept,
            average: self.average,
            shuffle: self.shuffle,
            hidden: self.hidden.clone(),
            epochs: self.epochs,
            batch_size: self.batch_size,
            optimizer: self.optimizer.map(Into::into),
            learning_rate: self.learning_rate,
            restarts: self.restarts,
            ..Options::default()
        }
    }
}
