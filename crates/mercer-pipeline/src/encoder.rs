//! From the user's features and labels to the numbers that a model takes.

use mercer_data::{Affine, ClassNames, Labels, Method, Scaler};
use mercer_linalg::Matrix;
use serde::{Deserialize, Serialize};

use crate::numbering::Numbering;
use crate::precomputed::Serials;
use crate::{Error, Examples, Features, Origin, Task};

/// The class number of a label that training never saw. No prediction equals it.
pub(crate) const UNKNOWN_CLASS: u32 = u32::MAX;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Inputs {
    Features(Numbering, Scaler),
    KernelValues(Serials),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Target {
    Classes(ClassNames),
    Number(Affine),
}

/// Labels as class numbers, or as scaled targets.
#[derive(Clone, Debug)]
pub(crate) enum Truth {
    Classes(Vec<u32>),
    Numbers(Vec<f64>),
}

/// What training learnt about the columns and the labels.
#[derive(Clone, Debug)]
pub struct Encoder {
    pub(crate) inputs: Inputs,
    pub(crate) target: Target,
}

/// Features that an [`Encoder`] has made ready for its model.
#[derive(Clone, Debug)]
pub struct Encoded(pub(crate) Matrix);

/// Examples that an [`Encoder`] has made ready for its model.
#[derive(Clone, Debug)]
pub struct EncodedExamples {
    pub(crate) features: Encoded,
    pub(crate) truth: Truth,
    pub(crate) weights: Option<Vec<f64>>,
}

impl Encoder {
    /// Lines up and scales `features`, in their own memory.
    pub fn encode(&self, features: Features) -> Result<Encoded, Error> {
        Ok(Encoded(match &self.inputs {
            Inputs::Features(numbering, scaler) => scaler.apply(numbering.align(features)?),
            Inputs::KernelValues(serials) => serials.gather(features)?,
        }))
    }

    /// Encodes features and labels.
    pub fn encode_examples(&self, examples: Examples) -> Result<EncodedExamples, Error> {
        examples.check()?;
        let truth = self.truth(&examples.labels)?;
        Ok(EncodedExamples {
            features: self.encode(examples.features)?,
            truth,
            weights: examples.weights,
        })
    }

    fn truth(&self, labels: &Labels) -> Result<Truth, Error> {
        Ok(match &self.target {
            Target::Classes(names) => {
                let number = |label| names.number_of(label).unwrap_or(UNKNOWN_CLASS);
                Truth::Classes(labels.iter().map(number).collect())
            }
            Target::Number(map) => Truth::Numbers(
                labels.numbers()?.into_iter().map(|value| map.apply(value)).collect(),
            ),
        })
    }

    /// The index that an array's first column is taken to have, where `features` are an array and
    /// the training data was text, or the other way round.
    pub fn first_index(&self, features: &Features) -> Option<u32> {
        match &self.inputs {
            Inputs::Features(numbering, _) => numbering.first_index(features),
            Inputs::KernelValues(_) => None,
        }
    }

    /// What the model predicts.
    pub fn task(&self) -> Task {
        match self.target {
            Target::Classes(_) => Task::Classify,
            Target::Number(_) => Task::Regress,
        }
    }

    /// The number of features in training. A precomputed kernel has none.
    pub fn feature_count(&self) -> Option<usize> {
        let Inputs::Features(Numbering { origin, cols }, _) = self.inputs else { return None };
        Some(cols.saturating_sub(usize::from(origin == Origin::Indexed { has_index_zero: false })))
    }

    /// How the features are scaled.
    pub fn scaling(&self) -> Method {
        self.scaler().map_or(Method::None, Scaler::method)
    }

    /// The map of each feature. A precomputed kernel has none.
    pub fn scaler(&self) -> Option<&Scaler> {
        match &self.inputs {
            Inputs::Features(_, scaler) => Some(scaler),
            Inputs::KernelValues(_) => None,
        }
    }

    /// How the target is scaled. For classes, not at all.
    pub fn target_scaling(&self) -> Affine {
        match self.target {
            Target::Classes(_) => Affine::IDENTITY,
            Target::Number(map) => map,
        }
    }

    /// The labels of the training data in sorted order. A regression has none.
    pub fn class_names(&self) -> &[String] {
        match &self.target {
            Target::Classes(names) => names.names(),
            Target::Number(_) => &[],
        }
    }
}

impl Encoded {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.0.view().rows()
    }

    /// Copies the given rows. Panics past the last row, as a slice does.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self(self.0.view().select_rows(rows))
    }
}

impl EncodedExamples {
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        let truth = match &self.truth {
            Truth::Classes(classes) => Truth::Classes(pick(classes, rows)),
            Truth::Numbers(numbers) => Truth::Numbers(pick(numbers, rows)),
        };
        Self { features: self.features.select(rows), truth, weights: None }
    }
}
