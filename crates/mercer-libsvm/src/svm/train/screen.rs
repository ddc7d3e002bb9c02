//! Checks on the whole training file, made once and not for each fold.

use std::collections::HashMap;
use std::io::Write;

use mercer_svm::StandardKernel;

use super::options::Settings;
use super::whole_labels;
use crate::Error;
use crate::decimal::g;
use crate::examples::Examples;
use crate::svm::{Kind, kernel};

pub(super) fn check(
    settings: &Settings,
    data: &Examples,
    err: &mut dyn Write,
) -> Result<(), Error> {
    if settings.kernel.0 == StandardKernel::Precomputed {
        check_serials(data)?;
    }
    if settings.kind.is_classification() {
        check_labels(data, err)?;
    }
    if settings.kind == Kind::NuSvc {
        check_nu(settings.nu, &whole_labels(&data.y))?;
        if !settings.class_weights.is_empty() {
            writeln!(err, "WARNING: as in LIBSVM, -w has no effect on nu-SVC")?;
        }
    }
    Ok(())
}

fn check_serials(data: &Examples) -> Result<(), Error> {
    let (x, last) = (data.x.view(), data.largest_index());
    let stray = (0..x.rows()).find(|&row| !(1..=last).contains(&kernel::serial(x.row(row))));
    let cause = format!("with -t 4, the first feature must be 0:serial, from 1 to {last}");
    stray.map_or(Ok(()), |row| Err(data.error_at(row, cause)))
}

fn check_labels(data: &Examples, err: &mut dyn Write) -> Result<(), Error> {
    if let Some(row) = data.y.iter().position(|&label| f64::from(label as i32) != label.trunc()) {
        return Err(data.error_at(row, "a class label must lie between -2^31 and 2^31"));
    } else if let Some(&label) = data.y.iter().find(|label| label.fract() != 0.0) {
        let (label, class) = (g(label), label as i32);
        writeln!(err, "WARNING: the label {label} is taken as class {class}; -s 3 is regression")?;
    }
    Ok(())
}

/// Each class of a pair must supply half of ν times the pair's rows.
fn check_nu(nu: f64, labels: &[i32]) -> Result<(), Error> {
    let mut sizes = HashMap::new();
    labels.iter().for_each(|label| *sizes.entry(label).or_insert(0.0) += 1.0);
    let least = sizes.values().copied().fold(f64::INFINITY, f64::min);
    let most = sizes.values().copied().fold(0.0, f64::max);
    if nu * (least + most) / 2.0 > least {
        let largest = 2.0 * least / (least + most);
        return Err(Error::Failed(format!("specified nu is infeasible: the largest is {largest}")));
    }
    Ok(())
}
