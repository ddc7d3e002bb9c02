//! How each family and their blend scored out of fold.

use mercer_blend::BlendReport;
use mercer_data::metrics::ClassOutcomes;
use mercer_data::most_probable;
use mercer_monitor::Status;
use serde::{Deserialize, Serialize};

use crate::{Metric, Outcomes, Summary, Targets};

/// The blend, and then its families from the best down.
#[derive(Serialize, Deserialize)]
pub(super) struct Leaderboard(Vec<Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    /// By the [`metrics`].
    scores: [Option<f64>; 2],
    /// The blend itself has none.
    weight: Option<f64>,
    status: Status,
}

/// The proper score that the blend minimises, and one that is easier to judge.
fn metrics(classes: usize) -> [Metric; 2] {
    match classes {
        0 => [Metric::Rmse, Metric::R2],
        2 => [Metric::LogLoss, Metric::Auc],
        _ => [Metric::LogLoss, Metric::Accuracy],
    }
}

impl Leaderboard {
    /// `truth` is that of the report's rows.
    pub(super) fn of(report: &BlendReport, classes: &[u32], truth: &Targets) -> Self {
        let entry = |name: &str, values: &[f64], weight, status| {
            let outcomes = outcomes(classes, truth, values);
            let scores = metrics(classes.len()).map(|metric| outcomes.score(metric));
            Entry { name: name.into(), scores, weight, status }
        };
        let blend = entry("blend", &report.out_of_fold, None, report.status);
        let families = (report.leaderboard.iter())
            .map(|it| entry(it.family.name(), &it.out_of_fold, Some(it.weight), it.status));
        Self([blend].into_iter().chain(families).collect())
    }

    pub(super) fn summaries(&self, classes: usize) -> Vec<Summary> {
        let [first, second] = metrics(classes).map(Metric::key);
        let summary = |entry: &Entry| {
            (Summary::of("model", &entry.name))
                .with(&first, entry.scores[0])
                .with(&second, entry.scores[1])
                .with("weight", entry.weight)
                .with("status", entry.status)
        };
        self.0.iter().map(summary).collect()
    }
}

fn outcomes(classes: &[u32], truth: &Targets, values: &[f64]) -> Outcomes {
    let truth = match truth {
        Targets::Numbers(truth) => {
            return Outcomes::Numbers { truth: truth.clone(), predicted: values.into() };
        }
        Targets::Classes(truth) => truth.iter().map(|it| classes.binary_search(it).unwrap_or(0)),
    };
    let mut outcomes = ClassOutcomes::new(classes.len(), Vec::new(), Vec::new());
    for (truth, probabilities) in truth.zip(values.chunks(classes.len())) {
        outcomes.truth.push(truth as u32);
        outcomes.predicted.push(most_probable(probabilities, |_| 1.0) as u32);
        outcomes.likelihoods.push(probabilities[truth]);
        if classes.len() == 2 {
            outcomes.ranking.push(truth as u32, probabilities);
        }
    }
    Outcomes::Classes(outcomes)
}
