//! From the user's features and labels to the numbers that a model takes.

use mercer_data::{Affine, ClassNames, Labels, Merges, Method, Scaler};
use mercer_linalg::Matrix;
use mercer_table::{Encoding, Source, Typed, Vocabulary};
use serde::{Deserialize, Serialize};

use crate::data::Raw;
use crate::numbering::Numbering;
use crate::precomputed::Serials;
use crate::{Data, Error, Features, Origin, Task};

/// The class number of a label that training never saw. No prediction equals it.
pub(crate) const UNKNOWN_CLASS: u32 = u32::MAX;
const OTHER_TASK: Error = Error::OtherData("it was encoded for another task");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Inputs {
    Features(Numbering, Scaler),
    KernelValues(Serials),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Target {
    Classes(ClassNames),
    Number(Affine),
    /// -1 for outside, and 1 for inside.
    OneClass(ClassNames),
}

impl Target {
    pub(crate) fn one_class() -> Self {
        Self::OneClass(ClassNames::of(&["-1", "1"].into_iter().collect()).0)
    }
}

/// Labels or predictions, as class numbers or as scaled targets.
#[derive(Clone, Debug)]
pub(crate) enum Truth {
    Classes(Vec<u32>),
    Numbers(Vec<f64>),
}

impl Truth {
    pub(crate) fn classes(&self) -> Result<&[u32], Error> {
        if let Self::Classes(classes) = self { Ok(classes) } else { Err(OTHER_TASK) }
    }

    pub(crate) fn numbers(&self) -> Result<&[f64], Error> {
        if let Self::Numbers(numbers) = self { Ok(numbers) } else { Err(OTHER_TASK) }
    }
}

impl From<Vec<u32>> for Truth {
    fn from(classes: Vec<u32>) -> Self {
        Self::Classes(classes)
    }
}

impl From<Vec<f64>> for Truth {
    fn from(numbers: Vec<f64>) -> Self {
        Self::Numbers(numbers)
    }
}

impl From<Vec<bool>> for Truth {
    fn from(is_inside: Vec<bool>) -> Self {
        Self::Classes(is_inside.into_iter().map(u32::from).collect())
    }
}

/// What training learnt about the columns and the labels.
#[derive(Clone, Debug)]
pub struct Encoder {
    /// For a table, how its columns become the features that `inputs` takes.
    pub(crate) columns: Option<Encoding>,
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
    /// For one class, the label that was taken to mean an outlier, unless that is -1.
    pub(crate) outlier_label: Option<String>,
}

impl Encoder {
    /// Lines up and scales `features`, in their own memory.
    pub fn encode(&self, features: Features) -> Result<Encoded, Error> {
        if self.columns.is_some() { Err(Error::NeedsTable) } else { self.scale(features) }
    }

    /// Encodes and scales a table that an [`Intake`](mercer_table::Intake) has read.
    pub fn encode_table(&self, table: &Typed) -> Result<Encoded, Error> {
        self.scale(Features::array(self.columns().ok_or(Error::NeedsMatrix)?.matrix(table)?))
    }

    pub(crate) fn scale(&self, features: Features) -> Result<Encoded, Error> {
        Ok(Encoded(match &self.inputs {
            Inputs::Features(numbering, scaler) => scaler.apply(numbering.align(features)?)?,
            Inputs::KernelValues(serials) => serials.gather(features)?,
        }))
    }

    /// Encodes features and labels.
    pub fn encode_examples(&self, data: impl Into<Data>) -> Result<EncodedExamples, Error> {
        let data = data.into();
        data.check()?;
        let (truth, outlier_label) = match self.task() {
            Task::OneClass => self.sides(&data.labels)?,
            _ => (self.truth(&data.labels)?, None),
        };
        let features = match data.raw {
            Raw::Matrix(features) => self.encode(features)?,
            Raw::Table(table) => self.encode_table(&table)?,
        };
        Ok(EncodedExamples { features, truth, weights: data.weights, outlier_label })
    }

    /// How a table's columns become features, if training read a table.
    pub fn columns(&self) -> Option<&Encoding> {
        self.columns.as_ref()
    }

    /// Each column of the training table, with what became of it. Other data has none.
    pub fn sources(&self) -> Vec<Source> {
        self.columns().map(Encoding::sources).unwrap_or_default()
    }

    /// The class that `label` spells. A table's may differ in letter case, or by a full stop.
    pub(crate) fn class_finder(&self) -> impl Fn(&str) -> Option<u32> {
        let loose = self.columns().map(|_| Vocabulary::new(self.class_names().to_vec()));
        move |label| match &self.target {
            Target::Classes(names) | Target::OneClass(names) => {
                names.number_of(label).or_else(|| Some(loose.as_ref()?.find(label)? as u32))
            }
            Target::Number(_) => None,
        }
    }

    fn truth(&self, labels: &Labels) -> Result<Truth, Error> {
        Ok(match &self.target {
            Target::Classes(_) | Target::OneClass(_) => {
                let find = self.class_finder();
                Truth::Classes(
                    labels.iter().map(|label| find(label).unwrap_or(UNKNOWN_CLASS)).collect(),
                )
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
            Target::OneClass(_) => Task::OneClass,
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
            Target::Classes(_) | Target::OneClass(_) => Affine::IDENTITY,
            Target::Number(map) => map,
        }
    }

    /// The spellings of numbers that this training took for one class. A loaded model has none.
    pub fn merged_classes(&self) -> Option<&Merges> {
        let Target::Classes(names) = &self.target else { return None };
        Some(names.merges()).filter(|merges| !merges.is_empty())
    }

    /// The labels of the training data in sorted order. A regression has none.
    pub fn class_names(&self) -> &[String] {
        match &self.target {
            Target::Classes(names) | Target::OneClass(names) => names.names(),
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
    /// Copies the given rows, without their weights. Panics past the last row, as a slice does.
    pub fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        let truth = match &self.truth {
            Truth::Classes(classes) => Truth::Classes(pick(classes, rows)),
            Truth::Numbers(numbers) => Truth::Numbers(pick(numbers, rows)),
        };
        let outlier_label = self.outlier_label.clone();
        Self { features: self.features.select(rows), truth, weights: None, outlier_label }
    }
}
