//! What descent moves. Feature j of group g has the scale
//!
//! ```text
//! sⱼ = unit(g) · exp(shared + relevance(g) + correction(j))
//! ```
//!
//! The units give every group the same share of the distance at the start. The three terms
//! have Gaussian priors, which hold them back on a table with few rows.

use std::ops::Range;

use mercer_data::input::{InputError, require};
use mercer_linalg::MatrixView;
use mercer_optim::descent::Stepper;

use super::likelihood::{Gradient, Variances};

/// The prior standard deviation of a relevance, and of `shared`.
const RELEVANCE: f64 = 1.0;
/// The logarithms of the variances, of a standardised target, and then `shared`. The bounds keep
/// the kernel matrix well enough conditioned, even where there is no noise.
const SIGNAL: usize = 0;
const NOISE: usize = 1;
const SHARED: usize = 2;
const BOUNDS: [(f64, f64); 3] = [(-7.0, 5.0), (-9.0, 2.0), (-6.0, 6.0)];

pub(super) struct Parameters {
    /// Those three, each group's relevance, and each feature's correction.
    values: Vec<f64>,
    /// For each value, 1 over its prior variance and the number of rows. An infinite one holds it at 0.
    penalties: Vec<f64>,
    group_of: Vec<usize>,
    units: Vec<f64>,
}

impl Parameters {
    pub(super) fn new(
        x: MatrixView<'_>,
        rows: &[usize],
        groups: &[Range<usize>],
        correction: f64,
    ) -> Result<Self, InputError> {
        let mut is_follower = vec![false; x.cols()];
        groups.iter().flat_map(|group| group.clone().skip(1)).for_each(|at| is_follower[at] = true);
        let (mut group_of, mut sizes) = (Vec::new(), Vec::new());
        for is_follower in is_follower {
            sizes.extend((!is_follower).then_some(0));
            group_of.push(sizes.len() - 1);
            *sizes.last_mut().expect("the first feature follows none") += 1;
        }
        let units = units(x, rows, &group_of, sizes.len())?;

        let penalty = |deviation: f64| (deviation * deviation * rows.len() as f64).recip();
        let mut penalties = vec![0.0, 0.0, penalty(RELEVANCE)];
        penalties.extend(sizes.iter().map(|_| penalty(RELEVANCE)));
        let of_feature = |&group: &usize| penalty(if sizes[group] > 1 { correction } else { 0.0 });
        penalties.extend(group_of.iter().map(of_feature));
        let mut values = vec![0.0; penalties.len()];
        (values[NOISE], values[SHARED]) = (0.2f64.ln(), -0.5);
        Ok(Self { values, penalties, group_of, units })
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn variances(&self) -> Variances {
        Variances { signal: self.values[SIGNAL].exp(), noise: self.values[NOISE].exp() }
    }

    pub(super) fn scales(&self) -> Vec<f64> {
        let scale = |(feature, &group): (usize, &usize)| {
            self.units[group]
                * self.terms(feature).map(|at| self.values[at]).iter().sum::<f64>().exp()
        };
        self.group_of.iter().enumerate().map(scale).collect()
    }

    /// The places of the values whose sum is a feature's log scale.
    fn terms(&self, feature: usize) -> [usize; 3] {
        [SHARED, BOUNDS.len() + self.group_of[feature], BOUNDS.len() + self.units.len() + feature]
    }

    /// One step, given the likelihood's gradient on a batch that uses these `features`.
    pub(super) fn descend(
        &mut self,
        adam: &mut Stepper<f64>,
        rate: f64,
        features: &[usize],
        likelihood: &Gradient,
    ) {
        let mut gradient = vec![0.0; self.len()];
        (gradient[SIGNAL], gradient[NOISE]) = (likelihood.signal, likelihood.noise);
        for (&feature, part) in features.iter().zip(&likelihood.scales) {
            self.terms(feature).into_iter().for_each(|at| gradient[at] += part);
        }
        for ((part, value), penalty) in gradient.iter_mut().zip(&self.values).zip(&self.penalties) {
            *part = if penalty.is_finite() { *part + penalty * value } else { 0.0 };
        }
        if gradient.iter().all(|part| part.is_finite()) {
            adam.step(rate, &mut self.values, &gradient).expect("it has their length");
        }
        for (value, (least, most)) in self.values.iter_mut().zip(BOUNDS) {
            *value = value.clamp(least, most);
        }
    }
}

/// Scales under which the mean of ‖x − z‖² is 1, and each group that differs adds alike to it. Unlike
/// the variance, the difference between rows that do differ does not magnify a rare dummy.
fn units(
    x: MatrixView<'_>,
    rows: &[usize],
    group_of: &[usize],
    groups: usize,
) -> Result<Vec<f64>, InputError> {
    let (mut squares, mut pairs) = (vec![0.0; groups], vec![0.0; groups]);
    let (mut differences, mut last_pair) = (vec![0.0; x.cols()], vec![usize::MAX; groups]);
    for (number, pair) in rows.windows(2).enumerate() {
        let (first, second) = (x.row(pair[0]), x.row(pair[1]));
        first.for_each(|at, value| differences[at] = value);
        second.for_each(|at, value| differences[at] -= value);
        let mut count = |at: usize, _| {
            let (difference, group) = (std::mem::take(&mut differences[at]), group_of[at]);
            let is_new = difference != 0.0 && last_pair[group] != number;
            squares[group] += difference * difference;
            pairs[group] += f64::from(is_new);
            last_pair[group] = if is_new { number } else { last_pair[group] };
        };
        first.for_each(&mut count);
        if x.is_sparse() {
            second.for_each(&mut count);
        }
    }
    let total: f64 = squares.iter().sum();
    require(total.is_finite(), "the features' spread", "small enough to square", total)?;
    let differing = pairs.iter().sum::<f64>() / (rows.len() - 1).max(1) as f64;
    let unit = |(squares, pairs): (&f64, f64)| (pairs / (squares * differing)).sqrt();
    Ok(squares
        .iter()
        .zip(pairs)
        .map(unit)
        .map(|it| if it.is_finite() { it } else { 0.0 })
        .collect())
}
