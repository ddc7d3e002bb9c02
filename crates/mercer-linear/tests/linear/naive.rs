//! The objectives as the documentation states them, in code that shares nothing with the solvers.

use mercer_linear::{Functions, Intercept, Loss, Penalty, RegressionLoss, Report, Status};

use crate::data::Data;

/// Each function's weights, and then its b.
pub(crate) type Point = Vec<Vec<f64>>;

pub(crate) fn point(functions: &Functions, data: &Data) -> Point {
    let function = |number: usize| {
        let weight = |column| functions.weights_at(column).map_or(0.0, |weights| weights[number]);
        (0..data.rows[0].len()).map(weight).chain([functions.biases()[number]]).collect()
    };
    (0..functions.count()).map(function).collect()
}

pub(crate) fn score(function: &[f64], row: &[f64]) -> f64 {
    row.iter().zip(function).map(|(x, w)| x * w).sum::<f64>() + function[row.len()]
}

pub(crate) fn penalty(point: &Point, penalty: Penalty, intercept: Intercept) -> f64 {
    let cost = |w: f64| if penalty == Penalty::L1 { w.abs() } else { w * w / 2.0 };
    let of_function = |function: &Vec<f64>| {
        let (&b, weights) = function.split_last().unwrap();
        let b_cost = match intercept {
            Intercept::None if b != 0.0 => f64::INFINITY,
            Intercept::Penalised(constant) => cost(b / constant),
            _ => 0.0,
        };
        weights.iter().copied().map(cost).sum::<f64>() + b_cost
    };
    point.iter().map(of_function).sum()
}

pub(crate) fn class_loss(point: &Point, data: &Data, loss: Loss) -> f64 {
    let of_row = |(row, &label): (&Vec<f64>, &usize)| -> f64 {
        let scores: Vec<_> = point.iter().map(|function| score(function, row)).collect();
        let is_positive = |number| label == if scores.len() == 1 { 1 } else { number };
        let margins =
            (0..scores.len()).map(|at| if is_positive(at) { scores[at] } else { -scores[at] });
        match loss {
            Loss::Hinge => margins.map(|margin| (1.0 - margin).max(0.0)).sum(),
            Loss::SquaredHinge => margins.map(|margin| (1.0 - margin).max(0.0).powi(2)).sum(),
            Loss::Logistic => margins.map(|margin| (1.0 + (-margin).exp()).ln()).sum(),
            Loss::CrammerSinger => {
                let others = (0..scores.len()).filter(|&other| other != label);
                others.map(|other| 1.0 + scores[other] - scores[label]).fold(0.0, f64::max)
            }
        }
    };
    data.rows.iter().zip(&data.labels).map(of_row).sum()
}

pub(crate) fn regression_loss(point: &Point, data: &Data, loss: RegressionLoss, tube: f64) -> f64 {
    let power = if loss == RegressionLoss::Squared { 2 } else { 1 };
    let of_row = |(row, target): (&Vec<f64>, &f64)| {
        ((score(&point[0], row) - target).abs() - tube).max(0.0).powi(power)
    };
    data.rows.iter().zip(&data.targets).map(of_row).sum()
}

pub(crate) fn is_close(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * (1.0 + a.abs().max(b.abs()))
}

/// The report must state the point's objective, and no point nearby may beat its lower bound.
pub(crate) fn check(report: &Report, point: &Point, objective: impl Fn(&Point) -> f64) {
    assert_eq!(report.status, Status::Optimal, "{report:?}");
    let (certificate, reached) = (report.certificate, objective(point));
    assert!(is_close(reached, certificate.primal_objective, 1e-10), "{reached}: {report:?}");
    for (function, at) in (0..point.len()).flat_map(|f| (0..point[f].len()).map(move |at| (f, at)))
    {
        for step in [-0.1, -1e-3, 1e-3, 0.1] {
            let mut moved = point.clone();
            moved[function][at] += step;
            assert!(objective(&moved) >= certificate.dual_objective - 1e-10 * reached.abs());
        }
    }
}
