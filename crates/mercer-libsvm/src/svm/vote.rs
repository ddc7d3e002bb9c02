//! LIBSVM's vote, counted in single precision wherever that cannot change the winner.

use std::cmp::Reverse;

use mercer_data::class_pairs;
use mercer_kernel::Batch;
use mercer_linalg::MatrixView;

use super::Model;

/// With error bounds past this, single precision would leave most rows unsettled.
const USEFUL_ERROR: f64 = 1.0;

/// The place among the model's labels of each row's winner.
pub(super) fn winners(model: &Model, x: MatrixView<'_>, rows: &[u32]) -> Vec<usize> {
    let count_with = |evaluator, rows: &[u32], is_exact| {
        model.map_batches(&evaluator, x, rows, |batch, rows| count(model, batch, rows, is_exact))
    };
    let quick = model.functions.quick(x, USEFUL_ERROR);
    let is_exact = !quick.is_single_precision();
    let mut winners = count_with(quick, rows, is_exact);
    let unsettled: Vec<u32> =
        rows.iter().copied().filter(|&row| winners[row as usize].is_none()).collect();
    if !unsettled.is_empty() {
        let settled = count_with(model.functions.exact(), &unsettled, true);
        unsettled.iter().zip(settled).for_each(|(&row, winner)| winners[row as usize] = winner);
    }
    winners.into_iter().flatten().collect()
}

/// Each row's winner, unless scores within their error bounds of 0 could change it.
fn count(model: &Model, batch: &Batch<'_>, rows: usize, is_exact: bool) -> Vec<Option<usize>> {
    let classes = model.labels().len();
    // The fewest and the most votes that each class may have, by class and then by row.
    let mut counts = vec![(0u32, 0u32); classes * rows];
    for (pair, (first, second)) in class_pairs(classes).enumerate() {
        let (earlier, later) = counts.split_at_mut(second * rows);
        let votes = earlier[first * rows..].iter_mut().zip(later);
        let (sums, rho) =
            (batch.values(pair).iter().zip(batch.errors(pair)), model.header.rho[pair]);
        for ((first, second), (sum, error)) in votes.zip(sums) {
            let is_open = !(is_exact | (sum.is_finite() & ((sum - rho).abs() > error)));
            let is_positive = sum - rho > 0.0;
            for (votes, wins) in [(first, is_positive), (second, !is_positive)] {
                votes.0 += u32::from(wins & !is_open);
                votes.1 += u32::from(wins | is_open);
            }
        }
    }
    let winner = |row: usize| {
        let at_worst = |class: usize| (counts[class * rows + row].0, Reverse(class));
        let at_best = |class: usize| (counts[class * rows + row].1, Reverse(class));
        let leader = (0..classes).max_by_key(|&class| at_worst(class))?;
        (0..classes)
            .all(|class| class == leader || at_best(class) < at_worst(leader))
            .then_some(leader)
    };
    (0..rows).map(winner).collect()
}
