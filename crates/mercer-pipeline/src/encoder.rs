//! From the user's features and labels to the numbers that a model takes.

use std::ops::Range;

use mercer_data::{Affine, Merges, Method, Scaler, TargetScale};
use mercer_linalg::{CowMatrix, Matrix, MatrixView};
use mercer_table::{Encoding, Source, Vocabulary};
use serde::{Deserialize, Serialize};

use crate::numbering::Numbering;
use crate::precomputed::Serials;
use crate::targets::{TargetEncoding, UNKNOWN_CLASS};
use crate::{Encoded, EncodedExamples, Error, Examples, Features, Origin, Targets, Task};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Inputs {
    Features(Numbering, Scaler),
    KernelValues(Serials),
}

/// The preprocessing that training learnt: one-hot encoding, imputation, scaling and label encoding.
#[derive(Clone, Debug)]
#[doc(alias("ColumnTransformer", "preprocessing"))]
pub struct Encoder {
    /// For a table, how its columns become the features that `inputs` takes.
    pub(crate) columns: Option<Encoding>,
    pub(crate) inputs: Inputs,
    pub(crate) target: TargetEncoding,
    /// Of two classes, the one of interest, unless that is the later.
    pub(crate) positive: Option<u32>,
    /// The caller's word on the index of an array's first column. It is not saved.
    first_index: Option<u32>,
}

impl Encoder {
    pub(crate) fn new(columns: Option<Encoding>, inputs: Inputs, target: TargetEncoding) -> Self {
        Self { columns, inputs, target, positive: None, first_index: None }
    }

    /// The same, where LIBSVM text meets an array: the array's first column has the index 0 or 1.
    /// By default it is 1, unless the model was trained on text with an index 0.
    pub fn with_first_index(&self, is_zero: bool) -> Self {
        Self { first_index: Some(u32::from(!is_zero)), ..self.clone() }
    }

    /// Aligns and scales a matrix in its own memory, or encodes a table that a
    /// [`Schema`](mercer_table::Schema) has read.
    #[doc(alias = "transform")]
    pub fn encode(&self, features: Features) -> Result<Encoded<'static>, Error> {
        self.matrix(features).map(Encoded::from_scaled)
    }

    /// The same for an array, which is copied only if it has to be scaled or aligned.
    pub fn encode_view<'a>(&self, x: MatrixView<'a>) -> Result<Encoded<'a>, Error> {
        let is_ready = match &self.inputs {
            Inputs::Features(numbering, scaler) => {
                (numbering.origin, numbering.cols) == (Origin::Array, x.cols())
                    && scaler.method() == Method::None
            }
            Inputs::KernelValues(serials) => serials.are_columns(x.cols()),
        };
        match CowMatrix::Borrowed(x) {
            x if is_ready && self.columns.is_none() => Ok(Encoded(x)),
            x => self.encode(Features::array(x.into_owned())),
        }
    }

    /// Encodes features and labels.
    pub fn encode_examples(&self, examples: Examples) -> Result<EncodedExamples, Error> {
        examples.check()?;
        let Examples { features, labels, weights, .. } = examples;
        let (targets, outlier_label) = match self.target {
            TargetEncoding::OneClass(_) => self.sides(&labels)?,
            TargetEncoding::Classes(_) => {
                let find = self.class_finder();
                let classes = labels.iter().map(|label| find(label).unwrap_or(UNKNOWN_CLASS));
                (Targets::Classes(classes.collect()), None)
            }
            TargetEncoding::Number(_) | TargetEncoding::Curved(..) => {
                let scaled = labels.numbers()?.into_iter().map(|value| self.target.scaled(value));
                (Targets::Numbers(scaled.collect()), None)
            }
        };
        Ok(EncodedExamples { x: self.matrix(features)?, targets, weights, outlier_label })
    }

    fn matrix(&self, features: Features) -> Result<Matrix, Error> {
        match (features, &self.columns) {
            (Features::Matrix(matrix, origin), None) => self.scale(matrix, origin),
            (Features::Table(table), Some(it)) => self.scale(it.matrix(&table)?, Origin::Array),
            (_, Some(_)) => Err(Error::NeedsTable),
            (_, None) => Err(Error::NeedsMatrix),
        }
    }

    pub(crate) fn scale(&self, matrix: Matrix, origin: Origin) -> Result<Matrix, Error> {
        match &self.inputs {
            Inputs::Features(numbering, scaler) => {
                Ok(scaler.try_apply(numbering.align(matrix, origin, self.first_index)?)?)
            }
            Inputs::KernelValues(serials) => serials.gather(matrix, origin),
        }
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
            TargetEncoding::Classes(names) | TargetEncoding::OneClass(names) => {
                names.number_of(label).or_else(|| Some(loose.as_ref()?.find(label)? as u32))
            }
            TargetEncoding::Number(_) | TargetEncoding::Curved(..) => None,
        }
    }

    /// The index that an array's first column is taken to have, where data of this `origin` is an
    /// array and the training data was text, or the other way round.
    pub fn first_index(&self, origin: Origin) -> Option<u32> {
        let Inputs::Features(numbering, _) = &self.inputs else { return None };
        numbering.first_index(origin, self.first_index)
    }

    /// What the model predicts.
    pub fn task(&self) -> Task {
        match self.target {
            TargetEncoding::Classes(_) => Task::Classify,
            TargetEncoding::Number(_) | TargetEncoding::Curved(..) => Task::Regress,
            TargetEncoding::OneClass(_) => Task::OneClass,
        }
    }

    /// The number of features in training. A precomputed kernel has none.
    pub fn feature_count(&self) -> Option<usize> {
        let Inputs::Features(Numbering { origin, cols }, _) = self.inputs else { return None };
        Some(cols.saturating_sub(usize::from(origin == Origin::Indexed { has_index_zero: false })))
    }

    /// The columns of the encoded training rows that hold features. A precomputed kernel has none.
    pub fn features(&self) -> Option<Range<usize>> {
        let Inputs::Features(numbering, _) = &self.inputs else { return None };
        Some(numbering.cols - self.feature_count()?..numbering.cols)
    }

    /// How the features are scaled.
    pub fn scaling(&self) -> Method {
        self.scaler().map_or(Method::None, Scaler::method)
    }

    /// The map of each feature. A precomputed kernel has none.
    pub fn scaler(&self) -> Option<&Scaler> {
        if let Inputs::Features(_, scaler) = &self.inputs { Some(scaler) } else { None }
    }

    /// The scale that a regression is fitted on, if its predictions are never below zero. Its
    /// decision functions and its ε are on that scale.
    pub fn target_scale(&self) -> Option<TargetScale> {
        if let TargetEncoding::Curved(curve, _) = self.target { Some(curve.scale) } else { None }
    }

    /// How the target is scaled after that. For classes, not at all.
    pub fn target_scaling(&self) -> Affine {
        match self.target {
            TargetEncoding::Number(map) | TargetEncoding::Curved(_, map) => map,
            _ => Affine::IDENTITY,
        }
    }

    /// The spellings of numbers that this training took for one class. A loaded model has none.
    pub fn merged_classes(&self) -> Option<&Merges> {
        let TargetEncoding::Classes(names) = &self.target else { return None };
        Some(names.merges()).filter(|merges| !merges.is_empty())
    }

    /// The labels of the training data in sorted order. A regression has none.
    pub fn class_names(&self) -> &[String] {
        match &self.target {
            TargetEncoding::Classes(names) | TargetEncoding::OneClass(names) => names.names(),
            TargetEncoding::Number(_) | TargetEncoding::Curved(..) => &[],
        }
    }
}
