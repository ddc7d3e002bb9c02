//! The trained model, and its file.

use std::path::Path;

use mercer_monitor::Status;
use mercer_nn::{Module, Tensor, rebuild};
use mercer_recommend::factorisation::MAX_FACTORS;
use mercer_store::Section;
use serde::{Deserialize, Serialize};

use crate::network::Network;
use crate::{Error, Listeners, Naming, Track};

const SECTION: Section = Section::required("sound", 1);

/// Everything between a sound and the listeners who would like it.
pub struct Model {
    pub(crate) description: Description,
    pub(crate) network: Network,
}

/// With the weights, this is the section, so it must not change.
#[derive(Serialize, Deserialize)]
pub(crate) struct Description {
    pub(crate) naming: Naming,
    pub(crate) filters: usize,
    pub(crate) tracks: usize,
    pub(crate) status: Status,
    pub(crate) units: Units,
    pub(crate) listeners: Listeners,
}

/// The network's targets are the tracks' vectors less their mean, over one spread for all factors.
/// So its error stays in proportion to the vectors', and predicting 0 has a loss of 1.
#[derive(Serialize, Deserialize)]
pub(crate) struct Units {
    mean: Vec<f32>,
    spread: f32,
}

impl Units {
    pub(crate) fn of(vectors: &[&[f32]]) -> Result<Self, Error> {
        let [first, _, ..] = vectors else {
            return Err(Error::Data(format!(
                "training needs two tracks with both sound and plays, and has {}",
                vectors.len()
            )));
        };
        let over_tracks = |factor: usize, term: &dyn Fn(f64) -> f64| {
            vectors.iter().map(|it| term(it[factor].into())).sum::<f64>() / vectors.len() as f64
        };
        let means: Vec<_> = (0..first.len()).map(|factor| over_tracks(factor, &|it| it)).collect();
        let variance =
            |(factor, mean): (usize, &f64)| over_tracks(factor, &|it| (it - mean).powi(2));
        let total: f64 = means.iter().enumerate().map(variance).sum();
        // Scores are near 1, and the users' vectors about as long as these.
        if total < 1e-6 {
            let fault =
                "the plays tell no track from another; give more, or lower the regularisation";
            return Err(Error::Data(fault.into()));
        }
        let spread = (total / means.len() as f64).sqrt() as f32;
        Ok(Self { mean: means.iter().map(|&mean| mean as f32).collect(), spread })
    }

    pub(crate) fn to_target(&self, vector: &[f32]) -> Vec<f32> {
        vector.iter().zip(&self.mean).map(|(value, mean)| (value - mean) / self.spread).collect()
    }
}

impl Model {
    /// The length of a taste vector.
    pub fn factors(&self) -> usize {
        self.description.units.mean.len()
    }

    /// How many filters each layer has.
    pub fn filters(&self) -> usize {
        self.description.filters
    }

    /// How many tracks the network learnt from.
    pub fn tracks(&self) -> usize {
        self.description.tracks
    }

    /// How those were named.
    pub fn naming(&self) -> Naming {
        self.description.naming
    }

    /// `Trained`, or why one of the two stages stopped short.
    pub fn status(&self) -> Status {
        self.description.status
    }

    /// The table's users.
    pub fn listeners(&self) -> &Listeners {
        &self.description.listeners
    }

    /// Each track's taste vector, from its sound alone: the mean over its excerpts. They lie one
    /// after another.
    pub fn vectors(&self, tracks: &[Track]) -> Result<Vec<f32>, Error> {
        let excerpts: Vec<_> = tracks.iter().flat_map(Track::excerpts).collect();
        let (outputs, Units { mean, spread }) =
            (self.network.outputs(&excerpts)?, &self.description.units);
        let (mut outputs, mut vectors) = (outputs.chunks(mean.len()), mean.repeat(tracks.len()));
        for (track, vector) in tracks.iter().zip(vectors.chunks_mut(mean.len())) {
            let count = track.excerpts().count();
            for output in outputs.by_ref().take(count) {
                vector
                    .iter_mut()
                    .zip(output)
                    .for_each(|(sum, it)| *sum += it * spread / count as f32);
            }
        }
        Ok(vectors)
    }

    /// Writes it, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), mercer_store::Error> {
        SECTION.save(path, &(&self.description, self.network.snapshot()))
    }

    /// Reads one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, mercer_store::Error> {
        SECTION.load(path, Self::restored)
    }

    fn restored((description, weights): (Description, Vec<Tensor>)) -> Result<Self, Error> {
        let Description { filters, units: Units { mean, spread }, listeners, .. } = &description;
        if !(1..=MAX_FACTORS).contains(&mean.len())
            || listeners.factors() != mean.len()
            || !mean.iter().chain([spread]).all(|number| number.is_finite())
        {
            return Err(Error::Data("its vectors disagree, or are not finite".into()));
        }
        Network::check(*filters)?;
        let network = rebuild(&weights, |init| Network::new(*filters, mean.len(), init))?;
        Ok(Self { description, network })
    }
}
