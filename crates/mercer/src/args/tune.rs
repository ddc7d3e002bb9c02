//! The flags that `tune` adds to those of `train`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use mercer_pipeline::{Metric, Tuner};

use super::TrainArgs;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct TuneArgs {
    /// What to choose by; for the auto model, f1 and balanced-accuracy choose a threshold [default: accuracy; balanced-accuracy with balanced classes; r2]
    #[arg(long, value_parser = metrics(), help_heading = "Search")]
    metric: Option<Metric>,

    /// Grid search, which scores every candidate in full: for an SVM, the 110 of LIBSVM's grid.py [default: an adaptive search, by successive halving]
    #[arg(long, value_parser = ["libsvm"], help_heading = "Search")]
    grid: Option<String>,

    #[command(flatten)]
    pub(crate) train: TrainArgs,
}

fn metrics() -> impl TypedValueParser<Value = Metric> {
    PossibleValuesParser::new(Metric::FOR_SELECTION.map(Metric::name))
        .try_map(|name| Metric::named(&name).ok_or("no such metric"))
}

impl TuneArgs {
    pub(crate) fn tuner(&self) -> Tuner {
        let folds = self.train.folds.unwrap_or(Tuner::default().folds);
        Tuner { is_grid: self.grid.is_some(), metric: self.metric, folds }
    }
}
