//! `-C`: doubles C from a value too small to matter, each fit starting from the last.
//!
//! The grid is the original's. Chu, Ho, Tsai, Lin and Lin, "Warm start for parameter selection of
//! linear classifiers" (2015); Hsia and Lin, "Parameter selection for linear support vector
//! regression" (2020).

use mercer_linear::Loss;

use super::fit::fit;
use super::options::Options;
use crate::Error;
use crate::liblinear::Task;
use crate::programs::decimal::g;
use crate::programs::examples::Rows;
use crate::programs::folds::Folds;
use crate::programs::program::Console;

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
    let (folds, mut trials) = (Folds::new(rows.y, folds, false, console)?, Vec::new());
    for p in if options.is_regression() { tubes(options, rows.y) } else { vec![0.0] } {
        let log = &mut console.quiet_if(options.is_quiet);
        trials.extend(path(Options { p: Some(p), ..options.clone() }, rows, &folds, log)?);
    }
    let best =
        trials.into_iter().reduce(|best, next| if next.loss < best.loss { next } else { best });
    let Trial { c, p, loss } = best.ok_or_else(|| Error::failed("there is no C to try"))?;
    if options.is_regression() {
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

/// The regularisation path for one tube: each C in turn, from the last one's models.
fn path(
    mut options: Options,
    rows: Rows<'_>,
    folds: &Folds,
    log: &mut Console<'_>,
) -> Result<Vec<Trial>, Error> {
    let (is_regression, p) = (options.is_regression(), options.p.unwrap_or(0.0));
    let largest = if is_regression { 1_048_576.0 } else { 1024.0 };
    let first = options.c.unwrap_or_else(|| least_c(&options, rows)).min(largest);
    // Each fold's model and held-out scores.
    let states = &mut vec![(None, Vec::new()); folds.len()];
    let (mut trials, mut settled, mut before) = (Vec::new(), 0, Vec::<f64>::new());
    for c in std::iter::successors(Some(first), |c| Some(2.0 * c)).take_while(|&c| c <= largest) {
        options.c = Some(c);
        let quiet = &mut log.quiet_if(true);
        let predicted = folds.cross_validate(rows, states, quiet, |state, train, test, log| {
            let model = fit(&options, train, &mut state.0, log)?;
            state.1 = model.scores(test)?;
            model.predict(test)
        })?;
        let loss = |(answer, truth): (f64, &f64)| {
            if is_regression { (answer - truth).powi(2) } else { -f64::from(answer == *truth) }
        };
        let loss = predicted.into_iter().zip(rows.y).map(loss).sum::<f64>() / rows.y.len() as f64;
        trials.push(Trial { c, p, loss });
        if is_regression {
            writeln!(log.out, "log2c={:7.2}\tp={p:7.2}\tMean squared error={}", c.log2(), g(loss))?;
        } else {
            writeln!(log.out, "log2c={:7.2}\trate={}", c.log2(), g(-100.0 * loss))?;
        }
        let scores: Vec<f64> = states.iter().flat_map(|state| &state.1).copied().collect();
        let moved: f64 = before.iter().zip(&scores).map(|(a, b)| (a - b).powi(2)).sum();
        let size: f64 = before.iter().map(|score| score * score).sum();
        settled = if moved < SETTLED.0.powi(2) * size { settled + 1 } else { 0 };
        if settled == SETTLED.1 {
            return Ok(trials);
        }
        before = scores;
    }
    writeln!(log.out, "WARNING: maximum C reached.")?;
    Ok(trials)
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
