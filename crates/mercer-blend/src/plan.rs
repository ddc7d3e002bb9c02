//! How much work a table gets. It depends on the table's size alone, never on the clock, so the
//! same input gives the same model.

use mercer_data::{Folds, Split, SplitConstraints};
use mercer_nn::table::{Frame, Response, TableNetwork, Variable};

use crate::Family;
use crate::kernel::KernelPlan;

const FOLDS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(crate) rows: usize,
    folds: usize,
    /// How many of the folds are held out in turn. A large table needs few for a steady score.
    pub(crate) members: usize,
    pub(crate) network: TableNetwork,
    pub(crate) kernel: KernelPlan,
    /// The forecasts, in seconds of one core.
    additive_seconds: f64,
    network_seconds: f64,
}

impl Plan {
    /// For so many `rows`, of which `frame` has a sample.
    pub(crate) fn new(rows: usize, frame: &Frame, outputs: usize, folds: Option<usize>) -> Self {
        let size = rows as f64;
        let pieces = (2048 / frame.variables().len().max(1)).min(rows / 32).clamp(1, 48);
        let (mut lookups, mut slots) = (0.0, 0.0);
        for variable in frame.variables() {
            let [own_lookups, own_slots] = match variable {
                Variable::Numbers(_) if pieces == 1 => [1.0, 1.0],
                Variable::Numbers(_) => [3.0, pieces as f64 + 2.0],
                Variable::Levels(_) => [1.0, 8.0],
                Variable::Terms(_, all) => [
                    all.iter().map(Vec::len).sum::<usize>() as f64 / all.len().max(1) as f64,
                    2048.0,
                ],
            };
            (lookups, slots) = (lookups + own_lookups, slots + own_slots);
        }
        let batch_size = ((1.2 * size.sqrt()) as usize).clamp(16, 512).next_multiple_of(12);
        let budget = 2.5 + size * (2e-4 + 1e-6 * lookups);
        let each_additive = size * 50.0 * (2e-8 + 1.2e-9 * lookups) * outputs as f64;
        let most = match rows {
            ..8_000 => FOLDS,
            8_000..500_000 => 4,
            _ => 2,
        };
        // Many classes make each member costly, so there are fewer.
        let members = ((2.0 * budget / each_additive) as usize / 2 * 2).clamp(2, most);
        let (folds, members) = folds.map_or((FOLDS, members), |it| (it, it.min(rows)));
        let kernel = KernelPlan::new(rows, frame, outputs, [members, folds.min(rows)]);
        let outputs = outputs as f64;
        let visit =
            1.3e-6 + 1e-8 * lookups + 4e-8 * outputs + (1e-5 + 1e-7 * slots) / batch_size as f64;
        let epoch = members as f64 * size * visit;
        // A small table gets two seconds on two cores. The wider it is, the less the others leave.
        let budget = if rows < 1000 { f64::max(2.0 - lookups / 400.0, 0.1) } else { budget };
        let epochs = (2500.0 / size.sqrt()).clamp(10.0, 200.0).min(budget / epoch);
        let network = TableNetwork { pieces, batch_size, epochs, ..TableNetwork::default() };
        Self {
            rows,
            folds,
            members,
            network,
            kernel,
            additive_seconds: members as f64 * each_additive,
            network_seconds: epochs * epoch,
        }
    }

    /// The seconds of one core that a family may take, or `None` if it does not suit the table.
    pub(crate) fn seconds(&self, family: Family) -> Option<f64> {
        match family {
            Family::Additive => Some(self.additive_seconds),
            Family::Kernel => self.kernel.seconds,
            Family::Network => {
                let steps =
                    self.network.epochs * self.rows.div_ceil(self.network.batch_size) as f64;
                (steps >= 96.0).then_some(self.network_seconds)
            }
        }
    }

    /// A family's share of the progress, in units of one of the network's rounds.
    pub(crate) fn problems(&self, family: Family) -> usize {
        let share = self.seconds(family).map_or(1.0, |it| it / self.network_seconds);
        (share.min(100.0) * TableNetwork::ROUNDS as f64).ceil() as usize
    }

    /// With times, the latest spans are held out. Where members would so miss the latest rows, or a
    /// large group, further ones train on every row.
    pub(crate) fn splits(
        &self,
        response: &Response,
        constraints: &SplitConstraints,
        seed: u64,
    ) -> Vec<Split> {
        let all = Vec::from_iter(0..self.rows);
        let is_regression = response.link.is_regression();
        let class_of = |row: usize| if is_regression { 0 } else { response.targets[row] as u32 };
        let mut splits = constraints.cross(Folds { count: self.folds, seed }, &all, class_of);
        let is_lacking = |split: &Split| 5 * split.train.len() < 3 * self.rows;
        let is_timed = constraints.times.is_some() && !splits.is_empty();
        let refits = if is_timed || splits.iter().any(is_lacking) { self.members / 2 } else { 0 };
        if is_timed {
            splits.drain(..splits.len().saturating_sub(self.members - refits));
        }
        // The first folds have the largest groups.
        splits.truncate(self.members);
        splits.extend(vec![Split { train: all, test: Vec::new() }; refits]);
        splits
    }
}
