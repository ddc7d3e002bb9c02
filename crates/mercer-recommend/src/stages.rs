//! A generator with the rows that it was trained on: all that it takes to propose candidates and
//! describe them. The ranker is trained beside one of these, and used beside another.

use mercer_nn::Tensor;

use crate::candidates::Generator;
use crate::ranking::{Evidence, Situation};
use crate::timelines::Timelines;
use crate::{Error, Scored};

/// How many items the first stage hands to the second, unless more are asked for.
pub(crate) const CANDIDATES: usize = 200;

pub(crate) struct FirstStage {
    pub(crate) generator: Generator,
    pub(crate) timelines: Timelines,
    pub(crate) evidence: Evidence,
}

impl FirstStage {
    pub(crate) fn new(generator: Generator, timelines: Timelines) -> Self {
        Self { generator, evidence: Evidence::new(&timelines), timelines }
    }

    /// None if the user had taken nothing before that time.
    pub(crate) fn situation(&self, user: u32, time: f64) -> Option<Situation<'_>> {
        let (history, age) = (self.timelines.before(user, time), self.timelines.age(time));
        (!history.is_empty()).then_some(Situation { user, history, age })
    }

    /// At least `count` candidates, if there are so many that are not `excluded`.
    pub(crate) fn candidates(
        &self,
        Situation { history, age, .. }: Situation<'_>,
        count: usize,
        excluded: &[u32],
    ) -> Result<Vec<Scored>, Error> {
        Ok(self.generator.propose(history, age, count.max(CANDIDATES), excluded)?)
    }

    pub(crate) fn features(
        &self,
        situation: Situation<'_>,
        candidates: &[Scored],
    ) -> Result<Tensor, Error> {
        Ok(self.evidence.features(&self.generator, &self.timelines, situation, candidates)?)
    }
}
