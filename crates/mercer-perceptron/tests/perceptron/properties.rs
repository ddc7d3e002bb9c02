//! Features are small whole numbers, so that every sum is exact and ties really happen.

use std::array::from_fn;

use mercer_perceptron::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::naive::Naive;

const COLS: usize = 11;
type Point = [f64; COLS];

fn point() -> impl Strategy<Value = Point> {
    prop::array::uniform(prop_oneof![Just(0.0), (-4..=4).prop_map(f64::from)])
}

/// Every class occurs. The longest sets span several of the dual form's row blocks, and the most
/// classes two of the primal form's blocks.
fn examples() -> impl Strategy<Value = (Vec<Point>, Vec<usize>)> {
    let classes = prop_oneof![Just(2usize), 3..11usize];
    (classes, prop_oneof![20..30usize, 250..300usize]).prop_flat_map(|(classes, rows)| {
        let labels = vec(0..classes, rows - classes);
        (vec(point(), rows), labels.prop_map(move |rest| (0..classes).chain(rest).collect()))
    })
}

/// Column k goes to k·`spread`, and zeros are left out.
fn sparse(x: &[Point], spread: usize) -> Matrix {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in x {
        for (column, &value) in row.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
            columns.push((column * spread) as u32);
            values.push(value as f32);
        }
        starts.push(values.len());
    }
    let cols = columns.iter().max().map_or(0, |&last| last as usize + 1);
    Matrix::sparse(starts, columns, values, cols).unwrap()
}

fn signs(labels: &[usize], positive: usize) -> Vec<f64> {
    labels.iter().map(|&label| if label == positive { 1.0 } else { -1.0 }).collect()
}

fn is_near(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-9 * (1.0 + a.abs()))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn the_primal_form_makes_the_textbooks_updates(
        (x, labels) in examples(),
        passes in 1..12u64,
        rate in 0.01..=1.0,
        is_averaged: bool,
        spread in prop::sample::select(&[0, 1, 100_000_000]),
        sizes in 1..4usize,
    ) {
        let weights: Vec<_> = (0..x.len()).map(|row| 0.5f64.powi((row % sizes) as i32)).collect();
        let settings = Perceptron::primal().passes(passes).rate(rate).averaged(is_averaged);
        let fit = match spread {
            0 => settings.fit_weighted(&x, &labels, &weights),
            _ => settings.fit_weighted(sparse(&x, spread), &labels, &weights),
        }.unwrap();
        let mut mistakes = 0;
        for plane in fit.model.planes() {
            let steps: Vec<_> = signs(&labels, *plane.class).iter().zip(&weights).map(|(y, w)| y * w).collect();
            let naive = Naive::run(&x, &steps, passes);
            let mut found = vec![0.0; COLS];
            plane.weights.iter().for_each(|&(column, w)| found[column / spread.max(1)] = w / rate);
            found.push(plane.bias / rate);
            prop_assert!(is_near(&found, &naive.plane(is_averaged)), "{found:?}");
            mistakes += naive.mistakes.iter().sum::<u64>();
        }
        prop_assert_eq!(fit.report.mistakes, mistakes);
    }

    #[test]
    fn every_layout_of_the_rows_gives_the_textbooks_scores((x, labels) in examples(), is_averaged: bool) {
        let ones: Vec<Point> = x.iter().map(|row| row.map(|value| f64::from(value > 0.0))).collect();
        let wide: Vec<[f64; 131]> = ones.iter().map(|row| from_fn(|k| row[k % COLS])).collect();
        let settings = Perceptron::primal().passes(3).averaged(is_averaged);
        let check = |x: MatrixView<'_>, plane: &dyn Fn(&[f64]) -> Vec<f64>| {
            let fit = settings.fit(x, &labels).unwrap();
            let planes: Vec<_> = fit.model.planes().map(|own| plane(&signs(&labels, *own.class))).collect();
            let at = |row| planes.iter().map(move |w| x.row(row).dot(w[..].into()) + w[w.len() - 1]);
            let expected: Vec<f64> = (0..x.rows()).flat_map(at).collect();
            is_near(&fit.model.scores(x).unwrap(), &expected)
                && fit.model.certify(x, &labels).unwrap().radius == fit.report.certificate.radius
        };
        prop_assert!(check(sparse(&ones, 1).view(), &|y| Naive::run(&ones, y, 3).plane(is_averaged)));
        prop_assert!(check((&wide).into(), &|y| Naive::run(&wide, y, 3).plane(is_averaged)));
    }

    #[test]
    fn alpha_is_the_rate_times_the_mistakes((x, labels) in examples(), rate in 0.01..=1.0) {
        let model = Perceptron::dual(Linear).passes(4).rate(rate).fit(&x, &labels).unwrap().model;
        for machine in model.machines() {
            let mistakes = Naive::run(&x, &signs(&labels, *machine.class), 4).mistakes;
            let alpha = mistakes.iter().map(|&count| rate * count as f64).enumerate();
            prop_assert_eq!(machine.alpha(), alpha.filter(|row| row.1 > 0.0).collect::<Vec<_>>());
        }
    }

    #[test]
    fn primal_and_dual_make_the_same_updates(
        (x, labels) in examples(),
        repeats in vec(0..20usize, 0..5),
        passes in 1..6u64,
        seed: u64,
        is_averaged: bool,
    ) {
        let rows: Vec<usize> = (0..x.len() - 3).chain(repeats).collect();
        let primal = Perceptron::primal().passes(passes).shuffled(seed).averaged(is_averaged);
        let dual = Perceptron::dual(Linear).passes(passes).shuffled(seed).averaged(is_averaged);
        let weights: Vec<_> = (0..x.len()).map(|row| [1.0, 0.5, 3.0, f64::from(row < 11)][row % 4]).collect();
        let weighted = primal.fit_weighted(&x, &labels, &weights).unwrap().model.scores(&x).unwrap();
        prop_assert!(is_near(&weighted, &dual.fit_weighted(&x, &labels, &weights)?.model.scores(&x)?));
        let primal = primal.fit_rows(&x, &labels, &rows).unwrap();
        let dual = dual.fit_rows(sparse(&x, 1), &labels, &rows).unwrap();
        prop_assert_eq!(primal.report.mistakes, dual.report.mistakes);
        prop_assert!(is_near(&primal.model.scores(&x).unwrap(), &dual.model.scores(&x).unwrap()));
    }

    #[test]
    fn a_stopped_machine_is_its_checkpoint_with_the_fewest_errors(
        (x, labels) in examples(), passes in 1..40usize, is_cancelled: bool,
    ) {
        // Only a lone machine is sure to be cancelled after the same pass each time.
        let labels: Vec<_> = labels.iter().map(|&it| if is_cancelled { it % 2 } else { it }).collect();
        let mut oversight = Oversight::default();
        if is_cancelled {
            oversight.observer = Some(crate::cancel_after(passes as u64));
        } else {
            oversight.limits.iterations = Some(passes as u64);
        }
        let primal = Perceptron::primal().oversight(oversight.clone()).fit(&x, &labels)?.model;
        let dual = Perceptron::dual(Linear).oversight(oversight).fit(&x, &labels)?.model;
        let (scores, machines) = (primal.scores(&x)?, primal.planes().len());
        prop_assert_eq!(&scores, &dual.scores(&x)?);
        for (machine, plane) in primal.planes().enumerate() {
            let y = signs(&labels, *plane.class);
            let history = Naive::run(&x, &y, passes as u64).history;
            let last = history.len() / x.len();
            let scores_after = |pass: usize| {
                let w = &history[pass * x.len() - 1];
                Vec::from_iter(x.iter().map(|x| Row::from(&x[..]).dot(w[..COLS].into()) + w[COLS]))
            };
            let errors = |scores: &Vec<f64>| scores.iter().zip(&y).filter(|(f, y)| *f * *y <= 0.0).count();
            let checkpoints = (1..=last).rev().filter(|&it| !is_cancelled || it % 16 == 0 || it == last);
            let found = Vec::from_iter(scores.iter().copied().skip(machine).step_by(machines));
            prop_assert_eq!(Some(found), checkpoints.map(scores_after).min_by_key(errors));
        }
    }

    #[test]
    fn a_kernel_makes_the_updates_of_its_features((x, labels) in examples()) {
        let products = |x: &Point| from_fn(|k| x[k / COLS] * x[k % COLS]);
        let features: Vec<[f64; COLS * COLS]> = x.iter().map(products).collect();
        let primal = Perceptron::primal().passes(3).fit(&features, &labels).unwrap();
        let dual = Perceptron::dual(Polynomial::new(2, 1.0, 0.0)).passes(3).fit(&x, &labels).unwrap();
        prop_assert_eq!(primal.model.scores(&features), dual.model.scores(&x));
        prop_assert_eq!(primal.report.certificate, dual.report.certificate);
    }

    #[test]
    fn novikoffs_bound_holds(x in vec(point(), 2..60), w in point(), b in -3..3, seed: u64) {
        // The half keeps every row off the plane that labels them.
        let b = f64::from(b) + 0.5;
        let dot = |x: &Point, z: &Point| Linear.value(Row::from(&x[..]), Row::from(&z[..]));
        let labels: Vec<bool> = x.iter().map(|x| dot(x, &w) + b > 0.0).collect();
        prop_assume!(labels.contains(&true) && labels.contains(&false));
        let margin = x.iter().map(|x| (dot(x, &w) + b).abs()).fold(f64::INFINITY, f64::min);
        let squared_radius = x.iter().map(|x| dot(x, x) + 1.0).fold(0.0, f64::max);
        let bound = squared_radius * (dot(&w, &w) + b * b) / (margin * margin);

        let fit = Perceptron::primal().passes(bound as u64 + 1).shuffled(seed).fit(&x, &labels).unwrap();
        let (mistakes, certificate) = (fit.report.mistakes as f64, fit.report.certificate);
        prop_assert_eq!(fit.report.status, Status::Optimal);
        prop_assert!(mistakes <= bound && mistakes <= certificate.mistake_bound.unwrap());
        prop_assert_eq!(fit.model.certify(&x, &labels), Ok(certificate));
    }

    #[test]
    fn success_means_that_every_row_is_right((x, labels) in examples(), passes in 1..9u64, is_averaged: bool) {
        let settings = Perceptron::dual(Rbf::new(0.05)).passes(passes).averaged(is_averaged);
        let fit = settings.fit(&x, &labels).unwrap();
        let (reported, plain) = (fit.report.certificate, fit.model.certify(&x, &labels).unwrap());
        prop_assert_eq!(fit.report.status.is_success(), plain.is_separated());
        prop_assert!(is_near(reported.geometric_margin.as_slice(), plain.geometric_margin.as_slice()));
        if let Some(bound) = plain.mistake_bound {
            prop_assert!(fit.report.mistakes as f64 <= bound);
            prop_assert_eq!(fit.model.predict(&x), Ok(labels));
        }
    }

    #[test]
    fn batches_of_any_size_make_one_pass(
        (x, labels) in examples(),
        size in 1..40usize,
        spread in prop::sample::select(&[1, 500, 100_000_000]),
        is_averaged: bool,
    ) {
        let settings = Perceptron::primal().passes(1).averaged(is_averaged);
        let (fit, mut learner) = (settings.fit(&x, &labels).unwrap(), settings.online(&labels).unwrap());
        let batches = x.chunks(size).zip(labels.chunks(size));
        let mistakes = batches.map(|(x, labels)| learner.learn(sparse(x, spread), labels).unwrap());
        prop_assert_eq!(mistakes.sum::<u64>(), fit.report.mistakes);
        let scores = learner.model().scores(sparse(&x, spread)).unwrap();
        prop_assert!(is_near(&scores, &fit.model.scores(&x).unwrap()));
    }
}
