//! The flags of `mercer recommend`.

pub(crate) mod sound;
mod table;

use std::path::PathBuf;

use clap::Subcommand;
use mercer_recommend::Settings;

pub(crate) use self::table::TableArgs;
use super::limits::LimitArgs;
use super::values;

pub(crate) const EXAMPLES: &str = "\
Examples:
  mercer recommend train ratings.csv --names movies.csv -o films.mercer
  mercer recommend for films.mercer 42 --top 10
  mercer recommend for films.mercer --all -o lists.csv
  mercer recommend similar films.mercer 'Toy Story (1995)'
  mercer recommend evaluate films.mercer next-month.csv";

#[derive(Subcommand)]
pub(crate) enum RecommendCommand {
    /// Learn from a table of user, item and perhaps amount and time, and save the model
    Train(Box<TrainArgs>),
    /// Print the best items for some users
    For(ForArgs),
    /// Print the items that are most like one
    Similar(SimilarArgs),
    /// Print a model's recall and NDCG on held-out rows, beside those of the most popular items
    Evaluate(EvaluateArgs),
    /// Recommend tracks that nobody has played, from their sound
    #[command(subcommand, after_help = sound::EXAMPLES)]
    Sound(sound::SoundCommand),
}

#[derive(clap::Args)]
pub(crate) struct TrainArgs {
    /// A table with a user and an item in each row
    pub(crate) table: PathBuf,

    /// Where to save the model [default: TABLE's name with .mercer added, in the working folder]
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: Option<PathBuf>,

    /// A table of the items' IDs and names, which the model then shows
    #[arg(long, value_name = "TABLE")]
    pub(crate) names: Option<PathBuf>,

    /// Its two columns [default: by their usual names, or else the first two]
    #[arg(long, num_args = 2, value_names = ["ID", "NAME"], requires = "names")]
    pub(crate) names_columns: Vec<String>,

    /// Its sheet, if it is a workbook [default: the first]
    #[arg(long, value_name = "SHEET", requires = "names")]
    pub(crate) names_sheet: Option<String>,

    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,

    /// Score the model on these rows
    #[arg(long, value_name = "TABLE", help_heading = "Held-out scores")]
    pub(crate) test: Option<PathBuf>,

    /// Keep from training this share of each user's items, the latest, and score the model on them
    #[arg(long, value_name = "FRACTION", value_parser = values::fraction, conflicts_with = "test", help_heading = "Held-out scores")]
    pub(crate) validation: Option<f64>,

    /// The length of the lists that are scored
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = values::count, help_heading = "Held-out scores")]
    pub(crate) top: usize,

    /// The length of an item's vector
    #[arg(long, value_name = "N", default_value_t = Settings::default().dimensions, help_heading = "Networks")]
    dimensions: usize,

    /// The first stage's hidden layers
    #[arg(long, value_name = "N", default_value_t = Settings::default().depth, help_heading = "Networks")]
    depth: usize,

    /// The first stage's passes over the users [default: 16, or fewer for a large table]
    #[arg(long, value_name = "N", help_heading = "Networks")]
    epochs: Option<usize>,

    /// Train the first stage alone, in less than half the time
    #[arg(long, help_heading = "Networks")]
    no_ranking: bool,

    #[command(flatten)]
    pub(crate) columns: TableArgs,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

impl TrainArgs {
    pub(crate) fn settings(&self) -> Settings {
        let Self { dimensions, depth, epochs, seed, .. } = *self;
        let is_ranked = !self.no_ranking;
        Settings { dimensions, depth, epochs, is_ranked, seed, ..Settings::default() }
    }
}

#[derive(clap::Args)]
pub(crate) struct ListArgs {
    /// A file that `recommend train` wrote
    pub(crate) model: PathBuf,

    /// How many items
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = values::count)]
    pub(crate) top: usize,

    /// Write a table with a header here, instead of lines to standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct ForArgs {
    #[command(flatten)]
    pub(crate) list: ListArgs,

    /// IDs, as the table has them; an unknown user gets the most popular items
    #[arg(value_name = "USER", required_unless_present = "all", allow_negative_numbers = true)]
    pub(crate) users: Vec<String>,

    /// For every user that the model knows
    #[arg(long, conflicts_with = "users")]
    pub(crate) all: bool,

    /// Allow items that the user has already
    #[arg(long)]
    pub(crate) include_known: bool,
}

#[derive(clap::Args)]
pub(crate) struct SimilarArgs {
    #[command(flatten)]
    pub(crate) list: ListArgs,

    /// An item's ID, or its name
    #[arg(allow_negative_numbers = true)]
    pub(crate) item: String,
}

#[derive(clap::Args)]
pub(crate) struct EvaluateArgs {
    /// A file that `recommend train` wrote
    pub(crate) model: PathBuf,

    /// Rows that it was not trained on
    pub(crate) table: PathBuf,

    /// The length of the lists that are scored
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = values::count)]
    pub(crate) top: usize,

    #[command(flatten)]
    pub(crate) columns: TableArgs,
}
