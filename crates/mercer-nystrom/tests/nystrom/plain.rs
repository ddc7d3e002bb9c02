//! Seeded data, and the problem solved as a textbook would.

use mercer_nystrom::{Kernel, MatrixView};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) type Table = Vec<Vec<f64>>;

/// Rows, noisy targets and sample weights.
pub(crate) fn data(rows: usize) -> (Vec<[f64; 3]>, Vec<f64>, Vec<f64>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut draw = || random.random_range(-1.0..1.0);
    let x: Vec<[f64; 3]> = (0..rows).map(|_| [draw(), draw(), draw()]).collect();
    let y = x.iter().map(|x| 5.0 + (3.0 * x[0]).sin() + x[1] * x[2] + 0.5 * draw()).collect();
    (x, y, (0..rows).map(|_| 1.2 + draw()).collect())
}

pub(crate) fn classes_of(y: &[f64], classes: usize) -> Vec<usize> {
    y.iter().map(|&y| [5.3, 4.5][..classes - 1].iter().filter(|&&cut| y > cut).count()).collect()
}

pub(crate) fn kernel_table(kernel: &impl Kernel, x: MatrixView<'_>, z: MatrixView<'_>) -> Table {
    let row = |i| (0..z.rows()).map(|j| kernel.value(x.row(i), z.row(j))).collect();
    (0..x.rows()).map(row).collect()
}

pub(crate) fn dot(x: &[f64], z: &[f64]) -> f64 {
    x.iter().zip(z).map(|(x, z)| x * z).sum()
}

pub(crate) fn assert_near(found: &[f64], wanted: &[f64], within: f64) {
    assert_eq!(found.len(), wanted.len());
    for (found, wanted) in found.iter().zip(wanted) {
        assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
    }
}

/// Gauss and Jordan's elimination, for a positive definite matrix.
pub(crate) fn solve(mut matrix: Table, mut rhs: Vec<f64>) -> Vec<f64> {
    for pivot in 0..rhs.len() {
        let own = matrix[pivot].clone();
        for row in (0..rhs.len()).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / own[pivot];
            matrix[row].iter_mut().zip(&own).for_each(|(entry, own)| *entry -= factor * own);
            rhs[row] -= factor * rhs[pivot];
        }
    }
    (0..rhs.len()).map(|at| rhs[at] / matrix[at][at]).collect()
}

/// A row's loss at some scores, its gradient and its Hessian.
pub(crate) type Terms = (f64, Vec<f64>, Table);

pub(crate) fn cross_entropy(scores: &[f64], class: usize) -> Terms {
    let logits = if let [score] = scores { vec![0.0, *score] } else { scores.to_vec() };
    let total: f64 = logits.iter().map(|logit| logit.exp()).sum();
    let (p, own) =
        (|at: usize| logits[at].exp() / total, logits.len() - scores.len()..logits.len());
    let gradient = own.clone().map(|at| p(at) - f64::from(at == class)).collect();
    let row = |a| own.clone().map(|b| p(a) * (f64::from(a == b) - p(b))).collect();
    (-p(class).ln(), gradient, own.clone().map(row).collect())
}

pub(crate) struct Plain<'a> {
    pub(crate) k_nm: Table,
    pub(crate) k_mm: Table,
    pub(crate) lambda: f64,
    pub(crate) weights: &'a [f64],
    pub(crate) intercepts: &'a [f64],
    pub(crate) loss: &'a dyn Fn(&[f64], usize) -> Terms,
}

impl Plain<'_> {
    /// The objective, its gradient and its Hessian, at each output's α in turn.
    pub(crate) fn at(&self, alpha: &[f64]) -> Terms {
        let (m, size) = (self.k_mm.len(), alpha.len());
        let (mut value, mut gradient, mut hessian) =
            (0.0, vec![0.0; size], vec![vec![0.0; size]; size]);
        for (row, (k, weight)) in self.k_nm.iter().zip(self.weights).enumerate() {
            let scores = alpha.chunks(m).zip(self.intercepts).map(|(alpha, b)| dot(k, alpha) + b);
            let (loss, first, second) = (self.loss)(&Vec::from_iter(scores), row);
            value += weight * loss;
            for a in 0..size {
                gradient[a] += weight * first[a / m] * k[a % m];
                for (b, entry) in hessian[a].iter_mut().enumerate() {
                    *entry += weight * second[a / m][b / m] * k[a % m] * k[b % m];
                }
            }
        }
        for a in 0..size {
            let (first, k) = (a / m * m, &self.k_mm[a % m]);
            value += 0.5 * self.lambda * alpha[a] * dot(k, &alpha[first..]);
            gradient[a] += self.lambda * dot(k, &alpha[first..]);
            hessian[a][first..].iter_mut().zip(k).for_each(|(entry, k)| *entry += self.lambda * k);
        }
        (value, gradient, hessian)
    }

    /// The least objective, by full steps of Newton's.
    pub(crate) fn optimum(&self) -> f64 {
        let mut alpha = vec![0.0; self.k_mm.len() * self.intercepts.len()];
        for _ in 0..12 {
            let (_, gradient, hessian) = self.at(&alpha);
            alpha.iter_mut().zip(solve(hessian, gradient)).for_each(|(alpha, step)| *alpha -= step);
        }
        self.at(&alpha).0
    }
}
