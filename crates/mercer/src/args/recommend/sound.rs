//! The flags of `mercer recommend sound`.

use std::path::PathBuf;

use clap::{Subcommand, value_parser};
use mercer_sound::{LAYERS, Naming, Training};

use super::TableArgs;
use crate::args::LimitArgs;
use crate::args::values::{self, flag};

pub(super) const EXAMPLES: &str = "\
Examples:
  mercer recommend sound train plays.csv music/ -o music.mercer
  mercer recommend sound for music.mercer alice new/
  mercer recommend sound similar music.mercer new/demo.flac music/
  mercer recommend sound filters music.mercer music/";

#[derive(Subcommand)]
pub(crate) enum SoundCommand {
    /// Learn to predict tracks' latent factors from their audio, and save the model
    Train(Box<TrainArgs>),
    /// Print the best tracks for a user, of those that they have not played
    For(ForArgs),
    /// Print the tracks that the same people would play as one track
    Similar(SimilarArgs),
    /// Print the clips that most activate each filter of the network
    Filters(FiltersArgs),
    /// Score a model against the plays of tracks that it was not trained on
    Evaluate(EvaluateArgs),
}

#[derive(clap::Args)]
pub(crate) struct TracksArgs {
    /// WAV, FLAC, MP3 or Ogg files, or folders of them
    #[arg(required = true)]
    pub(crate) sounds: Vec<PathBuf>,

    /// Which part of a path like rock/abba/sos_2.mp3 is its track's ID [default: what fitted the table best in training]
    #[arg(long, value_name = "PART")]
    naming: Option<NamingFlag>,
}

flag!(NamingFlag for Naming:
    /// sos_2
    Name,
    /// rock/abba/sos_2
    Path,
    /// sos
    Prefix,
    /// abba
    Folder,
    /// rock
    TopFolder
);

impl TracksArgs {
    pub(crate) fn naming(&self) -> Option<Naming> {
        self.naming.map(Into::into)
    }
}

#[derive(clap::Args)]
pub(crate) struct TrainArgs {
    /// A table of plays, with a user and a track in each row
    pub(crate) table: PathBuf,

    #[command(flatten)]
    pub(crate) tracks: TracksArgs,

    /// Where to save the model [default: the first folder's name with .mercer added, in the working folder]
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: Option<PathBuf>,

    /// Keep this share of the tracks from training, and score them as new; 0 for none [default: 0.1, of 20 tracks or more]
    #[arg(long, value_name = "FRACTION", value_parser = values::fraction_or_none)]
    pub(crate) validation: Option<f64>,

    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,

    /// The length of a latent vector
    #[arg(long, value_name = "N", default_value_t = Training::default().factors, value_parser = values::count, help_heading = "Model")]
    pub(crate) factors: usize,

    /// The factorisation's penalty on the vectors' squared lengths
    #[arg(long, alias = "regularization", value_name = "LAMBDA", default_value_t = Training::default().regularisation, value_parser = values::positive, help_heading = "Model")]
    pub(crate) regularisation: f64,

    /// Filters in each layer of the network
    #[arg(long, value_name = "N", default_value_t = Training::default().filters, value_parser = values::count, help_heading = "Model")]
    pub(crate) filters: usize,

    /// Passes over the sound [default: 10; more if there is little]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Model")]
    pub(crate) epochs: Option<usize>,

    /// AdamW's rate at its peak
    #[arg(long, value_name = "RATE", default_value_t = Training::default().rate, value_parser = values::share, help_heading = "Model")]
    pub(crate) learning_rate: f64,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,

    #[command(flatten)]
    pub(crate) columns: TableArgs,
}

#[derive(clap::Args)]
pub(crate) struct ListArgs {
    /// How many tracks to list [default: 10, or 3 for each filter]
    #[arg(long, value_name = "N", value_parser = values::count)]
    pub(crate) top: Option<usize>,

    /// Write here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) tracks: TracksArgs,
}

#[derive(clap::Args)]
pub(crate) struct ForArgs {
    /// A file that `sound train` wrote
    pub(crate) model: PathBuf,

    /// As the table spells them; one who is not in it gets the mean vector
    #[arg(allow_negative_numbers = true)]
    pub(crate) user: String,

    #[command(flatten)]
    pub(crate) list: ListArgs,
}

#[derive(clap::Args)]
pub(crate) struct SimilarArgs {
    /// A file that `sound train` wrote
    pub(crate) model: PathBuf,

    /// The ID of a track among the SOUNDS, or a sound file
    #[arg(allow_negative_numbers = true)]
    pub(crate) track: PathBuf,

    #[command(flatten)]
    pub(crate) list: ListArgs,
}

#[derive(clap::Args)]
pub(crate) struct FiltersArgs {
    /// A file that `sound train` wrote
    pub(crate) model: PathBuf,

    /// The first's receptive field is an eighth of a second, and the last's over a second
    #[arg(long, value_name = "N", default_value_t = LAYERS as u8, value_parser = value_parser!(u8).range(1..=LAYERS as i64))]
    pub(crate) layer: u8,

    #[command(flatten)]
    pub(crate) list: ListArgs,
}

#[derive(clap::Args)]
pub(crate) struct EvaluateArgs {
    /// A file that `sound train` wrote
    pub(crate) model: PathBuf,

    /// A table of these tracks' plays
    pub(crate) table: PathBuf,

    #[command(flatten)]
    pub(crate) tracks: TracksArgs,

    #[command(flatten)]
    pub(crate) columns: TableArgs,
}
