//! A generator with the rows that it was trained on: all that it takes to propose candidates and
//! describe them. The ranker is trained beside one of these, and used beside another.

use mercer_nn::Tensor;

use crate::candidates::Generator;
use crate::ranking::{Context, ItemStatistics};
use crate::timelines::Timelines;
use crate::{Result, Scored};

pub(crate) struct FirstStage {
    pub(crate) generator: Generator,
    pub(crate) timelines: Timelines,
    pub(crate) statistics: ItemStatistics,
}

impl FirstStage {
    /// None if the user had no interaction before that time.
    pub(crate) fn context(&self, user: u32, time: f64) -> Option<Context<'_>> {
        let (history, age) = (self.timelines.before(user, time), self.timelines.age(time));
        (!history.is_empty()).then_some(Context { user, history, age })
    }

    pub(crate) fn features(&self, context: Context<'_>, candidates: &[Scored]) -> Result<Tensor> {
        Ok(self.statistics.features(&self.generator, &self.timelines, context, candidates)?)
    }
}
