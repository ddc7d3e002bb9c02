//! The solver beside dense arithmetic in `f64`, which visits every pair.

use std::ops::ControlFlow;
use std::sync::Arc;

use mercer_monitor::{Limits, Progress};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::{Log, Repeats};

const ALPHA: f64 = 3.0;
const LAMBDA: f64 = 2.0;

type Dense = Vec<Vec<f64>>;

/// Amounts from 0 to 4 times `unit`. The last user and the last item have nothing but zeros.
fn table(users: usize, items: usize, unit: f64) -> (Interactions, Dense) {
    let (mut random, mut log) = (Xoshiro256PlusPlus::seed_from_u64(1), Log::default());
    let mut amounts = vec![vec![0.0; items]; users];
    for (user, row) in amounts.iter_mut().enumerate() {
        for (item, amount) in row.iter_mut().enumerate() {
            let chance = if user % 3 == item % 3 { 0.5 } else { 0.05 };
            if user + 1 < users && item + 1 < items && random.random_bool(chance) {
                *amount = unit * f64::from(random.random_range(1..5));
            }
            log.add(&format!("{user:03}"), &format!("{item:03}"), *amount, None).unwrap();
        }
    }
    (log.finish(Repeats::Add).unwrap(), amounts)
}

fn settings(factors: usize) -> Factorisation {
    let linear = Confidence::Linear { alpha: ALPHA };
    Factorisation::new(factors).regularisation(LAMBDA).confidence(linear)
}

fn sweeps(count: u64) -> Limits {
    Limits { iterations: Some(count), ..Limits::default() }
}

fn dense(model: &Factors) -> [Dense; 2] {
    let widen = |vector: &[f32]| vector.iter().map(|&it| it.into()).collect();
    [model.users(), model.items()].map(|all| all.chunks(model.width()).map(widen).collect())
}

fn transposed(matrix: &Dense) -> Dense {
    (0..matrix[0].len()).map(|column| matrix.iter().map(|row| row[column]).collect()).collect()
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

fn loss(amounts: &Dense, xs: &Dense, ys: &Dense) -> f64 {
    let term = |r: f64, x, y| (1.0 + ALPHA * r) * (f64::from(r > 0.0) - dot(x, y)).powi(2);
    let row =
        |(row, x): (&Vec<f64>, _)| row.iter().zip(ys).map(|(&r, y)| term(r, x, y)).sum::<f64>();
    let errors: f64 = amounts.iter().zip(xs.iter().map(Vec::as_slice)).map(row).sum();
    errors + LAMBDA * xs.iter().chain(ys).map(|it| dot(it, it)).sum::<f64>()
}

/// Each row's normal equations, by Gauss and Jordan.
fn best_response(amounts: &Dense, ys: &Dense) -> Dense {
    let width = ys[0].len();
    let solve = |row: &Vec<f64>| {
        let mut system = vec![vec![0.0; width + 1]; width];
        for (i, equation) in system.iter_mut().enumerate() {
            equation[i] = LAMBDA;
            for (&r, y) in row.iter().zip(ys) {
                for (sum, term) in equation.iter_mut().zip(y.iter().chain([&f64::from(r > 0.0)])) {
                    *sum += (1.0 + ALPHA * r) * y[i] * term;
                }
            }
        }
        for i in 0..width {
            let pivot: Vec<_> = system[i].iter().map(|it| it / system[i][i]).collect();
            for equation in &mut system {
                let factor = equation[i];
                equation.iter_mut().zip(&pivot).for_each(|(it, pivot)| *it -= factor * pivot);
            }
            system[i] = pivot;
        }
        system.iter().map(|equation| equation[width]).collect()
    };
    amounts.iter().map(solve).collect()
}

#[test]
fn the_loss_is_the_dense_one_and_falls_and_the_violation_bounds_an_exact_turn() {
    let (interactions, amounts) = table(70, 53, 1.0);
    for factors in [1, 5, 16, 35] {
        let mut before = f64::INFINITY;
        for count in [0, 1, 2, 3, 4, 9] {
            let fit = settings(factors).tolerance(0.0).limits(sweeps(count)).fit(&interactions);
            let Fit { model, report } = fit.unwrap();
            let [xs, ys] = dense(&model);
            let exact = loss(&amounts, &xs, &ys);
            assert_eq!((report.status, report.sweeps), (Status::IterationLimit, count));
            assert!((report.loss / exact - 1.0).abs() < 1e-5 && exact < before, "{report:?}");
            let users_turned = loss(&amounts, &best_response(&amounts, &ys), &ys);
            let items_turned = loss(&amounts, &xs, &best_response(&transposed(&amounts), &xs));
            let turned = users_turned.min(items_turned);
            assert!(1.0 - turned / exact <= report.violation * 1.001, "{report:?}");
            before = exact;
        }
    }
}

#[test]
fn a_stationary_point_is_each_side_s_best_response_and_is_where_dense_turns_end() {
    let (interactions, amounts) = table(40, 31, 1.0);
    let Fit { model, report } = settings(3).tolerance(1e-10).fit(&interactions).unwrap();
    assert_eq!(report.status, Status::Stationary);
    let ([xs, ys], by_item) = (dense(&model), transposed(&amounts));
    for (found, best) in [(&xs, best_response(&amounts, &ys)), (&ys, best_response(&by_item, &xs))]
    {
        assert!(found.concat().iter().zip(best.concat()).all(|(a, b)| (a - b).abs() < 1e-4));
        assert_eq!(found.last().unwrap(), &[0.0; 3]);
    }

    let [mut xs, mut ys] = dense(&settings(3).limits(sweeps(0)).fit(&interactions).unwrap().model);
    for _ in 0..400 {
        xs = best_response(&amounts, &ys);
        ys = best_response(&by_item, &xs);
    }
    assert!((report.loss / loss(&amounts, &xs, &ys) - 1.0).abs() < 1e-5);
}

#[test]
fn one_pair_has_its_closed_form_with_more_factors_than_rows() {
    let mut log = Log::default();
    log.add("user", "item", 3.0, None).unwrap();
    let fit = settings(20).tolerance(1e-10).fit(&log.finish(Repeats::Add).unwrap()).unwrap();
    // c(1 − s)² + 2λs is least at s = 1 − λ/c.
    let [xs, ys] = dense(&fit.model);
    assert!((dot(&xs[0], &ys[0]) - (1.0 - LAMBDA / 10.0)).abs() < 1e-4);
}

#[test]
fn neither_threads_nor_the_amounts_unit_nor_a_file_change_a_bit() {
    let fit = |threads, unit| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let settings = Factorisation::new(8).limits(sweeps(5));
        pool.install(|| settings.fit(&table(600, 60, unit).0).unwrap().model)
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    fit(1, 1.0).save(&file).unwrap();
    assert_eq!(Factors::load(&file).unwrap(), fit(3, 60.0));
}

#[test]
fn an_observer_cancels_and_still_gets_a_measured_point() {
    let (interactions, amounts) = table(20, 20, 1.0);
    let stop = |it: &Progress| match it.iterations {
        0 | 1 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let Fit { model, report } = settings(4).observer(Arc::new(stop)).fit(&interactions).unwrap();
    let [xs, ys] = dense(&model);
    assert_eq!((report.status, report.sweeps), (Status::Cancelled, 2));
    assert!((report.loss / loss(&amounts, &xs, &ys) - 1.0).abs() < 1e-5);
}

#[test]
fn bad_settings_and_tables_of_nothing_are_refused() {
    let interactions = table(5, 5, 1.0).0;
    for bad in [
        settings(0),
        settings(MAX_FACTORS + 1),
        settings(2).regularisation(0.0),
        settings(2).tolerance(f64::NAN),
        settings(2).tolerance(1.0),
        settings(2).confidence(Confidence::Linear { alpha: f64::NAN }),
        settings(2).confidence(Confidence::Linear { alpha: 1e30 }),
        settings(2).confidence(Confidence::Logarithmic { alpha: 1.0, epsilon: Some(0.0) }),
    ] {
        assert!(matches!(bad.fit(&interactions), Err(Error::Setting(_))), "{bad:?}");
    }
    assert!(matches!(settings(2).fit(&table(1, 1, 1.0).0), Err(Error::Data(_))));
}
