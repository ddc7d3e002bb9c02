//! faer's sparse factorisations. The matrix is kept in the order of elimination, so that factoring
//! it again permutes only the diagonal.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::cholesky::{simplicial, supernodal};
use faer::sparse::linalg::{SymbolicSupernodalParams, amd};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMat};
use faer::{Conj, MatMut, Par, Side};

use crate::triangular::Block;
use crate::{BadPivot, Path, TooLarge, check_signs, threads};

/// Multiplications for each entry of L, above which dense blocks repay their set-up.
const SUPERNODAL: f64 = 28.0;
/// Blocks of up to so many columns merge at up to this share of zeros. That is freer than faer's
/// default, since every block has a set-up cost.
const MERGING: &[(usize, f64)] = &[(8, 1.0), (16, 0.8), (48, 0.4), (usize::MAX, 0.15)];

/// One triangle of a pattern with its diagonal, by columns.
struct Triangle {
    pattern: SymbolicSparseColMat<u32>,
    /// Where each given entry lies, and then each entry of the diagonal.
    places: Vec<u32>,
}

impl Triangle {
    /// `rank` gives the place of each unknown.
    fn new(side: Side, entries: &[[u32; 2]], rank: &[u32]) -> Self {
        let size = rank.len();
        let locate = |ends: [u32; 2]| {
            let [one, other] = ends.map(|end| rank[end as usize]);
            if (one < other) == (side == Side::Upper) { [one, other] } else { [other, one] }
        };
        let diagonal = (0..size as u32).map(|unknown| [unknown; 2]);
        let located: Vec<_> = entries.iter().copied().chain(diagonal).map(locate).collect();
        let mut starts = vec![0_u32; size + 1];
        located.iter().for_each(|&[_, column]| starts[column as usize + 1] += 1);
        (0..size).for_each(|column| starts[column + 1] += starts[column]);
        let (mut next, mut rows) = (starts.clone(), vec![0; located.len()]);
        let place = |&[row, column]: &[u32; 2]| {
            let place = next[column as usize];
            (rows[place as usize], next[column as usize]) = (row, place + 1);
            place
        };
        let places = located.iter().map(place).collect();
        let pattern = SymbolicSparseColMat::new_unsorted_checked(size, size, starts, None, rows);
        Self { pattern, places }
    }
}

/// The order of elimination by approximate minimum degree, and what it will cost.
pub(crate) struct Ordering {
    /// The place of each unknown.
    rank: Vec<u32>,
    pub(crate) entries: f64,
    pub(crate) multiplications: f64,
}

impl Ordering {
    pub(crate) fn new(size: usize, entries: &[[u32; 2]]) -> Result<Self, TooLarge> {
        let (mut order, mut rank) = (vec![0; size], (0..size as u32).collect::<Vec<_>>());
        let upper = Triangle::new(Side::Upper, entries, &rank);
        let scratch = amd::order_maybe_unsorted_scratch::<u32>(size, upper.places.len());
        let count = amd::order_maybe_unsorted(
            &mut order,
            &mut rank,
            upper.pattern.as_ref(),
            Default::default(),
            MemStack::new(&mut MemBuffer::new(scratch)),
        )
        .map_err(|_| TooLarge { bytes: scratch.size_bytes() })?;
        Ok(Self { rank, entries: count.n_div, multiplications: count.n_mult_subs_ldl })
    }

    pub(crate) fn is_supernodal(&self) -> bool {
        self.multiplications > SUPERNODAL * self.entries
    }
}

enum Symbolic {
    Simplicial(simplicial::SymbolicSimplicialCholesky<u32>),
    Supernodal(supernodal::SymbolicSupernodalCholesky<u32>),
}

pub(crate) struct Sparse {
    ordering: Ordering,
    is_positive: Vec<bool>,
    matrix: Triangle,
    values: Vec<f64>,
    symbolic: Symbolic,
    factors: Vec<f64>,
    permuted: Vec<f64>,
    gathered: Vec<f64>,
}

impl Sparse {
    pub(crate) fn new(
        ordering: Ordering,
        positive: usize,
        entries: &[[u32; 2]],
        memory: usize,
    ) -> Result<Self, TooLarge> {
        let size = ordering.rank.len();
        let too_large = TooLarge { bytes: (ordering.entries as usize).saturating_mul(12) };
        TooLarge::check(too_large.bytes, 1, memory)?;
        let upper = Triangle::new(Side::Upper, entries, &ordering.rank);
        let mut scratch = MemBuffer::new(
            simplicial::prefactorize_symbolic_cholesky_scratch::<u32>(size, upper.places.len())
                .or(simplicial::factorize_simplicial_symbolic_cholesky_scratch::<u32>(size))
                .or(supernodal::factorize_supernodal_symbolic_cholesky_scratch::<u32>(size)),
        );
        let stack = MemStack::new(&mut scratch);
        let (mut parents, mut counts) = (vec![0; size], vec![0; size]);
        let pattern = upper.pattern.as_ref();
        let tree =
            simplicial::prefactorize_symbolic_cholesky(&mut parents, &mut counts, pattern, stack);
        let (stored, symbolic, matrix) = if ordering.is_supernodal() {
            let merging = SymbolicSupernodalParams { relax: Some(MERGING) };
            let symbolic = supernodal::factorize_supernodal_symbolic_cholesky(
                pattern, tree, &counts, stack, merging,
            )
            .map_err(|_| too_large)?;
            let lower = Triangle::new(Side::Lower, entries, &ordering.rank);
            (symbolic.len_val(), Symbolic::Supernodal(symbolic), lower)
        } else {
            let symbolic =
                simplicial::factorize_simplicial_symbolic_cholesky(pattern, tree, &counts, stack)
                    .map_err(|_| too_large)?;
            (symbolic.len_val(), Symbolic::Simplicial(symbolic), upper)
        };
        let mut is_positive = vec![false; size];
        ordering.rank[..positive].iter().for_each(|&place| is_positive[place as usize] = true);
        Ok(Self {
            ordering,
            is_positive,
            values: vec![0.0; matrix.places.len()],
            matrix,
            symbolic,
            factors: vec![0.0; stored],
            permuted: vec![0.0; size],
            gathered: vec![0.0; size],
        })
    }

    pub(crate) fn path(&self) -> Path {
        if self.ordering.is_supernodal() { Path::Supernodal } else { Path::Simplicial }
    }

    /// Sets the entries from the `first` on.
    pub(crate) fn set(&mut self, first: usize, values: &[f64]) {
        for (&place, &value) in self.matrix.places[first..].iter().zip(values) {
            self.values[place as usize] = value;
        }
    }

    pub(crate) fn factor(&mut self, diagonal: &[f64]) -> Result<(), BadPivot> {
        self.set(self.values.len() - diagonal.len(), diagonal);
        let matrix = SparseColMatRef::new(self.matrix.pattern.as_ref(), &self.values);
        let (size, factors) = (diagonal.len(), &mut self.factors);
        match &self.symbolic {
            Symbolic::Simplicial(symbolic) => {
                let scratch =
                    simplicial::factorize_simplicial_numeric_ldlt_scratch::<u32, f64>(size);
                simplicial::factorize_simplicial_numeric_ldlt(
                    factors,
                    matrix,
                    Default::default(),
                    symbolic,
                    MemStack::new(&mut MemBuffer::new(scratch)),
                )
                .map_err(|_| BadPivot::Zero)?;
                let pivots = symbolic.col_ptr().iter().take(size);
                let pivots = pivots.map(|&start| factors[start as usize]);
                check_signs(pivots.zip(self.is_positive.iter().copied()))
            }
            Symbolic::Supernodal(symbolic) => {
                let threads = threads(self.ordering.multiplications / 10.0);
                let scratch = supernodal::factorize_supernodal_numeric_ldlt_scratch::<u32, f64>(
                    symbolic,
                    threads,
                    Default::default(),
                );
                supernodal::factorize_supernodal_numeric_ldlt(
                    factors,
                    matrix,
                    Default::default(),
                    symbolic,
                    threads,
                    MemStack::new(&mut MemBuffer::new(scratch)),
                    Default::default(),
                )
                .map_err(|_| BadPivot::Zero)?;
                let pivots = supernodes(symbolic, factors).flat_map(|(block, ..)| {
                    block.columns.iter().step_by(block.height + 1).take(block.width).copied()
                });
                check_signs(pivots.zip(self.is_positive.iter().copied()))
            }
        }
    }

    pub(crate) fn solve(&mut self, x: &mut [f64]) {
        let (rank, permuted) = (&self.ordering.rank, &mut self.permuted[..]);
        rank.iter().zip(&*x).for_each(|(&place, &x)| permuted[place as usize] = x);
        match &self.symbolic {
            Symbolic::Simplicial(symbolic) => {
                simplicial::SimplicialLdltRef::new(symbolic, &self.factors)
                    .solve_in_place_with_conj(
                        Conj::No,
                        MatMut::from_column_major_slice_mut(permuted, x.len(), 1),
                        Par::Seq,
                        MemStack::new(&mut []),
                    );
            }
            Symbolic::Supernodal(symbolic) => {
                for (block, first, below) in supernodes(symbolic, &self.factors) {
                    let (own, rest) = self.gathered[..block.height].split_at_mut(block.width);
                    own.copy_from_slice(&permuted[first..][..block.width]);
                    rest.fill(0.0);
                    block.forward(&mut self.gathered[..block.height]);
                    let (own, rest) = self.gathered.split_at(block.width);
                    permuted[first..][..block.width].copy_from_slice(own);
                    below.iter().zip(rest).for_each(|(&row, x)| permuted[row as usize] += x);
                }
                for (block, first, below) in supernodes(symbolic, &self.factors).rev() {
                    let (own, rest) = self.gathered.split_at_mut(block.width);
                    own.copy_from_slice(&permuted[first..][..block.width]);
                    below.iter().zip(rest).for_each(|(&row, x)| *x = permuted[row as usize]);
                    block.backward(&mut self.gathered[..block.height]);
                    permuted[first..][..block.width].copy_from_slice(&self.gathered[..block.width]);
                }
            }
        }
        rank.iter().zip(x).for_each(|(&place, x)| *x = permuted[place as usize]);
    }
}

/// Each block of L, with its first column and its rows below the diagonal block.
fn supernodes<'a>(
    symbolic: &'a supernodal::SymbolicSupernodalCholesky<u32>,
    factors: &'a [f64],
) -> impl DoubleEndedIterator<Item = (Block<'a>, usize, &'a [u32])> {
    (0..symbolic.n_supernodes()).map(move |index| {
        let supernode = symbolic.supernode(index);
        let (first, below) = (supernode.start(), supernode.pattern());
        let width = symbolic.supernode_end()[index] as usize - first;
        let columns = &factors[symbolic.col_ptr_for_val()[index] as usize..];
        (Block { height: width + below.len(), width, columns }, first, below)
    })
}
