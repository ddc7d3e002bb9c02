//! The points that a fit falls back on when its iteration limit cuts a round short.
//!
//! Coordinate descent does not lower the primal objective at every pass, and to measure each would
//! cost more than the passes. Its last point cannot be the answer either: a higher limit would pass
//! that point unmeasured, and might end at a worse one. So the weights are copied at pass counts that
//! do not depend on the limit, and are measured only if it is reached.

use mercer_monitor::{Monitor, Status};

use crate::design::Packed;

/// At its densest, the schedule has a checkpoint whenever the passes have grown by an eighth.
const MOST_DENSITY: usize = 8;

#[derive(Default)]
pub(super) struct Checkpoints {
    weights: Vec<Vec<f64>>,
    /// The pass that is next due.
    next: u64,
}

impl Checkpoints {
    /// Copies the `weights` after so many `passes`, if they are due.
    pub(super) fn offer(&mut self, passes: u64, weights: &[f64], rows: &Packed) {
        if passes >= self.next {
            // Wide data gets fewer, so that together they are about as large as the data.
            let density = (rows.stored() / (8 * weights.len() + 1)).clamp(1, MOST_DENSITY);
            self.next = passes + passes / density as u64;
            self.weights.push(weights.into());
        }
    }

    /// Those that a fit which ends with `status` should measure, the latest first, while there is time.
    pub(super) fn take<'a>(
        &mut self,
        status: Status,
        monitor: &'a Monitor<'a>,
    ) -> impl Iterator<Item = Vec<f64>> + use<'a> {
        let all = std::mem::take(&mut self.weights).into_iter().rev();
        all.take_while(move |_| status == Status::IterationLimit && monitor.may_measure().is_ok())
    }
}
