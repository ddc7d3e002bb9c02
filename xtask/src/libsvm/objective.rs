//! At a tight tolerance, our model is as good as the original's. One naive routine, which shares
//! nothing with the product, reads both files and computes the primal objective. Every model is
//! feasible for the primal, so none can score better than the optimum.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};

use super::programs::Side;
use super::sets::{self, KERNELS, TYPES};
use crate::conformance::Checks;
use crate::data::Data;

const C: f64 = 2.0;
const NU: f64 = 0.375;
const EPSILON: f64 = 0.125;
const NO_WORSE: f64 = 1e-6;
/// The original keeps kernel values in `f32`, so it may stop a little short, but not by this.
const NO_BETTER: f64 = 1e-3;

/// A line's leading numbers, and its features.
type Line = (Vec<f64>, BTreeMap<usize, f64>);

pub(super) fn run(checks: &mut Checks, data: &Data) {
    for (kind, kind_name) in TYPES.iter().enumerate() {
        checks.check(&format!("libsvm objective, {kind_name}"), || {
            let (split, mut worst) = (sets::small(data, kind)?, f64::NEG_INFINITY);
            for (kernel, (name, flags)) in KERNELS.iter().enumerate().filter(|k| k.1.0 != "sigmoid")
            {
                let folder = sets::folder(&split, kernel)?;
                let rows = folder.read("train")?.lines().map(line).collect::<Result<Vec<_>>>()?;
                let solve = |side| {
                    let settings = format!("-s {kind} -c {C} -n {NU} -p {EPSILON} -e 1e-9 {flags}");
                    folder.ok(side, &format!("svm-train {settings} train model"))?;
                    objectives(&folder.read("model")?, &rows)
                };
                let (ours, theirs) = (solve(Side::Ours)?, solve(Side::Original)?);
                ensure!(ours.len() == theirs.len(), "{name}: the numbers of machines differ");
                for (ours, theirs) in ours.into_iter().zip(theirs) {
                    let excess = (ours - theirs) / theirs.abs();
                    ensure!(
                        (-NO_BETTER..=NO_WORSE).contains(&excess),
                        "{name}: {ours}, not {theirs}"
                    );
                    worst = worst.max(excess);
                }
            }
            Ok(format!("at worst {worst:+.1e} from the original's, over four convex kernels"))
        });
    }
}

fn line(text: &str) -> Result<Line> {
    let mut line = Line::default();
    for word in text.split_whitespace() {
        match word.split_once(':') {
            Some((index, value)) => _ = line.1.insert(index.parse()?, value.parse()?),
            None => line.0.push(word.parse()?),
        }
    }
    Ok(line)
}

/// The primal objective of each machine in a model file.
fn objectives(model: &str, rows: &[Line]) -> Result<Vec<f64>> {
    let (header, vectors) = model.split_once("SV\n").context("the model has no SV")?;
    let header: HashMap<_, _> = header.lines().filter_map(|line| line.split_once(' ')).collect();
    let numbers = |name| Ok::<_, anyhow::Error>(line(header.get(name).unwrap_or(&"0"))?.0);
    let (degree, gamma, coef0) =
        (numbers("degree")?[0], numbers("gamma")?[0], numbers("coef0")?[0]);
    let mut vectors = vectors.lines().map(line).collect::<Result<Vec<_>>>()?;
    if header["kernel_type"] == "precomputed" {
        for (_, features) in &mut vectors {
            let row = rows.iter().find(|row| row.1[&0] == features[&0]);
            *features = row.context("no row has a vector's serial")?.1.clone();
        }
    }
    let dot = |x: &Line, z: &Line| -> f64 {
        x.1.iter().map(|(i, x)| x * z.1.get(i).unwrap_or(&0.0)).sum()
    };
    let kernel = |x: &Line, z: &Line| match header["kernel_type"] {
        "linear" => dot(x, z),
        "polynomial" => (gamma * dot(x, z) + coef0).powf(degree),
        "rbf" => (-gamma * (dot(x, x) + dot(z, z) - 2.0 * dot(x, z))).exp(),
        _ => x.1[&(z.1[&0] as usize)],
    };
    let objective = |terms: &[(f64, &Line)], rho: f64, examples: &[(f64, &Line)]| {
        let sum = |x: &Line| terms.iter().map(|&(c, z)| c * kernel(x, z)).sum::<f64>();
        let squared_norm = terms.iter().map(|&(c, z)| c * sum(z)).sum();
        let scored: Vec<_> = examples.iter().map(|&(y, x)| (y, sum(x) - rho)).collect();
        primal(header["svm_type"], squared_norm, rho, &scored)
    };

    let (rho, labels) = (numbers("rho")?, numbers("label")?);
    if !header.contains_key("label") {
        let [terms, examples] = [&vectors, rows]
            .map(|lines| lines.iter().map(|line| (line.0[0], line)).collect::<Vec<_>>());
        return Ok(vec![objective(&terms, rho[0], &examples)]);
    }
    let sizes = numbers("nr_sv")?;
    let of_class = |class: usize| {
        vectors.iter().skip(sizes[..class].iter().sum::<f64>() as usize).take(sizes[class] as usize)
    };
    let pairs = (0..labels.len()).flat_map(|i| (i + 1..labels.len()).map(move |j| (i, j)));
    let machine = |((i, j), &rho): ((usize, usize), _)| {
        let terms = of_class(i).map(|z| (z.0[j - 1], z)).chain(of_class(j).map(|z| (z.0[i], z)));
        let side = |label, y| rows.iter().filter(move |x| x.0[0] == label).map(move |x| (y, x));
        let examples = side(labels[i], 1.0).chain(side(labels[j], -1.0));
        objective(&terms.collect::<Vec<_>>(), rho, &examples.collect::<Vec<_>>())
    };
    Ok(pairs.zip(&rho).map(machine).collect())
}

/// From ‖w‖² and each row's (target, score). What a file leaves out is set to its best value.
fn primal(kind: &str, squared_norm: f64, rho: f64, scored: &[(f64, f64)]) -> f64 {
    let loss = |loss: &dyn Fn(f64, f64) -> f64| -> f64 {
        scored.iter().map(|&(y, f)| loss(y, f).max(0.0)).sum()
    };
    let (hinge, budget) = (loss(&|y, f| 1.0 - y * f), NU * scored.len() as f64);
    let tube = |epsilon: f64| loss(&|y, f| (y - f).abs() - epsilon);
    match kind {
        "c_svc" => squared_norm / 2.0 + C * hinge,
        // The least of t²‖w‖²/2 − t·(budget − hinge), where t is the margin that w was divided by.
        "nu_svc" => -(budget - hinge).max(0.0).powi(2) / (2.0 * squared_norm),
        "one_class" => squared_norm / 2.0 - budget * rho + loss(&|_, f| -f),
        "epsilon_svr" => squared_norm / 2.0 + C * tube(EPSILON),
        _ => {
            let widths = scored.iter().map(|(y, f)| (y - f).abs());
            let costs = widths.map(|epsilon| budget * epsilon + tube(epsilon));
            squared_norm / 2.0 + C * costs.fold(f64::INFINITY, f64::min)
        }
    }
}
