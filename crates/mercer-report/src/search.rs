//! What a search over settings tried, as the page needs it.

use mercer_pipeline::Metric;

use crate::words::number;

/// The settings that a search tried, with their scores.
///
/// The heat map has the first axis across and the second up. With more axes, each point shows its
/// best trial over the others.
#[derive(Clone, Debug)]
pub struct Search {
    /// What the scores are.
    pub metric: Metric,
    /// What was varied.
    pub axes: Vec<SearchAxis>,
    /// They may lie on a grid or anywhere.
    pub trials: Vec<Trial>,
    /// The winner's place among the trials.
    pub best: usize,
}

/// One setting that a search varied.
#[derive(Clone, Debug)]
pub struct SearchAxis {
    /// Such as `C`, `γ` or `layers`.
    pub name: String,
    /// What its values mean.
    pub scale: Scale,
}

/// How the values along a [`SearchAxis`] are spaced.
#[derive(Clone, Debug)]
pub enum Scale {
    /// Evenly.
    Linear,
    /// By their ratios. They are above 0.
    Log,
}

/// One combination of settings.
#[derive(Clone, Debug)]
pub struct Trial {
    /// Its value on each axis. A setting that does not apply, as γ to a linear kernel, has none.
    pub at: Vec<Option<f64>>,
    /// Its value of the metric. A trial whose score is not finite is left out.
    pub score: f64,
    /// Whether it was scored on only part of the data.
    pub is_partial: bool,
}

/// A setting's value, if it has one.
pub(crate) fn spell_setting(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| number(value, if value.fract() == 0.0 { 6 } else { 3 }))
}

impl Trial {
    pub(crate) fn on(&self, axis: usize) -> Option<f64> {
        self.at.get(axis).copied().flatten()
    }
}

impl Search {
    /// The winner, the other full trials from best to worst, and then the partial ones.
    pub(crate) fn ranked(&self) -> Vec<&Trial> {
        let mut trials: Vec<_> = self.trials.iter().enumerate().collect();
        trials.retain(|(_, trial)| trial.score.is_finite());
        trials.sort_by(|&(first, a), &(second, b)| {
            let tiers =
                (first != self.best, a.is_partial).cmp(&(second != self.best, b.is_partial));
            tiers.then(self.metric.merit(b.score).total_cmp(&self.metric.merit(a.score)))
        });
        trials.into_iter().map(|(_, trial)| trial).collect()
    }

    /// Such as `C = 8, γ = 0.5`.
    pub(crate) fn settings_of(&self, trial: &Trial) -> String {
        let setting = |(number, axis): (usize, &SearchAxis)| {
            Some(format!("{} = {}", axis.name, spell_setting(Some(trial.on(number)?))))
        };
        self.axes.iter().enumerate().filter_map(setting).collect::<Vec<_>>().join(", ")
    }
}
