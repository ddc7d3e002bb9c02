//! Whether to compute a problem's whole matrix before solving it.
//!
//! Where a share s of the n rows are support vectors, the descent computes some sn² values in `f32`,
//! and the certificate ½s²n² in `f64`. A [`Table`] computes ½n² in `f64` for both. So it wins where
//! values are costly and s is large, as is usual on wide, noisy data. Two small samples forecast s.

use std::sync::OnceLock;

use mercer_kernel::{Table, once};
use mercer_monitor::{Monitor, Status};
use mercer_optim::smo::{Smo, Workspace};

use crate::dual::Dual;
use crate::solver::{Solver, problem};
use crate::start::{evenly_mixed, thinned};

/// The samples take one row in so many.
const THINNINGS: [usize; 2] = [32, 8];
/// Where s is large, nearly all of the smaller sample are support vectors.
const LEAST_FIRST_SHARE: f64 = 0.8;
/// A table may take this share of a solver's memory.
const MEMORY_SHARE: f64 = 0.75;
/// Multiply-adds a second on one thread of a slow machine, by which a table is timed.
const SPEED: f64 = 1e10;

/// Whether a table beats the kernel cache, where a value in `f32` has this `cost` and this `share`
/// of the rows are support vectors. With `has_classes`, nearly half of the table is known already.
fn is_quicker(cost: f64, share: f64, has_classes: bool) -> bool {
    // Measured, in multiply-adds for each value. The constant terms are memory traffic, and a near
    // tie goes to the cache, which takes half the memory.
    let cached = share * (1.4 * cost + 250.0) + share * share * cost;
    cached > if has_classes { 0.55 * cost + 350.0 } else { cost + 500.0 }
}

/// One class's rows, and their table once some pair has needed it.
pub(crate) struct ClassTable {
    rows: Vec<u32>,
    table: OnceLock<Result<Table, Status>>,
}

impl ClassTable {
    pub(crate) fn new(rows: Vec<u32>) -> Self {
        Self { rows, table: OnceLock::new() }
    }

    fn get(&self, solver: &Solver<'_>) -> Result<&Table, Status> {
        let fill = || {
            let mut table = Table::default();
            table.fill(solver.matrix, self.rows.clone(), solver.monitor).map(|()| table)
        };
        once(&self.table, fill).as_ref().map_err(|&status| status)
    }
}

impl Solver<'_> {
    /// Does `work` on `dual`'s rows, through a table of them if that is quicker. `classes` are those
    /// rows in two parts that other problems share.
    pub(crate) fn tabulating<R>(
        &mut self,
        dual: &Dual,
        classes: Option<[&ClassTable; 2]>,
        work: &mut dyn FnMut(&mut Solver<'_>) -> R,
    ) -> R {
        let (had_table, mut table) = (self.table.is_some(), self.table.take().unwrap_or_default());
        if self.fill(&mut table, dual, classes, had_table) != Ok(true) {
            drop(table);
            return work(self);
        }
        let taken = Table::bytes(dual.examples.len()) as f64 / self.monitor.limits().memory as f64;
        let smo = Smo { memory_share: self.smo.memory_share - taken, ..self.smo };
        let result = self.lend(&self.matrix.reading(&table), smo, work);
        self.table = Some(table);
        result
    }

    /// Fills `table` if that is worthwhile, and says whether it was.
    fn fill(
        &mut self,
        table: &mut Table,
        dual: &Dual,
        classes: Option<[&ClassTable; 2]>,
        had_table: bool,
    ) -> Result<bool, Status> {
        let (rows, cost, limits) =
            (dual.examples.len(), self.matrix.exact().cost(), self.monitor.limits());
        let memory = MEMORY_SHARE * self.smo.memory_share * limits.memory as f64;
        if !cost.is_high() || cost.has_cheap_sums() || Table::bytes(rows) as f64 > memory {
            return Ok(false);
        }
        // Until it is whole no step is taken, so a short time limit is better spent without it.
        let seconds = cost.per_value * (rows as f64).powi(2) / SPEED;
        let time_left = limits.time.map(|all| all.saturating_sub(self.monitor.progress().elapsed));
        let wins = |share| is_quicker(cost.per_value / 2.0, share, classes.is_some());
        if time_left.is_some_and(|left| left.as_secs_f64() < seconds)
            || rows > Table::FEW_ROWS && !(wins(1.0) && wins(self.forecast(table, dual)?))
        {
            return Ok(false);
        }
        if !had_table {
            // An earlier problem's kernel cache makes room.
            self.workspace = Workspace::default();
        }
        match classes {
            Some([a, b]) => table.join(self.matrix, [a.get(self)?, b.get(self)?], self.monitor)?,
            None => table.fill(self.matrix, dual.rows(), self.monitor)?,
        }
        Ok(true)
    }

    /// The share of support vectors. It falls about as a power of the number of rows.
    fn forecast(&self, table: &mut Table, dual: &Dual) -> Result<f64, Status> {
        if let Some(nu) = dual.nu() {
            return Ok(nu);
        }
        let order = evenly_mixed(dual.examples.len());
        let mut share = |thinning: usize| {
            let sample = thinned(dual, &order, thinning);
            table.fill(self.matrix, sample.rows(), self.monitor)?;
            let (matrix, zeros) = (self.matrix.reading(table), vec![0.0; sample.examples.len()]);
            let (problem, steps) = (problem(&matrix, &sample, &zeros), 10 * zeros.len() as u64);
            // Its steps are no part of the fit's.
            let (workspace, monitor) = (&mut Workspace::default(), &Monitor::default());
            let beta = self.rough().solve_roughly(workspace, problem, steps, monitor);
            let support = beta.iter().flatten().filter(|&&beta| beta != 0.0).count();
            Ok(support as f64 / zeros.len() as f64)
        };
        let first = share(THINNINGS[0])?;
        if first < LEAST_FIRST_SHARE {
            return Ok(0.0);
        }
        let [second, ratio] = [share(THINNINGS[1])?, (THINNINGS[0] / THINNINGS[1]) as f64];
        Ok(second * (second / first).min(1.0).powf((THINNINGS[1] as f64).log(ratio)))
    }
}
