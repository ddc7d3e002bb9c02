//! The L1 penalty on data that is tall enough to be solved by rows, and too wide for a Hessian.

use mercer_linear::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const ROWS: usize = 100_000;
const COLUMNS: usize = 6_000;

/// Rows of three ones: a common column, a near copy of it, and one by Zipf's law.
fn rows_and_labels(classes: usize) -> (Vec<[usize; 3]>, Vec<usize>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut draw = |_| {
        let common = random.random_range(0..10);
        let copy = if random.random_bool(0.97) { common } else { random.random_range(0..10) };
        let word = ((COLUMNS - 20) as f64).powf(random.random()) as usize;
        let cause = [common, word, random.random_range(0..classes)][random.random_range(0..3)];
        ([common, 10 + copy, 20 + word], cause % classes)
    };
    (0..ROWS).map(&mut draw).unzip()
}

#[test]
fn a_tall_fit_meets_the_optimality_conditions() {
    // The small C leaves few columns in play, so that coordinate descent takes over.
    for (loss, classes, c, intercept) in [
        (Loss::SquaredHinge, 2, 1.0, Intercept::None),
        (Loss::Logistic, 2, 0.01, Intercept::Free),
        (Loss::Logistic, 3, 0.1, Intercept::None),
    ] {
        let (rows, labels) = rows_and_labels(classes);
        let starts = (0..=ROWS).map(|row| 3 * row).collect();
        let columns = rows.iter().flatten().map(|&column| column as u32).collect();
        let x = Matrix::sparse(starts, columns, vec![1.0; 3 * ROWS], COLUMNS).unwrap();
        let settings = Classifier::new(loss).penalty(Penalty::L1).intercept(intercept).c(c);
        let fit = settings.tolerance(1e-6).fit(&x, &labels).unwrap();
        assert_eq!(fit.report.status, Status::Optimal, "{loss:?}");

        // The last function stands for the last class.
        let (functions, mut correlations) = (fit.model.functions(), vec![0.0; COLUMNS]);
        let last = functions.count() - 1;
        let weight = |column| functions.weights_at(column).map_or(0.0, |weights| weights[last]);
        for (row, &label) in rows.iter().zip(&labels) {
            let y = if label == classes - 1 { 1.0 } else { -1.0 };
            let margin = y * (row.map(weight).iter().sum::<f64>() + functions.biases()[last]);
            let derivative = match loss {
                Loss::Logistic => 1.0 / (1.0 + margin.exp()),
                _ => 2.0 * (1.0 - margin).max(0.0),
            };
            row.iter().for_each(|&column| correlations[column] += c * y * derivative);
        }
        for (column, correlation) in correlations.into_iter().enumerate() {
            let weight = weight(column);
            let excess = if weight == 0.0 {
                correlation.abs() - 1.0
            } else {
                (correlation - weight.signum()).abs()
            };
            assert!(excess < 0.01, "{loss:?}, column {column}: {weight} has {correlation}");
        }
    }
}
