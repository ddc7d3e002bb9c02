use mercer_data::Folds;
use mercer_svm::{Error, Rbf, StandardKernel, Status, Svc};
use proptest::prelude::*;

use crate::data::{Data, assert_close};
use crate::limits::steps;
use crate::properties::{config, convex_kernel, cost, make, recipe, reload};

proptest! {
    #![proptest_config(config())]

    /// At Platt's optimum the errors sum to 0, alone and weighted by the scores.
    #[test]
    fn the_curve_is_fitted_to_the_scores_of_five_separate_fits((seed, rows, shape, _) in recipe(), kernel in convex_kernel(), c in cost(), copies in 1..4usize) {
        // Equal rows share a variable in the solver, though they fall into different folds.
        let (data, distinct) = (make((seed, rows, shape, 2)), 2 * rows.div_ceil(2 * copies));
        let data = data.select(&(0..data.rows.len()).map(|row| row % distinct).collect::<Vec<_>>());
        let (x, count, svc) = (data.dense(), data.rows.len(), Svc::new(kernel).c(c).tolerance(1e-6));
        let model = svc.clone().probability(true).seed(seed).fit(&x, &data.labels).unwrap().model;
        let curve = model.pairs().next().unwrap().calibration().unwrap();
        let sizes = [count - count / 2, count / 2].map(|size| size as f64);
        let targets = [1.0 / (sizes[0] + 2.0), (sizes[1] + 1.0) / (sizes[1] + 2.0)];
        let (mut error, mut tilt) = (0.0, 0.0);
        for fold in (Folds { count: 5, seed }).split((0..count).collect(), |row| data.labels[row]) {
            let weights: Vec<f64> = (0..count).map(|row| f64::from(!fold.contains(&row))).collect();
            let scores = svc.fit_weighted(&x, &data.labels, &weights).unwrap().model.scores(&x).unwrap();
            for row in fold {
                let miss = (curve.probability(scores[row]) - targets[data.labels[row] as usize]) / count as f64;
                (error, tilt) = (error + miss, tilt + miss * scores[row]);
            }
        }
        let (is_at_floor, room) = (curve.slope <= 1.0 / (count as f64).sqrt(), 1e-4 * curve.slope.max(1.0));
        prop_assert!(error.abs() < room && (tilt.abs() < room || (is_at_floor && tilt > 0.0)), "{error}, {tilt}, {curve:?}");
    }

    #[test]
    fn the_prediction_is_the_most_probable_class(recipe in recipe(), kernel in convex_kernel(), c in cost()) {
        let data = make(recipe);
        let (x, classes) = (data.dense(), recipe.3 as usize);
        let model = Svc::new(kernel).c(c).probability(true).fit(&x, &data.labels).unwrap().model;
        let probabilities = model.probabilities(&x).unwrap();
        for (row, class) in probabilities.chunks(classes).zip(model.predict(&x).unwrap()) {
            assert_close(&[row.iter().sum()], &[1.0], 1e-9);
            prop_assert!(row.iter().all(|&p| (0.0..=row[class as usize]).contains(&p)));
        }
        prop_assert_eq!(reload(&model).probabilities(&x).unwrap(), probabilities);
    }

    #[test]
    fn with_few_rows_probability_still_rises_with_the_score(seed: u64, rows in 2..20usize, positives in 1..10usize, kernel in convex_kernel(), c in cost()) {
        let x = Data::new(seed, rows, 2, 1, 1.0).dense();
        let labels: Vec<bool> = (0..rows).map(|row| row < positives.min(rows - 1)).collect();
        let model = Svc::new(kernel).c(c).probability(true).fit(&x, &labels).unwrap().model;
        let (scores, probabilities) = (model.scores(&x).unwrap(), model.probabilities(&x).unwrap());
        let mut curve: Vec<_> = scores.into_iter().zip(probabilities.chunks(2).map(|row| row[1])).collect();
        curve.sort_by(|a, b| a.0.total_cmp(&b.0));
        prop_assert!(curve.is_sorted_by(|a, b| a.1 <= b.1) && model.pairs().all(|pair| pair.calibration().unwrap().slope > 0.0));
    }
}

#[test]
fn a_class_of_one_row_is_most_probable_at_that_row() {
    let x = [[0.0], [0.2], [0.4], [0.6], [5.0], [5.2], [5.4], [10.0]];
    let labels = [0, 0, 0, 0, 1, 1, 1, 2];
    let model = Svc::new(Rbf::new(0.2)).c(10.0).probability(true).fit(&x, &labels).unwrap().model;
    assert_eq!(model.predict(&x).unwrap(), labels);
}

#[test]
fn nu_and_its_c_give_the_same_probabilities() {
    let data = Data::new(2, 300, 3, 2, 1.0);
    let (x, svc) = (data.dense(), Svc::new(Rbf::new(1.0)).probability(true).tolerance(1e-7));
    let by_nu = svc.clone().nu(0.6).fit(&x, &data.labels).unwrap().model;
    let by_c =
        svc.c(by_nu.pairs().next().unwrap().cost_scale()).fit(&x, &data.labels).unwrap().model;
    assert_close(&by_nu.probabilities(&x).unwrap(), &by_c.probabilities(&x).unwrap(), 1e-4);
}

#[test]
fn a_fit_that_stops_short_says_so_and_still_gives_probabilities() {
    let data = Data::new(2, 300, 3, 3, 1.0);
    let (x, svc) = (data.dense(), Svc::new(StandardKernel::Linear));
    let fit = svc.clone().probability(true).limits(steps(5)).fit(&x, &data.labels).unwrap();
    assert_eq!(fit.report.status, Status::IterationLimit);
    assert!(fit.model.probabilities(&x).unwrap().iter().all(|p| (0.0..=1.0).contains(p)));
    let plain = svc.fit(&x, &data.labels).unwrap().model;
    assert_eq!(plain.probabilities(&x), Err(Error::NoProbabilities));
}
