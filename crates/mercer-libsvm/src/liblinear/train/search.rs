//! `-C`: doubles C from a value too small to matter, each fit starting from the last.
//!
//! The grid is the original's. Chu, Ho, Tsai, Lin and Lin, "Warm start for parameter selection of
//! linear classifiers" (2015); Hsia and Lin, "Parameter selection for linear support vector
//! regression" (2020).

use std::io;

use mercer_linear::Loss;

use super::fit::Rows;
use super::{Options, Validation};
use crate::decimal::g;
use crate::liblinear::Task;
use crate::{Console, Error};

/// The tubes that a regression tries are so many steps up to its largest target.
const TUBES: usize = 20;
/// Doubling stops when it has moved the held-out scores by less than this share, so many times running.
const SETTLED: (f64, usize) = (1e-3, 5);

#[derive(Clone, Copy)]
struct Trial {
    c: f64,
    p: f64,
    /// The mean squared error, or the negative of the accuracy.
    loss: f64,
}

pub(super) fn run(
    options: &Options,
    rows: Rows<'_>,
    console: &mut Console<'_>,
) -> Result<(), Error> {
    if !options.has_solver {
        writeln!(console.err, "Solver not specified. Using -s 2")?;
    }
    let folds = options.folds.unwrap_or(5);
    writeln!(console.out, "Doing parameter search with {folds}-fold cross validation.")?;
    let mut validation = Validation::new(rows, folds, console)?;
    let is_regression = matches!(options.solver.task, Task::Regress(_));
    let mut trials = Vec::new();
    for p in if is_regression { tubes(options, rows.y) } else { vec![0.0] } {
        validation.forget();
        climb(
            Options { p: Some(p), ..options.clone() },
            rows,
            &mut validation,
            &mut trials,
            console,
        )?;
    }
    let best =
        trials.into_iter().reduce(|best, next| if next.loss < best.loss { next } else { best });
    let Trial { c, p, loss } = best.ok_or_else(|| Error::failed("there is no C to try"))?;
    if is_regression {
        writeln!(console.out, "Best C = {} Best p = {}  CV MSE = {}", g(c), g(p), g(loss))?;
    } else {
        writeln!(console.out, "Best C = {}  CV accuracy = {}%", g(c), g(-100.0 * loss))?;
    }
    Ok(())
}

/// From the widest, or from any `-p`, down to 0.
fn tubes(options: &Options, y: &[f64]) -> Vec<f64> {
    let largest = y.iter().fold(0.0, |most, target| target.abs().max(most));
    let steps =
        options.p.filter(|&p| p > 0.0).map_or(TUBES, |p| (p / (largest / TUBES as f64)) as usize);
    (0..=steps.min(TUBES - 1)).rev().map(|step| step as f64 * largest / TUBES as f64).collect()
}

/// Tries each C in turn for one tube.
fn climb(
    mut options: Options,
    rows: Rows<'_>,
    validation: &mut Validation<'_>,
    trials: &mut Vec<Trial>,
    console: &mut Console<'_>,
) -> Result<(), Error> {
    let (is_regression, p) =
        (matches!(options.solver.task, Task::Regress(_)), options.p.unwrap_or(0.0));
    let largest = if is_regression { 1_048_576.0 } else { 1024.0 };
    let first = options.c.unwrap_or_else(|| least_c(&options, rows)).min(largest);
    let mut nowhere = io::sink();
    let out: &mut dyn io::Write = if options.is_quiet { &mut nowhere } else { console.out };
    let mut settled = 0;
    for c in std::iter::successors(Some(first), |c| Some(2.0 * c)).take_while(|&c| c <= largest) {
        options.c = Some(c);
        let before = std::mem::take(&mut validation.scores);
        let log = &mut Console { out: &mut io::sink(), err: console.err };
        let pairs = validation.held_out(&options, log)?.into_iter().zip(rows.y);
        let loss = |(answer, truth): (f64, &f64)| {
            if is_regression { (answer - truth).powi(2) } else { -f64::from(answer == *truth) }
        };
        let loss = pairs.map(loss).sum::<f64>() / rows.y.len() as f64;
        trials.push(Trial { c, p, loss });
        if is_regression {
            writeln!(out, "log2c={:7.2}\tp={p:7.2}\tMean squared error={}", c.log2(), g(loss))?;
        } else {
            writeln!(out, "log2c={:7.2}\trate={}", c.log2(), g(-100.0 * loss))?;
        }
        let moved: f64 = before.iter().zip(&validation.scores).map(|(a, b)| (a - b).powi(2)).sum();
        let size: f64 = before.iter().map(|score| score * score).sum();
        settled = if moved < SETTLED.0.powi(2) * size { settled + 1 } else { 0 };
        if settled == SETTLED.1 {
            return Ok(());
        }
    }
    Ok(writeln!(out, "WARNING: maximum C reached.")?)
}

/// The power of 2 below which the model is all but 0.
fn least_c(options: &Options, Rows { x, y }: Rows<'_>) -> f64 {
    let squared_norm = |row| x.row(row).entries().map(|(_, value)| value * value).sum::<f64>();
    let longest =
        (0..x.rows()).map(squared_norm).fold(0.0, f64::max) + options.bias.max(0.0).powi(2);
    let bound = match options.solver.task {
        Task::Classify(Loss::Logistic, _) => 1.0 / y.len() as f64,
        Task::Classify(..) => 0.5 / y.len() as f64,
        _ => {
            let excess = |target: &f64| (target.abs() - options.p.unwrap_or(0.0)).max(0.0).powi(2);
            let total: f64 = y.iter().map(|target| target.abs()).sum();
            0.01 * y.iter().map(excess).sum::<f64>() / (8.0 * total * total)
        }
    };
    (bound / longest).log2().floor().exp2()
}
