//! What a model can be asked about tracks. In each answer, a track is its place among those given.

use mercer_data::metrics::Ranking;
use mercer_linalg::sort;
use mercer_nn::par_map;
use mercer_recommend::{Interactions, Scored, top_items};

use crate::{Clip, Error, LAYERS, Model, Result, Track};

/// The most users whose AUC is measured. Their mean is then good to about 0.003.
const MOST_USERS: usize = 10_000;

/// How well tracks are ranked for the users who played some of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Auc {
    /// The chance that a track which a user played scores above one that they did not, averaged over
    /// the users. Guessing gets ½.
    pub mean: f64,
    /// How many users there were.
    pub users: usize,
}

/// The place in a track where a filter responds most.
#[derive(Clone, Copy, Debug)]
pub struct Peak<'a> {
    /// The track.
    pub track: &'a Track,
    /// Which of its files.
    pub clip: &'a Clip,
    /// Where the excerpt starts, in seconds.
    pub start: f64,
    /// The filter's mean response over the excerpt.
    pub response: f32,
}

impl Model {
    /// The best `count` tracks for a user, of those that are new to them. A score is near 1 where a
    /// play is likely. A user who is not known gets the mean vector.
    pub fn recommend(&self, user: &str, tracks: &[Track], count: usize) -> Result<Vec<Scored>> {
        let users = self.user_factors();
        let known = (0..).zip(tracks).filter(|(_, track)| users.has_interaction(user, &track.id));
        let known: Vec<_> = known.map(|(place, _)| place).collect();
        Ok(top_items(users.vector_or_mean(user), &self.vectors(tracks)?, count, &known))
    }

    /// The `count` tracks that the same people would play as `query`, by the cosine of their vectors.
    /// Any with its ID is passed over.
    pub fn similar(&self, query: &Track, tracks: &[Track], count: usize) -> Result<Vec<Scored>> {
        let directions = |tracks| {
            let mut vectors = self.vectors(tracks)?;
            for vector in vectors.chunks_mut(self.factors()) {
                let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
                vector.iter_mut().for_each(|value| *value /= length.max(f32::MIN_POSITIVE));
            }
            Ok::<_, Error>(vectors)
        };
        let same = (0..).zip(tracks).filter(|(_, track)| track.id == query.id);
        let same: Vec<_> = same.map(|(place, _)| place).collect();
        Ok(top_items(&directions(std::slice::from_ref(query))?, &directions(tracks)?, count, &same))
    }

    /// For each filter of a layer, counted from 1, the `count` tracks that activate it most. A track
    /// that it does not respond to is not listed.
    pub fn peaks<'a>(
        &self,
        layer: usize,
        tracks: &'a [Track],
        count: usize,
    ) -> Result<Vec<Vec<Peak<'a>>>> {
        if !(1..=LAYERS).contains(&layer) {
            return Err(Error::Setting(format!("the layers are 1 to {LAYERS}, not {layer}")));
        }
        let excerpts: Vec<_> = tracks.iter().flat_map(Track::excerpts).collect();
        let responses = self.network.mean_responses(layer - 1, &excerpts)?;
        let strongest_first = |a: &Peak<'_>, b: &Peak<'_>| b.response.total_cmp(&a.response);
        let peaks = |filter: usize| {
            let mut responses = responses.iter().skip(filter).step_by(self.filters());
            let peak = |track: &'a Track| {
                let places = track.clips.iter().flat_map(|clip| {
                    clip.excerpts().iter().map(move |excerpt| (clip, excerpt.start()))
                });
                let all = places.zip(responses.by_ref());
                let all =
                    all.map(|((clip, start), &response)| Peak { track, clip, start, response });
                all.min_by(strongest_first).filter(|peak| peak.response > 0.0)
            };
            let mut peaks: Vec<_> = tracks.iter().filter_map(peak).collect();
            sort::by(&mut peaks, strongest_first);
            peaks[..count.min(peaks.len())].to_vec()
        };
        Ok((0..self.filters()).map(peaks).collect())
    }

    /// Scores tracks against what each user played. None unless someone played some and not others.
    pub fn auc(&self, plays: &Interactions, tracks: &[Track]) -> Result<Option<Auc>> {
        let mut place_of = vec![None; plays.items().len()];
        for (place, track) in (0..).zip(tracks) {
            plays.items().find(&track.id).inspect(|&item| place_of[item as usize] = Some(place));
        }
        let played = |user: u32| {
            let pairs = plays.of(user).items.iter().zip(plays.of(user).amounts);
            pairs.filter(|pair| *pair.1 > 0.0).filter_map(|pair| place_of[*pair.0 as usize])
        };
        let scored: Vec<_> = (0..plays.users().len() as u32)
            .filter(|&user| (1..tracks.len()).contains(&played(user).count()))
            .collect();
        let vectors = self.vectors(tracks)?;
        let auc = |&user: &u32| {
            let mut truth = vec![0; tracks.len()];
            played(user).for_each(|place: usize| truth[place] = 1);
            let (factors, mut ranking) =
                (self.user_factors().vector_or_mean(plays.users().get(user)), Ranking::new(2));
            for (&truth, vector) in truth.iter().zip(vectors.chunks(factors.len())) {
                let score: f64 = vector.iter().zip(factors).map(|(y, x)| f64::from(x * y)).sum();
                ranking.push(truth, &[-score, score]);
            }
            ranking.auc()
        };
        let step = scored.len().div_ceil(MOST_USERS).max(1);
        let all: Vec<f64> =
            par_map(scored.iter().step_by(step), auc).into_iter().flatten().collect();
        let users = all.len();
        Ok((users > 0).then(|| Auc { mean: all.iter().sum::<f64>() / users as f64, users }))
    }
}
