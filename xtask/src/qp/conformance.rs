//! Every problem is solved to its published optimum.

use anyhow::{Result, ensure};

use super::judge::judge;
use super::set;
use crate::conformance::Checks;
use crate::data::Data;

/// Problems with more entries than this wait for `--full`.
const QUICK_ENTRIES: usize = 35_000;

pub(crate) fn run(checks: &mut Checks<'_>, data: &Data) -> Result<()> {
    let mut cases = set::all(data)?;
    ensure!(!cases.is_empty(), "{} has no problems", data.qp_folder().display());
    cases.retain(|case| checks.is_full() || case.entries <= QUICK_ENTRIES);
    for case in cases {
        checks.check(&case.name, || {
            let program = case.read()?;
            let answer = set::solve(&program)?;
            let error = judge(&program, &case, &answer)?;
            Ok(format!("within {error:.0e} after {} steps", answer.iterations))
        });
    }
    Ok(())
}
