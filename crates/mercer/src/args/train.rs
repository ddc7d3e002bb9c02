//! The flags of `train`, and the settings that they come to.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use mercer_pipeline::{
    Holdout, Kind, NumberEncoding, Options, Scaling, Settings, TargetScaling, Task,
};

use super::limits::LimitArgs;
use super::options::OptionArgs;
use super::values::{self, flag};
use super::{ColumnArgs, FormatArgs};
use crate::page::PageArgs;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct TrainArgs {
    /// The rows to learn from
    pub(crate) data: PathBuf,

    /// Where to save the model [default: DATA's file name with .mercer added, in the working folder]
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) page: PageArgs,

    /// The kind of model [default: svm; for tune on a table, auto, unless a flag is for one kind alone]
    #[arg(long, value_parser = kinds())]
    pub(crate) model: Option<Kind>,

    /// Decides every random choice: held-out rows, folds for probabilities, the order of rows
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// What to predict; one-class is outlier detection [default: chosen from the labels]
    #[arg(long, help_heading = "Data")]
    task: Option<TaskFlag>,

    /// Of two classes, the one that precision, recall, F1 and a threshold are of [default: the rarer]
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true, help_heading = "Data")]
    positive: Option<String>,

    /// How to scale the features; all but `none` also scale a regression's target
    #[arg(long, default_value = "auto", help_heading = "Data")]
    scale: ScaleFlag,

    /// How a table's numbers become features; with pieces, a linear model can bend
    #[arg(long, default_value = "values", help_heading = "Data")]
    numbers: NumbersFlag,

    /// Fit a regression on this scale, for a skewed target that is never negative [default: linear; auto for the auto model]
    #[arg(long, value_name = "SCALE", help_heading = "Data")]
    target_scale: Option<TargetScaleFlag>,

    /// The labels of DATA: IDX, npy, or one on each line
    #[arg(long, value_name = "FILE", conflicts_with = "target", help_heading = "Data")]
    pub(crate) labels: Option<PathBuf>,

    /// Sample weights: IDX, npy, or one number on each line
    #[arg(long, value_name = "FILE", conflicts_with = "weight", help_heading = "Data")]
    pub(crate) weights: Option<PathBuf>,

    /// Score the model on this data
    #[arg(long, value_name = "DATA", help_heading = "Held-out scores")]
    pub(crate) test: Option<PathBuf>,

    /// The labels of the test data
    #[arg(long, value_name = "FILE", requires = "test", help_heading = "Held-out scores")]
    pub(crate) test_labels: Option<PathBuf>,

    /// Keep this share of the rows from training, and score the model on it
    #[arg(long, value_name = "FRACTION", value_parser = values::fraction, help_heading = "Held-out scores")]
    validation: Option<f64>,

    /// Cross-validate on this many folds [default for tune: 5; for the auto model, by the size of the table]
    #[arg(long, value_name = "N", value_parser = values::folds, help_heading = "Held-out scores")]
    pub(crate) folds: Option<usize>,

    #[command(flatten)]
    pub(crate) columns: ColumnArgs,

    #[command(flatten)]
    pub(crate) format: FormatArgs,

    #[command(flatten)]
    options: OptionArgs,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    let values = Kind::ALL.iter().map(|kind| PossibleValue::new(kind.info.name).help(kind.help));
    PossibleValuesParser::new(values).try_map(|name| Kind::named(&name).ok_or("no such model"))
}

flag!(TaskFlag for Task: Classify, Regress, OneClass);
flag!(ScaleFlag for Scaling: Auto, None, Minmax => MinMax, Standard);
flag!(TargetScaleFlag for TargetScaling: Linear, Sqrt, Log, Auto);
flag!(NumbersFlag for NumberEncoding: Values, Ranks, Pieces);

impl TrainArgs {
    pub(crate) fn settings(&self) -> Settings {
        Settings {
            task: self.task.map(Into::into),
            scaling: self.scale.into(),
            numbers: self.numbers.into(),
            target_scale: self.target_scale.map(Into::into),
            holdout: self.validation.map(|fraction| Holdout { fraction, seed: self.seed }),
            seed: self.seed,
            model: self.model.unwrap_or_default(),
            options: Options { positive: self.positive.clone(), ..self.options.options() },
        }
    }
}
