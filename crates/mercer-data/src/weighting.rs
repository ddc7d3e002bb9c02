use crate::Classes;
use crate::input::{InputError, require_positive};

/// How much each class counts.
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
