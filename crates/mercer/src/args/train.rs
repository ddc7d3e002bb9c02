//! The flags of `train`, and the settings that they come to.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ValueEnum, value_parser};
use mercer_monitor::Limits;
use mercer_pipeline::{ClassWeights, Holdout, KernelKind, Scaling, Settings, SvmSettings, Task};

use super::Numbering;
use super::values::{self, ClassWeight};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct TrainArgs {
    /// The rows to learn from
    pub(crate) data: PathBuf,

    /// Where to save the model [default: DATA's file name with .mercer added, in the working folder]
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,

    /// The kind of model
    #[arg(long, default_value = "svm")]
    model: ModelFlag,

    /// What to predict [default: chosen from the labels]
    #[arg(long, help_heading = "Data")]
    task: Option<TaskFlag>,

    /// How to scale the features; all but `none` also scale a regression's target
    #[arg(long, default_value = "auto", help_heading = "Data")]
    scale: ScaleFlag,

    /// The labels of DATA: IDX, npy, or one on each line
    #[arg(long, value_name = "FILE", help_heading = "Data")]
    pub(crate) labels: Option<PathBuf>,

    /// How many times each row counts: IDX, npy, or one number on each line
    #[arg(long, value_name = "FILE", help_heading = "Data")]
    pub(crate) weights: Option<PathBuf>,

    /// `balanced`, or LABEL=WEIGHT to multiply C in one class; repeat it, or use commas
    #[arg(long, value_name = "WEIGHT", help_heading = "Data")]
    #[arg(value_delimiter = ',', allow_hyphen_values = true, value_parser = values::class_weight)]
    class_weight: Vec<ClassWeight>,

    /// Score the model on this data
    #[arg(long, value_name = "DATA", help_heading = "Held-out scores")]
    pub(crate) test: Option<PathBuf>,

    /// The labels of the test data
    #[arg(long, value_name = "FILE", requires = "test", help_heading = "Held-out scores")]
    pub(crate) test_labels: Option<PathBuf>,

    /// Keep this share of the rows from training, and score the model on it
    #[arg(long, value_name = "FRACTION", value_parser = values::fraction, help_heading = "Held-out scores")]
    validation: Option<f64>,

    /// Decides which rows --validation takes
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Held-out scores")]
    seed: u64,

    #[command(flatten)]
    pub(crate) numbering: Numbering,

    #[command(flatten)]
    svm: SvmArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "SVM")]
struct SvmArgs {
    /// The kernel
    #[arg(long, default_value = "rbf")]
    kernel: KernelFlag,

    /// The cost of a margin violation; `inf` for a hard margin
    #[arg(short, long = "cost", default_value_t = SvmSettings::default().c, value_parser = values::cost)]
    c: f64,

    /// The kernel's γ, on the scaled features [default: 1 over the sum of their variances]
    #[arg(short, long, value_parser = values::positive)]
    gamma: Option<f64>,

    /// The degree of a polynomial kernel [default: 3]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    degree: Option<u32>,

    /// The constant in a polynomial or sigmoid kernel [default: 0]
    #[arg(long, value_parser = values::finite)]
    coef0: Option<f64>,

    /// The error that a regression ignores, in the target's units [default: 0.1 of the scaled target]
    #[arg(long, value_parser = values::non_negative)]
    epsilon: Option<f64>,

    /// The KKT violation at which to stop
    #[arg(long, default_value_t = SvmSettings::default().tolerance, value_parser = values::positive)]
    tolerance: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct LimitArgs {
    /// Memory for the kernel caches, such as 2GiB [default: a quarter of the machine's, at most 4GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<usize>,

    /// Stop fitting after this long, such as 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    time_limit: Option<Duration>,

    /// Stop after this many solver steps on any one pair of classes
    #[arg(long, value_name = "N")]
    iteration_limit: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ModelFlag {
    Svm,
}

#[derive(Clone, Copy, ValueEnum)]
enum TaskFlag {
    Classify,
    Regress,
}

#[derive(Clone, Copy, ValueEnum)]
enum ScaleFlag {
    Auto,
    None,
    Minmax,
    Standard,
}

#[derive(Clone, Copy, ValueEnum)]
enum KernelFlag {
    Linear,
    Poly,
    Rbf,
    Sigmoid,
    Precomputed,
}

impl TrainArgs {
    pub(crate) fn output(&self) -> PathBuf {
        self.output.clone().unwrap_or_else(|| {
            let name = self.data.file_name().filter(|_| self.data != Path::new("-"));
            let mut name = name.unwrap_or("model".as_ref()).to_owned();
            name.push(".mercer");
            name.into()
        })
    }

    pub(crate) fn settings(&self) -> Settings {
        Settings {
            task: self.task.map(|task| match task {
                TaskFlag::Classify => Task::Classify,
                TaskFlag::Regress => Task::Regress,
            }),
            scaling: match self.scale {
                ScaleFlag::Auto => Scaling::Auto,
                ScaleFlag::None => Scaling::None,
                ScaleFlag::Minmax => Scaling::MinMax,
                ScaleFlag::Standard => Scaling::Standard,
            },
            holdout: self.validation.map(|fraction| Holdout { fraction, seed: self.seed }),
            svm: match self.model {
                ModelFlag::Svm => self.svm.settings(self.class_weights()),
            },
        }
    }

    pub(crate) fn limits(&self) -> Limits {
        let LimitArgs { memory, time_limit, iteration_limit } = self.limits;
        let memory = memory.unwrap_or_else(|| Limits::default().memory);
        Limits { time: time_limit, iterations: iteration_limit, memory }
    }

    /// The flags that were given, and mean nothing with this kernel and task.
    pub(crate) fn idle_flags(&self, task: Task) -> impl Iterator<Item = &'static str> {
        use KernelFlag::*;
        let SvmArgs { kernel, gamma, degree, coef0, epsilon, .. } = self.svm;
        let flags = [
            ("--gamma", gamma.is_some() && matches!(kernel, Linear | Precomputed)),
            ("--degree", degree.is_some() && !matches!(kernel, Poly)),
            ("--coef0", coef0.is_some() && !matches!(kernel, Poly | Sigmoid)),
            ("--epsilon", epsilon.is_some() && task == Task::Classify),
        ];
        flags.into_iter().filter_map(|(flag, is_idle)| is_idle.then_some(flag))
    }

    fn class_weights(&self) -> ClassWeights {
        let mut weights = ClassWeights::default();
        for weight in self.class_weight.iter().cloned() {
            match weight {
                ClassWeight::Balanced => weights.balanced = true,
                ClassWeight::Label(label, weight) => weights.by_label.push((label, weight)),
            }
        }
        weights
    }
}

impl SvmArgs {
    fn settings(&self, class_weights: ClassWeights) -> SvmSettings {
        let Self { c, gamma, epsilon, tolerance, .. } = *self;
        let defaults = SvmSettings::default();
        let (degree, coef0) =
            (self.degree.unwrap_or(defaults.degree), self.coef0.unwrap_or(defaults.coef0));
        let kernel = match self.kernel {
            KernelFlag::Linear => KernelKind::Linear,
            KernelFlag::Poly => KernelKind::Polynomial,
            KernelFlag::Rbf => KernelKind::Rbf,
            KernelFlag::Sigmoid => KernelKind::Sigmoid,
            KernelFlag::Precomputed => KernelKind::Precomputed,
        };
        SvmSettings { kernel, c, gamma, degree, coef0, epsilon, tolerance, class_weights }
    }
}
