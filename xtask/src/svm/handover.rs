//! Hands a problem to the peers bit for bit: raw CSR arrays that `peers/svm_problem.py` reads.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use bytemuck::cast_slice;
use mercer_svm::StandardKernel;
use serde_json::json;
use tempfile::TempDir;

use super::problem::Settings;
use crate::rows::Rows;

pub(super) fn write(settings: &Settings, train: &Rows, test: &Rows) -> Result<TempDir> {
    ensure!(settings.row_weights.is_none(), "LIBSVM has no row weights");
    let (kernel, degree, gamma, coef0) = match settings.kernel {
        StandardKernel::Linear => ("linear", 1, 1.0, 0.0),
        StandardKernel::Polynomial { degree, gamma, coef0 } => ("poly", degree, gamma, coef0),
        StandardKernel::Rbf { gamma } => ("rbf", 1, gamma, 0.0),
        StandardKernel::Sigmoid { gamma, coef0 } => ("sigmoid", 1, gamma, coef0),
        other => bail!("the peers' scripts do not take {other:?}"),
    };
    let problem = json!({
        "columns": train.cols().max(test.cols()),
        "kernel": kernel,
        "degree": degree,
        "gamma": gamma,
        "coef0": coef0,
        "c": settings.c,
        "epsilon": settings.epsilon,
        "nu": settings.nu,
        "is_one_class": settings.is_one_class,
        "has_probabilities": settings.has_probabilities,
        "class_weights": settings.class_weights,
        "tolerance": settings.tolerance,
        "cache_megabytes": settings.limits.memory >> 20,
    });
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("problem.json"), problem.to_string())?;
    write_rows(&folder.path().join("train"), train)?;
    write_rows(&folder.path().join("test"), test)?;
    Ok(folder)
}

pub(crate) fn write_rows(stem: &Path, rows: &Rows) -> Result<()> {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for index in 0..rows.len() {
        for (column, value) in rows.x.view().row(index).entries().filter(|entry| entry.1 != 0.0) {
            columns.push(i32::try_from(column)?);
            values.push(value);
        }
        starts.push(values.len() as i64);
    }
    fs::write(stem.with_extension("starts"), cast_slice(&starts))?;
    fs::write(stem.with_extension("columns"), cast_slice(&columns))?;
    fs::write(stem.with_extension("values"), cast_slice(&values))?;
    fs::write(stem.with_extension("labels"), cast_slice(&rows.y))?;
    Ok(())
}
