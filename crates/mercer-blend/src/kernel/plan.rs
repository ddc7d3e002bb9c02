//! How many landmarks a table can afford.

use mercer_nn::table::{Frame, Variable};

use super::features::MOST_LEVELS;

/// More gain little, and make the model slow to predict.
const MOST_LANDMARKS: usize = 4000;
/// With more rows than this for each landmark, the machine adds nothing to a blend.
const MOST_ROWS_EACH: usize = 40;
/// The steps of conjugate gradients that are forecast.
const TYPICAL_STEPS: f64 = 40.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct KernelPlan {
    pub(super) batch_size: usize,
    pub(super) landmarks: usize,
    /// The forecast, in seconds of one core, or `None` if it does not suit the table.
    pub(crate) seconds: Option<f64>,
}

impl KernelPlan {
    /// For so many `rows`, of which `frame` has a sample, where `held_out` of the `folds` are.
    pub(crate) fn new(
        rows: usize,
        frame: &Frame,
        outputs: usize,
        [held_out, folds]: [usize; 2],
    ) -> Self {
        let width = frame.variables().iter().map(width).sum::<f64>();
        let group_size = group_size(held_out, held_out as f64 / folds as f64);
        let (groups, columns) = (held_out.div_ceil(group_size), (group_size + 1) * outputs);
        let batch_size = if rows >= 1000 && width <= 200.0 { 384 } else { 256 };
        let seconds = |landmarks: usize| {
            let (n, m, columns) = (rows as f64, landmarks as f64, columns as f64);
            let batch = (n / 2.0).min(batch_size as f64);
            let scales = batch * batch * (1.2 * batch + 650.0 + 4.0 * width) * 1e-9;
            let factors = if landmarks == rows { 1.0 } else { 2.0 };
            let values = n * m * (1.0 + 0.07 * width) * 1e-9;
            let factoring = (factors + 1.0) * m * m * m * 4.5e-12;
            let step = (n + 2.0 * factors * m) * m * (0.12 + 0.035 * columns) * 1e-9;
            groups as f64 * (scales + values + factoring + TYPICAL_STEPS * step)
        };
        let budget = match rows {
            ..1000 => 1.0,
            1000..20_000 => 4.0,
            _ => 1.8,
        };
        let mut landmarks = rows.min(MOST_LANDMARKS);
        while landmarks > 100 && seconds(landmarks) > budget {
            landmarks = landmarks * 9 / 10;
        }
        let suits =
            width > 0.0 && rows <= MOST_ROWS_EACH * landmarks && seconds(landmarks) <= budget;
        Self { batch_size, landmarks, seconds: suits.then(|| seconds(landmarks)) }
    }
}

/// How many of the `splits`, which together hold out this `share` of the rows, have about half of
/// the rows in common.
pub(super) fn group_size(splits: usize, share: f64) -> usize {
    ((0.55 * splits as f64 / share) as usize).min(splits).max(1)
}

/// About how many features a variable gives.
fn width(variable: &Variable) -> f64 {
    match variable {
        Variable::Numbers(_) => 2.0,
        Variable::Levels(all) => {
            all.iter().fold(0.0, |most, it| (it + 1.0).max(most)).min(MOST_LEVELS as f64)
        }
        Variable::Terms(..) => 0.0,
    }
}
