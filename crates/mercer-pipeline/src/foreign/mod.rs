//! Models in other programs' files. They predict like Mercer's own, with their classes sorted, but
//! hold no scaling and no record of their training.

mod liblinear;
mod libsvm;

use std::error::Error;
use std::sync::Arc;

use mercer_data::{Affine, ClassNames, Scaler, pair_number};

use crate::encoder::{Inputs, Target, Truth};
use crate::model::Model;
use crate::numbering::Numbering;
use crate::{Encoder, Origin, Pipeline, Task};

/// Enough of a file to tell whose it is.
pub(crate) const HEAD_BYTES: u64 = 64;

type Read = fn(&[u8]) -> Result<Pipeline, Box<dyn Error>>;

/// What reads the file that starts with `head`, unless it is Mercer's or nobody's.
pub(crate) fn reader_for(head: &[u8]) -> Option<Read> {
    if mercer_libsvm::svm::Model::recognises(head) {
        Some(libsvm::read)
    } else {
        mercer_libsvm::liblinear::Model::recognises(head).then_some(liblinear::read)
    }
}

/// From a file's classes, in the order that training met them, to sorted ones.
#[derive(Clone)]
struct Order {
    task: Task,
    /// Sorted.
    labels: Vec<i32>,
    /// The place of each of those in the file.
    places: Vec<usize>,
    /// 0, 1, 2, …
    numbers: Vec<u32>,
}

impl Order {
    fn new(task: Task, labels: &[i32]) -> Result<Self, &'static str> {
        let mut sorted: Vec<(i32, usize)> = labels.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let (labels, places): (Vec<_>, _) = sorted.into_iter().unzip();
        if !labels.is_sorted_by(|a, b| a < b) {
            return Err("two classes have the same label");
        }
        Ok(Self { task, numbers: (0..labels.len() as u32).collect(), labels, places })
    }

    fn pipeline(self, model: impl FnOnce(Self) -> Arc<dyn Model>) -> Pipeline {
        let names = ClassNames::of(&self.labels.iter().map(i32::to_string).collect()).0;
        let target = match self.task {
            Task::Classify => Target::Classes(names),
            Task::Regress => Target::Number(Affine::IDENTITY),
            Task::OneClass => Target::one_class(),
        };
        let numbering = Numbering { origin: Origin::Indexed { has_index_zero: false }, cols: 0 };
        let encoder = Encoder {
            columns: None,
            inputs: Inputs::Features(numbering, Scaler::default()),
            target,
        };
        Pipeline::new(encoder, model(self), None)
    }

    fn truth(&self, predictions: Vec<f64>) -> Truth {
        if self.task == Task::Regress {
            predictions.into()
        } else {
            self.classes(&predictions).into()
        }
    }

    fn classes(&self, labels: &[f64]) -> Vec<u32> {
        let number = |label: f64| self.labels.partition_point(|&known| f64::from(known) < label);
        labels.iter().map(|&label| number(label) as u32).collect()
    }

    /// Sorts rows that have a number for each class.
    fn by_class(&self, values: &[f64]) -> Vec<f64> {
        let rows = values.chunks(self.places.len().max(1));
        rows.flat_map(|row| self.places.iter().map(|&place| row[place])).collect()
    }

    /// Sorts rows that have a score for each pair of classes. The file's are positive for the first
    /// of their pair, and these for the later.
    fn by_pair(&self, scores: &[f64]) -> Vec<f64> {
        let (count, mut sources) = (self.places.len(), Vec::new());
        for (number, &earlier) in self.places.iter().enumerate() {
            for &later in &self.places[number + 1..] {
                let (first, second) = (earlier.min(later), earlier.max(later));
                let pair = pair_number(count, first, second);
                sources.push((pair, if first == later { 1.0 } else { -1.0 }));
            }
        }
        let rows = scores.chunks(sources.len().max(1));
        rows.flat_map(|row| sources.iter().map(|&(pair, sign)| sign * row[pair])).collect()
    }
}
