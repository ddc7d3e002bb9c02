//! What training prints for each problem: the lines that scripts read from the original.

use std::io;

use mercer_linear::{Loss, Part, Penalty};

use crate::liblinear::{Model, Task};
use crate::programs::decimal::g;
use crate::programs::program::Console;

pub(super) fn print(model: &Model, parts: &[Part], log: &mut Console<'_>) -> io::Result<()> {
    let (solver, functions) = (model.solver, &model.functions);
    let mut non_zeros: Vec<_> = functions.biases().iter().map(|&b| usize::from(b != 0.0)).collect();
    if let Task::Classify(_, Penalty::L1) = solver.task {
        for weights in functions.weights().chunks(functions.count()) {
            non_zeros.iter_mut().zip(weights).for_each(|(sum, &w)| *sum += usize::from(w != 0.0));
        }
    }
    for (part, non_zeros) in parts.iter().zip(non_zeros) {
        let Part { certificate, iterations, support_vectors, .. } = *part;
        // The original's dual solvers minimise the negative of the dual.
        let (dual, primal) = (-certificate.dual_objective, certificate.primal_objective);
        let objective = if solver.is_dual() { dual } else { primal };
        writeln!(log.out, "optimization finished, #iter = {iterations}")?;
        writeln!(log.out, "Objective value = {objective:.6}")?;
        match solver.task {
            Task::Classify(_, Penalty::L1) => {
                let features = model.features + usize::from(model.bias >= 0.0);
                writeln!(log.out, "#nonzeros/#features = {non_zeros}/{features}")?;
            }
            _ if !solver.is_dual() => {}
            Task::Classify(Loss::Logistic, _) => {}
            // With two classes, each support vector has a multiplier for both.
            Task::Classify(Loss::CrammerSinger, _) if functions.count() == 2 => {
                writeln!(log.out, "nSV = {}", 2 * support_vectors)?;
            }
            _ => writeln!(log.out, "nSV = {support_vectors}")?,
        }
        if solver.task == Task::OneClass {
            writeln!(log.out, "rho = {:.6}", -functions.biases()[0])?;
        }
    }
    if let Some(part) = parts.iter().find(|part| !part.status.is_success()) {
        let (status, gap) = (part.status, g(part.certificate.relative_gap()));
        writeln!(
            log.err,
            "WARNING: training stopped at its {status}, with a relative duality gap of {gap}; \
             scale the data, or raise -e"
        )?;
    }
    Ok(())
}
