mod listing;

use std::time::Instant;

use mercer_io::Program;
use mercer_monitor::{Monitor, Status};
use mercer_optim::qp::{self, Constraint, Proof, Solution, Solver};
use mercer_pipeline::Summary;

use self::listing::Listing;
use crate::args::QpArgs;
use crate::console::{Console, print};
use crate::destination::Destination;
use crate::error::{Error, Exit};
use crate::file_format::FileFormat;
use crate::interrupt;
use crate::watcher::Watcher;

pub(crate) fn run(args: &QpArgs, console: &Console) -> Result<Exit, Error> {
    let destination = Destination::of(args.output.as_deref(), &[&args.file], &[FileFormat::Csv])?;
    let path = destination.file();
    if path.is_none() && args.output.is_some() && console.json {
        return Err(Error::Usage("standard output cannot take both CSV and JSON".into()));
    }
    let program = mercer_io::read_program(&args.file)?;
    for warning in &program.warnings {
        console.warn(format_args!("{}, {warning}", mercer_io::name_of(&args.file)));
    }

    let (start, watcher) = (Instant::now(), Watcher::new(console.progress("solving")));
    let monitor = Monitor::new(args.limits.into(), Some(&watcher), 1);
    let mut solver = Solver::default().tolerance(args.tolerance);
    let solution = interrupt::deferred(|| solver.solve(&program.problem()?, &monitor))
        .map_err(|error| Error::in_file(&args.file, explain(&error, &program)))?;
    let summary = summary(&program, &solution).with("solve_seconds", start.elapsed().as_secs_f64());
    drop(watcher);
    if let Some(shortfall) = shortfall(&program, &solution) {
        console.warn(shortfall);
    }

    let listing = Listing { program: &program, solution: &solution };
    match path {
        // An interrupted solve replaces no earlier answer.
        Some(path) if solution.status == Status::Cancelled && path.is_file() => {
            console.warn(format_args!("{} is left as it was", path.display()));
        }
        _ if args.output.is_some() => destination.write(|sink| listing.write_csv(sink))?,
        _ if !console.json => print(|sink| listing.write_table(sink))?,
        _ => {}
    }
    if console.json {
        console.print(&summary.and(listing.summary()))?;
    } else if path.is_some() || args.output.is_none() {
        console.print(&summary)?;
    }
    Ok(if solution.status.is_success() { Exit::Success } else { Exit::StoppedShort })
}

fn explain(error: &qp::Error, program: &Program) -> String {
    match error {
        qp::Error::NotConvex if program.is_maximised => {
            "the objective is maximised but is not concave, so the problem is not convex".into()
        }
        qp::Error::TooLarge(_) => format!("{error}; raise --memory"),
        _ => error.to_string(),
    }
}

/// In the file's own sense. A problem with no optimum has no objective.
fn objective(program: &Program, solution: &Solution) -> Option<f64> {
    let minimised = solution.certificate.objective;
    let objective = if program.is_maximised { 0.0 - minimised } else { minimised };
    solution.proof.is_none().then_some(objective)
}

fn summary(program: &Program, solution: &Solution) -> Summary {
    let (certificate, has_dual) = (solution.certificate, solution.proof.is_none());
    Summary::of("status", solution.status)
        .with("objective", objective(program, solution))
        .with("primal_residual", certificate.primal_residual)
        .with("dual_residual", has_dual.then_some(certificate.dual_residual))
        .with("duality_gap", has_dual.then_some(certificate.duality_gap))
        .with("iterations", solution.iterations)
}

fn shortfall(program: &Program, solution: &Solution) -> Option<String> {
    Some(match &solution.proof {
        Some(Proof::Crossed(constraint)) => {
            let (kind, items, index) = match *constraint {
                Constraint::Variable(index) => ("variable", &program.columns, index),
                Constraint::Row(index) => ("row", &program.rows, index),
            };
            let (name, lower, upper) = (&items.names[index], items.lower[index], items.upper[index]);
            format!("the {kind} {name:?} cannot be at least {lower} and at most {upper}")
        }
        Some(Proof::Infeasible { .. }) => {
            "no point is feasible; the constraints with a weight under `proof` contradict each other".into()
        }
        Some(Proof::Unbounded { .. }) => {
            "the objective improves without end, along the direction under `proof`".into()
        }
        None if solution.status == Status::Stationary => {
            "the objective is a little short of convex, so this point may not be the optimum".into()
        }
        None if solution.status.is_success() => return None,
        None => format!("the solver stopped short of its tolerance: {}", solution.status),
    })
}
