//! Checks on the whole training file, made once and not for each fold.

use std::collections::HashMap;

use mercer_kernel::StandardKernel;

use super::options::Settings;
use crate::Error;
use crate::programs::examples::{Examples, whole_labels};
use crate::programs::program::Console;
use crate::svm::{Kind, kernel};

pub(super) fn check(
    settings: &Settings,
    data: &Examples,
    log: &mut Console<'_>,
) -> Result<(), Error> {
    if settings.kernel.0 == StandardKernel::Precomputed {
        check_serials(data)?;
    }
    if settings.kind.is_classification() {
        data.check_labels(3, log)?;
    }
    if settings.kind == Kind::NuSvc {
        check_nu(settings.nu, &whole_labels(&data.y))?;
        if !settings.class_weights.is_empty() {
            writeln!(log.err, "WARNING: as in LIBSVM, -w has no effect on nu-SVC")?;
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
