//! The flags of `caption`.

use std::path::PathBuf;

use clap::{Subcommand, value_parser};
use mercer_vision::Architecture;
use mercer_vision::caption::Settings;

use super::limits::LimitArgs;
use super::values;

#[derive(Subcommand)]
pub(crate) enum CaptionCommand {
    /// Learn from images and their captions, and save the model
    Train(Box<TrainArgs>),
    /// Print a caption for each image, and draw each word's attention map
    Predict(PredictArgs),
    /// Print a model's BLEU-1 to BLEU-4 on captioned images
    Evaluate(EvaluateArgs),
}

#[derive(clap::Args)]
pub(crate) struct Captions {
    /// A table with an image's name and a caption in each row: CSV, TSV, xlsx or Flickr8k's own
    pub(crate) captions: PathBuf,

    /// Its sheet, if it is a workbook [default: the first]
    #[arg(long, value_name = "SHEET")]
    pub(crate) sheet: Option<String>,

    /// The folder of the images [default: the one that CAPTIONS is in]
    #[arg(long, value_name = "FOLDER", visible_alias = "pictures")]
    pub(crate) images: Option<PathBuf>,

    /// Use only the images that this file names
    #[arg(long, value_name = "LIST")]
    pub(crate) only: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Beam {
    /// How many beginnings the search keeps; 1 takes the likeliest word each time
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u8).range(1..=100))]
    pub(crate) beam: u8,
}

#[derive(clap::Args)]
pub(crate) struct TrainArgs {
    #[command(flatten)]
    pub(crate) captions: Captions,

    /// Where to save the model [default: CAPTIONS's name with .mercer added, in the working folder]
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: Option<PathBuf>,

    /// The encoder: a repository of timm's on huggingface.co, a copy of one, or a safetensors file [default: timm/resnet18.a1_in1k]
    #[arg(long, value_name = "NAME|PATH")]
    pub(crate) weights: Option<PathBuf>,

    /// The design of a file of weights, such as resnet18 or vgg16
    #[arg(long, value_name = "NAME")]
    pub(crate) architecture: Option<Architecture>,

    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,

    #[command(flatten)]
    pub(crate) beam: Beam,

    /// Keep from training the images that this file names or captions, and score the model on them
    #[arg(long, value_name = "LIST", help_heading = "Held-out scores")]
    pub(crate) test: Option<PathBuf>,

    /// The same, or a share of the images; the epoch that does best on them is kept
    #[arg(long, value_name = "LIST|FRACTION", value_parser = held_out, help_heading = "Held-out scores")]
    pub(crate) validation: Option<HeldOut>,

    /// The LSTM's units
    #[arg(long, value_name = "N", default_value_t = Settings::default().width, help_heading = "Decoder")]
    width: usize,

    /// Learn the words that occur so often [default: 4, or fewer among few captions]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Decoder")]
    min_count: Option<usize>,

    /// Passes over the images [default: enough for 750 steps, and at least 6]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Decoder")]
    epochs: Option<usize>,

    /// Images in each step, with all their captions
    #[arg(long, value_name = "N", default_value_t = Settings::default().batch_size, help_heading = "Decoder")]
    batch_size: usize,

    /// AdamW's rate at its peak
    #[arg(long, value_name = "RATE", default_value_t = Settings::default().rate, value_parser = values::positive, help_heading = "Decoder")]
    learning_rate: f64,

    /// The share that is dropped of the features, and before each layer of the output
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().dropout, help_heading = "Decoder")]
    dropout: f64,

    /// The weight of the doubly stochastic penalty, which spreads the attention
    #[arg(long, value_name = "LAMBDA", default_value_t = Settings::default().penalty, help_heading = "Decoder")]
    penalty: f64,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

#[derive(Clone)]
pub(crate) enum HeldOut {
    Share(f64),
    List(PathBuf),
}

fn held_out(text: &str) -> Result<HeldOut, String> {
    match text.parse::<f64>() {
        Ok(_) => values::fraction(text).map(HeldOut::Share),
        Err(_) => Ok(HeldOut::List(text.into())),
    }
}

impl TrainArgs {
    pub(crate) fn settings(&self) -> Settings {
        let Self { width, epochs, batch_size, dropout, penalty, seed, .. } = *self;
        let (least_count, rate) = (self.min_count, self.learning_rate);
        let oversight = Default::default();
        Settings { width, least_count, epochs, batch_size, rate, dropout, penalty, seed, oversight }
    }
}

#[derive(clap::Args)]
pub(crate) struct PredictArgs {
    /// A file that `caption train` wrote
    pub(crate) model: PathBuf,

    /// Images, or folders of them
    #[arg(required = true)]
    pub(crate) images: Vec<PathBuf>,

    /// Write here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,

    /// Draw each word's attention map, as NAME.attention.svg in this folder
    #[arg(long, value_name = "FOLDER")]
    pub(crate) attention: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) beam: Beam,
}

#[derive(clap::Args)]
pub(crate) struct EvaluateArgs {
    /// A file that `caption train` wrote
    pub(crate) model: PathBuf,

    #[command(flatten)]
    pub(crate) captions: Captions,

    #[command(flatten)]
    pub(crate) beam: Beam,
}
