//! The RBF kernel's γ for one class, where no labels can tune it.
//!
//! Under too large a γ the score is flat across a dense region, which then has holes. Under too small
//! a one, the region spans the gaps between clusters. Nearest neighbours tell both kinds of place
//! apart with no model: among the rows, and the midpoints of pairs of rows.

use mercer_data::input::{check_features, kept_rows, require_share, rows};
use mercer_linalg::{Quantile, sort};
use mercer_optim::smo::sample_key;

use crate::{AsVector, Error, IntoMatrix, OneClass, Precomputed, Result};

const SAMPLE: usize = 384;
/// The powers of √2 by which γ may differ from 1 over the total variance.
const STEPS: [i32; 9] = [0, -1, 1, -2, 2, -3, 3, -4, 4];
/// What a step has to gain, as a share of the points that are misjudged.
const STEP_COST: f64 = 0.01;
/// A score within this share of ρ of the boundary could be on either side in another sample.
const MARGIN: f64 = 0.02;

/// A γ for `OneClass::new(Rbf::new(γ)).nu(nu)` on `x` with these sample weights, under which dense
/// regions are inside and the gaps between clusters outside. It fits a sample of at most 384 rows
/// with ¼ to 4 times 1 over the sum of the features' variances.
#[doc(alias = "bandwidth")]
pub fn one_class_gamma<'a>(
    x: impl IntoMatrix<'a>,
    weights: &(impl AsVector<f64> + ?Sized),
    nu: f64,
) -> Result<f64> {
    let (x, weights) = (rows(x)?, weights.as_vector());
    let (x, sample) = (x.view(), sample(kept_rows(x.view(), &weights)?, &weights));
    require_share("ν", nu)?;
    check_features(x)?;
    let from = |&a: &usize| sample.iter().map(|&b| x.row(a).squared_distance(x.row(b))).collect();
    let (distances, count): (Vec<Vec<f64>>, _) = (sample.iter().map(from).collect(), sample.len());
    let unit = 2.0 * (count * count) as f64 / distances.iter().flatten().sum::<f64>();
    if !unit.is_normal() {
        return Ok(1.0);
    }
    let [dense, gaps] = dense_points_and_gaps(&distances, nu);
    let mut best = (f64::INFINITY, unit);
    for step in STEPS {
        let gamma = unit * (f64::from(step) / 2.0).exp2();
        let kernel = |to: &Vec<f64>| to.iter().map(|distance| (-gamma * distance).exp()).collect();
        let table = |points: &[Vec<f64>]| points.iter().map(kernel).collect::<Vec<Vec<f64>>>();
        let model = OneClass::new(Precomputed).nu(nu).fit(&table(&distances))?.model;
        let misjudged = |points: &[Vec<f64>], side: f64| {
            let scores = if points.is_empty() { vec![] } else { model.scores(&table(points))? };
            let wrong = scores.iter().filter(|&score| side * score <= -MARGIN * model.bias());
            // A few points are no evidence.
            Ok::<_, Error>(wrong.count() as f64 / points.len().max(count.div_ceil(10)) as f64)
        };
        let loss =
            misjudged(&dense, 1.0)? + misjudged(&gaps, -1.0)? + STEP_COST * f64::from(step.abs());
        best = if loss < best.0 { (loss, gamma) } else { best };
    }
    Ok(best.1)
}

/// Some of `rows`, each about as often as its weight says.
fn sample(mut rows: Vec<usize>, weights: &[f64]) -> Vec<usize> {
    sort::by_key(&mut rows, |&row| sample_key(row));
    let step = weights.iter().sum::<f64>() / rows.len().min(SAMPLE) as f64;
    let (mut sample, mut steps) = (Vec::new(), 0.5);
    for row in rows {
        steps += weights[row] / step;
        sample.resize((steps as usize).clamp(1, SAMPLE), row);
    }
    sample
}

/// Points that belong inside, and outside, each as its squared distances to the rows.
fn dense_points_and_gaps(rows: &[Vec<f64>], nu: f64) -> [Vec<Vec<f64>>; 2] {
    let midpoint = |a: usize| {
        let b = ((u64::from(sample_key(a + 1)) * rows.len() as u64) >> 32) as usize;
        rows[a].iter().zip(&rows[b]).map(|(x, z)| x.midpoint(*z) - rows[a][b] / 4.0).collect()
    };
    let mut midpoints: Vec<Vec<f64>> = (0..rows.len()).map(midpoint).collect();
    // The distance to a tenth of the rows: the less it is, the denser the place.
    let radius = |to: &Vec<f64>| quantile(to.iter().copied(), 0.1);
    let densest = quantile(rows.iter().map(radius), (1.0 - nu) / 2.0);
    let dense = rows.iter().chain(&midpoints).filter(|to| radius(to) <= densest).cloned().collect();
    // A gap is further from every row than nearly any row is from its second neighbour.
    let second_neighbour = |to: &Vec<f64>| {
        let others = || to.iter().copied().filter(|&distance| distance > 0.0);
        quantile(others(), 1.5 / others().count() as f64)
    };
    let spacing = quantile(rows.iter().map(second_neighbour), 0.95);
    midpoints.retain(|to| to.iter().all(|&distance| distance > spacing));
    [dense, midpoints]
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut points: Vec<_> = values.map(|value| (value, 1.0)).collect();
    let mass = share * points.len() as f64;
    Quantile::weighted(&mut points, mass).middle()
}
