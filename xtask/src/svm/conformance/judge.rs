//! A naive `f64` judge of anyone's solution. It shares no arithmetic with Mercer.
//!
//! With β = αy, classification (ε = 0, y = ±1) and regression are both
//!
//! ```text
//! minimise ½ βᵀKβ − yᵀβ + ε‖β‖₁   subject to   lower ≤ β ≤ upper,  Σβ = 0.
//! ```

use anyhow::{Context, Result, bail};
use mercer_svm::StandardKernel;
use serde::Deserialize;

use crate::rows::Rows;
use crate::svm::problem::Settings;

/// The dual solution of a regression, or of one pair of classes.
#[derive(Deserialize)]
pub(super) struct Machine {
    /// The negative class and the positive one.
    pub(super) classes: Option<(f64, f64)>,
    /// (training row, β). The terms of one row add up.
    pub(super) terms: Vec<(usize, f64)>,
}

pub(super) struct Verdict {
    /// The minimised form above, which is what LIBSVM prints.
    pub(super) objective: f64,
    pub(super) primal: f64,
    pub(super) kkt_violation: f64,
    pub(super) is_in_box: bool,
    /// Σβ.
    pub(super) imbalance: f64,
    /// ‖β‖₁.
    pub(super) mass: f64,
    /// Σ of the boxes' widths: how much the primal moves when every score is off by one.
    pub(super) total_cost: f64,
    /// About how far the judge's own rounding can move a score.
    pub(super) rounding: f64,
}

struct Variable {
    row: usize,
    point: Vec<f64>,
    target: f64,
    lower: f64,
    upper: f64,
    beta: f64,
}

pub(super) fn judge(
    settings: &Settings,
    rows: &Rows,
    machine: &Machine,
    bias: f64,
) -> Result<Verdict> {
    let variables = variables(settings, rows, machine)?;
    let epsilon = settings.epsilon.unwrap_or(0.0);
    let (mut objective, mut primal, mut largest_sum) = (0.0, 0.0, 0.0f64);
    let (mut slope_up, mut slope_down) = (f64::INFINITY, f64::NEG_INFINITY);
    for &Variable { ref point, target, lower, upper, beta, .. } in &variables {
        let (mut score, mut magnitude) = (0.0, 0.0);
        for other in variables.iter().filter(|other| other.beta != 0.0) {
            let term = other.beta * kernel(settings.kernel, point, &other.point)?;
            score += term;
            magnitude += term.abs();
        }
        largest_sum = largest_sum.max(magnitude);
        objective += beta * (score / 2.0 - target) + epsilon * beta.abs();

        let residual = target - score - bias;
        let loss = upper * (residual - epsilon).max(0.0) - lower * (-residual - epsilon).max(0.0);
        primal += beta * score / 2.0 + loss;

        if beta < upper {
            slope_up = slope_up.min(score - target + if beta < 0.0 { -epsilon } else { epsilon });
        }
        if beta > lower {
            slope_down =
                slope_down.max(score - target + if beta > 0.0 { epsilon } else { -epsilon });
        }
    }
    let sum = |term: fn(&Variable) -> f64| variables.iter().map(term).sum();
    Ok(Verdict {
        objective,
        primal,
        kkt_violation: (slope_down - slope_up).max(0.0),
        is_in_box: variables.iter().all(|it| (it.lower..=it.upper).contains(&it.beta)),
        imbalance: sum(|it| it.beta),
        mass: sum(|it| it.beta.abs()),
        total_cost: sum(|it| it.upper - it.lower),
        rounding: 8.0 * f64::EPSILON * largest_sum,
    })
}

fn variables(settings: &Settings, rows: &Rows, machine: &Machine) -> Result<Vec<Variable>> {
    let variable = |(row, &label): (usize, &f64)| {
        let class_weight = settings.class_weights.iter().find(|(class, _)| *class == label);
        let row_weight = settings.row_weights.as_ref().map_or(1.0, |weights| weights[row]);
        let cost = settings.c * class_weight.map_or(1.0, |&(_, weight)| weight) * row_weight;
        let (target, lower, upper) = match machine.classes {
            None => (label, -cost, cost),
            Some((negative, _)) if label == negative => (-1.0, -cost, 0.0),
            Some((_, positive)) if label == positive => (1.0, 0.0, cost),
            Some(_) => return None,
        };
        let point = rows.dense_row(row, rows.cols());
        Some(Variable { row, point, target, lower, upper, beta: 0.0 })
    };
    let mut variables: Vec<Variable> = rows.y.iter().enumerate().filter_map(variable).collect();
    for &(row, beta) in &machine.terms {
        let position = variables.binary_search_by_key(&row, |it| it.row).ok();
        variables[position.context("a support vector is of neither class")?].beta += beta;
    }
    Ok(variables)
}

fn kernel(kernel: StandardKernel, x: &[f64], z: &[f64]) -> Result<f64> {
    let dot = || x.iter().zip(z).map(|(x, z)| x * z).sum::<f64>();
    let squared_distance = || x.iter().zip(z).map(|(x, z)| (x - z) * (x - z)).sum::<f64>();
    Ok(match kernel {
        StandardKernel::Linear => dot(),
        StandardKernel::Polynomial { degree, gamma, coef0 } => {
            (gamma * dot() + coef0).powi(degree as i32)
        }
        StandardKernel::Rbf { gamma } => (-gamma * squared_distance()).exp(),
        StandardKernel::Sigmoid { gamma, coef0 } => (gamma * dot() + coef0).tanh(),
        other => bail!("the judge does not know {other:?}"),
    })
}

#[cfg(test)]
mod tests {
    use mercer_linalg::Matrix;

    use super::*;

    /// The points −1 and 1, labelled as themselves: the widest margin has β = ∓½ and b = 0.
    fn verdict(negative: f64, positive: f64) -> Verdict {
        let rows = Rows { x: Matrix::dense(vec![-1.0, 1.0], 2, 1).unwrap(), y: vec![-1.0, 1.0] };
        let terms = vec![(0, negative), (1, positive)];
        let machine = Machine { classes: Some((-1.0, 1.0)), terms };
        judge(&Settings::new(StandardKernel::Linear, 10.0), &rows, &machine, 0.0).unwrap()
    }

    #[test]
    fn the_optimum_has_no_gap_and_no_violation() {
        let Verdict { objective, primal, kkt_violation, .. } = verdict(-0.5, 0.5);
        assert_eq!((objective, primal, kkt_violation), (-0.5, 0.5, 0.0));
    }

    #[test]
    fn a_point_short_of_the_optimum_has_both() {
        let Verdict { objective, primal, kkt_violation, .. } = verdict(-0.25, 0.25);
        assert_eq!((objective, primal, kkt_violation), (-0.375, 10.125, 1.0));
    }

    #[test]
    fn infeasible_points_are_noticed() {
        assert!(!verdict(-11.0, 11.0).is_in_box);
        assert!(!verdict(0.5, -0.5).is_in_box);
        assert_eq!(verdict(-0.5, 1.0).imbalance, 0.5);
    }
}
