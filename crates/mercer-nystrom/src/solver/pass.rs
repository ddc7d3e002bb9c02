//! One pass over K_nm, the kernel between the rows and the landmarks. It computes scores s = K_nm·α,
//! maps each row's to residuals u, and sums K_mn·u, so each kernel value is read only once.

use mercer_linalg::simd::MAX_LANES;
use mercer_linalg::skinny::{ROWS, Rows};
use mercer_linalg::threads::try_par_map;
use mercer_linalg::{Aligned, InstructionSet, Real};
use mercer_optim::smo::{Columns, Gram};

use crate::Status;

/// Rows that are computed together, and summed before the sum goes on in `f64`.
const BLOCK: usize = 384;

/// Given a row's place, overwrites its scores with its residuals.
pub(super) type Map<'a> = dyn Fn(usize, &mut [f64]) + Sync + 'a;
/// Fails if the work is to stop.
pub(super) type Poll<'a> = dyn Fn() -> Result<(), Status> + Sync + 'a;

pub(super) struct Pass {
    /// One row after another.
    pub(super) scores: Vec<f64>,
    /// The same.
    pub(super) residuals: Vec<f64>,
    /// K_mn·u, one function after another.
    pub(super) sums: Vec<f64>,
}

/// K_nm in precision `T`.
pub(super) struct KernelRows<'a, T> {
    columns: Box<dyn Columns<T> + 'a>,
    rows: &'a [u32],
    landmarks: usize,
    blocks: Vec<Option<Aligned<T>>>,
    /// Bytes for keeping blocks. The rest are computed again in each pass.
    pub(super) memory: usize,
}

impl<'a, T: Real> KernelRows<'a, T> {
    pub(super) fn new(gram: &'a dyn Gram<T>, rows: &'a [u32], landmarks: &[u32]) -> Self {
        let (columns, blocks) = (gram.columns(landmarks), vec![None; rows.len().div_ceil(BLOCK)]);
        Self { columns, rows, landmarks: landmarks.len(), blocks, memory: 0 }
    }

    /// `coefficients` has one function after another.
    pub(super) fn pass(
        &mut self,
        coefficients: &[f64],
        map: &Map<'_>,
        poll: &Poll<'_>,
    ) -> Result<Pass, Status> {
        let Self { ref columns, rows, landmarks, ref mut blocks, memory } = *self;
        let (count, stride) =
            (coefficients.len() / landmarks, landmarks.next_multiple_of(MAX_LANES));
        let mut vectors = Aligned::<T>::zeros(count * stride);
        for (vector, coefficients) in vectors.chunks_mut(stride).zip(coefficients.chunks(landmarks))
        {
            vector.iter_mut().zip(coefficients).for_each(|(it, &value)| *it = T::from_f64(value));
        }
        let (mut scores, mut residuals) =
            (vec![0.0; rows.len() * count], vec![0.0; rows.len() * count]);
        // Blocks are dealt in turn, so that each thread has its share of the kept ones.
        let threads = rayon::current_num_threads().min(blocks.len());
        let mut jobs = Vec::from_iter((0..threads).map(|_| Vec::new()));
        let outputs = scores.chunks_mut(BLOCK * count).zip(residuals.chunks_mut(BLOCK * count));
        for block in blocks.iter_mut().zip(outputs).enumerate() {
            jobs[block.0 % threads].push(block);
        }
        let kept = memory / (BLOCK * stride * size_of::<T>());
        let parts = try_par_map(jobs, |job| {
            let (mut scratch, mut sums) = (None, vec![0.0; coefficients.len()]);
            for (number, (block, (scores, residuals))) in job {
                poll()?;
                let own = &rows[number * BLOCK..][..scores.len() / count];
                let is_ready = block.is_some();
                let values = if number < kept { block } else { &mut scratch };
                let values = values.get_or_insert_with(|| {
                    Aligned::zeros(own.len().next_multiple_of(ROWS) * stride)
                });
                if !is_ready {
                    columns.block(own, &mut values[..own.len() * stride], stride);
                }
                let map = |row, scores: &mut [f64]| map(number * BLOCK + row, scores);
                let added = pass_block(values, &vectors, stride, &map, scores, residuals);
                for (sums, added) in sums.chunks_mut(landmarks).zip(added.chunks(stride)) {
                    sums.iter_mut().zip(added).for_each(|(sum, &added)| *sum += added.into());
                }
            }
            Ok(sums)
        })?;
        let sums = (0..coefficients.len()).map(|at| parts.iter().map(|part| part[at]).sum());
        Ok(Pass { scores, residuals, sums: sums.collect() })
    }
}

/// Writes a block's scores and residuals, and returns its part of the sums.
fn pass_block<T: Real>(
    block: &[T],
    vectors: &[T],
    stride: usize,
    map: &Map<'_>,
    scores: &mut [f64],
    residuals: &mut [f64],
) -> Aligned<T> {
    let count = vectors.len() / stride;
    let (mut sums, mut tile) = (Aligned::zeros(vectors.len()), vec![[T::default(); ROWS]; count]);
    let outputs = scores.chunks_mut(ROWS * count).zip(residuals.chunks_mut(ROWS * count));
    for (group, (rows, (scores, residuals))) in block.chunks(ROWS * stride).zip(outputs).enumerate()
    {
        let rows = std::array::from_fn(|row| &rows[row * stride..][..stride]);
        let rows = Rows::new(InstructionSet::current(), rows, stride);
        rows.multiply(vectors, &mut tile);
        let height = scores.len() / count;
        for (row, (scores, residuals)) in
            scores.chunks_mut(count).zip(residuals.chunks_mut(count)).enumerate()
        {
            scores.iter_mut().zip(&tile).for_each(|(score, it)| *score = it[row].into());
            residuals.copy_from_slice(scores);
            map(group * ROWS + row, residuals);
            tile.iter_mut()
                .zip(residuals)
                .for_each(|(it, residual)| it[row] = T::from_f64(*residual));
        }
        if height < ROWS {
            tile.iter_mut().for_each(|it| it[height..].fill(T::default()));
        }
        rows.add_to(&mut sums, &tile);
    }
    sums
}
