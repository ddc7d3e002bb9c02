//! The flags of `text`.

use std::path::PathBuf;

use clap::{Subcommand, value_parser};
use mercer_text::{Kind, Sampling, Settings};

use super::limits::LimitArgs;
use super::values::{self, flag};

pub(super) const EXAMPLES: &str = "\
Examples:
  mercer text train plays.txt -o plays.mercer
  mercer text sample plays.mercer --prompt ROMEO: --temperature 0.6
  mercer text cells plays.mercer unseen.txt -o cells.html";

#[derive(Subcommand)]
pub(crate) enum TextCommand {
    /// Learn to predict the next character of a text, and save the model
    Train(Box<TrainArgs>),
    /// Write new text
    Sample(SampleArgs),
    /// Rank a model's cells by what they track, and colour a text by them
    Cells(CellsArgs),
}

flag!(Cell for Kind: Lstm, Gru, Rnn);

#[derive(clap::Args)]
pub(crate) struct TrainArgs {
    /// UTF-8 text, plain or compressed; `-` is standard input
    #[arg(required = true)]
    pub(crate) files: Vec<PathBuf>,

    /// Where to save the model [default: the first file's name with .mercer added, in the working folder]
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: Option<PathBuf>,

    /// Hold out this share at the end of each file, and keep the epoch that does best on it [default: 0.1, or less of a long text]
    #[arg(long, value_name = "FRACTION")]
    pub(crate) validation: Option<f64>,

    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The kind of the layers
    #[arg(long, value_enum, ignore_case = true, default_value_t = Cell::Lstm, help_heading = "Network")]
    cell: Cell,

    /// How many are stacked [default: 2, or 1 under half a million characters]
    #[arg(long, value_name = "N", help_heading = "Network")]
    layers: Option<usize>,

    /// The cells in each [default: more for a longer text]
    #[arg(long, value_name = "N", help_heading = "Network")]
    units: Option<usize>,

    /// Passes over the text [default: 3 over a million characters, and more over fewer]
    #[arg(long, value_name = "N", help_heading = "Training")]
    epochs: Option<usize>,

    /// Places in the text that are read side by side [default: from 4 to 48]
    #[arg(long, value_name = "N", help_heading = "Training")]
    batch_size: Option<usize>,

    /// Characters that the gradient goes back through [default: 48]
    #[arg(long, value_name = "N", help_heading = "Training")]
    window: Option<usize>,

    /// AdamW's rate at its peak [default: at most 0.008, or 0.004 for an RNN]
    #[arg(long, value_name = "RATE", help_heading = "Training")]
    learning_rate: Option<f64>,

    /// The share that is dropped of each layer's output [default: from 0 to 0.25, by the epochs]
    #[arg(long, value_name = "SHARE", help_heading = "Training")]
    dropout: Option<f64>,

    /// AdamW's decay [default: at most 0.2, and less for a longer text]
    #[arg(long, value_name = "LAMBDA", help_heading = "Training")]
    weight_decay: Option<f64>,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

impl TrainArgs {
    pub(crate) fn settings(&self) -> Settings {
        Settings {
            kind: self.cell.into(),
            layers: self.layers,
            units: self.units,
            epochs: self.epochs,
            batch_size: self.batch_size,
            window: self.window,
            rate: self.learning_rate,
            dropout: self.dropout,
            weight_decay: self.weight_decay,
            seed: self.seed,
            ..Settings::default()
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct SampleArgs {
    /// A file that `text train` wrote
    pub(crate) model: PathBuf,

    /// The text to go on from, which is printed first
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) prompt: Option<String>,

    /// Characters to write after it
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(..=100_000_000))]
    pub(crate) length: u32,

    /// 1 draws from the model's own probabilities; lower is safer, and 0 takes the likeliest
    #[arg(long, value_name = "T", default_value_t = Sampling::default().temperature, value_parser = values::non_negative, allow_negative_numbers = true)]
    pub(crate) temperature: f64,

    /// Decides the draws
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
}

#[derive(clap::Args)]
pub(crate) struct CellsArgs {
    /// A file that `text train` wrote
    pub(crate) model: PathBuf,

    /// The text to analyse them on; best, one that the model has not seen
    #[arg(required = true)]
    pub(crate) files: Vec<PathBuf>,

    /// Write a page that colours the start of the text by any cell
    #[arg(short, long, value_name = "FILE.html")]
    pub(crate) output: Option<PathBuf>,
}
