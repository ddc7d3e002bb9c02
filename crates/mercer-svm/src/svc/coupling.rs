//! From the probabilities within pairs to those of all the classes, by the second method of Wu, Lin
//! and Weng (2004). With rᵢⱼ = P(i | i or j):
//!
//! ```text
//! minimise ½pᵀQp = ½ Σᵢ Σⱼ﹥ᵢ (rⱼᵢpᵢ − rᵢⱼpⱼ)²    with Σp = 1
//! ```
//!
//! At the optimum every (Qp)ᵢ equals pᵀQp. Each step makes that so for one class, and rescales p.

use mercer_linalg::simd::dot;

/// The probability of each of `classes` classes. `beats(i, j)`, for i < j, is P(i | i or j), strictly
/// between 0 and 1. It stops once every (Qp)ᵢ is within `tolerance` of pᵀQp, or after 100 sweeps or
/// one for each class, whichever is more.
pub fn couple(classes: usize, beats: impl Fn(usize, usize) -> f64, tolerance: f64) -> Vec<f64> {
    if classes < 2 {
        return vec![1.0; classes];
    }
    let mut q = vec![0.0; classes * classes];
    for (i, j) in mercer_data::class_pairs(classes) {
        let wins = beats(i, j);
        let loses = 1.0 - wins;
        q[i * classes + i] += loses * loses;
        q[j * classes + j] += wins * wins;
        (q[i * classes + j], q[j * classes + i]) = (-wins * loses, -wins * loses);
    }
    minimise(&q, classes, tolerance)
}

fn minimise(q: &[f64], classes: usize, tolerance: f64) -> Vec<f64> {
    let mut p = vec![1.0 / classes as f64; classes];
    for _ in 0..classes.max(100) {
        let mut qp: Vec<f64> = q.chunks(classes).map(|row| dot(row, &p)).collect();
        let mut level = dot(&p, &qp);
        if qp.iter().all(|entry| (entry - level).abs() < tolerance) {
            break;
        }
        for (class, row) in q.chunks(classes).enumerate() {
            let step = (level - qp[class]) / row[class];
            let shrink = 1.0 / (1.0 + step);
            level = (level + step * (step * row[class] + 2.0 * qp[class])) * shrink * shrink;
            p[class] += step;
            for ((p, qp), q) in p.iter_mut().zip(&mut qp).zip(row) {
                (*p, *qp) = (*p * shrink, (*qp + step * q) * shrink);
            }
        }
    }
    p
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_that_come_from_one_distribution_give_it_back() {
        let truth = [0.05, 0.6, 0.001, 0.349];
        let found = couple(4, |i, j| truth[i] / (truth[i] + truth[j]), 1e-12);
        assert!(found.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 1e-9));
    }
}
