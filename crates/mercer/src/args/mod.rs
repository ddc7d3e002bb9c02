//! The command line. Doc comments here are the text of `--help`.

pub(crate) mod caption;
mod columns;
mod decision;
mod examples;
mod format;
pub(crate) mod image;
mod limits;
mod options;
pub(crate) mod recommend;
pub(crate) mod scene;
pub(crate) mod text;
mod train;
mod tune;
mod values;

use std::path::PathBuf;

use clap::{Parser, Subcommand, value_parser};

pub(crate) use self::columns::ColumnArgs;
use self::decision::DecisionArgs;
pub(crate) use self::format::FormatArgs;
use self::limits::LimitArgs;
pub(crate) use self::train::TrainArgs;
use self::tune::TuneArgs;
use crate::page::PageArgs;

/// Fast, exact support vector machines.
///
/// DATA is a table (CSV, TSV, xlsx, Parquet), LIBSVM text, IDX or npy; plain, gzip, bzip2, xz or zstd.
/// `-` is standard input.
#[derive(Parser)]
#[command(version, after_help = examples::OVERVIEW)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// Threads to use [default: one for each core]
    #[arg(long, global = true, help_heading = "General", value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub(crate) threads: Option<u16>,

    /// Show no progress or notes; results and warnings remain
    #[arg(short, long, global = true, help_heading = "General")]
    pub(crate) quiet: bool,

    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "General")]
    pub(crate) json: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Fit a model and save it
    #[command(after_help = examples::TRAIN)]
    Train(Box<TrainArgs>),
    /// Choose the best model of a table, or the best hyperparameters, by cross-validation
    #[command(after_help = examples::TUNE)]
    Tune(Box<TuneArgs>),
    /// Print one prediction for each row
    #[command(after_help = examples::PREDICT)]
    Predict(PredictArgs),
    /// Score a model on labelled data
    #[command(after_help = examples::EVALUATE)]
    Evaluate(EvaluateArgs),
    /// Show what a model holds, and check its certificate
    #[command(after_help = examples::INSPECT)]
    Inspect(InspectArgs),
    /// Solve a convex quadratic or linear program
    #[command(after_help = examples::QP)]
    Qp(QpArgs),
    /// Image classification, with a pretrained network or one of your own
    #[command(subcommand, after_help = image::EXAMPLES)]
    Image(image::ImageCommand),
    /// Semantic segmentation: give every pixel of an image a class
    #[command(subcommand)]
    Scene(scene::SceneCommand),
    /// Image captioning: describe images in words
    #[command(subcommand)]
    Caption(caption::CaptionCommand),
    /// Recommend items to users, from a table of user-item interactions
    #[command(subcommand, after_help = recommend::EXAMPLES)]
    Recommend(recommend::RecommendCommand),
    /// Character language models: train one, sample text from it, and see what its cells track
    #[command(subcommand, after_help = text::EXAMPLES)]
    Text(text::TextCommand),
    /// Print the script that completes these commands in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub(crate) struct PredictArgs {
    /// A file that `train`, LIBSVM or LIBLINEAR wrote
    pub(crate) model: PathBuf,

    /// The rows to predict, with or without labels
    pub(crate) data: PathBuf,

    /// Write here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,

    /// Add each decision function's score; of two classes, positive means the later
    #[arg(long)]
    pub(crate) scores: bool,

    /// Add the probability of each class, in sorted order
    #[arg(long, alias = "probabilities", conflicts_with = "scores")]
    pub(crate) probability: bool,

    /// Add the ends of an interval that holds this share of true values, such as 0.9
    #[arg(long, value_name = "COVERAGE", value_parser = values::fraction)]
    #[arg(conflicts_with_all = ["scores", "probability"])]
    pub(crate) interval: Option<f64>,

    #[command(flatten)]
    pub(crate) decision: DecisionArgs,

    /// Copy these columns of a table, and write CSV; repeat it, or use commas
    #[arg(long, value_name = "COLUMN")]
    pub(crate) keep: Vec<String>,

    /// Write CSV with a header
    #[arg(long)]
    pub(crate) csv: bool,

    #[command(flatten)]
    pub(crate) format: FormatArgs,
}

#[derive(clap::Args)]
pub(crate) struct EvaluateArgs {
    /// A file that `train`, LIBSVM or LIBLINEAR wrote
    pub(crate) model: PathBuf,

    /// The rows to score it on
    pub(crate) data: PathBuf,

    /// The labels of DATA: IDX, npy, or one on each line
    #[arg(long, value_name = "FILE")]
    pub(crate) labels: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) decision: DecisionArgs,

    #[command(flatten)]
    pub(crate) page: PageArgs,

    #[command(flatten)]
    pub(crate) format: FormatArgs,
}

#[derive(clap::Args)]
pub(crate) struct InspectArgs {
    /// A model of any kind: Mercer's, LIBSVM's or LIBLINEAR's
    pub(crate) model: PathBuf,

    /// Recompute the certificate from the training data, independently of the solver
    #[arg(long, value_name = "DATA")]
    pub(crate) check: Option<PathBuf>,

    /// The labels that training was given
    #[arg(long, value_name = "FILE", requires = "check")]
    pub(crate) labels: Option<PathBuf>,

    /// The sample weights that training was given
    #[arg(long, value_name = "FILE", requires = "check")]
    pub(crate) weights: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) format: FormatArgs,
}

#[derive(clap::Args)]
pub(crate) struct QpArgs {
    /// QPS or MPS, in fixed or free form
    pub(crate) file: PathBuf,

    /// Write the solution and multipliers here as CSV, in place of the table on standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,

    /// The largest relative residual and duality gap to accept
    #[arg(long, default_value = "1e-8", value_parser = values::fraction)]
    pub(crate) tolerance: f64,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}
