//! One fit, in LIBLINEAR's conventions.

use mercer_linalg::MatrixView;
use mercer_linear::{
    Classifier, ClassifierModel, Functions, Loss, OneClass, Part, Penalty, RegressionLoss,
    Regressor, RegressorModel,
};

use super::Options;
use crate::Error;
use crate::examples::classes_in_order;
use crate::liblinear::{Model, Task};

/// A cost must be above 0, and this one is as good as none.
const LEAST_WEIGHT: f64 = 1e-100;

#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) x: MatrixView<'a>,
    pub(super) y: &'a [f64],
}

/// The last answer on the same rows, for a search to start from.
pub(super) enum Start {
    Classifier(ClassifierModel<u32>),
    Regressor(RegressorModel),
}

/// Begins at `start`, and leaves its own answer there.
pub(super) fn fit(
    options: &Options,
    rows: Rows<'_>,
    start: &mut Option<Start>,
) -> Result<(Model, Vec<Part>), Error> {
    let (solver, mut labels) = (options.solver, Vec::new());
    let (functions, parts) = match solver.task {
        Task::Classify(loss, penalty) => {
            let whole: Vec<i32> = rows.y.iter().map(|&label| label as i32).collect();
            labels = classes_in_order(&whole);
            classify(options, (loss, penalty), rows.x, &whole, &labels, start)?
        }
        Task::Regress(loss) => regress(options, loss, rows, start)?,
        Task::OneClass => {
            let fit = OneClass::new(options.nu)
                .exclude_boundary()
                .tolerance(solver.tolerance(options.epsilon))
                .fit(rows.x)?;
            (fit.model.functions().clone(), fit.parts)
        }
    };
    let features = rows.x.cols().saturating_sub(1);
    Ok((
        Model { solver, labels, features, bias: options.bias, functions, infinite_rho: None },
        parts,
    ))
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

    let mut settings = Classifier::new(loss)
        .penalty(penalty)
        .c(options.c.unwrap_or(1.0))
        .intercept(options.intercept())
        .tolerance(options.solver.tolerance(options.epsilon))
        .unweighted_rest()
        // The whole file has passed this check, and a fold has fewer rows to a class.
        .any_class_count();
    for &(label, number) in &numbers {
        settings = settings.class_weight(number, options.class_weight(label).max(LEAST_WEIGHT));
    }
    if let Some(tolerance) = options.solver.gradient_tolerance(options.epsilon) {
        settings = settings.gradient_tolerance(tolerance);
    }
    if let Some(Start::Classifier(model)) = start.take() {
        settings = settings.start_from(model);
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

fn regress(
    options: &Options,
    loss: RegressionLoss,
    rows: Rows<'_>,
    start: &mut Option<Start>,
) -> Result<(Functions, Vec<Part>), Error> {
    let mut settings = Regressor::new(loss)
        .c(options.c.unwrap_or(1.0))
        .epsilon(options.p.unwrap_or(0.1))
        .intercept(options.intercept())
        .tolerance(options.solver.tolerance(options.epsilon));
    if let Some(tolerance) = options.solver.gradient_tolerance(options.epsilon) {
        settings = settings.gradient_tolerance(tolerance);
    }
    if let Some(Start::Regressor(model)) = start.take() {
        settings = settings.start_from(model);
    }
    let fit = settings.fit(rows.x, rows.y)?;
    let functions = fit.model.functions().clone();
    *start = Some(Start::Regressor(fit.model.without_multipliers()));
    Ok((functions, fit.parts))
}
