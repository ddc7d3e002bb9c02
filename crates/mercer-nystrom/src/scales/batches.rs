//! Mini-batches for the marginal likelihood.
//!
//! Random rows lie far apart, and show only how the target varies over long distances. A model of many
//! rows also resolves short ones, so a batch is the nearest neighbours of a random row.

use mercer_data::input::InputError;
use mercer_linalg::MatrixView;
use mercer_linalg::simd::{dot, vectorized};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// A few rows, dense over the features that they use.
#[derive(Clone)]
pub(super) struct Batch {
    pub(super) features: Vec<usize>,
    /// Row after row: scaled, and less the first row, so that sums of squares do not cancel.
    pub(super) x: Vec<f64>,
    /// Row after row, standardised.
    pub(super) targets: Vec<f64>,
    /// Over the mean weight.
    pub(super) weights: Vec<f64>,
}

pub(super) struct Batches<'a> {
    x: MatrixView<'a>,
    targets: &'a [f64],
    weights: &'a [f64],
    rows: Vec<usize>,
    means: Vec<f64>,
    /// One for all targets, so that a rare class's is not magnified.
    deviation: f64,
    mean_weight: f64,
    random: Xoshiro256PlusPlus,
}

impl<'a> Batches<'a> {
    /// `rows` are those of positive weight.
    pub(super) fn new(
        x: MatrixView<'a>,
        targets: &'a [f64],
        weights: &'a [f64],
        mut rows: Vec<usize>,
        seed: u64,
    ) -> Result<Self, InputError> {
        if targets.is_empty() || !targets.len().is_multiple_of(x.rows()) {
            return Err(InputError::Count {
                what: "targets",
                rows: x.rows(),
                found: targets.len(),
            });
        }
        let outputs = targets.len() / x.rows();
        let of_row = |row: usize| &targets[row * outputs..][..outputs];
        if let Some(&row) = rows.iter().find(|&&row| !of_row(row).iter().all(|y| y.is_finite())) {
            return Err(InputError::Target { row });
        }
        let mean_weight: f64 = rows.iter().map(|&row| weights[row] / rows.len() as f64).sum();
        let share = |row: usize| weights[row] / mean_weight / rows.len() as f64;
        // Measured from the first row, the mean of a constant is exact.
        let mut means = of_row(rows[0]).to_vec();
        for (output, mean) in means.iter_mut().enumerate() {
            *mean +=
                rows.iter().map(|&row| share(row) * (of_row(row)[output] - *mean)).sum::<f64>();
        }
        let squares = |row| of_row(row).iter().zip(&means).map(|(y, mean)| (y - mean).powi(2));
        let variance: f64 = rows.iter().map(|&row| share(row) * squares(row).sum::<f64>()).sum();
        let deviation = Some((variance / outputs as f64).sqrt()).filter(|it| it.is_normal());
        let deviation = deviation.unwrap_or(f64::INFINITY);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        rows.shuffle(&mut random);
        Ok(Self { x, targets, weights, rows, means, deviation, mean_weight, random })
    }

    /// In a random order.
    pub(super) fn rows(&self) -> &[usize] {
        &self.rows
    }

    pub(super) fn mean_weight(&self) -> f64 {
        self.mean_weight
    }

    /// The `size` rows nearest to a random one, among `pool_size` random rows or else just `size`.
    pub(super) fn draw(&mut self, size: usize, pool_size: usize, scales: &[f64]) -> Batch {
        let mut rows = self.rows.partial_shuffle(&mut self.random, pool_size.max(size)).0.to_vec();
        if rows.len() > size {
            let mut pool: Vec<_> = self.distances(&rows, scales).into_iter().zip(rows).collect();
            pool.select_nth_unstable_by(size, |a, b| a.0.total_cmp(&b.0));
            rows = pool[..size].iter().map(|&(_, row)| row).collect();
        }
        self.gather(&rows, scales)
    }

    /// The squared distance of each of `rows` from the first, less a constant.
    fn distances(&self, rows: &[usize], scales: &[f64]) -> Vec<f64> {
        let (mut centre, mut scaled) = (vec![0.0; scales.len()], vec![0.0; scales.len()]);
        self.x.row(rows[0]).for_each(|feature, value| centre[feature] = value);
        let mut distances = vec![0.0; rows.len()];
        vectorized(
            #[inline(always)]
            || {
                for (distance, &row) in distances.iter_mut().zip(rows) {
                    if self.x.is_sparse() {
                        self.x.row(row).for_each(|at, x| {
                            *distance += (scales[at] * x) * (scales[at] * (x - 2.0 * centre[at]));
                        });
                    } else {
                        self.x.row(row).write_centred(&centre, &mut scaled);
                        scaled.iter_mut().zip(scales).for_each(|(x, scale)| *x *= scale);
                        *distance = dot(&scaled, &scaled);
                    }
                }
            },
        );
        distances
    }

    fn gather(&self, rows: &[usize], scales: &[f64]) -> Batch {
        let mut is_used = vec![false; scales.len()];
        rows.iter().for_each(|&row| self.x.row(row).for_each(|at, x| is_used[at] |= x != 0.0));
        let features: Vec<usize> = (0..scales.len()).filter(|&at| is_used[at]).collect();
        let first = self.x.row(rows[0]);
        let origin: Vec<f64> = features.iter().map(|&at| first.get(at)).collect();

        let (mut x, mut whole) = (Vec::new(), vec![0.0; scales.len()]);
        let mut targets = Vec::new();
        for &row in rows {
            self.x.row(row).for_each(|at, value| whole[at] = value);
            let scaled = |(&at, origin)| scales[at] * (std::mem::take(&mut whole[at]) - origin);
            x.extend(features.iter().zip(&origin).map(scaled));
            let own = self.targets[row * self.means.len()..].iter().zip(&self.means);
            targets.extend(own.map(|(y, mean)| (y - mean) / self.deviation));
        }
        let weights = rows.iter().map(|&row| self.weights[row] / self.mean_weight).collect();
        Batch { features, x, targets, weights }
    }
}
