//! Newton's method on Crammer and Singer's primal, by the [method of multipliers](super::super::smoothing).
//!
//! A row's loss is the largest s·t − c·t_y over the shares s of its cost c, where t holds its
//! loss-augmented scores. Less ‖s − centre‖²/2σ it is smooth, and the best s is the projection of
//! centre + σt on the simplex. With A the classes that get a share, the row adds
//! σ·(I − 11ᵀ/|A|) ⊗ xxᵀ to the Hessian, over A.

use mercer_linalg::cholesky::{Cholesky, start_of};
use mercer_monitor::{Monitor, Status};

use super::{CrammerSinger, Point, project};
use crate::design::{add, dot};
use crate::solver::line_search;
use crate::solver::run::{Plateau, Run, sweep_work};
use crate::solver::smoothing::{NARROWEST, NARROWING};

/// The largest Hessian, whose factorisation takes a tenth of a second or so.
const MAX_WEIGHTS: usize = 1500;
/// About how many steps a solution takes.
const STEPS: usize = 100;
/// Rows between two polls of the monitor.
const ROWS_PER_POLL: usize = 256;

/// What a solution costs, in sweeps of the dual method, unless the Hessian is too large.
pub(super) fn cost_in_sweeps(problem: &CrammerSinger, memory: usize) -> Option<usize> {
    let (x, classes) = (&problem.design.rows, problem.classes);
    let order = x.width().checked_mul(classes).filter(|&order| order <= MAX_WEIGHTS)?;
    // Factorising is vectorised, and does several operations in the time of one of a sweep's.
    let factorising = order.pow(3) / 48 / (classes * sweep_work(x)).max(1);
    let passes = 4 + x.width() / 16;
    (2 * start_of(order) * size_of::<f64>() <= memory).then_some(STEPS * (passes + factorising))
}

/// Goes on from `point`, whose multipliers are the first centre.
pub(super) fn solve(
    problem: &CrammerSinger,
    point: &mut Point,
    best: &mut Point,
    run: &mut Run,
) -> Status {
    let mut loss = Smoothed { problem, centre: point.beta.clone(), band: 1.0 };
    let mut plateau = Plateau::new();
    loop {
        let scores = loss.scores(&point.weights);
        point.beta = loss.multipliers(&scores);
        if let Err(status) = problem.measure(point, best, run.monitor) {
            return status;
        }
        let mut descent = loss.negative_gradient(&point.weights, &point.beta);
        let drift = dot(&descent, &descent) / 2.0;
        let certificate = point.certificate.widened(drift);
        if let Some(status) = run.check(certificate).or_else(|| plateau.check(certificate)) {
            return status;
        }

        if drift <= point.certificate.duality_gap {
            loss.centre.copy_from_slice(&point.beta);
            loss.band = NARROWEST.max(NARROWING * loss.band);
            descent = loss.negative_gradient(&point.weights, &loss.multipliers(&scores));
        }
        let ridge = vec![1.0; descent.len()];
        let factorise = |it| Cholesky::with_ridge(it, &ridge, || run.monitor.poll());
        let direction = match loss.hessian(&scores, run.monitor).and_then(factorise) {
            Ok(factor) => factor.solve(&descent),
            Err(status) => return status,
        };
        let step = loss.search(&point.weights, &scores, &direction, dot(&descent, &direction));
        if !step.is_finite() {
            return Status::PrecisionLimit;
        }
        add(step, &direction, &mut point.weights);
        if let Err(status) = run.end_step() {
            return status;
        }
    }
}

struct Smoothed<'a> {
    problem: &'a CrammerSinger<'a>,
    /// As multipliers.
    centre: Vec<f64>,
    /// A row's σ is its cost over this.
    band: f64,
}

impl Smoothed<'_> {
    /// Each class's score, one row after another.
    fn scores(&self, weights: &[f64]) -> Vec<f64> {
        let CrammerSinger { design, classes, rows } = self.problem;
        let mut scores = vec![0.0; rows.len() * classes];
        for (row, scores) in scores.chunks_mut(*classes).enumerate() {
            design.rows.get(row).add_product_to(weights, scores);
        }
        scores
    }

    /// Replaces a row's `scores` by the shares of its cost.
    fn share_out(&self, row: usize, scores: &mut [f64]) {
        let ((class, cost), centre) = (self.problem.rows[row], &self.centre[row * scores.len()..]);
        let (sigma, own) = (cost / self.band, scores[class]);
        for (at, (score, beta)) in scores.iter_mut().zip(centre).enumerate() {
            *score = if at == class { cost - beta } else { sigma * (1.0 + *score - own) - beta };
        }
        project(scores, cost);
    }

    fn multipliers(&self, scores: &[f64]) -> Vec<f64> {
        let mut all = scores.to_vec();
        for (row, beta) in all.chunks_mut(self.problem.classes).enumerate() {
            let (class, cost) = self.problem.rows[row];
            self.share_out(row, beta);
            beta[class] = 0.0;
            beta.iter_mut().for_each(|share| *share = -*share);
            beta[class] = cost.min(-beta.iter().sum::<f64>());
        }
        all
    }

    /// Xᵀβ − w.
    fn negative_gradient(&self, weights: &[f64], beta: &[f64]) -> Vec<f64> {
        let mut descent: Vec<f64> = weights.iter().map(|weight| -weight).collect();
        for (row, beta) in beta.chunks(self.problem.classes).enumerate() {
            self.problem.design.rows.get(row).add_outer_to(beta, &mut descent);
        }
        descent
    }

    /// The loss's part of the Hessian, as a packed lower triangle. Each pair of classes in A adds
    /// σ/|A|·xxᵀ to its two diagonal blocks, and takes as much from the blocks between them.
    fn hessian(&self, scores: &[f64], monitor: &Monitor<'_>) -> Result<Vec<f64>, Status> {
        let (x, classes) = (&self.problem.design.rows, self.problem.classes);
        let (mut shares, mut active) = (vec![0.0; classes], Vec::new());
        // By the later class of a pair, and then the earlier.
        let mut pairs = vec![vec![0.0; start_of(x.width())]; start_of(classes - 1)];
        for (row, scores) in scores.chunks(classes).enumerate() {
            if row % ROWS_PER_POLL == 0 {
                monitor.poll()?;
            }
            shares.copy_from_slice(scores);
            self.share_out(row, &mut shares);
            active.clear();
            active.extend((0..classes).filter(|&class| shares[class] > 0.0));
            let factor = self.problem.rows[row].1 / self.band / active.len() as f64;
            for (place, &later) in active.iter().enumerate() {
                for &earlier in &active[..place] {
                    x.get(row).add_square_to(factor, &mut pairs[start_of(later - 1) + earlier]);
                }
            }
        }
        let mut hessian = vec![0.0; start_of(x.width() * classes)];
        let all_pairs =
            (0..classes).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
        for ((later, earlier), block) in all_pairs.zip(&pairs) {
            let cells = (0..x.width()).flat_map(|i| (0..=i).map(move |j| (i, j)));
            for ((i, j), &value) in cells.zip(block) {
                let at = |a: usize, b: usize| start_of(i * classes + a) + j * classes + b;
                hessian[at(later, later)] += value;
                hessian[at(earlier, earlier)] += value;
                hessian[at(later, earlier)] -= value;
                if j < i {
                    hessian[at(earlier, later)] -= value;
                }
            }
        }
        Ok(hessian)
    }

    /// How far to go along `direction`, where the objective falls at the rate `decrease`.
    fn search(&self, weights: &[f64], scores: &[f64], direction: &[f64], decrease: f64) -> f64 {
        let (classes, moves) = (self.problem.classes, self.scores(direction));
        let (along, length) = (dot(direction, weights), dot(direction, direction));
        line_search::search(decrease, 1.0, |step| {
            let (mut derivative, mut curvature) = (along + step * length, length);
            let mut shares = Vec::new();
            let rows = scores.chunks(classes).zip(moves.chunks(classes));
            for (row, (scores, moves)) in rows.enumerate() {
                let (class, cost) = self.problem.rows[row];
                shares.clear();
                shares.extend(scores.iter().zip(moves).map(|(score, rate)| score + step * rate));
                self.share_out(row, &mut shares);
                let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
                for (share, rate) in shares.iter().zip(moves).filter(|(share, _)| **share > 0.0) {
                    let rate = rate - moves[class];
                    derivative += share * rate;
                    (count, sum, squares) = (count + 1.0, sum + rate, squares + rate * rate);
                }
                curvature += cost / self.band * (squares - sum * sum / count);
            }
            [derivative, curvature]
        })
    }
}
