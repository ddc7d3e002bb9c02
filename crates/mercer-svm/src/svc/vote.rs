//! The vote, counted in single precision and settled in double.
//!
//! A score that lies within its error bound of 0 casts no vote at first. Where such scores could
//! change the winner they are computed again in `f64`, so the classes are always those of `f64`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mercer_data::class_pairs;
use mercer_kernel::{Batch, Evaluator};
use mercer_linalg::MatrixView;
use mercer_linalg::simd::vectorized;
use mercer_linalg::threads::{par_flat_map, try_par_map};

use super::early_exit::unsettled_rows;
use crate::machines::Machines;
use crate::{Kernel, Result};

/// With error bounds past this, single precision leaves too many votes undecided to be worth it.
const USEFUL_ERROR: f64 = 1.0;
/// Scores counted before the undecided votes are settled, which bounds the memory that those take.
const SCORES_AT_ONCE: usize = 1 << 22;
/// Up to this many rows, packing a pair's support vectors costs more than it saves.
const FEW_ROWS: usize = 3;
/// Past this share of its bound in `f32`, a score has the same sign however `f64` sums it.
const CLEAR: f64 = 1e-6;

/// A row whose winner hangs on scores near 0.
struct Undecided {
    row: u32,
    votes: Vec<u32>,
    /// Each with the error bound of its score.
    pairs: Vec<(usize, f64)>,
}

/// The winning class of each row.
#[inline(never)]
pub(crate) fn winners<K: Kernel>(
    machines: &Machines<K>,
    classes: usize,
    x: MatrixView<'_>,
) -> Result<Vec<usize>> {
    machines.check_input(x)?;
    let pairs: Vec<_> = class_pairs(classes).collect();
    let evaluator = machines.functions.quick(x, USEFUL_ERROR);
    let mut winners = vec![0; x.rows()];
    let rows = unsettled_rows(machines, &evaluator, classes, x, &mut winners);
    let batch = Evaluator::<K>::BATCH.min(SCORES_AT_ONCE / pairs.len()).max(16);
    let block = (SCORES_AT_ONCE / pairs.len()).max(16 * batch * rayon::current_num_threads());
    for rows in rows.chunks(block) {
        let mut leaders = vec![0; rows.len()];
        let batches = rows.chunks(batch).zip(leaders.chunks_mut(batch));
        let count = |(rows, winners)| {
            count(&evaluator.evaluate(x, rows), &machines.biases, classes, rows, winners)
        };
        let mut undecided = par_flat_map(batches, count);
        settle(machines, &pairs, x, &mut undecided)?;
        rows.iter().zip(leaders).for_each(|(&row, leader)| winners[row as usize] = leader);
        undecided.iter().for_each(|it| winners[it.row as usize] = leader(&it.votes));
    }
    Ok(winners)
}

/// Writes the winners of a batch, and returns the rows on which they are not yet sure.
fn count(
    batch: &Batch<'_>,
    biases: &[f64],
    classes: usize,
    rows: &[u32],
    winners: &mut [usize],
) -> Vec<Undecided> {
    // Each class's wins and losses at each row.
    let mut counts = vec![vec![[0u32; 2]; rows.len()]; classes];
    vectorized(
        #[inline(always)]
        || {
            for (pair, (earlier, later)) in class_pairs(classes).enumerate() {
                let (before, from) = counts.split_at_mut(later);
                let scores = batch.values(pair).iter().zip(batch.errors(pair));
                for ((earlier, later), (sum, error)) in
                    before[earlier].iter_mut().zip(&mut from[0]).zip(scores)
                {
                    let [first, second] = verdict(sum + biases[pair], error).map(u32::from);
                    *earlier = [earlier[0] + first, earlier[1] + second];
                    *later = [later[0] + second, later[1] + first];
                }
            }
        },
    );
    let (mut undecided, mut votes) = (Vec::new(), Vec::new());
    for (place, (&row, winner)) in rows.iter().zip(winners).enumerate() {
        votes.clear();
        votes.extend(counts.iter().map(|counts| counts[place][0]));
        *winner = leader(&votes);
        let at_best = |class: usize| (classes as u32 - 1 - counts[class][place][1], Reverse(class));
        let contends = |class: usize| at_best(class) >= (votes[*winner], Reverse(*winner));
        if (0..classes).any(|class| class != *winner && contends(class)) {
            let matters = |&(pair, (earlier, later)): &(usize, (usize, usize))| {
                let score = batch.values(pair)[place] + biases[pair];
                (contends(earlier) || contends(later))
                    && verdict(score, batch.error(pair, place)) == [false; 2]
            };
            let pairs = class_pairs(classes).enumerate().filter(matters);
            let pairs = pairs.map(|(pair, _)| (pair, batch.error(pair, place)));
            undecided.push(Undecided { row, votes: votes.clone(), pairs: pairs.collect() });
        }
    }
    undecided
}

/// Whether the earlier class of a pair is sure to win, and whether the later is.
#[inline(always)]
fn verdict(score: f64, error: f64) -> [bool; 2] {
    [(score <= -error) & (score > f64::NEG_INFINITY), (score > error) & (score < f64::INFINITY)]
}

/// Casts the undecided votes from scores in double precision.
fn settle<K: Kernel>(
    machines: &Machines<K>,
    pairs: &[(usize, usize)],
    x: MatrixView<'_>,
    undecided: &mut [Undecided],
) -> Result<()> {
    let mut waiting = BTreeMap::<usize, Vec<(usize, f64)>>::new();
    for (place, undecided) in undecided.iter().enumerate() {
        for &(pair, error) in &undecided.pairs {
            waiting.entry(pair).or_default().push((place, error));
        }
    }
    let score = |(&pair, places): (&usize, &Vec<(usize, f64)>)| {
        let rows: Vec<u32> = places.iter().map(|&(place, _)| undecided[place].row).collect();
        // A tie within rounding must fall the same way alone as among many rows.
        let if_clear = |(&row, &(_, error)): (&u32, &(usize, f64))| {
            let sum = machines.functions.plain_value(pair, x.row(row as usize));
            Some(sum + machines.biases[pair])
                .filter(|it| it.is_finite() && it.abs() > CLEAR * error)
        };
        let plain =
            (rows.len() <= FEW_ROWS).then(|| rows.iter().zip(places).map(if_clear).collect());
        plain.flatten().map_or_else(|| machines.scores_of(pair, x, &rows), Ok)
    };
    let scores = try_par_map(&waiting, score)?;
    for ((&pair, places), scores) in waiting.iter().zip(scores) {
        for (&(place, _), score) in places.iter().zip(scores) {
            undecided[place].votes[if score > 0.0 { pairs[pair].1 } else { pairs[pair].0 }] += 1;
        }
    }
    Ok(())
}

/// The earliest class with the most votes.
pub(super) fn leader(votes: &[u32]) -> usize {
    (0..votes.len()).max_by_key(|&class| (votes[class], Reverse(class))).unwrap_or(0)
}
