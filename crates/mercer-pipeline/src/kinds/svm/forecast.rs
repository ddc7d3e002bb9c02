//! How long an exact SVM will take: the time of a sample, which grows about as the square of the rows.

use std::time::{Duration, Instant};

use mercer_data::SplitConstraints;
use mercer_linalg::sort;
use mercer_monitor::{Limits, Oversight};
use mercer_optim::smo::sample_key;

use crate::encoded::present_rows;
use crate::problem::Problem;
use crate::{ClassWeights, Options, StandardKernel};

/// Under so many multiply-adds in the whole kernel matrix, a fit takes seconds at a usual C.
const QUICK_WORK: f64 = 2.5e11;
/// What a kernel value costs besides its product.
const WORK_PER_VALUE: f64 = 100.0;
/// A forecast past this is made again from a larger sample, which a pause of the machine sways less.
const WORTH_CONFIRMING: Duration = Duration::from_secs(10);
const LARGEST_SAMPLE: usize = 16_000;
/// A sample that this cuts short gives a lower bound.
const SAMPLE_TIME: Duration = Duration::from_secs(2);

/// `None` if the problem is too small to be worth a sample.
pub(super) fn forecast(problem: &Problem<'_>) -> Option<Duration> {
    let &Problem { x, weights, kernel, .. } = problem;
    let mut rows = present_rows(x.rows(), Some(weights));
    let (count, entries) = (rows.len() as f64, x.stored() as f64 / x.rows() as f64);
    let is_quick = count * count * (entries + WORK_PER_VALUE) < QUICK_WORK;
    if is_quick || kernel == Some(StandardKernel::Precomputed) {
        return None;
    }
    sort::by_key(&mut rows, |&row| sample_key(row));
    let [small, large] = [16, 6].map(|ratio| (rows.len() / ratio).min(LARGEST_SAMPLE));
    let from =
        |size: usize| Some(time_of(problem, &rows[..size])?.mul_f64((count / size as f64).powi(2)));
    from(small).and_then(|time| {
        if time > WORTH_CONFIRMING && large > small { from(large) } else { Some(time) }
    })
}

fn time_of(problem: &Problem<'_>, rows: &[usize]) -> Option<Duration> {
    let &Problem { x, targets, weights, .. } = problem;
    // The sample may lack a class.
    let class_weights = ClassWeights { by_label: Vec::new(), ..problem.options.class_weights };
    let mut options = Options { class_weights, ..problem.options.clone() };
    options.solver.allows_any_class_count = true;
    let limits = Limits { time: Some(SAMPLE_TIME), ..problem.oversight.limits };
    let features = x.select_rows(rows);
    let sample = Problem {
        options: &options,
        x: features.view(),
        targets: &targets.select(rows),
        weights: &Vec::from_iter(rows.iter().map(|&row| weights[row])),
        constraints: &SplitConstraints::default(),
        oversight: Oversight { limits, observer: None },
        ..*problem
    };
    let start = Instant::now();
    super::fit(&sample).ok().map(|_| start.elapsed())
}
