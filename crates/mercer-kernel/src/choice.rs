//! Choosing an embedding from the values, however the user stored them.
//!
//! RBF needs the most care: the quick form ‖x‖² + ‖z‖² − 2x·z cancels when points lie far from the
//! origin in units of 1/√γ. So dense points are centred, and where that is not enough their
//! differences are taken directly. The Laplace and Matérn kernels always take differences, since
//! their square root would magnify what is lost.

use mercer_linalg::{InstructionSet, MatrixView, Panel, Product, Real, sort};

use crate::embedding::{Embedding, Layout};
use crate::grid::Grid;
use crate::rounding::{self, Size};
use crate::{Error, StandardKernel};

/// Rows from which the density and the centre are estimated.
const SAMPLE: usize = 256;
/// The values in a sample, where its rows are long.
const SAMPLE_VALUES: usize = 1 << 18;
/// The columns whose strips stay in the first-level cache.
const COMMON_COLUMNS: usize = 80;
/// Rows from which a grid is guessed.
const GRID_SAMPLE: usize = 32;
/// Past this γ‖x‖², the quick form of RBF costs single precision too many digits.
const FAR: f64 = 64.0;
/// Past this, it costs double precision too many.
const TOO_FAR: f64 = 1e5;
/// Past this γ‖x‖², the factors of indicators come too near the ends of single precision.
const INDICATOR_REACH: f64 = 28.0;
/// Single precision is no guide once one kernel value, out of 1, can be off by this.
const USEFUL_ERROR: f64 = 2e-4;

/// An embedding, and the size of each row in it.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) embedding: Embedding,
    pub(crate) sizes: Vec<Size>,
    /// No row's size passes this in any respect.
    largest: Size,
}

impl Choice {
    /// Suits `kernel` to the rows of `x`. `None` where no fused form is accurate.
    pub(crate) fn new(kernel: StandardKernel, x: MatrixView<'_>) -> Result<Option<Self>, Error> {
        if kernel == StandardKernel::Precomputed {
            return Ok(None);
        }
        let columns = (x.is_sparse() && x.cols() > x.stored() + 1024).then(|| columns_in_use(x));
        let width = columns.as_ref().map_or(x.cols(), Vec::len).max(1);
        let (entries, rare_entries) = density(x);
        let layout = Layout::Sparse(entries);
        let sparse = Embedding { kernel, layout, width, rare_entries, columns, centre: Vec::new() };
        let dense = || Self::measured(dense(&sparse, x), x);
        let uncentred = Embedding { layout: Layout::Dense(Product::Dot), ..sparse.clone() };
        let is_quicker_dense = uncentred.cost::<f32>() <= sparse.cost::<f32>() + 2.0;
        let mut choice = if is_quicker_dense { dense() } else { Self::measured(sparse.clone(), x) };

        if kernel.is_radial() {
            let (gamma, takes_root) = (kernel.parameters().1, kernel.takes_root());
            let reach = |choice: &Self| gamma * choice.largest.squared_norm;
            let is_narrow = width as f64 <= 16.0 * entries + 64.0;
            if !is_quicker_dense && is_narrow && reach(&choice) > 4.0 * FAR {
                choice = dense();
            }
            match choice.embedding.layout {
                Layout::Dense(_) if takes_root || reach(&choice) > FAR => {
                    choice.embedding.layout = Layout::Dense(Product::SquaredDistance)
                }
                Layout::Sparse(_) if !takes_root && reach(&choice) > TOO_FAR => return Ok(None),
                _ => {}
            }
        }
        let is_finite =
            choice.largest.squared_norm < 1e300 && choice.largest_error::<f64>().is_finite();
        if is_finite { Ok(Some(choice)) } else { Err(Error::Overflow) }
    }

    fn measured(embedding: Embedding, x: MatrixView<'_>) -> Self {
        let sizes = embedding.measure_all(x);
        let largest = sizes.iter().fold(Size::default(), |a, b| Size {
            squared_norm: a.squared_norm.max(b.squared_norm),
            unseen: 0.0,
            off_grid: a.off_grid.max(b.off_grid),
            entries: a.entries.max(b.entries),
        });
        Self { embedding, sizes, largest }
    }

    /// The same rows as whole numbers, if that is quicker and a sample of them loses nothing by it.
    pub(crate) fn on_grid(&self, x: MatrixView<'_>) -> Option<Self> {
        let StandardKernel::Rbf { gamma } = self.embedding.kernel else { return None };
        let is_in_reach = |choice: &Self| {
            let entries = choice.largest.squared_norm;
            gamma * entries <= INDICATOR_REACH && entries <= Product::LARGEST_OVERLAP.into()
        };
        (x.rows() > 1)
            .then(|| self.as_indicators(x).filter(is_in_reach).or_else(|| self.as_integers(x)))?
    }

    fn as_indicators(&self, x: MatrixView<'_>) -> Option<Self> {
        let Layout::Sparse(entries) = self.embedding.layout else { return None };
        let embedding = Embedding { layout: Layout::Indicators(entries), ..self.embedding.clone() };
        (!self.embedding.is_wide_and_sparse() && is_on_grid(&embedding, x))
            .then(|| Self::measured(embedding, x))
    }

    fn as_integers(&self, x: MatrixView<'_>) -> Option<Self> {
        let width = self.embedding.width;
        let (set, grid) = (InstructionSet::current(), Grid { step: 1.0, is_bytes: false });
        let trial = Embedding { layout: Layout::Grid(grid), ..self.embedding.clone() };
        let is_quicker = width >= 48 && trial.cost::<f32>() < 0.9 * self.embedding.cost::<f32>();
        if !(is_quicker && set.is_quick_with_integers()) {
            return None;
        }
        let mut first = vec![0.0; width];
        trial.write_dense(x.row(0), &vec![0.0; width], &mut first);
        let rows = sample(x, GRID_SAMPLE);
        let mut differences = vec![0.0; rows.len() * width];
        for (out, row) in differences.chunks_exact_mut(width).zip(rows) {
            trial.write_dense(x.row(row as usize), &first, out);
        }
        let (grid, means) = (Grid::suggested_by(&differences)?, dense(&trial, x).centre);
        // Centred on the grid's nearest point to the means, within these bounds.
        let centred = |layout: Grid, least: f64, greatest: f64| {
            let on_grid = |(mean, first): (&f64, &f64)| {
                first + grid.snap(mean.max(least).min(greatest) - first)
            };
            let centre = means.iter().zip(&first).map(on_grid).collect();
            let embedding = Embedding { layout: Layout::Grid(layout), centre, ..trial.clone() };
            is_on_grid(&embedding, x).then(|| Self::measured(embedding, x))
        };
        // A byte must reach both ends of the values from its centre, which a sample only suggests.
        let bytes = set.is_quick_with_bytes().then(|| {
            let values = differences.iter().zip(first.iter().cycle()).map(|(by, first)| first + by);
            let (low, high) = values.fold((f64::MAX, f64::MIN), |(a, b), v| (a.min(v), b.max(v)));
            let bytes = Grid { is_bytes: true, ..grid };
            let (down, up) = bytes.range();
            centred(bytes, high - up * bytes.step, low - down * bytes.step)
                .filter(|choice| choice.largest.is_on_grid() && choice.suits_f32())
        });
        bytes.flatten().or_else(|| centred(grid, f64::MIN, f64::MAX))
    }

    fn largest_error<T: Real>(&self) -> f64 {
        rounding::error::<T>(&self.embedding, self.largest)
    }

    /// Whether this loses nothing, in precision `T`, against `other`.
    pub(crate) fn is_as_accurate_as<T: Real>(&self, other: &Self) -> bool {
        self.largest_error::<T>() <= 4.0 * other.largest_error::<T>()
    }

    /// Whether single precision is quicker here, near enough, and far inside its range.
    pub(crate) fn suits_f32(&self) -> bool {
        let (kernel, largest) = (self.embedding.kernel, self.largest);
        let magnitude = rounding::magnitude(kernel, largest);
        // A linear kernel goes through w, and an inverted index is scalar work: neither would gain.
        let gains = kernel != StandardKernel::Linear && !self.embedding.is_wide_and_sparse();
        let scales = [magnitude, self.embedding.formula().slope.abs(), largest.squared_norm];
        gains
            && scales.iter().all(|scale| (1e-12..1e12).contains(scale))
            && self.largest_error::<f32>() <= USEFUL_ERROR * magnitude
    }
}

/// Whether a sample of `x` is on the embedding's grid.
pub(crate) fn is_on_grid(embedding: &Embedding, x: MatrixView<'_>) -> bool {
    let rows = sample(x, GRID_SAMPLE);
    embedding.measure(x, &rows).into_iter().all(Size::is_on_grid)
}

/// `embedding` made dense, and for a radial kernel centred.
fn dense(embedding: &Embedding, x: MatrixView<'_>) -> Embedding {
    let mut centre = vec![0.0; embedding.width];
    if embedding.kernel.is_radial() {
        let rows = sample(x, SAMPLE);
        let share = 1.0 / rows.len() as f64;
        let mut add = |column: usize, value: f64| centre[column] += share * value;
        rows.iter().for_each(|&row| embedding.for_each_known(x.row(row as usize), &mut add));
    }
    Embedding { layout: Layout::Dense(Product::Dot), centre, ..embedding.clone() }
}

/// The entries in an average row, and those of them outside the commonest columns.
fn density(x: MatrixView<'_>) -> (f64, f64) {
    let (rows, mut entries) = (sample(x, SAMPLE), 0);
    let has_strips = x.cols() <= Panel::<f32>::NARROW;
    let mut counts = vec![0; if has_strips { x.cols() } else { 0 }];
    for &row in &rows {
        x.row(row as usize).for_each(|column, value| {
            entries += usize::from(value != 0.0);
            if let Some(count) = counts.get_mut(column) {
                *count += usize::from(value != 0.0);
            }
        });
    }
    sort::indices(&mut counts);
    let common: usize = counts.iter().rev().take(COMMON_COLUMNS).sum();
    let mean = |count: usize| count as f64 / rows.len().max(1) as f64;
    (mean(entries), mean(entries - common))
}

/// Up to `count` evenly spaced rows, and fewer if they are long.
fn sample(x: MatrixView<'_>, count: usize) -> Vec<u32> {
    let count = count.min((SAMPLE_VALUES * x.rows() / x.stored().max(1)).max(8));
    (0..x.rows() as u32).step_by(x.rows() / count + 1).collect()
}

fn columns_in_use(x: MatrixView<'_>) -> Vec<u32> {
    let mut columns = Vec::with_capacity(x.stored());
    (0..x.rows()).for_each(|row| x.row(row).for_each(|column, _| columns.push(column as u32)));
    columns.sort_unstable();
    columns.dedup();
    columns.shrink_to_fit();
    columns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_count_as_rare_only_outside_the_commonest_columns() {
        let of = |width: usize, is_stored: fn(usize, usize) -> bool| {
            let value = |at: usize| f64::from(is_stored(at / width, at % width));
            let values = Vec::from_iter((0..200 * width).map(value));
            density(MatrixView::dense(&values, 200, width).unwrap())
        };
        assert_eq!(of(400, |row, column| column < 30 || column == 200 + row), (31.0, 0.75));
        // An inverted index has no strips to keep.
        assert_eq!(of(2000, |_, column| column < 30), (30.0, 30.0));
    }

    #[test]
    fn pixels_take_the_narrowest_whole_numbers_that_are_quick() {
        // The first image is black, and so as far from the bytes' centre as any can be.
        let level = |at: usize| if at < 400 { 0 } else { at % 256 };
        let pixels: Vec<_> = (0..30 * 400).map(|at| level(at) as f64 / 255.0).collect();
        let (x, set) = (MatrixView::dense(&pixels, 30, 400).unwrap(), InstructionSet::current());
        let choice = Choice::new(StandardKernel::Rbf { gamma: 0.01 }, x).unwrap().unwrap();
        let is_bytes =
            |it: Choice| matches!(it.embedding.layout, Layout::Grid(Grid { is_bytes: true, .. }));
        let expected = set.is_quick_with_integers().then(|| set.is_quick_with_bytes());
        assert_eq!(choice.on_grid(x).map(is_bytes), expected);
    }
}
