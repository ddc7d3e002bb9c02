//! Quadratic programs.

use std::time::Duration;

use mercer_monitor::Limits;
use mercer_optim::qp::{Error, Problem, Proof, Solver};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::Matrix;
use crate::error::invalid;
use crate::pool::Pool;
use crate::settings::spelled;

/// `_qp.Program`.
#[derive(FromPyObject)]
pub(crate) struct Program<'py> {
    quadratic: Matrix<'py>,
    linear: PyReadonlyArray1<'py, f64>,
    rows: Matrix<'py>,
    /// The rows' lower and upper ones, and then the variables'.
    bounds: [PyReadonlyArray1<'py, f64>; 4],
}

/// Returns the fields of `_qp.Solution`.
#[pyfunction]
pub(crate) fn solve_qp<'py>(
    py: Python<'py>,
    pool: &Pool,
    program: Program<'_>,
    tolerance: f64,
    iterations: Option<u64>,
    seconds: Option<f64>,
) -> PyResult<Bound<'py, PyDict>> {
    let (p, q, a) = (program.quadratic.view()?, program.linear.as_slice()?, program.rows.view()?);
    let bounds = program.bounds.iter().map(|it| it.as_slice()).collect::<Result<Vec<_>, _>>()?;
    let time = seconds.map(Duration::try_from_secs_f64).transpose().map_err(invalid)?;
    let solution = pool.run(|cancellation| -> Result<_, Error> {
        let oversight = cancellation.oversight(Limits { time, iterations, ..Limits::default() });
        let problem = Problem::new(q.len()).quadratic(p)?.linear(q)?;
        let problem = problem.rows(a, bounds[0], bounds[1])?.bounds(bounds[2], bounds[3])?;
        Solver::default().tolerance(tolerance).solve(&problem, &oversight.monitor(1))
    })?;
    let solution = solution.map_err(invalid)?;

    let (fields, proof, found) = (PyDict::new(py), PyDict::new(py), solution.certificate);
    match solution.proof {
        Some(Proof::Crossed(constraint)) => proof.set_item("crossed", constraint.to_string())?,
        Some(Proof::Infeasible { y, z }) => {
            proof.set_item("y", y.into_pyarray(py))?;
            proof.set_item("z", z.into_pyarray(py))?;
        }
        Some(Proof::Unbounded { direction }) => {
            proof.set_item("direction", direction.into_pyarray(py))?;
        }
        None => {}
    }
    for (name, values) in [("x", solution.x), ("y", solution.y), ("z", solution.z)] {
        fields.set_item(name, values.into_pyarray(py))?;
    }
    fields.set_item("status", spelled(solution.status))?;
    fields.set_item("objective", found.objective)?;
    fields.set_item("primal_residual", found.primal_residual)?;
    fields.set_item("dual_residual", found.dual_residual)?;
    fields.set_item("duality_gap", found.duality_gap)?;
    fields.set_item("iterations", solution.iterations)?;
    fields.set_item("proof", (!proof.is_empty()).then_some(proof))?;
    Ok(fields)
}
