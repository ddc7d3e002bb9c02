//! Pixel accuracy, and intersection over union (IoU, or the Jaccard index).

use super::classes::UNKNOWN;
use super::labelling::VOID;

/// Counts of pixels, by class. Void pixels are in none of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PixelCounts {
    right: Vec<u64>,
    labelled: Vec<u64>,
    predicted: Vec<u64>,
}

impl Default for PixelCounts {
    fn default() -> Self {
        Self { right: vec![0; 256], labelled: vec![0; 256], predicted: vec![0; 256] }
    }
}

impl PixelCounts {
    /// Counts more pixels. 255 in `truth` is void.
    pub fn add(&mut self, truth: &[u8], predicted: &[u8]) {
        for (&truth, &predicted) in truth.iter().zip(predicted).filter(|it| *it.0 != VOID) {
            self.labelled[usize::from(truth)] += 1;
            self.predicted[usize::from(predicted)] += 1;
            self.right[usize::from(truth)] += u64::from(truth == predicted);
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let own = [&mut self.right, &mut self.labelled, &mut self.predicted].into_iter().flatten();
        let more = [&other.right, &other.labelled, &other.predicted].into_iter().flatten();
        own.zip(more).for_each(|(own, more)| *own += more);
    }

    /// The pixels that were counted.
    pub fn pixels(&self) -> u64 {
        self.labelled.iter().sum()
    }

    /// Those whose label is no class of the model's, and which it therefore has wrong.
    pub fn unknown_pixels(&self) -> u64 {
        self.labelled[usize::from(UNKNOWN)]
    }

    /// The share of the pixels that are right.
    pub fn accuracy(&self) -> f64 {
        self.right.iter().sum::<u64>() as f64 / self.pixels() as f64
    }

    /// A class's intersection over union, unless neither side has any of it.
    pub fn iou(&self, class: u8) -> Option<f64> {
        let [right, labelled, predicted] =
            [&self.right, &self.labelled, &self.predicted].map(|counts| counts[usize::from(class)]);
        (labelled + predicted > 0).then(|| right as f64 / (labelled + predicted - right) as f64)
    }

    /// The mean over the classes that have one.
    pub fn mean_iou(&self) -> f64 {
        let all: Vec<_> = (0..UNKNOWN).filter_map(|class| self.iou(class)).collect();
        all.iter().sum::<f64>() / all.len() as f64
    }
}
