//! A hyperparameter search, as the page lays it out.

use mercer_linalg::sort;
use mercer_pipeline::{Trial, Tuning};
use serde_json::Value;

use crate::words::number;

/// One hyperparameter that a search varied. The heat map has the first across and the second up.
/// With more, each point shows its best trial over the others.
pub(crate) struct SearchAxis<'a> {
    pub(crate) name: &'a str,
    pub(crate) is_log: bool,
    key: &'a str,
    read: fn(&Value) -> Option<f64>,
}

impl<'a> SearchAxis<'a> {
    /// Those on which `trial` lies. A list of layers' widths makes two.
    pub(crate) fn all_of(trial: &'a Trial) -> Vec<Self> {
        let mut axes = Vec::new();
        for (key, value) in &trial.hyperparameters.0 {
            let mut add = |name, is_log, read| axes.push(Self { name, is_log, key, read });
            let symbols = [("c", "C"), ("gamma", "γ"), ("epsilon", "ε")];
            let symbol = symbols.iter().find(|symbol| symbol.0 == key);
            if value.is_array() {
                add("width of the first layer", true, |widths| widths[0].as_f64());
                add("hidden layers", false, |widths| Some(widths.as_array()?.len() as f64));
            } else {
                add(symbol.map_or(key, |it| it.1), true, |it| it.as_f64().filter(|&it| it > 0.0));
            }
        }
        axes.retain(|axis| axis.of(trial).is_some());
        axes
    }

    /// The trial's value, unless it has none, as a linear kernel has no γ.
    pub(crate) fn of(&self, trial: &Trial) -> Option<f64> {
        (self.read)(trial.hyperparameters.0.get(self.key)?)
    }
}

/// A hyperparameter's value, if it has one.
pub(crate) fn spell_value(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| number(value, if value.fract() == 0.0 { 6 } else { 3 }))
}

/// Such as `C = 8, γ = 0.5`.
pub(crate) fn spell_trial(axes: &[SearchAxis<'_>], trial: &Trial) -> String {
    let spell = |axis: &SearchAxis<'_>| {
        Some(format!("{} = {}", axis.name, spell_value(Some(axis.of(trial)?))))
    };
    axes.iter().filter_map(spell).collect::<Vec<_>>().join(", ")
}

/// The winner, the other full trials from best to worst, and then the partial ones. Any whose score
/// is not finite is left out.
pub(crate) fn ranked(&Tuning { metric, ref trials, best, .. }: &Tuning) -> Vec<&Trial> {
    let mut trials: Vec<_> = trials.iter().enumerate().collect();
    trials.retain(|(_, trial)| trial.score.is_finite());
    sort::by(&mut trials, |&(first, a), &(second, b)| {
        let tiers = (Some(first) != best, !a.is_full).cmp(&(Some(second) != best, !b.is_full));
        tiers.then(metric.signed(b.score).total_cmp(&metric.signed(a.score)))
    });
    trials.into_iter().map(|(_, trial)| trial).collect()
}
