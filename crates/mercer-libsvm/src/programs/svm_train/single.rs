//! One-class and regression: the formulations with a single machine.

use mercer_linalg::sort;
use mercer_svm::{OneClass, Report, Svr};

use super::machine::Machine;
use super::options::{Settings, configured};
use crate::Error;
use crate::programs::examples::Rows;
use crate::programs::program::Console;
use crate::svm::file::{Header, ModelFile, Probability};
use crate::svm::probability::MARKS;
use crate::svm::{Kind, Model};

/// Errors past this many standard deviations do not count toward the Laplace scale.
const OUTLYING: f64 = 5.0;

pub(super) fn fit(
    settings: &Settings,
    data: Rows<'_>,
    log: &mut Console<'_>,
) -> Result<ModelFile, Error> {
    let machine = solve(settings, data, log)?;
    let (rows, coefficients): (Vec<_>, _) = machine.terms.into_iter().unzip();
    let header = Header {
        kind: settings.kind,
        kernel: settings.kernel.0,
        labels: Vec::new(),
        class_sizes: Vec::new(),
        rho: vec![machine.rho],
        probability: None,
    };
    let mut file = ModelFile { header, coefficients, vectors: data.x.select_rows(&rows) };
    if settings.probability && settings.kind == Kind::OneClass {
        let marks = marks(Model::of(&file).scores(data.x)?);
        if marks.is_none() {
            writeln!(log.err, "WARNING: probabilities need 5 rows on each side of the boundary")?;
        }
        file.header.probability = marks.map(Probability::Marks);
    }
    Ok(file)
}

fn solve(settings: &Settings, data: Rows<'_>, log: &mut Console<'_>) -> Result<Machine, Error> {
    let Rows { x, y } = data;
    let machine = |rows: &[usize], coefficients: &[f64], bias: f64, report: Report| Machine {
        terms: rows.iter().copied().zip(coefficients.iter().copied()).collect(),
        rho: 0.0 - bias,
        report: Some(report),
    };
    if settings.kind == Kind::OneClass {
        let fit = configured!(OneClass, settings).nu(settings.nu).exclude_boundary().fit(x)?;
        let model = &fit.model;
        let machine = machine(model.support(), model.coefficients(), model.bias(), fit.report);
        machine.print(None, [1.0; 2], log)?;
        return Ok(machine);
    }
    let (svr, has_nu) = (configured!(Svr, settings).c(settings.c), settings.kind == Kind::NuSvr);
    let fit = if has_nu { svr.nu(settings.nu) } else { svr.epsilon(settings.epsilon) }.fit(x, y)?;
    let model = &fit.model;
    let machine = machine(model.support(), model.coefficients(), model.bias(), fit.report);
    let equivalent_nu = machine.equivalent_nu(settings.c, y.len());
    let found = if has_nu { ("epsilon", model.epsilon()) } else { equivalent_nu };
    machine.print(Some(found), [settings.c; 2], log)?;
    Ok(machine)
}

/// Que and Lin's binning of one-class training scores: five bins of equal count on either side of
/// 0, and a mark in the middle of each. `None` where a side has too few scores to fill its bins.
fn marks(mut scores: Vec<f64>) -> Option<Vec<f64>> {
    const BINS: usize = MARKS / 2;
    sort::values(&mut scores);
    let (below, above) = scores.split_at(scores.partition_point(|&score| score < 0.0));
    (below.len().min(above.len()) >= BINS).then(|| {
        let lower = (0..BINS).map(|bin| below[bin * below.len() / BINS]);
        let upper = (1..=BINS).map(|bin| above[bin * above.len() / BINS - 1]);
        let edges: Vec<f64> = lower.chain([0.0]).chain(upper).collect();
        edges.windows(2).map(|bin| (bin[0] + bin[1]) / 2.0).collect()
    })
}

/// The mean size of the held-out errors, less the outlying ones.
pub(super) fn laplace_scale(predicted: &[f64], truth: &[f64]) -> f64 {
    let mean = |sizes: &[f64]| sizes.iter().sum::<f64>() / sizes.len() as f64;
    let mut sizes: Vec<f64> = predicted.iter().zip(truth).map(|(p, t)| (p - t).abs()).collect();
    let deviation = std::f64::consts::SQRT_2 * mean(&sizes);
    sizes.retain(|&size| size <= OUTLYING * deviation);
    mean(&sizes)
}
