//! One fit, in LIBLINEAR's conventions.

use mercer_linalg::MatrixView;
use mercer_linear::{
    Classifier, ClassifierModel, Functions, Loss, OneClass, Part, Penalty, Regressor,
    RegressorModel,
};

use super::log;
use super::options::Options;
use crate::Error;
use crate::liblinear::{Model, Task};
use crate::programs::examples::{Rows, classes_in_order, whole_labels};
use crate::programs::program::Console;

/// A cost must be above 0, and this one is as good as none.
const MIN_WEIGHT: f64 = 1e-100;

/// The last model of the same rows, as a warm start for a search.
#[derive(Clone)]
pub(super) enum Start {
    Classifier(ClassifierModel<u32>),
    Regressor(RegressorModel),
}

/// Gives a classifier's or a regressor's builder the settings that both take.
macro_rules! configured {
    ($builder:ident, $loss:expr, $options:expr, $start:expr) => {{
        let Options { solver, c, epsilon, .. } = *$options;
        let settings = $builder::new($loss).c(c.unwrap_or(1.0)).intercept($options.intercept());
        let settings = (solver.gradient_tolerance(epsilon).into_iter())
            .fold(settings.tolerance(solver.tolerance(epsilon)), $builder::gradient_tolerance);
        match $start.take() {
            Some(Start::$builder(model)) => settings.start_from(model),
            _ => settings,
        }
    }};
}

/// Begins at `start`, leaves its own model there, and prints how it went.
pub(super) fn fit(
    options: &Options,
    rows: Rows<'_>,
    start: &mut Option<Start>,
    console: &mut Console<'_>,
) -> Result<Model, Error> {
    let (solver, mut labels) = (options.solver, Vec::new());
    let (functions, parts) = match solver.task {
        Task::Classify(loss, penalty) => {
            let whole = whole_labels(rows.y);
            labels = classes_in_order(&whole);
            classify(options, (loss, penalty), rows.x, &whole, &labels, start)?
        }
        Task::Regress(loss) => {
            let settings = configured!(Regressor, loss, options, start);
            let fit = settings.epsilon(options.p.unwrap_or(0.1)).fit(rows.x, rows.y)?;
            let functions = fit.model.functions().clone();
            *start = Some(Start::Regressor(fit.model.without_multipliers()));
            (functions, fit.parts)
        }
        Task::OneClass => {
            let settings = OneClass::new(options.nu).tolerance(solver.tolerance(options.epsilon));
            let fit = settings.exclude_boundary().fit(rows.x)?;
            (fit.model.functions().clone(), fit.parts)
        }
    };
    let features = rows.x.cols().saturating_sub(1);
    let model =
        Model { solver, labels, features, bias: options.bias, functions, infinite_rho: None };
    log::print(&model, &parts, console)?;
    Ok(model)
}

fn classify(
    options: &Options,
    (loss, penalty): (Loss, Penalty),
    x: MatrixView<'_>,
    whole: &[i32],
    labels: &[i32],
    start: &mut Option<Start>,
) -> Result<(Functions, Vec<Part>), Error> {
    if labels.len() == 1 {
        return Ok((Functions::new(Vec::new(), Vec::new(), vec![0.0])?, Vec::new()));
    }
    // Numbered so that the functions come out in the file's order. Of two, the first is positive.
    let mut numbers: Vec<(i32, u32)> = labels.iter().copied().zip(0..).collect();
    if let [first, second] = &mut numbers[..] {
        (first.1, second.1) = (1, 0);
    }
    numbers.sort_unstable();
    let number_of = |&label: &i32| numbers[numbers.partition_point(|each| each.0 < label)].1;

    // The whole file has passed the check on the number of classes, and a fold has fewer rows.
    let settings = configured!(Classifier, loss, options, start).any_class_count();
    let mut settings = settings.penalty(penalty).unweighted_rest();
    for &(label, number) in &numbers {
        settings = settings.class_weight(number, options.class_weight(label).max(MIN_WEIGHT));
    }
    let fit = settings.fit(x, &whole.iter().map(number_of).collect::<Vec<_>>())?;
    *start = options.searches.then(|| Start::Classifier(fit.model.clone().without_multipliers()));

    let functions = fit.model.into_functions();
    if functions.count() == options.solver.functions(labels.len()) {
        return Ok((functions, fit.parts));
    }
    // The file has both of Crammer and Singer's functions, even where one mirrors the other.
    let mirrored =
        |values: &[f64]| values.iter().flat_map(|value| [value / 2.0, -value / 2.0]).collect();
    let (weights, biases) = (mirrored(functions.weights()), mirrored(functions.biases()));
    Ok((Functions::new(functions.columns().to_vec(), weights, biases)?, fit.parts))
}
