use crate::Classes;
use crate::input::{InputError, require_positive};

/// Class weights: how much each class counts.
#[doc(alias = "class_weight")]
#[derive(Clone, Debug)]
pub struct Weighting<L> {
    by_label: Vec<(L, f64)>,
    /// Whether all classes weigh the same in total, before their own weights apply.
    pub is_balanced: bool,
}

impl<L> Default for Weighting<L> {
    fn default() -> Self {
        Self { by_label: Vec::new(), is_balanced: false }
    }
}

impl<L: PartialOrd + Clone> Weighting<L> {
    /// Gives one class a weight, in place of any that it had.
    pub fn set(&mut self, label: L, weight: f64) {
        self.by_label.retain(|(earlier, _)| *earlier != label);
        self.by_label.push((label, weight));
    }

    /// The weight of each of `classes`, whose rows weigh `totals`. A weight may also name any of
    /// `labels` whose rows all have weight 0.
    pub fn of(
        &self,
        classes: &Classes<L>,
        labels: &[L],
        totals: &[f64],
    ) -> Result<Vec<f64>, InputError> {
        let (expected, found) = (classes.labels().len(), totals.len());
        if found != expected {
            let (what, classes) = ("totals", expected);
            return Err(InputError::PerClass { what, classes, expected, found });
        }
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        let balance = |total: &f64| if self.is_balanced { mean / total } else { 1.0 };
        let mut weights: Vec<f64> = totals.iter().map(balance).collect();
        for (label, weight) in &self.by_label {
            require_positive("a class weight", *weight)?;
            match classes.index_of(label) {
                Some(class) => weights[class] *= weight,
                None if labels.contains(label) => {}
                None => return Err(InputError::UnknownClass),
            }
        }
        Ok(weights)
    }
}

/// The place of the class whose probability times its weight is the highest, and the earliest of
/// those that tie. This is Bayes's rule where to miss a row costs its class's weight.
pub fn most_probable(probabilities: &[f64], weight_of: impl Fn(usize) -> f64) -> usize {
    let gain = |class: usize| probabilities[class] * weight_of(class);
    (1..probabilities.len()).fold(0, |best, next| if gain(next) > gain(best) { next } else { best })
}
