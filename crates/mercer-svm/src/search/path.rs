//! One line on one split: each function's regularisation path, and the models' predictions.

use mercer_kernel::{Combinations, Distances, Expansion, KernelMatrix, translated};
use mercer_linalg::MatrixView;
use mercer_linalg::threads::try_par_map;
use mercer_monitor::{Monitor, Status};
use mercer_optim::smo::{PathPoint, Smo};

use super::workers::Workers;
use super::{KernelFamily, Problems, Setting, Task};
use crate::dual::Dual;
use crate::solver::problem;
use crate::workers::share_out;
use crate::{Result, StandardKernel};

/// Test rows that are predicted together.
const BATCH: usize = 128;

/// Each function's solutions.
type Paths = Vec<Vec<PathPoint>>;

/// What one setting made of one split.
#[derive(Clone)]
pub(super) struct Outcome {
    pub(super) status: Status,
    /// What the task keeps of each test row's prediction.
    pub(super) records: Vec<f64>,
}

pub(super) struct RegularisationPath<'a> {
    pub(super) task: &'a dyn Task,
    pub(super) kernel: &'a dyn KernelFamily,
    pub(super) x: MatrixView<'a>,
    /// Of `x`, under an RBF kernel.
    pub(super) distances: Option<&'a Distances>,
    pub(super) workers: &'a Workers,
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) line: &'a [Setting],
    pub(super) test: &'a [usize],
}

impl RegularisationPath<'_> {
    /// An outcome for each setting of `line`, or for as many as there was time for.
    pub(super) fn follow(&self, problems: &Problems<'_>, tolerance: f64) -> Result<Vec<Outcome>> {
        let kernel = self.kernel.at(self.line[0].gamma);
        let looked_up = match (self.distances, kernel.standard()) {
            (Some(table), Some(StandardKernel::Rbf { gamma })) => table.rbf(gamma),
            _ => None,
        };
        let x = translated(&*kernel, self.x);
        let matrix =
            looked_up.map_or_else(|| KernelMatrix::within(&*kernel, x.view(), self.monitor), Ok)?;

        let scales: Vec<f64> = self.line.iter().map(|setting| setting.c).collect();
        let epsilon = self.line[0].epsilon.unwrap_or(0.0);
        let follow = |_: &mut (), function| {
            let dual = Dual { epsilon, ..problems(function) };
            if let Some(multiplier) = lone_class(&dual) {
                let (status, changes) = (Status::Optimal, Vec::new());
                let constant = PathPoint { status, carried: 1.0, changes, multiplier };
                return Ok(vec![constant; self.line.len()]);
            }
            let problem = problem(&matrix, &dual, &vec![0.0; dual.examples.len()]);
            Ok(self.workers.with_solver(|smo, workspace| {
                Smo { tolerance, ..*smo }.follow_path(workspace, problem, &scales, self.monitor)
            })?)
        };
        let paths = share_out(self.task.functions(), self.workers.functions, || (), follow)?;
        self.predict(&matrix, paths)
    }

    /// Each kernel value serves every function at every C, and each C adds only what it changed.
    fn predict(&self, matrix: &KernelMatrix<'_>, mut paths: Paths) -> Result<Vec<Outcome>> {
        let finished = paths.iter().map(Vec::len).min().unwrap_or(0);
        if finished == 0 {
            return Ok(Vec::new());
        }
        let expansion = |solution: &mut PathPoint| {
            let (centres, coefficients) = std::mem::take(&mut solution.changes).into_iter().unzip();
            Expansion { centres, coefficients }
        };
        let changes = paths.iter_mut().flat_map(|path| &mut path[..finished]).map(expansion);
        let changes = Combinations::new(matrix, &changes.collect::<Vec<_>>());
        let record = |rows: &[usize]| {
            let rows: Vec<u32> = rows.iter().map(|&row| row as u32).collect();
            let (changes, stride) = changes.at(&rows);
            let mut sums = vec![0.0; paths.len() * rows.len()];
            let at_step = |step: usize| {
                let mut functions = Vec::with_capacity(paths.len());
                for (function, sums) in sums.chunks_mut(rows.len()).enumerate() {
                    let PathPoint { carried, multiplier, .. } = paths[function][step];
                    let changes = &changes[(function * finished + step) * stride..];
                    sums.iter_mut().zip(changes).for_each(|(sum, new)| *sum = carried * *sum + new);
                    functions.push((&*sums, multiplier));
                }
                self.task.record(&functions)
            };
            (0..finished).map(at_step).collect::<Vec<_>>()
        };
        let in_time = |rows| self.monitor.may_measure().map(|()| record(rows));
        let Ok(batches) = try_par_map(self.test.chunks(BATCH), in_time) else {
            return Ok(Vec::new());
        };
        let outcome = |step: usize| {
            let status = paths.iter().map(|path| path[step].status).fold(Status::Optimal, Ord::max);
            let records: Vec<f64> =
                batches.iter().flat_map(|batch| &batch[step]).copied().collect();
            let is_finite = records.iter().all(|record| record.is_finite());
            is_finite.then_some(Outcome { status, records }).ok_or(mercer_kernel::Error::Overflow)
        };
        Ok((0..finished).map(outcome).collect::<Result<_, _>>()?)
    }
}

/// Where a split lacks a class of the pair, the score that always gives the other.
fn lone_class(dual: &Dual) -> Option<f64> {
    let may_rise = dual.examples.iter().any(|example| example.upper > 0.0);
    let may_fall = dual.examples.iter().any(|example| example.lower < 0.0);
    (!(may_rise && may_fall)).then(|| f64::from(may_rise) - f64::from(may_fall))
}
