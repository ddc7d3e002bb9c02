//! The squared distances between all rows, computed once. They give the RBF kernel for every γ.

use mercer_linalg::threads::try_par_map;
use mercer_linalg::{MatrixView, Panel, Real, sort};
use mercer_optim::smo::Gram;
use mercer_optim::{Monitor, Status};

use crate::choice::Choice;
use crate::duplicates::first_equal_rows;
use crate::fused::Fused;
use crate::looked_up::LookedUp;
use crate::{KernelMatrix, StandardKernel};

const STRIP: usize = Panel::<f64>::CAPACITY;
/// The least [`Cost::per_value`](mercer_optim::smo::Cost) of a product that is worth a table.
const COSTLY: f64 = 320.0;
/// ‖x‖² + ‖z‖² − 2x·z cancels. A kernel that this could leave further off is computed directly.
const LARGEST_ERROR: f64 = 1e-10;

/// A table of ‖xᵢ − xⱼ‖².
pub struct Distances {
    /// Each row's place in the table's own order.
    pub(crate) places: Vec<u32>,
    /// Square, so that any row lies in one piece.
    table: Vec<f64>,
    /// An eᵢ for each row, such that no entry is off by more than eᵢ + eⱼ.
    pub(crate) errors: Vec<f64>,
    first_equal: Vec<u32>,
}

impl Distances {
    /// What the table of so many rows takes.
    pub fn bytes(rows: usize) -> usize {
        rows.saturating_mul(rows).saturating_mul(size_of::<f64>())
    }

    /// Tabulates the rows of `x`, which must be finite. Rows with the same `group` are kept together,
    /// which makes them quicker to read together.
    ///
    /// `None` if distances are quicker to compute than to read, or if the monitor calls a stop.
    pub fn new(
        x: MatrixView<'_>,
        group: impl Fn(usize) -> u32,
        monitor: &Monitor<'_>,
    ) -> Option<Self> {
        let (count, choice) = (x.rows(), Choice::new(StandardKernel::Linear, x).ok()??);
        if choice.embedding.cost::<f64>() < COSTLY {
            return None;
        }
        let products = Fused::<f64>::new(x, choice.into(), true);
        let mut rows: Vec<u32> = (0..u32::try_from(count).ok()?).collect();
        sort::by_key(&mut rows, |&row| group(row as usize));
        let norms: Vec<f64> = rows.iter().map(|&row| products.diagonal(row)).collect();

        let mut table = vec![0.0; count * count];
        let strips = table.chunks_mut((STRIP * count).max(1)).enumerate();
        let filled = try_par_map(strips, |(number, strip)| {
            monitor.advance(0, f64::INFINITY)?;
            let (start, end) = (number * STRIP, count.min((number + 1) * STRIP));
            let mut block = vec![0.0; end * STRIP];
            products.columns(&rows[start..end]).block(&rows[..end], &mut block, STRIP);
            for (i, row) in (start..).zip(strip.chunks_mut(count)) {
                for (j, (entry, products)) in
                    row[..i].iter_mut().zip(block.chunks(STRIP)).enumerate()
                {
                    *entry = (norms[i] + norms[j] - 2.0 * products[i - start]).max(0.0);
                }
            }
            Ok::<_, Status>(())
        });
        filled.ok()?;
        mirror(&mut table, count);

        let mut places = vec![0; count];
        (0..).zip(&rows).for_each(|(place, &row)| places[row as usize] = place);
        // A squared norm is a product too, and the sum of the three adds a few roundings.
        let error = |row| 4.0 * (products.error(row) + f64::ROUNDOFF * products.diagonal(row));
        let errors = (0..count as u32).map(error).collect();
        Some(Self { places, table, errors, first_equal: first_equal_rows(x) })
    }

    /// The matrix of the RBF kernel with this γ, unless the table is too coarse for it.
    pub fn rbf(&self, gamma: f64) -> Option<KernelMatrix<'_>> {
        let is_fine = gamma > 0.0 && self.errors.iter().all(|error| gamma * error <= LARGEST_ERROR);
        let matrix = LookedUp { distances: self, gamma };
        is_fine.then(|| KernelMatrix {
            exact: Box::new(matrix),
            fast: Some(Box::new(matrix)),
            is_positive_semidefinite: true,
            first_equal: (&self.first_equal).into(),
        })
    }

    /// From `row` to every row, by place.
    pub(crate) fn of_row(&self, row: u32) -> &[f64] {
        &self.table[self.places[row as usize] as usize * self.places.len()..][..self.places.len()]
    }
}

/// Copies the lower triangle to the upper, a few columns at a time so that they stay in the cache.
fn mirror(table: &mut [f64], count: usize) {
    const TILE: usize = 16;
    for start in (0..count).step_by(TILE) {
        for i in start..count {
            for j in start..i.min(start + TILE) {
                table[j * count + i] = table[i * count + j];
            }
        }
    }
}
