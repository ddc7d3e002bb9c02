//! Solving every pair of classes.

use mercer_data::class_pairs;
use mercer_kernel::{KernelMatrix, Table};
use mercer_linalg::sort;
use mercer_monitor::Monitor;
use mercer_optim::smo::Smo;

use super::calibration::{Calibration, Folding, calibrate};
use super::groups::Groups;
use crate::dual::Dual;
use crate::solver::{Solved, Solver};
use crate::tabulation::ClassTable;
use crate::workers::share_out;
use crate::{Result, nu};

/// The most rows in a pair that counts as small.
const SMALL_PAIR: usize = 384;

/// What every pair is trained with.
pub(super) struct Training<'a> {
    pub(super) groups: &'a Groups,
    pub(super) costs: &'a [f64],
    pub(super) row_weights: &'a [f64],
    pub(super) nu: Option<f64>,
    /// Where probabilities are wanted.
    pub(super) folding: Option<&'a Folding>,
}

pub(super) struct TrainedPair {
    pub(super) solved: Solved,
    /// What ν multiplied C by.
    pub(super) cost_scale: f64,
    pub(super) calibration: Option<Calibration>,
}

impl Training<'_> {
    /// Each thread takes a pair at a time, the largest first, and has its share of the memory.
    pub(super) fn all_pairs(
        &self,
        mut matrix: KernelMatrix<'_>,
        smo: Smo,
        monitor: &Monitor<'_>,
    ) -> Result<Vec<TrainedPair>> {
        let classes = self.costs.len();
        let mut queue: Vec<_> = class_pairs(classes).enumerate().collect();
        sort::by_key(&mut queue, |&(_, pair)| std::cmp::Reverse(self.groups.size_of(pair)));
        let workers = rayon::current_num_threads().min(queue.len());
        let (tables, table_bytes) = self.shared_tables(&mut matrix, monitor);
        let memory_left = 1.0 - table_bytes as f64 / monitor.limits().memory.max(1) as f64;
        let smo = Smo { memory_share: memory_left, ..smo }.divided_among(workers);
        let solver = || Solver::new(&matrix, smo, monitor);
        let mut trained = share_out(queue.len(), workers, solver, |solver, place| {
            let (number, pair) = queue[place];
            Ok((number, self.pair(solver, pair, &tables)?))
        })?;
        sort::by_key(&mut trained, |&(number, _)| number);
        Ok(trained.into_iter().map(|(_, pair)| pair).collect())
    }

    /// Sets up what pairs share, and counts its bytes: the whole matrix, or each class's own part.
    fn shared_tables(
        &self,
        matrix: &mut KernelMatrix<'_>,
        monitor: &Monitor<'_>,
    ) -> (Vec<ClassTable>, usize) {
        let classes = self.groups.rows_by_class();
        let rows = classes.concat();
        if classes.len() == 2 || !matrix.exact().cost().is_high() {
            return (Vec::new(), 0);
        }
        // A small pair needs nearly all of its values, and too few to compute them at full speed.
        if 2 * rows.len() <= SMALL_PAIR * classes.len()
            && let bytes @ 1.. = matrix.tabulate(&rows, monitor)
        {
            return (Vec::new(), bytes);
        }
        // Each table also has a place for every row.
        let bytes = |own: &Vec<u32>| Table::bytes(own.len()) + size_of_val(matrix.first_equal());
        match classes.iter().map(bytes).sum() {
            bytes if bytes > monitor.limits().memory / 2 => (Vec::new(), 0),
            bytes => (classes.into_iter().map(ClassTable::new).collect(), bytes),
        }
    }

    fn pair(
        &self,
        solver: &mut Solver<'_>,
        pair: (usize, usize),
        tables: &[ClassTable],
    ) -> Result<TrainedPair> {
        if let Err(status) = solver.monitor.may_measure() {
            let calibration = self.folding.map(|_| Calibration::UNFITTED);
            let solved = Solved::not_begun(status);
            return Ok(TrainedPair { solved, cost_scale: 1.0, calibration });
        }
        let classes = self.groups.dual(pair, self.costs);
        let with_nu = self.nu.map(|nu| classes.clone().with_free_margin(nu));
        let tables = tables.get(pair.0).zip(tables.get(pair.1)).map(Into::into);
        solver.tabulating(with_nu.as_ref().unwrap_or(&classes), tables, &mut |solver| {
            self.solve(solver, &classes, with_nu.as_ref())
        })
    }

    fn solve(
        &self,
        solver: &mut Solver<'_>,
        classes: &Dual,
        with_nu: Option<&Dual>,
    ) -> Result<TrainedPair> {
        let (mut iterate, cost_scale) = match with_nu {
            Some(dual) => nu::classify(solver, dual)?,
            None => (solver.solve(classes)?, 1.0),
        };
        // The folds of a ν problem keep its C.
        let classes = classes.clone().scaled(cost_scale);
        let calibrate =
            |folding| calibrate(solver, &classes, &mut iterate, self.row_weights, folding);
        let calibration = self.folding.map(calibrate).transpose()?;
        let dual = with_nu.map_or(classes, |dual| dual.clone().scaled(cost_scale));
        Ok(TrainedPair { solved: solver.finish(&dual, iterate), cost_scale, calibration })
    }
}
