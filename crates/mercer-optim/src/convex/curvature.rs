//! Looks for proof that a function is not convex: points a and b with
//!
//! ```text
//! f((a + b)/2) > (f(a) + f(b))/2
//! ```
//!
//! The Hessian only suggests where to look. The proof is in the values, so neither a wrong
//! derivative nor the noise of differences can make a convex function fail.

use mercer_linalg::cholesky::negative_direction;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::hessian::hessian;
use super::problem::{Problem, unit};
use crate::vectors::{add_scaled, dot, largest_of};

/// The share of its terms by which a function must rise above a chord.
const MARGIN: f64 = 1e-9;
const RANDOM_DIRECTIONS: usize = 4;

/// A function, and the ends of a chord that it rises above. An equality may also sag below it.
pub(super) type Witness = (usize, [Vec<f64>; 2]);

/// Searches around `x`, along each function's downward curvature there and in some random directions.
pub(super) fn witness(problem: &Problem<'_>, x: &[f64]) -> Option<Witness> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    (0..problem.functions.len()).filter(|&k| !problem.functions[k].is_affine()).find_map(|k| {
        let hessian = hessian(&*problem.functions[k], x).unwrap_or_default();
        let diagonal: Vec<f64> = hessian.iter().step_by(x.len() + 1).map(|h| h.abs()).collect();
        let line = Line { problem, k, x, diagonal: &diagonal };
        let near = [1e-1, 1e-3, 1e-6]
            .into_iter()
            .find_map(|slack| line.chords(&downward(&hessian, diagonal.len(), slack)?, -30).next());
        // Far from x, a formula may go on where it is not meant to, as 1/x does below 0.
        let is_meant = |end: &Vec<f64>| {
            let values = problem.at(end.clone()).values;
            problem.inequalities.clone().all(|other| other == k || values[other] <= 0.0)
        };
        let far = || {
            (0..RANDOM_DIRECTIONS).find_map(|_| {
                let direction: Vec<f64> =
                    x.iter().map(|&x| unit(x) * random.random_range(-1.0..1.0)).collect();
                line.chords(&direction, -6).find(|ends| ends.iter().all(is_meant))
            })
        };
        Some((k, near.or_else(far)?))
    })
}

struct Line<'a> {
    problem: &'a Problem<'a>,
    k: usize,
    x: &'a [f64],
    /// The sizes of the Hessian's diagonal, if it has one.
    diagonal: &'a [f64],
}

impl Line<'_> {
    /// The chords through x that f rises above, of lengths from 2^`finest` to 16 of x's units.
    fn chords(&self, direction: &[f64], finest: i32) -> impl Iterator<Item = [Vec<f64>; 2]> {
        let longest = largest_of(direction.iter().zip(self.x).map(|(d, &x)| d / unit(x)));
        let at = move |t: f64| {
            let mut x = self.x.to_vec();
            add_scaled(&mut x, t / longest, direction);
            x
        };
        let spans =
            (finest..=4).map(|power| 2f64.powi(power)).flat_map(|t| [[-t, t], [0.0, t], [-t, 0.0]]);
        spans.map(move |span| span.map(at)).filter(|ends| self.is_above_chord(ends))
    }

    fn is_above_chord(&self, [a, b]: &[Vec<f64>; 2]) -> bool {
        let middle: Vec<f64> = a.iter().zip(b).map(|(a, b)| 0.5 * (a + b)).collect();
        let (mut rise, mut terms) = (0.0, 0.0);
        for (x, share) in [(a, -0.5), (b, -0.5), (&middle, 1.0)] {
            let mut gradient = vec![0.0; x.len()];
            let value = self.problem.functions[self.k].evaluate(x, &mut gradient);
            rise += share * value;
            terms += value.abs() + gradient.iter().zip(x).map(|(g, x)| (g * x).abs()).sum::<f64>();
            terms += self.diagonal.iter().zip(x).map(|(h, x)| h * x * x).sum::<f64>();
        }
        let is_equality = self.problem.equalities().contains(&self.k);
        (if is_equality { rise.abs() } else { rise }) > MARGIN * terms
    }
}

/// A direction in which `hessian` curves down even with its diagonal raised by the share `slack`.
fn downward(hessian: &[f64], len: usize, slack: f64) -> Option<Vec<f64>> {
    let row = |i: usize| &hessian[i * len..][..len];
    let used: Vec<usize> = (0..len).filter(|&i| row(i).iter().any(|&entry| entry != 0.0)).collect();
    let entry = |i: usize, j: usize| {
        let (row, entry) = (row(used[i]), row(used[i])[used[j]]);
        let size = || if entry == 0.0 { dot(row, row).sqrt() } else { entry.abs() };
        if i == j { entry + slack * size() } else { entry }
    };
    let (found, mut direction) = (negative_direction(used.len(), entry)?, vec![0.0; len]);
    used.iter().zip(found).for_each(|(&j, d)| direction[j] = d);
    Some(direction)
}
