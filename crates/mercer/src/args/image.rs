//! The flags of `image`.

use std::fmt;
use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use mercer_vision::Architecture;
use mercer_vision::classifier::Augmentation;

use super::limits::LimitArgs;
use super::values::{self, flag};

pub(super) const EXAMPLES: &str = "\
Examples:
  mercer image classify photo.jpg
  mercer image train insects/train -o insects.mercer --test insects/val
  mercer image predict insects.mercer new/
  mercer image embed photos/ -o features.npy";

#[derive(Subcommand)]
pub(crate) enum ImageCommand {
    /// Name what is in images, with a network trained on ImageNet
    Classify(ClassifyArgs),
    /// Learn your own classes, and save the model
    Train(Box<TrainArgs>),
    /// Print the class of each image
    Predict(PredictArgs),
    /// Score a model on labelled images
    Evaluate(EvaluateArgs),
    /// Print the features that a network finds in each image
    Embed(EmbedArgs),
}

#[derive(clap::Args)]
pub(crate) struct NetworkArgs {
    /// A repository of timm's on huggingface.co, a copy of one, or a safetensors file [default: timm/resnet50.a1_in1k]
    #[arg(long, value_name = "NAME|PATH")]
    pub(crate) weights: Option<PathBuf>,

    /// The design of a file of weights, or of a network to train from scratch, such as resnet18, vgg16 or resnet-small
    #[arg(long, value_name = "NAME")]
    pub(crate) architecture: Option<Architecture>,
}

#[derive(clap::Args)]
pub(crate) struct ClassifyArgs {
    /// Images, or folders of them
    #[arg(required = true)]
    pub(crate) images: Vec<PathBuf>,

    /// How many classes to show for each
    #[arg(long, value_name = "N", default_value = "5", value_parser = values::count)]
    pub(crate) top: usize,

    /// The names of the classes, one on each line [default: ImageNet's, from huggingface.co]
    #[arg(long, value_name = "FILE")]
    pub(crate) names: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) network: NetworkArgs,
}

#[derive(clap::Args)]
pub(crate) struct TrainArgs {
    /// A folder with a subfolder for each class; or IDX or npy, with --labels
    pub(crate) data: PathBuf,

    /// Where to save the model [default: DATA's name with .mercer added, in the working folder]
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: Option<PathBuf>,

    /// How to learn [default: svm; but with no --weights, scratch for an array or an --architecture]
    #[arg(long)]
    pub(crate) method: Option<Method>,

    #[command(flatten)]
    pub(crate) network: NetworkArgs,

    /// The labels of an array: IDX, npy, or one on each line
    #[arg(long, value_name = "FILE")]
    pub(crate) labels: Option<PathBuf>,

    /// The side of the square that the network sees [default: what the weights expect; from scratch, an array's own, 32 or 224]
    #[arg(long, value_name = "PIXELS", value_parser = values::count)]
    pub(crate) size: Option<usize>,

    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,

    /// Score the model on these images
    #[arg(long, value_name = "DATA", help_heading = "Held-out scores")]
    pub(crate) test: Option<PathBuf>,

    /// The labels of a test array
    #[arg(long, value_name = "FILE", requires = "test", help_heading = "Held-out scores")]
    pub(crate) test_labels: Option<PathBuf>,

    /// Keep this share of the images from training; a network keeps the epoch that does best on it
    #[arg(long, value_name = "FRACTION", value_parser = values::fraction, help_heading = "Held-out scores")]
    pub(crate) validation: Option<f64>,

    /// The cost of a margin error [default: 10]
    #[arg(short, value_parser = values::positive, help_heading = "SVM")]
    pub(crate) c: Option<f64>,

    /// Calibrate probabilities, which a network has anyway
    #[arg(long, help_heading = "SVM")]
    pub(crate) probability: bool,

    /// Passes over the images [default: 10, or 3 to fine-tune; more if there are few]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Networks")]
    pub(crate) epochs: Option<usize>,

    /// Images in each step [default: 64 up to 64 pixels, else 16]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Networks")]
    pub(crate) batch_size: Option<usize>,

    /// AdamW's rate at its peak [default: 0.005 for a small architecture, 0.0003 for another, 0.0001 to fine-tune]
    #[arg(long, value_name = "RATE", value_parser = values::positive, help_heading = "Networks")]
    pub(crate) learning_rate: Option<f64>,

    /// How to vary the images [default: crop]
    #[arg(long, help_heading = "Networks")]
    augment: Option<AugmentFlag>,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Method {
    /// An SVM on a pretrained network's features
    Svm,
    /// Go on training a pretrained network
    FineTune,
    /// Train a network from random weights
    Scratch,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

flag!(AugmentFlag for Augmentation:
    /// Not at all
    None,
    /// Zoom and move each a little
    Crop,
    /// Also mirror half of them
    Mirror
);

impl TrainArgs {
    pub(crate) fn augmentation(&self) -> Option<Augmentation> {
        self.augment.map(Into::into)
    }
}

#[derive(clap::Args)]
pub(crate) struct PredictArgs {
    /// A file that `image train` wrote
    pub(crate) model: PathBuf,

    /// Images, folders of them, or arrays of them in IDX or npy
    #[arg(required = true)]
    pub(crate) images: Vec<PathBuf>,

    /// Write here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,

    /// Add the probability of each class, in sorted order
    #[arg(long, alias = "probabilities")]
    pub(crate) probability: bool,
}

#[derive(clap::Args)]
pub(crate) struct EvaluateArgs {
    /// A file that `image train` wrote
    pub(crate) model: PathBuf,

    /// A folder with a subfolder for each class; or IDX or npy, with --labels
    pub(crate) data: PathBuf,

    /// The labels of an array: IDX, npy, or one on each line
    #[arg(long, value_name = "FILE")]
    pub(crate) labels: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct EmbedArgs {
    /// Images, folders of them, or arrays of them in IDX or npy
    #[arg(required = true)]
    pub(crate) images: Vec<PathBuf>,

    /// Write here instead of to standard output. A FILE.npy gets the array, and the names are printed
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,

    /// Use the network of a file that `image train` wrote
    #[arg(long, conflicts_with_all = ["weights", "architecture"])]
    pub(crate) model: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) network: NetworkArgs,
}
