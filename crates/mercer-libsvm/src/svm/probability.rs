//! What `-b 1` means for each formulation, with LIBSVM's constants.

/// The number of `prob_density_marks`.
pub(super) const MARKS: usize = 10;
/// No pair is surer than this.
const LEAST: f64 = 1e-7;
/// Over the number of classes, the tolerance to which pairs are coupled.
const COUPLING: f64 = 0.005;
/// Errors past this many standard deviations do not count toward the Laplace scale.
const OUTLYING: f64 = 5.0;

/// Each class's probability, from the pairs' scores and sigmoids.
pub(super) fn of_classes(classes: usize, scores: &[f64], a: &[f64], b: &[f64]) -> Vec<f64> {
    let first_wins = |((score, a), b): ((&f64, &f64), &f64)| {
        let probability = 1.0 / (1.0 + (a * score + b).exp());
        // A slope of 0 meets an infinite rho in LIBSVM's models with a class of weight 0.
        if probability.is_nan() { LEAST } else { probability.clamp(LEAST, 1.0 - LEAST) }
    };
    let pairs: Vec<f64> = scores.iter().zip(a).zip(b).map(first_wins).collect();
    match pairs[..] {
        [] => vec![1.0],
        [first] => vec![first, 1.0 - first],
        _ => {
            let beats = |i, j| pairs[mercer_data::pair_number(classes, i, j)];
            mercer_svm::couple(classes, beats, COUPLING / classes as f64)
        }
    }
}

/// The first of the greatest.
pub(super) fn likeliest(probabilities: &[f64]) -> usize {
    let better =
        |best, class| if probabilities[class] > probabilities[best] { class } else { best };
    (0..probabilities.len()).fold(0, better)
}

/// Que and Lin's binning of one-class training scores: five bins of equal count on either side of
/// 0, and a mark in the middle of each. `None` where a side has too few scores to fill its bins.
pub(super) fn marks(mut scores: Vec<f64>) -> Option<Vec<f64>> {
    const BINS: usize = MARKS / 2;
    scores.sort_unstable_by(f64::total_cmp);
    let (below, above) = scores.split_at(scores.partition_point(|&score| score < 0.0));
    (below.len().min(above.len()) >= BINS).then(|| {
        let lower = (0..BINS).map(|bin| below[bin * below.len() / BINS]);
        let upper = (1..=BINS).map(|bin| above[bin * above.len() / BINS - 1]);
        let edges: Vec<f64> = lower.chain([0.0]).chain(upper).collect();
        edges.windows(2).map(|bin| (bin[0] + bin[1]) / 2.0).collect()
    })
}

/// The probability that a row with this one-class score is no outlier.
pub(super) fn of_normal(score: f64, marks: &[f64]) -> f64 {
    let passed = marks.iter().take_while(|&&mark| score >= mark).count();
    (passed as f64 / MARKS as f64).clamp(0.001, 0.999)
}

/// The mean size of the held-out errors, less the outlying ones.
pub(super) fn laplace_scale(predicted: &[f64], truth: &[f64]) -> f64 {
    let mean = |sizes: &[f64]| sizes.iter().sum::<f64>() / sizes.len() as f64;
    let mut sizes: Vec<f64> = predicted.iter().zip(truth).map(|(p, t)| (p - t).abs()).collect();
    let deviation = std::f64::consts::SQRT_2 * mean(&sizes);
    sizes.retain(|&size| size <= OUTLYING * deviation);
    mean(&sizes)
}
