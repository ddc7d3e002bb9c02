//! Generated problems of any size and width, whose classes overlap as real ones do.
//!
//! Points are unit Gaussians in a few hidden dimensions, around centres on a ring. Each class has
//! two opposite centres, so no plane separates the classes. A random linear map, which roughly
//! keeps distances, and a little noise then spread the points over the features.

use std::f64::consts::PI;

use mercer_linalg::Matrix;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use crate::rows::{Rows, Split};

const HIDDEN: usize = 8;
/// Between neighbouring centres. At best 2.4% of the points then fall on the wrong side.
const SPACING: f64 = 4.5;
const NOISE: f64 = 0.5;
/// About 1 over the sum of the features' variances, with two classes.
pub(super) const GAMMA: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub(super) rows: usize,
    pub(super) features: usize,
    pub(super) classes: usize,
}

impl Ring {
    pub(super) fn split(self, test_rows: usize) -> Split {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let spread = (self.features as f64).sqrt().recip();
        let map: Vec<[f64; HIDDEN]> =
            (0..self.features).map(|_| gaussian(&mut random).map(|z| z * spread)).collect();
        let radius = SPACING / 2.0 / (PI / (2 * self.classes) as f64).sin();

        let mut draw = |rows: usize| {
            let mut values = Vec::with_capacity(rows * self.features);
            let mut y = Vec::with_capacity(rows);
            for _ in 0..rows {
                let centre = random.random_range(0..2 * self.classes);
                let (sin, cos) = (PI * centre as f64 / self.classes as f64).sin_cos();
                let mut point = gaussian(&mut random);
                point[0] += radius * cos;
                point[1] += radius * sin;
                values.extend(map.iter().map(|weights| {
                    let signal: f64 = weights.iter().zip(point).map(|(w, z)| w * z).sum();
                    (signal + NOISE * spread * random.sample::<f64, _>(StandardNormal)) as f32
                }));
                y.push((centre % self.classes) as f64);
            }
            Rows { x: Matrix::dense(values, rows, self.features).expect("every row is full"), y }
        };
        // The test rows come first, so that they are the same at every size.
        Split { test: draw(test_rows), train: draw(self.rows) }
    }
}

fn gaussian(random: &mut Xoshiro256PlusPlus) -> [f64; HIDDEN] {
    std::array::from_fn(|_| random.sample(StandardNormal))
}
