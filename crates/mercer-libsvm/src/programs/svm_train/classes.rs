//! Classification. Mercer sorts classes and makes a pair's later one positive; LIBSVM keeps them as
//! they appear and makes the earlier one positive. So we train on each class's place in LIBSVM's
//! order, and change every sign.

use std::collections::HashMap;
use std::io::{BufWriter, Write};

use mercer_data::class_pairs;
use mercer_linalg::{MatrixView, sort};
use mercer_svm::Svc;

use super::machine::Machine;
use super::options::{Settings, configured};
use crate::Error;
use crate::programs::examples::classes_in_order;
use crate::programs::program::Console;
use crate::svm::Kind;
use crate::svm::file::{Header, ModelFile, Probability, column_of};

/// Turns a score of ±1 into a probability as near to certainty as LIBSVM allows.
const CERTAIN: (f64, f64) = (-20.0, 0.0);

struct Pair {
    machine: Machine,
    /// For ν, the equivalent C.
    cost_scale: f64,
    /// probA and probB.
    sigmoid: (f64, f64),
}

pub(super) fn fit(
    settings: &Settings,
    x: MatrixView<'_>,
    y: &[i32],
    log: &mut Console<'_>,
) -> Result<ModelFile, Error> {
    let labels = classes_in_order(y);
    let places: HashMap<i32, usize> = labels.iter().copied().zip(0..).collect();
    let class_of: Vec<usize> = y.iter().map(|label| places[label]).collect();
    let mut weights = vec![1.0; labels.len()];
    for (label, weight) in &settings.class_weights {
        if !places.contains_key(label) {
            writeln!(log.err, "WARNING: class label {label} specified in weight is not found")?;
        } else if settings.kind == Kind::CSvc {
            weights[places[label]] *= weight;
        }
    }
    let pairs = solve(settings, x, &class_of, &weights)?;
    let file = assemble(settings, x, labels, &class_of, &pairs);

    let mut out = BufWriter::new(&mut *log.out);
    print(settings, &class_of, &weights, &pairs, &mut Console { out: &mut out, err: log.err })?;
    writeln!(out, "Total nSV = {}", file.vectors.view().rows())?;
    out.flush()?;
    Ok(file)
}

/// Every pair. A class of weight 0 can have no support vector, so a constant votes against it.
fn solve(
    settings: &Settings,
    x: MatrixView<'_>,
    class_of: &[usize],
    weights: &[f64],
) -> Result<Vec<Pair>, Error> {
    let counts = |class: usize| weights[class] > 0.0;
    let has_pairs = (0..weights.len()).filter(|&class| counts(class)).count() > 1;
    let solved = if has_pairs { solve_weighted(settings, x, class_of, weights)? } else { vec![] };
    let mut solved = solved.into_iter();
    let pair = |(first, second)| {
        if counts(first) && counts(second) {
            return solved.next();
        }
        let rho = f64::from(i8::from(counts(second)) - i8::from(counts(first)));
        let machine = Machine { terms: Vec::new(), rho, report: None };
        Some(Pair { machine, cost_scale: 1.0, sigmoid: CERTAIN })
    };
    Ok(class_pairs(weights.len()).filter_map(pair).collect())
}

/// The pairs in which both classes have weight.
fn solve_weighted(
    settings: &Settings,
    x: MatrixView<'_>,
    class_of: &[usize],
    weights: &[f64],
) -> Result<Vec<Pair>, Error> {
    // As row weights, the class weights would also tilt the probabilities.
    let is_present: Vec<f64> =
        class_of.iter().map(|&class| (weights[class] > 0.0).into()).collect();
    let mut svc = configured!(Svc, settings).probability(settings.probability).any_class_count();
    for (class, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
        svc = svc.class_weight(class, weight);
    }
    let svc = if settings.kind == Kind::NuSvc { svc.nu(settings.nu) } else { svc.c(settings.c) };
    let fit = match svc.fit_weighted(x, class_of, &is_present) {
        // The whole file allows this ν, but a fold may be a little less balanced.
        Err(mercer_svm::Error::NuTooLarge { largest }) => svc.nu(largest).fit(x, class_of)?,
        fit => fit?,
    };
    let flipped = |(pair, &report): (mercer_svm::Pair<'_, _, _>, _)| {
        let terms = pair.support().into_iter().zip(pair.coefficients().iter().map(|c| -c));
        Pair {
            machine: Machine { terms: terms.collect(), rho: pair.bias(), report: Some(report) },
            cost_scale: pair.cost_scale(),
            sigmoid: pair.calibration().map_or(CERTAIN, |curve| (-curve.slope, curve.intercept)),
        }
    };
    Ok(fit.model.pairs().zip(&fit.parts).map(flipped).collect())
}

fn assemble(
    settings: &Settings,
    x: MatrixView<'_>,
    labels: Vec<i32>,
    class_of: &[usize],
    pairs: &[Pair],
) -> ModelFile {
    let mut is_support = vec![false; x.rows()];
    pairs.iter().flat_map(|pair| &pair.machine.terms).for_each(|&(row, _)| is_support[row] = true);
    let mut rows: Vec<usize> = (0..x.rows()).filter(|&row| is_support[row]).collect();
    sort::by_key(&mut rows, |&row| class_of[row]);
    let (mut line_of, mut class_sizes) = (vec![0; x.rows()], vec![0; labels.len()]);
    for (line, &row) in rows.iter().enumerate() {
        line_of[row] = line;
        class_sizes[class_of[row]] += 1;
    }
    let width = labels.len() - 1;
    let mut coefficients = vec![0.0; rows.len() * width];
    for ((first, second), pair) in class_pairs(labels.len()).zip(pairs) {
        for &(row, coefficient) in &pair.machine.terms {
            let other = first + second - class_of[row];
            coefficients[line_of[row] * width + column_of(class_of[row], other)] = coefficient;
        }
    }
    let (a, b) = pairs.iter().map(|pair| pair.sigmoid).unzip();
    let header = Header {
        kind: settings.kind,
        kernel: settings.kernel.0,
        labels,
        class_sizes,
        rho: pairs.iter().map(|pair| pair.machine.rho).collect(),
        probability: settings.probability.then_some(Probability::Sigmoids { a, b }),
    };
    ModelFile { header, coefficients, vectors: x.select_rows(&rows) }
}

fn print(
    settings: &Settings,
    class_of: &[usize],
    weights: &[f64],
    pairs: &[Pair],
    log: &mut Console<'_>,
) -> std::io::Result<()> {
    if weights.len() == 1 {
        writeln!(log.out, "WARNING: training data in only one class.")?;
    }
    let mut sizes = vec![0; weights.len()];
    class_of.iter().for_each(|&class| sizes[class] += 1);
    for ((first, second), Pair { machine, cost_scale, .. }) in class_pairs(sizes.len()).zip(pairs) {
        let costs = [first, second].map(|class| settings.c * weights[class]);
        if settings.kind == Kind::NuSvc {
            machine.print(Some(("C", *cost_scale)), [*cost_scale; 2], log)?;
        } else {
            let nu = machine.equivalent_nu(costs[0], sizes[first] + sizes[second]);
            machine.print((costs[0] == costs[1]).then_some(nu), costs, log)?;
        }
    }
    Ok(())
}
