//! What is suspicious in a training table.

use mercer_data::ClassNames;

use crate::{Examples, Features, Task};

const MOST_LEAKS: usize = 5;
/// A target is extreme so many times the spread of the others away from them.
const EXTREME: f64 = 50.0;

pub(crate) fn of(data: &Examples, task: Task, rows: &[usize]) -> Vec<String> {
    let Examples { features: Features::Table(table), labels, .. } = data else { return Vec::new() };
    let targets = match task {
        Task::Classify => Some(ClassNames::of(labels).1.into_iter().map(f64::from).collect()),
        Task::Regress => labels.numbers().ok(),
        Task::OneClass => None,
    };
    let Some(targets) = targets else { return Vec::new() };
    let leak = |name| {
        format!(
            "column {name:?} alone predicts the target almost exactly, which suggests leakage; \
             ignore it unless it is known before the target is"
        )
    };
    let leaks = table.leaks(&targets, task == Task::Classify, rows).into_iter().take(MOST_LEAKS);
    let kept = (task == Task::Regress).then(|| rows.iter().map(|&row| targets[row]).collect());
    leaks.map(leak).chain(kept.and_then(extreme_target)).collect()
}

fn extreme_target(mut targets: Vec<f64>) -> Option<String> {
    let last = targets.len().checked_sub(1).filter(|&it| it >= 20)?;
    let tail = last / 100 + 1;
    let [least, low, high, most] = [0, tail, last - tail, last]
        .map(|rank| *targets.select_nth_unstable_by(rank, f64::total_cmp).1);
    let (distance, extreme) =
        if low - least > most - high { (low - least, least) } else { (most - high, most) };
    (low < high && distance > EXTREME * (high - low)).then(|| {
        format!(
            "the target {extreme} is far from the others, nearly all from {low} to {high}, and may \
             outweigh them all; correct it, or make it a missing value"
        )
    })
}
