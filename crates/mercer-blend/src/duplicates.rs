//! Copies of a row, as joins and oversampling make them. In different folds they would reward a
//! model for remembering, and so mislead the scores, the blend weights and the intervals.
//!
//! Independent rows can be equal too, and must stay independent. So equal rows count as copies only
//! if there are far more of them than their numbers' coarseness explains, and their targets agree.

use std::collections::HashMap;

use mercer_nn::table::{Frame, Variable};

/// A smaller share of copies changes no score.
const LEAST_SHARE: f64 = 0.02;
/// How many times as many equal pairs as chance gives, and how many times fewer that disagree.
const EXCESS: f64 = 100.0;
const AGREEMENT: f64 = 10.0;
/// Enough rows to tell how coarse a column is.
const SAMPLE: usize = 1000;

/// Each row's first copy, as its group, if there are copies to keep together.
pub(crate) fn groups(frame: &Frame, targets: &[f64]) -> Option<Vec<u32>> {
    let mut first = HashMap::with_capacity(frame.rows());
    let groups = (0..).zip(hashes(frame)).map(|(row, hash)| *first.entry(hash).or_insert(row));
    let groups: Vec<u32> = groups.collect();
    let (rows, repeats) = (frame.rows() as f64, (frame.rows() - first.len()) as f64);
    if repeats < LEAST_SHARE * rows {
        return None;
    }
    let numbers = frame.variables().iter().filter_map(|variable| match variable {
        Variable::Numbers(all) => Some(coincidence(all)),
        _ => None,
    });
    let by_chance = rows * rows / 2.0 * numbers.product::<f64>();
    let disagreeing = groups.iter().zip(targets).filter(|&(&it, y)| targets[it as usize] != *y);
    let agree = AGREEMENT * disagreeing.count() as f64 <= repeats * (1.0 - coincidence(targets));
    (agree && repeats > EXCESS * by_chance).then_some(groups)
}

/// Of 64 bits, so that two different rows all but never share one.
fn hashes(frame: &Frame) -> Vec<u64> {
    let mix = |hash: u64, value: f64| {
        let product = u128::from(hash ^ value.to_bits()) * 0x9E37_79B9_7F4A_7C15;
        ((product >> 64) as u64 ^ product as u64).wrapping_add(1)
    };
    let mut hashes = vec![0; frame.rows()];
    for variable in frame.variables() {
        for (row, hash) in hashes.iter_mut().enumerate() {
            *hash = match variable {
                Variable::Numbers(all) | Variable::Levels(all) => mix(*hash, all[row]),
                Variable::Terms(_, all) => {
                    all[row].iter().fold(*hash, |it, term| mix(it, term.0.into()))
                }
            };
        }
    }
    hashes
}

/// The chance that two rows have the same value.
fn coincidence(all: &[f64]) -> f64 {
    let mut sample =
        Vec::from_iter(all.iter().step_by(all.len().div_ceil(SAMPLE)).map(|it| it.to_bits()));
    sample.sort_unstable();
    sample.chunk_by(u64::eq).map(|run| (run.len() as f64 / sample.len() as f64).powi(2)).sum()
}
