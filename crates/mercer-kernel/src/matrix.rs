//! A kernel on a data set, as the solver sees it.

use std::borrow::Cow;
use std::sync::Arc;

use mercer_linalg::MatrixView;
use mercer_optim::Monitor;
use mercer_optim::smo::{Entries, Gram, Problem, Variable};

use crate::choice::Choice;
use crate::duplicates::first_equal_rows;
use crate::fused::Fused;
use crate::table::Table;
use crate::triangle::Triangle;
use crate::{Error, Kernel, StandardKernel, precomputed};

/// Up to this many bytes, a copy in double precision is kept beside the one in single.
const SMALL_COPY: usize = 16 << 20;

/// K(xᵢ, xⱼ) for all rows of a matrix, computed on demand. It holds one packed copy of the rows,
/// which every problem on any subset of them shares.
pub struct KernelMatrix<'a> {
    pub(crate) exact: Box<dyn Gram<f64> + 'a>,
    pub(crate) fast: Option<Box<dyn Gram<f32> + 'a>>,
    pub(crate) is_positive_semidefinite: bool,
    /// For each row, the first that equals it.
    pub(crate) first_equal: Cow<'a, [u32]>,
}

impl<'a> KernelMatrix<'a> {
    /// Prepares `kernel` on the rows of `x`, which must be finite.
    pub fn new(kernel: &'a dyn Kernel, x: MatrixView<'a>) -> Result<Self, Error> {
        Self::within(kernel, x, &Monitor::default())
    }

    /// The same within the monitor's limits. Once it calls a stop, the passes over the rows that only
    /// make values quicker are left out.
    pub fn within(
        kernel: &'a dyn Kernel,
        x: MatrixView<'a>,
        monitor: &Monitor<'_>,
    ) -> Result<Self, Error> {
        u32::try_from(x.rows()).map_err(|_| Error::TooManyRows(x.rows()))?;
        kernel.validate()?;
        let (order, standard, has_time) = (x.rows(), kernel.standard(), || monitor.poll().is_ok());
        let choice = standard.map_or(Ok(None), |kernel| Choice::new(kernel, x))?;
        let (exact, fast): Precisions<'a> = if let Some(floats) = choice {
            fused(x, floats, has_time)
        } else if standard == Some(StandardKernel::Precomputed) {
            (precomputed::gram(x)?, None)
        } else {
            let entries = Entries::new(order, move |i, j| kernel.value(x.row(i), x.row(j)));
            let cost_per_value = 500.0 + 30.0 * x.stored() as f64 / order.max(1) as f64;
            (Box::new(entries.costing(cost_per_value)), None)
        };
        let first_equal =
            if has_time() { first_equal_rows(x) } else { (0..order as u32).collect() };
        let is_positive_semidefinite = kernel.is_positive_semidefinite();
        Ok(Self { exact, fast, is_positive_semidefinite, first_equal: first_equal.into() })
    }

    /// Computes every value among `rows` now, if values are costly and take at most half of the
    /// monitor's memory, and returns the bytes taken. Later problems must keep to those rows, and
    /// read the table quickest if theirs are neighbours in `rows`.
    pub fn tabulate(&mut self, rows: &[u32], monitor: &Monitor<'_>) -> usize {
        let bytes = Triangle::bytes(rows.len());
        if self.exact.cost().is_high()
            && bytes <= monitor.limits().memory / 2
            && let Some(table) = Triangle::new(self.exact(), rows, monitor)
        {
            self.exact = Box::new(Entries::new(self.exact.order(), move |i, j| table.entry(i, j)));
            self.fast = None;
            // A row that stands for others has to be in the table.
            let mut is_tabulated = vec![false; self.first_equal.len()];
            rows.iter().for_each(|&row| is_tabulated[row as usize] = true);
            for (row, first) in (0..).zip(self.first_equal.to_mut()) {
                *first = if is_tabulated[*first as usize] { *first } else { row };
            }
            return bytes;
        }
        0
    }

    /// This matrix as `table`, which was filled from it, has it. Problems must keep to its rows.
    pub fn reading<'b>(&'b self, table: &'b Table) -> KernelMatrix<'b> {
        KernelMatrix {
            exact: Box::new(table),
            fast: self.fast.is_some().then(|| Box::new(table) as _),
            is_positive_semidefinite: self.is_positive_semidefinite,
            first_equal: Cow::Borrowed(&self.first_equal),
        }
    }

    /// The solver's problem on this matrix, with ε = `l1_weight`. Equal rows become one point.
    pub fn problem(&self, mut variables: Vec<Variable>, l1_weight: f64) -> Problem<'_> {
        for Variable { point, .. } in &mut variables {
            *point = *self.first_equal.get(*point as usize).unwrap_or(point);
        }
        let (fast, is_convex) = (self.fast(), self.is_positive_semidefinite);
        Problem { fast, l1_weight, is_convex, ..Problem::new(self.exact(), variables) }
    }

    /// Whether the kernel is known to be positive semi-definite.
    pub fn is_positive_semidefinite(&self) -> bool {
        self.is_positive_semidefinite
    }

    /// For each row, the first that is known to equal it.
    pub fn first_equal(&self) -> &[u32] {
        &self.first_equal
    }

    /// The matrix in double precision.
    pub fn exact(&self) -> &dyn Gram<f64> {
        &*self.exact
    }

    /// The matrix in single precision, where that is quicker and near enough to steer by.
    pub fn fast(&self) -> Option<&dyn Gram<f32>> {
        self.fast.as_deref()
    }
}

type Precisions<'a> = (Box<dyn Gram<f64> + 'a>, Option<Box<dyn Gram<f32> + 'a>>);

fn fused(x: MatrixView<'_>, floats: Choice, has_time: impl Fn() -> bool) -> Precisions<'_> {
    let integers = has_time().then(|| floats.on_grid(x)).flatten().map(Arc::new);
    let floats = Arc::new(floats);
    let single = integers.iter().chain([&floats]).find(|choice| choice.suits_f32() && has_time());
    let fast = single.map(|it| Box::new(Fused::new(x, it.clone(), true)) as Box<dyn Gram<f32>>);
    let integers = integers.filter(|integers| integers.is_as_accurate_as::<f64>(&floats));
    // Two copies as integers take what one does in single precision.
    let is_small = integers.is_some() || x.rows() * floats.embedding.bytes::<f64>() <= SMALL_COPY;
    let keeps_copy = (is_small || fast.is_none()) && has_time();
    (Box::new(Fused::new(x, integers.unwrap_or(floats), keeps_copy)), fast)
}
