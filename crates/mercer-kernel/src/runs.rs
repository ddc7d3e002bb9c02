//! Many expansions' terms, grouped by a few centres at a time.

use std::ops::Range;

use mercer_linalg::{Real, sort};

use crate::Expansion;
use crate::rounding::COMBINED_AT_ONCE;

/// Some consecutive centres, and each expansion's terms among them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run<T> {
    pub(crate) centres: Vec<u32>,
    pub(crate) spans: Vec<(usize, Range<usize>)>,
    pub(crate) places: Vec<u32>,
    pub(crate) coefficients: Vec<T>,
}

impl<T> Run<T> {
    /// Each expansion that has terms here, with their places and coefficients.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (usize, &[u32], &[T])> {
        let spans = self.spans.iter().cloned();
        spans.map(|(number, span)| (number, &self.places[span.clone()], &self.coefficients[span]))
    }
}

/// Orders the centres in use so that those of one expansion lie together, and cuts them into runs.
pub(crate) fn runs<T: Real>(centres: usize, expansions: &[Expansion]) -> Vec<Run<T>> {
    let mut users = vec![(usize::MAX, 0); centres];
    for (number, expansion) in expansions.iter().enumerate() {
        for &centre in &expansion.centres {
            let (first, last) = &mut users[centre as usize];
            (*first, *last) = (number.min(*first), number);
        }
    }
    let mut order: Vec<u32> =
        (0..centres as u32).filter(|&centre| users[centre as usize].0 != usize::MAX).collect();
    sort::by(&mut order, |&a, &b| users[a as usize].cmp(&users[b as usize]));
    let mut position = vec![0; centres];
    order.iter().enumerate().for_each(|(place, &centre)| position[centre as usize] = place);

    let run = |centres: &[u32]| Run { centres: centres.to_vec(), ..Run::default() };
    let mut runs: Vec<Run<T>> = order.chunks(COMBINED_AT_ONCE).map(run).collect();
    for (number, expansion) in expansions.iter().enumerate() {
        for (&centre, &coefficient) in expansion.centres.iter().zip(&expansion.coefficients) {
            let position = position[centre as usize];
            let run = &mut runs[position / COMBINED_AT_ONCE];
            match run.spans.last_mut() {
                Some((last, span)) if *last == number => span.end += 1,
                _ => run.spans.push((number, run.places.len()..run.places.len() + 1)),
            }
            run.places.push((position % COMBINED_AT_ONCE) as u32);
            run.coefficients.push(T::from_f64(coefficient));
        }
    }
    runs
}
