//! What `-b 1` means for each formulation, with LIBSVM's constants.

/// The number of `prob_density_marks`.
pub(crate) const MARKS: usize = 10;
/// No pair is surer than this.
const MIN_PROBABILITY: f64 = 1e-7;
/// Over the number of classes, the tolerance to which pairs are coupled.
const COUPLING: f64 = 0.005;

/// Each class's probability, from the pairs' scores and sigmoids.
pub(super) fn of_classes(classes: usize, scores: &[f64], a: &[f64], b: &[f64]) -> Vec<f64> {
    let first_wins = |((score, a), b): ((&f64, &f64), &f64)| {
        // `max` also takes up the NaN where a slope of 0 meets an infinite rho, as in LIBSVM's models
        // with a class of weight 0.
        let probability = (1.0 / (1.0 + (a * score + b).exp())).max(MIN_PROBABILITY);
        probability.min(1.0 - MIN_PROBABILITY)
    };
    let pairs: Vec<f64> = scores.iter().zip(a).zip(b).map(first_wins).collect();
    if let [first] = pairs[..] {
        return vec![first, 1.0 - first];
    }
    let beats = |i, j| pairs[mercer_data::pair_number(classes, i, j)];
    mercer_svm::couple(classes, beats, COUPLING / classes as f64)
}

/// The probability that a row with this one-class score is no outlier.
pub(super) fn of_normal(score: f64, marks: &[f64]) -> f64 {
    let passed = marks.iter().take_while(|&&mark| score >= mark).count();
    (passed as f64 / MARKS as f64).clamp(0.001, 0.999)
}
