//! One solved problem in LIBSVM's signs, and the lines that LIBSVM prints about it.

use std::io;

use mercer_svm::{Report, Status};

use crate::programs::program::Console;

/// A coefficient this near its bound is on it: the ν formulations rescale both.
const ROUNDING: f64 = 1e-12;

pub(super) struct Machine {
    /// The training row and coefficient of each support vector.
    pub(super) terms: Vec<(usize, f64)>,
    pub(super) rho: f64,
    /// `None` where there was nothing to solve.
    pub(super) report: Option<Report>,
}

impl Machine {
    /// The ν that gives the same model as the cost `c` does on so many rows.
    pub(super) fn equivalent_nu(&self, c: f64, rows: usize) -> (&'static str, f64) {
        ("nu", self.terms.iter().fold(0.0, |sum, term| sum + term.1.abs()) / (c * rows as f64))
    }

    /// `found` is the parameter that the fit determined. `bounds` are those on the size of a
    /// positive coefficient and of a negative one.
    pub(super) fn print(
        &self,
        found: Option<(&str, f64)>,
        bounds: [f64; 2],
        log: &mut Console<'_>,
    ) -> io::Result<()> {
        let (iterations, objective, status) = self.report.map_or((0, 0.0, Status::Optimal), |r| {
            (r.iterations, 0.0 - r.certificate.dual_objective, r.status)
        });
        if status == Status::Infeasible {
            writeln!(log.err, "WARNING: two classes leave no margin; raise -n, or lower -c")?;
        } else if let Some(report) = self.report.filter(|_| !status.is_success()) {
            let violation = report.certificate.kkt_violation;
            writeln!(log.err, "WARNING: stopped short of -e ({status}), at {violation:.2e}")?;
        }
        let is_bounded = |&&(_, coefficient): &&(usize, f64)| {
            coefficient.abs() >= bounds[usize::from(coefficient < 0.0)] * (1.0 - ROUNDING)
        };
        let lines = format!(
            "*\noptimization finished, #iter = {iterations}\n\
             {}obj = {objective:.6}, rho = {:.6}\nnSV = {}, nBSV = {}\n",
            found.map(|(name, value)| format!("{name} = {value:.6}\n")).unwrap_or_default(),
            self.rho,
            self.terms.len(),
            self.terms.iter().filter(is_bounded).count(),
        );
        log.out.write_all(lines.as_bytes())
    }
}
