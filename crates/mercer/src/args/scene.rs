//! The flags of `scene`.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use mercer_vision::scene::{Design, Label, Settings};

use super::limits::LimitArgs;
use super::values;
use crate::error::Error;

#[derive(Subcommand)]
pub(crate) enum SceneCommand {
    /// Learn from images and their label maps, and save the model
    Train(Box<TrainArgs>),
    /// Write a label map and a coloured overlay for each image
    Predict(PredictArgs),
    /// Print a model's pixel accuracy and mean IoU on labelled images
    Evaluate(EvaluateArgs),
}

#[derive(clap::Args)]
pub(crate) struct Scenes {
    /// A folder with the subfolders `images` and `labels`, or with images and PNG maps side by side
    pub(crate) folder: PathBuf,

    /// The folder of the label maps, if it is elsewhere
    #[arg(long, value_name = "FOLDER")]
    pub(crate) labels: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct TrainArgs {
    #[command(flatten)]
    pub(crate) scenes: Scenes,

    /// Where to save the model [default: FOLDER's name with .mercer added, in the working folder]
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: Option<PathBuf>,

    /// Labels to leave out: numbers, colours such as e0e0c0, `transparent`, or `none` [default: 255, where the others count up]
    #[arg(long, value_name = "LABEL,…", value_delimiter = ',', value_parser = void)]
    void: Option<Vec<Void>>,

    /// What to call the classes: sky,road from 0 up, or 3=road,808080=sky
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    names: Vec<String>,

    /// The longer side that every image is resized to [default: the images' own, at most 256]
    #[arg(long, value_name = "PIXELS", value_parser = values::count)]
    size: Option<usize>,

    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Score the model on these scenes
    #[arg(long, value_name = "FOLDER", help_heading = "Held-out scores")]
    pub(crate) test: Option<PathBuf>,

    /// The folder of their label maps, if it is elsewhere
    #[arg(long, value_name = "FOLDER", requires = "test", help_heading = "Held-out scores")]
    pub(crate) test_labels: Option<PathBuf>,

    /// Keep this share of the images from training, and the epoch that does best on it
    #[arg(long, value_name = "FRACTION", value_parser = values::fraction, help_heading = "Held-out scores")]
    validation: Option<f64>,

    /// How to gather a pixel's context [default: convolutional, or the one that --scales or --steps is for]
    #[arg(long, help_heading = "Network")]
    design: Option<DesignFlag>,

    /// The levels of a multi-scale pyramid [default: 3]
    #[arg(long, value_name = "N", value_parser = values::count, conflicts_with = "steps", help_heading = "Network")]
    scales: Option<usize>,

    /// How often a recurrent network is applied [default: 3]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Network")]
    steps: Option<usize>,

    /// The first layer's channels, of which the others' are multiples
    #[arg(long, value_name = "N", default_value_t = Settings::default().width, help_heading = "Network")]
    width: usize,

    /// Passes over the images [default: enough for 3,000 steps, and at least 10]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Network")]
    epochs: Option<usize>,

    /// Images in each step
    #[arg(long, value_name = "N", default_value_t = Settings::default().batch_size, help_heading = "Network")]
    batch_size: usize,

    /// AdamW's rate at its peak
    #[arg(long, value_name = "RATE", default_value_t = Settings::default().rate, value_parser = values::positive, help_heading = "Network")]
    learning_rate: f64,

    /// Show it no mirror images, as where left and right are different classes
    #[arg(long, help_heading = "Network")]
    no_mirror: bool,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum DesignFlag {
    /// End to end: down to coarse features, and up again
    Convolutional,
    /// One shallow network on several sizes of the image
    #[value(alias = "multi-scale")]
    Multiscale,
    /// One shallow network, applied again to its own output
    Recurrent,
}

#[derive(Clone)]
struct Void(Option<Label>);

fn void(text: &str) -> Result<Void, mercer_vision::Error> {
    (!text.eq_ignore_ascii_case("none")).then(|| text.parse()).transpose().map(Void)
}

impl TrainArgs {
    pub(crate) fn settings(&self) -> Result<Settings, Error> {
        let design = match (self.design, self.scales, self.steps) {
            (None | Some(DesignFlag::Convolutional), None, None) => Design::Convolutional,
            (None | Some(DesignFlag::Multiscale), scales, None) => {
                Design::Multiscale { scales: scales.unwrap_or(3) }
            }
            (None | Some(DesignFlag::Recurrent), None, steps) => {
                Design::Recurrent { steps: steps.unwrap_or(3) }
            }
            _ => {
                let cause = "--scales is for the multiscale design, and --steps for the recurrent";
                return Err(Error::Usage(cause.into()));
            }
        };
        let named = |(place, text): (u16, &String)| match text.split_once('=') {
            Some((label, name)) => Ok((label.parse()?, name.trim().into())),
            None => Ok((Label::Number(place), text.trim().into())),
        };
        Ok(Settings {
            design,
            width: self.width,
            size: self.size,
            void: self.void.as_ref().map(|all| all.iter().filter_map(|void| void.0).collect()),
            names: (0..=u16::MAX).zip(&self.names).map(named).collect::<Result<_, Error>>()?,
            epochs: self.epochs,
            batch_size: self.batch_size,
            rate: self.learning_rate,
            is_mirrored: !self.no_mirror,
            validation: self.validation.unwrap_or(0.0),
            seed: self.seed,
        })
    }
}

#[derive(clap::Args)]
pub(crate) struct PredictArgs {
    /// A file that `scene train` wrote
    pub(crate) model: PathBuf,

    /// Images, or folders of them
    #[arg(required = true)]
    pub(crate) images: Vec<PathBuf>,

    /// Where to write NAME.labels.png, NAME.overlay.png and overlay.legend.svg
    #[arg(short, long, value_name = "FOLDER", default_value = "predictions")]
    pub(crate) output: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct EvaluateArgs {
    /// A file that `scene train` wrote
    pub(crate) model: PathBuf,

    #[command(flatten)]
    pub(crate) scenes: Scenes,
}
