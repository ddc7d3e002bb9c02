//! The objective of a model file, by LIBLINEAR's definitions. It shares no code with either side.

use anyhow::{Context, Result, ensure};

use crate::rows::Rows;

/// The objective that `flags` ask for, at the weights in `model`.
pub(super) fn objective(model: &str, flags: &str, rows: &Rows) -> Result<f64> {
    let (header, weights) = model.split_once("\nw\n").context("the model has no weights")?;
    let numbers =
        |text: &str| text.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>();
    let field =
        |name: &str| numbers(header.lines().find_map(|l| l.strip_prefix(name)).unwrap_or(""));
    let flag = |name: &str, default: f64| {
        let value = flags.split_whitespace().skip_while(|&word| word != name).nth(1);
        value.and_then(|value| value.parse().ok()).unwrap_or(default)
    };
    let (solver, c, bias) = (flag("-s", 1.0) as i32, flag("-c", 1.0), flag("-B", -1.0));
    let (labels, weights) = (field("label")?, numbers(weights)?);
    let count = if labels.len() > 2 || solver == 4 { labels.len() } else { 1 };
    let features = rows.cols() - 1;
    ensure!(field("nr_feature")? == [features as f64], "nr_feature is not the largest index");
    ensure!(weights.len() == (features + usize::from(bias >= 0.0)) * count, "weights are missing");

    let penalised = if flags.contains("-R") { &weights[..features * count] } else { &weights };
    let price = |w: &f64| if matches!(solver, 5 | 6) { w.abs() } else { w * w / 2.0 };
    let mut total: f64 = penalised.iter().map(price).sum();

    let class_weights: Vec<_> =
        labels.iter().map(|label| flag(&format!("-w{label}"), 1.0)).collect();
    let (tube, nu) = (flag("-p", 0.1), flag("-n", 0.5));
    let rho = field("rho")?.first().copied().unwrap_or(0.0);
    for (row, &y) in rows.y.iter().enumerate() {
        let mut scores = vec![0.0; count];
        let constant = (bias >= 0.0).then_some((features + 1, bias));
        for (index, value) in rows.x.view().row(row).entries().chain(constant) {
            let weights = &weights[(index - 1) * count..];
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight * value);
        }
        let excess = ((scores[0] - y).abs() - tube).max(0.0);
        total += match solver {
            11 | 12 => c * excess * excess,
            13 => c * excess,
            21 => (rho - scores[0]).max(0.0) - nu * rho,
            _ => {
                let class =
                    labels.iter().position(|&label| label == y).context("a label is lost")?;
                c * class_loss(solver, &scores, class, class_weights[class])
            }
        };
    }
    Ok(total)
}

fn class_loss(solver: i32, scores: &[f64], class: usize, weight: f64) -> f64 {
    if solver == 4 {
        let rivals = (0..scores.len()).filter(|&other| other != class);
        return weight
            * rivals.map(|other| 1.0 + scores[other] - scores[class]).fold(0.0, f64::max);
    }
    let loss = |(own, &score): (usize, &f64)| {
        let margin: f64 = if own == class { score } else { -score };
        // Among the rest of many classes, a row is not weighted.
        let weight = if own == class || scores.len() == 1 { weight } else { 1.0 };
        weight
            * match solver {
                0 | 6 | 7 => (-margin).exp().ln_1p(),
                3 => (1.0 - margin).max(0.0),
                _ => (1.0 - margin).max(0.0).powi(2),
            }
    };
    scores.iter().enumerate().map(loss).sum()
}

/// By what share `ours` is above `theirs`.
pub(super) fn excess(ours: f64, theirs: f64) -> f64 {
    (ours - theirs) / theirs.abs()
}

/// The most by which an objective may be higher, and still count as no worse.
pub(super) const AS_GOOD: f64 = 1e-6;
