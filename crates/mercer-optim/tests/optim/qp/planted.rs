//! Small problems of whole numbers, built backwards from an optimum, so that its value is known
//! exactly. Most have flat directions, along which only a distant bound holds x, or none.

use super::exact::Exact;
use super::known::{INFINITY, Known, below, gram, identity};
use crate::random::{Random, dot};

/// A whole number from −`most` to `most`.
fn whole(random: &mut Random, most: usize) -> f64 {
    below(random, 2 * most + 1) as f64 - most as f64
}

impl Known {
    /// P is singular or 0 more often than not. Rows repeat, and bounds are of every kind.
    pub(super) fn planted(seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let (variables, rows) = (1 + below(random, 12), below(random, 3) * below(random, 7));
        let density = [0.3, 0.6, 1.0][below(random, 3)];
        let sparse = |random: &mut Random| -> Vec<f64> {
            let entry = |_| if random.number().abs() < density { whole(random, 4) } else { 0.0 };
            (0..variables).map(entry).collect()
        };
        let rank = below(random, 4).min(1) * below(random, variables + 1);
        let roots: Vec<_> = (0..rank).map(|_| sparse(random)).collect();
        let (p, mut lines) = (gram(&roots, variables), identity(variables));
        for _ in 0..rows {
            let (earlier, factor) = (below(random, lines.len()), whole(random, 2));
            let repeated = lines[earlier].iter().map(|entry| factor * entry).collect();
            lines.push(if below(random, 4) == 0 { repeated } else { sparse(random) });
        }
        let x: Vec<_> = (0..variables).map(|_| whole(random, 5)).collect();
        let mut q: Vec<_> = p.iter().map(|row| -dot(row, &x)).collect();
        let kinds = 2 + below(random, 9);
        let bounds = lines.iter().map(|line| {
            let (value, size) = (dot(line, &x), 1.0 + below(random, 4) as f64);
            let room = [1.0, 3.0, 10.0, 1000.0][below(random, 4)];
            let (lower, upper, multiplier) = match below(random, kinds) {
                0 => (-INFINITY, INFINITY, 0.0),
                1 => (value - room, INFINITY, 0.0),
                2 => (value, INFINITY, -size),
                3 => (-INFINITY, value + room, 0.0),
                4 => (-INFINITY, value, size),
                5 => (value, INFINITY, 0.0),
                6 => (value, value, whole(random, 4)),
                7 => (value - room, value, size),
                8 => (value - room, value + 2.0, 0.0),
                _ => (value - room, value, 0.0),
            };
            q.iter_mut().zip(line).for_each(|(q, entry)| *q -= entry * multiplier);
            (lower, upper)
        });
        let bounds = bounds.collect();
        Self { p, q, lines, bounds, x }
    }

    /// Adds a slight slope all the way to a far bound: along a new variable, or `with_first` too.
    pub(super) fn with_slight_slope(mut self, seed: u64, with_first: bool) -> Self {
        let (size, random) = (self.x.len(), &mut Random::new(!seed));
        let far = 10_f64.powi(6 + below(random, 10) as i32);
        let slope = 0.5_f64.powi(below(random, if with_first { 30 } else { 40 }) as i32);
        if with_first {
            // Its bounds become a row, which the new variable will undo as well.
            self.lines.push(self.lines[0].clone());
            self.bounds.push(self.bounds[0]);
            (self.bounds[0].0, self.x[0]) = (-INFINITY, self.x[0] + far);
        }
        let mut known =
            if with_first { self.opened(slope) } else { self.with_variable(0.0, -slope) };
        (known.bounds[size].1, known.x[size]) = (far, far);
        known
    }

    /// The same problem in units that are powers of two, which round nothing.
    pub(super) fn in_binary_units(self, seed: u64) -> Self {
        let random = &mut Random::new(!seed);
        let most = [0, 0, 3, 7][below(random, 4)];
        let units: Vec<_> = self.lines.iter().map(|_| whole(random, most).exp2()).collect();
        let scale = [0.0, 0.0, 0.0, -30.0, -10.0, 10.0_f64][below(random, 6)].exp2();
        let mut known = self.in_units(&units);
        known.p.iter_mut().flatten().chain(&mut known.q).for_each(|entry| *entry *= scale);
        known
    }

    /// Writes "no limit" as a power of ten from 10⁶ to 10¹⁵: for all or for some, and alike or not.
    pub(super) fn with_far_bounds(mut self, seed: u64) -> Self {
        let random = &mut Random::new(seed.rotate_left(32));
        let far = |random: &mut Random| 10_f64.powi(6 + below(random, 10) as i32);
        let (common, style) = (far(random), below(random, 4));
        let open = self.bounds.iter_mut().flat_map(|(lower, upper)| [lower, upper]);
        for bound in open.filter(|bound| bound.is_infinite()) {
            *bound = bound.signum()
                * match style {
                    0 => far(random),
                    1 if random.number() > 0.0 => INFINITY,
                    _ => common,
                };
        }
        self
    }

    pub(super) fn exact_objective(&self, x: &[f64]) -> f64 {
        let add_row = |sum: Exact, (row, entry): (&Vec<f64>, &f64)| {
            sum.plus_product(&Exact::dot(row, x), 0.5 * entry)
        };
        self.p.iter().zip(x).fold(Exact::dot(&self.q, x), add_row).rounded()
    }

    /// The worst violation, as a share of its bound or of 1.
    pub(super) fn exact_violation(&self, x: &[f64]) -> f64 {
        let sides = self.lines.iter().zip(&self.bounds).flat_map(|(line, &(lower, upper))| {
            [(-1.0, lower), (1.0, upper)].map(|(sign, bound)| (line, sign, bound))
        });
        let each = sides.filter(|(.., bound)| bound.is_finite()).map(|(line, sign, bound)| {
            sign * Exact::dot(line, x).plus(-bound).rounded() / bound.abs().max(1.0)
        });
        each.fold(0.0, f64::max)
    }
}
