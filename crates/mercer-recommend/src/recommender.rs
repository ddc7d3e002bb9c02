//! The trained model, and what it answers.

use std::collections::BTreeMap;

use mercer_monitor::Status;
use serde::{Deserialize, Serialize};

use crate::ranking::Ranker;
use crate::stages::FirstStage;
use crate::top::best;
use crate::{Interactions, Result, Scored};

/// Both stages, and the histories of the users that they were trained on.
pub struct Recommender {
    pub(crate) interactions: Interactions,
    pub(crate) first: FirstStage,
    pub(crate) ranker: Option<Ranker>,
    pub(crate) status: Status,
    /// Every item with its number of users, the most first.
    popular: Vec<Scored>,
    /// Saved with it, for whoever shows its answers.
    pub notes: Notes,
}

/// What a model keeps of its tables. It changes no answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// The names of the columns of user, item, amount and time, where there was one.
    pub columns: [Option<String>; 4],
    /// Items' names, by their IDs.
    pub names: BTreeMap<String, String>,
}

/// What is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// How many items. 10 by default.
    pub count: usize,
    /// Whether items that the user has already may be among them. Not by default.
    pub includes_known: bool,
    /// The moment to recommend at, of which only the user's past is used. By default it is after
    /// the last row. It means nothing to a model that was trained without times.
    pub time: f64,
    /// The last stage to use, of those that the model has and the user's history allows.
    pub stage: Stage,
}

impl Default for Request {
    fn default() -> Self {
        Self { count: 10, includes_known: false, time: f64::INFINITY, stage: Stage::Ranker }
    }
}

/// What put a list in order, which says what its scores are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// How many users interacted with the item.
    Popularity,
    /// The generator's score, which is ln P(the item is next) up to a constant.
    Candidates,
    /// Its expected amount, while the user's history grows by a quarter.
    Ranker,
}

/// Items for one user, the best first.
#[derive(Clone, Debug, PartialEq)]
pub struct Recommendations {
    /// [`Interactions::items`] has their IDs.
    pub items: Vec<Scored>,
    /// What their scores are.
    pub stage: Stage,
}

impl Recommender {
    pub(crate) fn new(
        interactions: Interactions,
        first: FirstStage,
        ranker: Option<Ranker>,
        status: Status,
    ) -> Self {
        let counts = (0..).zip(&first.timelines.popularity);
        let popular = counts.map(|(item, &count)| Scored { item, score: count as f32 }).collect();
        let (popular, notes) = (best(popular, usize::MAX), Notes::default());
        Self { interactions, first, ranker, status, popular, notes }
    }

    /// What it was trained on.
    pub fn interactions(&self) -> &Interactions {
        &self.interactions
    }

    /// How its training ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The length of an item's vector.
    pub fn dimensions(&self) -> usize {
        self.first.generator.dimensions()
    }

    /// The generator's hidden layers.
    pub fn depth(&self) -> usize {
        self.first.generator.depth()
    }

    /// Whether it has a second stage.
    pub fn is_ranked(&self) -> bool {
        self.ranker.is_some()
    }

    /// The best items for a user. One who is unknown, or has no interaction, gets the most popular.
    pub fn recommend(&self, user: &str, request: Request) -> Result<Recommendations> {
        let Request { count, includes_known, time, stage } = request;
        let user = self.interactions.users().find(user);
        let known = user.filter(|_| !includes_known).map(|user| self.interactions.of(user));
        let excluded = known.unwrap_or_default().items;
        let time = if self.interactions.has_times() { time } else { f64::INFINITY };
        let context = user.and_then(|user| self.first.context(user, time));
        let Some(context) = context.filter(|_| stage > Stage::Popularity) else {
            let new = self.popular.iter().filter(|it| excluded.binary_search(&it.item).is_err());
            let items = new.take(count).copied().collect();
            return Ok(Recommendations { items, stage: Stage::Popularity });
        };

        let generator = &self.first.generator;
        let mut candidates = generator.propose(context.history, context.age, count, excluded)?;
        let ranker = self.ranker.as_ref().filter(|_| stage == Stage::Ranker);
        if let Some(ranker) = ranker.filter(|_| !candidates.is_empty()) {
            let odds = ranker.odds(&self.first.features(context, &candidates)?)?;
            let unit = self.first.statistics.unit(context.history);
            candidates.iter_mut().zip(odds).for_each(|(it, odds)| it.score = unit * odds);
        }
        let stage = if ranker.is_some() { Stage::Ranker } else { Stage::Candidates };
        let mut items = best(candidates, count);
        items.shrink_to_fit();
        Ok(Recommendations { items, stage })
    }

    /// The items whose vectors have the largest inner product with the direction of this one's: the
    /// cosine, shrunk towards 0 for an item with few users. None if this one has none.
    pub fn similar(&self, item: &str, count: usize) -> Option<Vec<Scored>> {
        let item = self.interactions.items().find(item)?;
        let has_users = self.first.timelines.popularity[item as usize] > 0;
        has_users.then(|| self.first.generator.similar(item, count))
    }
}
