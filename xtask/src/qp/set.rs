//! The problems with their optima, and Mercer's answer to one.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use mercer_io::Program;
use mercer_optim::qp::Solver;
use mercer_optim::{Limits, Monitor};

use super::judge::Answer;
use crate::data::Data;
use crate::missing::existing;

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(20);

/// PIQP's optima, where the published ones are off.
const CORRECTED: [(&str, f64); 3] =
    [("HUES-MOD", 3.482446387798e7), ("HUESTIS", 3.482446387077e11), ("LISWET8", 7.144700561097e2)];

pub(super) struct Case {
    /// `qp-` and the problem's own name.
    pub(super) name: String,
    pub(super) optimum: f64,
    /// Whether P is a little short of semi-definite, so that no optimum can be proved.
    pub(super) may_be_stationary: bool,
    /// Entries of A, and of P below its diagonal.
    pub(super) entries: usize,
    file: PathBuf,
}

impl Case {
    pub(super) fn read(&self) -> Result<Program> {
        Ok(mercer_io::read_program(&self.file)?)
    }
}

/// Those of `optima.csv` whose file is there.
pub(super) fn all(data: &Data) -> Result<Vec<Case>> {
    let list = existing(data.qp_folder().join("optima.csv"))?;
    let list = fs::read_to_string(&list).with_context(|| list.display().to_string())?;
    let case = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        let [name, _, _, linear, quadratic, optimum] = cells[..].try_into()?;
        let corrected = CORRECTED.iter().find(|(corrected, _)| *corrected == name);
        Ok(Case {
            name: format!("qp-{name}"),
            optimum: corrected.map_or(optimum.parse(), |&(_, optimum)| Ok(optimum))?,
            may_be_stationary: name == "VALUES",
            entries: linear.parse::<usize>()? + quadratic.parse::<usize>()?,
            file: data.qp_folder().join(format!("{name}.QPS.xz")),
        })
    };
    let cases: Result<Vec<_>> = list.lines().skip(1).map(case).collect();
    Ok(cases?.into_iter().filter(|case| case.file.exists()).collect())
}

/// From the matrices in memory, with the default settings.
pub(super) fn solve(program: &Program) -> Result<Answer> {
    let monitor = Monitor::new(Limits { time: Some(TIME_LIMIT), ..Limits::default() }, None, 1);
    let solution = Solver::default().solve(&program.problem()?, &monitor)?;
    let (status, iterations) = (solution.status.to_string(), solution.iterations);
    Ok(Answer { status, iterations, x: solution.x, y: solution.y, z: solution.z })
}
