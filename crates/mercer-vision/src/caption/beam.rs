//! Beam search: the likeliest few beginnings are each tried with every next word.
//!
//! A sentence that ends takes its place in the beam with it. Of those that ended, the one with the
//! greatest mean ln p of a word wins, since the sum alone would favour the shortest.

use mercer_nn::{Error, Tensor};

use super::vocabulary::{BOUNDARY, UNKNOWN};

/// A sentence, or its beginning.
#[derive(Clone, Debug, Default)]
pub(super) struct Hypothesis {
    pub(super) tokens: Vec<usize>,
    /// The row of each step's batch that gave each token.
    pub(super) rows: Vec<usize>,
    pub(super) log_probability: f64,
}

/// The best sentence of 1 to `longest` known words, without its end. `step(rows, tokens)` continues
/// those rows of its last batch with those tokens, and gives ln p as [row, next token].
pub(super) fn search(
    width: usize,
    longest: usize,
    mut step: impl FnMut(&[usize], &[usize]) -> Result<Tensor, Error>,
) -> Result<Hypothesis, Error> {
    let (mut open, mut ended) = (vec![Hypothesis::default()], Vec::<Hypothesis>::new());
    while let Some(length) = open.first().map(|first| first.tokens.len()) {
        let last = |list: &[usize], otherwise| list.last().copied().unwrap_or(otherwise);
        let (rows, tokens): (Vec<_>, Vec<_>) =
            open.iter().map(|it| (last(&it.rows, 0), last(&it.tokens, BOUNDARY))).unzip();
        let next = step(&rows, &tokens)?;

        let is_allowed = |token| match token {
            UNKNOWN => false,
            BOUNDARY => length > 0,
            _ => length < longest,
        };
        let mut candidates = Vec::new();
        for (row, logs) in next.values().chunks(next.shape()[1]).enumerate() {
            let allowed = logs.iter().enumerate().filter(|&(token, _)| is_allowed(token));
            let so_far = open[row].log_probability;
            candidates.extend(allowed.map(|(token, &log)| (so_far + f64::from(log), row, token)));
        }
        let room = width - ended.len();
        if candidates.len() > room {
            candidates.select_nth_unstable_by(room, |one, other| other.0.total_cmp(&one.0));
            candidates.truncate(room);
        }

        let before = std::mem::take(&mut open);
        for (log_probability, row, token) in candidates {
            let mut longer = Hypothesis { log_probability, ..before[row].clone() };
            if token == BOUNDARY {
                ended.push(longer);
            } else {
                longer.tokens.push(token);
                longer.rows.push(row);
                open.push(longer);
            }
        }
    }
    let score = |it: &Hypothesis| it.log_probability / (it.tokens.len() + 1) as f64;
    let best = ended.into_iter().max_by(|one, other| score(one).total_cmp(&score(other)));
    Ok(best.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use mercer_nn::Init;

    use super::*;

    const TOKENS: usize = 5;

    /// A language whose next word depends on all before it.
    fn next(seed: u64, before: &[usize]) -> Vec<f32> {
        let seed = before.iter().fold(seed, |seed, &token| 7 * seed + token as u64 + 1);
        let scores: Tensor = Init::he(seed).uniform(&[TOKENS], 2.0).unwrap();
        scores.log_softmax().unwrap().values().into()
    }

    fn searched(seed: u64, width: usize, longest: usize) -> Vec<usize> {
        let mut batch = vec![Vec::new()];
        let best = search(width, longest, |rows, tokens| {
            let longer = |(&row, &token): (&usize, _)| [&batch[row][..], &[token]].concat();
            batch = rows.iter().zip(tokens).map(longer).collect();
            let logs: Vec<_> = batch.iter().flat_map(|before| next(seed, &before[1..])).collect();
            Ok(Tensor::new(&[batch.len(), TOKENS], &logs)?)
        });
        best.unwrap().tokens
    }

    #[test]
    fn a_wide_beam_finds_the_best_of_all_sentences() {
        let mut all: Vec<_> = (2..TOKENS).map(|token| vec![token]).collect();
        for shorter in 0..3 + 9 {
            (2..TOKENS).for_each(|token| all.push([&all[shorter][..], &[token]].concat()));
        }
        let mut greedy_misses = 0;
        for seed in 0..20 {
            let score = |words: &Vec<usize>| {
                let tokens = words.iter().chain(&[BOUNDARY]).enumerate();
                let logs = tokens.map(|(place, &token)| next(seed, &words[..place])[token]);
                logs.sum::<f32>() / (words.len() + 1) as f32
            };
            let best = all.iter().max_by(|one, other| score(one).total_cmp(&score(other))).unwrap();
            assert_eq!(&searched(seed, all.len(), 3), best);
            greedy_misses += usize::from(&searched(seed, 1, 3) != best);
        }
        assert!(greedy_misses > 0);
    }
}
