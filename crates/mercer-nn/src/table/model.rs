//! Trained table networks.

use mercer_data::checked_serde;
use serde::{Deserialize, Serialize};

use super::layers::{Batch, Dropout, Shape, WIDTH};
use super::{Encoding, Frame, Lookups};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Weights {
    #[serde(with = "mercer_linalg::long_vec")]
    pub(super) table: Vec<f32>,
    #[serde(with = "mercer_linalg::long_vec")]
    pub(super) dense: Vec<f32>,
}

impl Weights {
    pub(super) fn scores(&self, shape: Shape, lookups: &Lookups) -> Vec<f64> {
        const BATCH: usize = 192;
        let (mut batch, mut scores) = (Batch::new(shape, BATCH.min(lookups.rows())), Vec::new());
        for rows in Vec::from_iter(0..lookups.rows()).chunks(BATCH) {
            batch.forward([&self.table, &self.dense], lookups, rows, Dropout::default());
            scores.extend(&batch.scores);
        }
        scores
    }
}

checked_serde! {
    /// One trained member, with the encoding that was fitted to its rows.
    #[derive(Clone, Debug)]
    pub struct TableNetworkModel {
        pub(super) encoding: Encoding,
        pub(super) shape: Shape,
        pub(super) weights: Weights,
    }
}

impl TableNetworkModel {
    /// The scores before the link, row after row.
    pub fn scores(&self, frame: &Frame) -> Vec<f64> {
        let rows = Vec::from_iter(0..frame.rows());
        self.weights.scores(self.shape, &self.encoding.look_up(frame, &rows))
    }

    /// How many scores a row has.
    pub fn outputs(&self) -> usize {
        self.shape.outputs as usize
    }

    fn is_consistent(&self) -> bool {
        let Weights { table, dense } = &self.weights;
        self.shape.depth > 0
            && self.shape.outputs > 0
            && table.len() == self.encoding.slots() * WIDTH
            && dense.len() == self.shape.len()
            && table.iter().chain(dense).all(|it| it.is_finite())
    }
}
