//! The trained model, and its file.

use mercer_estimator::Status;
use mercer_nn::{Module, Tensor, rebuild};
use mercer_recommend::factorisation::MAX_FACTORS;
use mercer_store::Section;
use serde::{Deserialize, Serialize};

use crate::network::Network;
use crate::{Error, Naming, Result, Track, UserFactors};

const SECTION: Section = Section::required("sound", 1);

/// A content-based recommender: it predicts a track's latent factors from its audio.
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
    pub(crate) scaling: TargetScaling,
    pub(crate) users: UserFactors,
}

/// The network's targets are the tracks' vectors less their mean, over one spread for all factors.
/// So its error stays in proportion to the vectors', and predicting 0 has a loss of 1.
#[derive(Serialize, Deserialize)]
pub(crate) struct TargetScaling {
    mean: Vec<f32>,
    spread: f32,
}

impl TargetScaling {
    pub(crate) fn of(vectors: &[&[f32]]) -> Result<Self> {
        let [first, _, ..] = vectors else {
            let needs = "training needs two tracks with both sound and plays";
            return Err(Error::Data(format!("{needs}, and has {}", vectors.len())));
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
    /// The length of a latent vector.
    pub fn factors(&self) -> usize {
        self.description.scaling.mean.len()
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
    pub fn user_factors(&self) -> &UserFactors {
        &self.description.users
    }

    /// Each track's latent vector, from its sound alone: the mean over its excerpts. They lie one
    /// after another.
    pub fn vectors(&self, tracks: &[Track]) -> Result<Vec<f32>> {
        let excerpts: Vec<_> = tracks.iter().flat_map(Track::excerpts).collect();
        let TargetScaling { mean, spread } = &self.description.scaling;
        let outputs = self.network.outputs(&excerpts)?;
        let (mut outputs, mut vectors) = (outputs.chunks(mean.len()), mean.repeat(tracks.len()));
        for (track, vector) in tracks.iter().zip(vectors.chunks_mut(mean.len())) {
            let count = track.excerpts().count();
            for output in outputs.by_ref().take(count) {
                let sums = vector.iter_mut().zip(output);
                sums.for_each(|(sum, it)| *sum += it * spread / count as f32);
            }
        }
        Ok(vectors)
    }

    mercer_store::section_methods!(SECTION);

    fn saved(&self) -> impl Serialize {
        (&self.description, self.network.snapshot())
    }

    fn restored((description, weights): (Description, Vec<Tensor>)) -> Result<Self> {
        let Description { filters, scaling: TargetScaling { mean, spread }, users, .. } =
            &description;
        if !(1..=MAX_FACTORS).contains(&mean.len())
            || users.factors() != mean.len()
            || !mean.iter().chain([spread]).all(|number| number.is_finite())
        {
            return Err(Error::Data("its vectors disagree, or are not finite".into()));
        }
        Network::check(*filters)?;
        let network = rebuild(&weights, |init| Network::new(*filters, mean.len(), init))?;
        Ok(Self { description, network })
    }
}
