//! One-class and regression: the formulations with a single machine.

use std::io;

use mercer_linalg::MatrixView;
use mercer_svm::{OneClass, Report, Svr};

use super::machine::Machine;
use super::options::{Settings, configured};
use super::validate;
use crate::decimal::g;
use crate::svm::file::{Header, ModelFile, Probability};
use crate::svm::predict::LAPLACE;
use crate::svm::{Kind, Model, probability};
use crate::{Console, Error};

/// The folds whose errors give the Laplace scale.
const FOLDS: usize = 5;

pub(super) fn fit(
    settings: &Settings,
    x: MatrixView<'_>,
    y: &[f64],
    log: &mut Console<'_>,
) -> Result<ModelFile, Error> {
    let machine = solve(settings, x, y, log)?;
    let (rows, coefficients): (Vec<_>, _) = machine.terms.into_iter().unzip();
    let header = Header {
        kind: settings.kind,
        kernel: settings.kernel.0,
        labels: Vec::new(),
        class_sizes: Vec::new(),
        rho: vec![machine.rho],
        probability: None,
    };
    let mut file = ModelFile { header, coefficients, vectors: x.select_rows(&rows) };
    if settings.probability && settings.kind == Kind::OneClass {
        let marks = probability::marks(Model::of(&file).scores(x)?);
        if marks.is_none() {
            writeln!(log.err, "WARNING: probabilities need 5 rows on each side of the boundary")?;
        }
        file.header.probability = marks.map(Probability::Marks);
    } else if settings.probability {
        let quiet = &mut Console { out: &mut io::sink(), err: log.err };
        let scale =
            probability::laplace_scale(&validate::held_out(settings, x, y, FOLDS, quiet)?, y);
        writeln!(log.out, "{LAPLACE} {}", g(scale))?;
        file.header.probability = Some(Probability::Laplace(scale));
    }
    Ok(file)
}

fn solve(
    settings: &Settings,
    x: MatrixView<'_>,
    y: &[f64],
    log: &mut Console<'_>,
) -> Result<Machine, Error> {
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
    let found = if has_nu {
        ("epsilon", model.epsilon())
    } else {
        machine.equivalent_nu(settings.c, y.len())
    };
    machine.print(Some(found), [settings.c; 2], log)?;
    Ok(machine)
}
