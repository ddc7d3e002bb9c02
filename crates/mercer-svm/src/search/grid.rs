//! Every setting, on all the data.

use mercer_linalg::sort;

use super::runner::{Budget, Runner};
use super::space::{Cell, Space};
use crate::Result;

/// With more training rows, a search is likely to be stopped before its end.
pub(super) const LONG_ROWS: usize = 10_000;

/// A large C can take longer than all the rest, and no setting has a score until every split has
/// reached it. So a search that `may_be_stopped` takes the larger ones in later passes.
pub(super) fn run(runner: &mut Runner<'_>, space: &Space, may_be_stopped: bool) -> Result<()> {
    let centre = space.centre();
    let pass = |cell: &Cell| if may_be_stopped { cell.c.saturating_sub(centre.c) / 2 } else { 0 };
    let mut cells: Vec<Cell> = space.cells().collect();
    sort::by_key(&mut cells, pass);
    for cells in cells.chunk_by(|a, b| pass(a) == pass(b)) {
        runner.run(&space.lines(cells.to_vec(), centre), Budget::FULL)?;
    }
    Ok(())
}
