//! The flags that say what a table's columns are for.

use mercer_table::{Choices, Conventions};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Columns of a table, by name or by number from 1")]
pub(crate) struct ColumnArgs {
    /// The column to predict [default: one called target, label or class; or the last, if it is y or there is no header]
    #[arg(short, long, value_name = "COLUMN")]
    pub(crate) target: Option<String>,

    /// Leave these out; repeat it, or use commas
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,

    /// Take these as numbers or dates, even if they look like IDs
    #[arg(long, value_name = "COLUMN")]
    numeric: Vec<String>,

    /// Take these as categories and one-hot encode them, whatever they hold
    #[arg(long, value_name = "COLUMN")]
    categorical: Vec<String>,

    /// Take these as free text: TF-IDF of their words and character n-grams
    #[arg(long, value_name = "COLUMN")]
    text: Vec<String>,

    /// Sample weights: how many times each row counts
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,

    /// Keep rows with the same value on one side of every split
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,

    /// In every split, fit the earlier rows and score the later
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
}

impl ColumnArgs {
    pub(crate) fn choices(&self, target: Option<String>, conventions: Conventions) -> Choices {
        Choices {
            target,
            weight: self.weight.clone(),
            group: self.group.clone(),
            time: self.time.clone(),
            keeps_time: false,
            ignore: self.ignore.clone(),
            numeric: self.numeric.clone(),
            categorical: self.categorical.clone(),
            text: self.text.clone(),
            conventions,
        }
    }
}
