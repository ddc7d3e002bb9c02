//! The early-exit vote, which finds most winners without scoring every pair.
//!
//! A class that beats every other has won, whatever the other pairs say, and its own pairs use a
//! small share of the support vectors. So each row gets a guess; if that is beaten, the class that
//! beat it the most is tried next. Rows that no guess settles are left to the vote.

use mercer_data::{class_pairs, pair_number};
use mercer_kernel::{Batch, Evaluator, Expansion};
use mercer_linalg::MatrixView;
use mercer_linalg::threads::{par_flat_map, par_map};

use crate::Kernel;
use crate::machines::Machines;

/// With fewer, the batches of one guess would be too small.
const ROWS_FOR_EACH_CLASS: usize = 64;
/// The most of the support vectors that an average class's pairs may use.
const LARGEST_SHARE: f64 = 0.42;
/// Support vectors of each class whose mean kernel value makes the first guess.
const SAMPLE: usize = 24;
const GUESSES: usize = 3;

/// Writes the winners that it finds, and returns the other rows, rising.
pub(super) fn unsettled_rows<K: Kernel>(
    machines: &Machines<K>,
    evaluator: &Evaluator<'_, K>,
    classes: usize,
    x: MatrixView<'_>,
    winners: &mut [usize],
) -> Vec<u32> {
    let (expansions, mut rows) =
        (machines.functions.expansions(), (0..x.rows() as u32).collect::<Vec<_>>());
    // A support vector is used by its own class, and by each rival that it is a support vector against.
    let (centres, terms) =
        (machines.support.len(), expansions.iter().map(|f| f.centres.len()).sum::<usize>());
    let share = (centres + terms) as f64 / (centres * classes) as f64;
    let is_large = centres >= 8 * SAMPLE * classes && x.rows() >= ROWS_FOR_EACH_CLASS * classes;
    if !(is_large && share <= LARGEST_SHARE) {
        return rows;
    }
    let Some(guesser) = evaluator.with(&class_samples(expansions, classes)) else {
        return rows;
    };
    let likeliest = |batch: &Batch<'_>, place: usize| {
        greatest((0..classes).map(|class| batch.values(class)[place]))
    };
    let guesses = for_each_row(&guesser, x, &rows, likeliest);
    winners.copy_from_slice(&guesses);

    let own_pairs = |class: usize| {
        let rivals = (0..classes).filter(move |&rival| rival != class);
        rivals.map(move |rival| pair_number(classes, rival.min(class), rival.max(class)))
    };
    let own = |class| {
        evaluator.with(&own_pairs(class).map(|pair| expansions[pair].clone()).collect::<Vec<_>>())
    };
    let Some(evaluators) = Option::<Vec<_>>::from_iter(par_map(0..classes, own)) else {
        return rows;
    };
    for _ in 0..GUESSES {
        let mut groups = vec![Vec::new(); classes];
        rows.iter().for_each(|&row| groups[winners[row as usize]].push(row));
        let verify = |(class, rows): (usize, &Vec<u32>)| {
            let biases: Vec<f64> = own_pairs(class).map(|pair| machines.biases[pair]).collect();
            for_each_row(&evaluators[class], x, rows, |batch, place| {
                strongest_rival(batch, place, class, &biases)
            })
        };
        let rivals = par_flat_map(groups.iter().enumerate(), verify);
        rows.clear();
        for (&row, rival) in groups.iter().flatten().zip(rivals) {
            if let Some(class) = rival {
                winners[row as usize] = class;
                rows.push(row);
            }
        }
    }
    rows.sort_unstable();
    rows
}

/// The rival that does best against `class`, unless every one is sure to lose.
fn strongest_rival(batch: &Batch<'_>, place: usize, class: usize, biases: &[f64]) -> Option<usize> {
    // The rivals come in order, and a positive score is for the later class.
    let lead = |rank: usize| {
        (batch.values(rank)[place] + biases[rank]) * if rank < class { -1.0 } else { 1.0 }
    };
    let loses = |rank: usize| lead(rank).is_finite() && lead(rank) < -batch.error(rank, place);
    let best = greatest((0..biases.len()).map(lead));
    (!(0..biases.len()).all(loses)).then_some(best + usize::from(best >= class))
}

/// For each class, the mean kernel value against a few of its support vectors.
fn class_samples(expansions: &[Expansion], classes: usize) -> Vec<Expansion> {
    let mut members = vec![Vec::new(); classes];
    for (expansion, (earlier, later)) in expansions.iter().zip(class_pairs(classes)) {
        for (&centre, &coefficient) in expansion.centres.iter().zip(&expansion.coefficients) {
            members[if coefficient > 0.0 { later } else { earlier }].push(centre);
        }
    }
    let sample = |mut members: Vec<u32>| {
        members.sort_unstable();
        members.dedup();
        let centres: Vec<u32> =
            members.iter().copied().step_by(members.len() / SAMPLE + 1).collect();
        Expansion { coefficients: vec![1.0 / centres.len() as f64; centres.len()], centres }
    };
    members.into_iter().map(sample).collect()
}

fn for_each_row<K: Kernel, R: Send>(
    evaluator: &Evaluator<'_, K>,
    x: MatrixView<'_>,
    rows: &[u32],
    judge: impl Fn(&Batch<'_>, usize) -> R + Sync,
) -> Vec<R> {
    par_flat_map(rows.chunks(Evaluator::<K>::BATCH), |rows| {
        let batch = evaluator.evaluate(x, rows);
        (0..rows.len()).map(|place| judge(&batch, place)).collect()
    })
}

fn greatest(values: impl Iterator<Item = f64>) -> usize {
    values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
}
