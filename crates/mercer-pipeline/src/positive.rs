//! The positive class: of two, the one whose precision, recall, F1 and threshold are meant.

use mercer_data::ClassNames;

use crate::{Encoder, Error, Examples, Pipeline, Task};

impl Encoder {
    /// Its index among two [`class_names`](Self::class_names). A model that names none has the later.
    pub fn positive_class(&self) -> usize {
        self.positive.map_or(1, |class| class as usize)
    }

    pub(crate) fn set_positive(&mut self, label: &str) -> Result<(), Error> {
        if self.task() != Task::Classify || self.class_names().len() != 2 {
            return Err(Error::NeedsTwoClasses("a positive class"));
        }
        let class = self.class_finder()(label).ok_or_else(|| Error::UnknownClass(label.into()))?;
        self.positive = (class == 0).then_some(class);
        Ok(())
    }
}

impl Pipeline {
    /// The same model, with `label` as its positive class. Its predictions do not change.
    pub fn with_positive(mut self, label: &str) -> Result<Self, Error> {
        self.encoder.set_positive(label)?;
        Ok(self)
    }
}

/// The rarer of two labels among these `rows`, and the later if they are equally common.
pub(crate) fn rarer_label(data: &Examples, rows: &[usize]) -> Option<String> {
    let (names, classes) = ClassNames::of(&data.labels);
    let [earlier, later] = names.names() else { return None };
    let mut totals = [0.0; 2];
    for &row in rows {
        totals[classes[row] as usize] += data.weights.as_ref().map_or(1.0, |weights| weights[row]);
    }
    Some(if totals[0] < totals[1] { earlier } else { later }.clone())
}
