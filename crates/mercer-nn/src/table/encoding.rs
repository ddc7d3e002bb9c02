//! Each row as a few weighted lookups in a table of slots: a sparse matrix of basis functions. A
//! category takes one lookup however many there are.
//!
//! Gorishniy, Rubachev and Babenko, "On embeddings for numerical features in tabular deep
//! learning" (2022).

use std::cmp::Reverse;
use std::ops::Range;

use mercer_data::{Ranks, TfIdf};
use mercer_linalg::sort;
use mercer_monitor::{Monitor, Status};
use serde::{Deserialize, Serialize};

use super::frame::sorted;
use super::{Frame, Variable};

/// A value of a number that so many rows share may mean something of its own, as a code does.
const RECURRING: usize = 20;
/// A category or a term that is rarer than this is not learnt.
const LEAST_ROWS: usize = 2;
/// No z-score is encoded as larger.
const CLIP: f64 = 3.0;

/// A set of basis functions of one variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Basis {
    /// The z-score, clipped smoothly.
    Linear { mean: f64, deviation: f64 },
    /// A hat function at each knot: piecewise linear interpolation between quantiles.
    Pieces(Ranks),
    /// An indicator of each of these values, which rise. NaN stands for a missing one.
    Levels(Vec<f64>),
    /// The TF-IDF of each of the `kept` terms, which rise.
    Terms { tf_idf: TfIdf, kept: Vec<u32> },
}

impl Basis {
    /// How many functions it has.
    pub fn slots(&self) -> usize {
        match self {
            Self::Linear { .. } => 1,
            Self::Pieces(ranks) => ranks.knots().len(),
            Self::Levels(values) => values.len(),
            Self::Terms { kept, .. } => kept.len(),
        }
    }

    /// Visits the functions that are not 0 in a row. Two hat functions come one after the other.
    #[inline]
    pub fn look_up(&self, variable: &Variable, row: usize, mut visit: impl FnMut(usize, f64)) {
        match (self, variable) {
            (Self::Levels(known), Variable::Numbers(all) | Variable::Levels(all)) => {
                if let Ok(slot) = known.binary_search_by(|it| it.total_cmp(&all[row])) {
                    visit(slot, 1.0);
                }
            }
            (_, Variable::Numbers(all)) if all[row].is_nan() => {}
            (Self::Linear { mean, deviation }, Variable::Numbers(all)) => {
                let z = ((all[row] - mean) / deviation).clamp(-1e9, 1e9);
                visit(0, z / (1.0 + (z / CLIP).powi(2)).sqrt());
            }
            (Self::Pieces(ranks), Variable::Numbers(all)) if ranks.pieces() > 0 => {
                let (piece, part) = ranks.locate(all[row]);
                visit(piece, 1.0 - part);
                visit(piece + 1, part);
            }
            (Self::Terms { tf_idf, kept }, Variable::Terms(_, all)) => {
                let mut terms = all[row].clone();
                tf_idf.apply(&mut terms);
                for (term, value) in terms {
                    kept.binary_search(&term).into_iter().for_each(|slot| visit(slot, value));
                }
            }
            _ => {}
        }
    }
}

/// The bases that were fitted to the variables of some rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Encoding {
    /// Each with the position of its variable. Their slots follow one another.
    pub blocks: Vec<(usize, Basis)>,
}

impl Encoding {
    /// Cuts a number into at most so many `pieces`, and keeps the `most` frequent levels or terms
    /// of a variable. A constant gets no basis.
    pub fn fit(
        frame: &Frame,
        rows: &[usize],
        pieces: usize,
        most: usize,
        monitor: &Monitor<'_>,
    ) -> Result<Self, Status> {
        let bases = |variable: &Variable| match variable {
            Variable::Numbers(all) => of_numbers(sorted(all, rows), pieces, most),
            Variable::Levels(all) => {
                Vec::from_iter(levels(&sorted(all, rows), most, |_| LEAST_ROWS))
            }
            Variable::Terms(terms, all) => vec![of_terms(*terms, all, rows, most)],
        };
        let (mut blocks, learnable) = (Vec::new(), frame.learnable(rows));
        for (at, variable) in frame.variables().iter().enumerate().filter(|it| learnable[it.0]) {
            monitor.poll()?;
            blocks
                .extend(bases(variable).into_iter().filter(|it| it.slots() > 0).map(|it| (at, it)));
        }
        Ok(Self { blocks })
    }

    /// Each basis, and its slots.
    pub fn ranges(&self) -> impl Iterator<Item = (&Basis, Range<usize>)> {
        self.blocks.iter().scan(0, |end, (_, basis)| {
            *end += basis.slots();
            Some((basis, *end - basis.slots()..*end))
        })
    }

    /// How many slots there are.
    pub fn slots(&self) -> usize {
        self.blocks.iter().map(|(_, basis)| basis.slots()).sum()
    }

    /// How many variables have a basis.
    pub fn variables(&self) -> usize {
        self.blocks.chunk_by(|a, b| a.0 == b.0).count()
    }

    /// The lookups of some `rows`, in their order.
    pub fn look_up(&self, frame: &Frame, rows: &[usize]) -> Lookups {
        let mut lookups = Lookups { starts: vec![0], entries: Vec::new() };
        self.append(frame, rows, &mut lookups);
        lookups
    }

    /// The same for so many rows that the `monitor` may stop it.
    pub fn try_look_up(
        &self,
        frame: &Frame,
        rows: &[usize],
        monitor: &Monitor<'_>,
    ) -> Result<Lookups, Status> {
        let mut lookups = self.look_up(frame, &[]);
        for rows in rows.chunks(1024) {
            monitor.poll()?;
            self.append(frame, rows, &mut lookups);
        }
        Ok(lookups)
    }

    fn append(&self, frame: &Frame, rows: &[usize], Lookups { starts, entries }: &mut Lookups) {
        let blocks = self.blocks.iter().zip(self.ranges());
        let blocks = Vec::from_iter(blocks.filter_map(|((at, basis), (_, slots))| {
            Some((frame.variables().get(*at)?, basis, slots.start))
        }));
        for &row in rows {
            for &(variable, basis, first) in &blocks {
                basis.look_up(variable, row, |slot, value| {
                    if value != 0.0 {
                        entries.push(((first + slot) as u32, value as f32));
                    }
                });
            }
            starts.push(entries.len());
        }
    }
}

/// Rows of slots and their weights, compressed (CSR).
#[derive(Clone, Debug)]
pub struct Lookups {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Lookups {
    /// The slots rise.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many lookups its rows have in all.
    pub fn stored(&self) -> usize {
        self.entries.len()
    }
}

fn of_numbers(sorted: Vec<f64>, pieces: usize, most: usize) -> Vec<Basis> {
    let present = &sorted[..sorted.partition_point(|it| !it.is_nan())];
    let ranks = Ranks::of_sorted(present, pieces);
    let distinct = present.chunk_by(|a, b| a == b).count();
    let least = |value: f64| match value.is_nan() {
        true => LEAST_ROWS,
        false if distinct > 2 && pieces > 1 => RECURRING,
        false => usize::MAX,
    };
    let levels = levels(&sorted, most.min(pieces.saturating_mul(32)), least);
    let linear = (distinct > 1).then(|| linear(present)).flatten();
    let pieces = (ranks.pieces() > 1).then_some(Basis::Pieces(ranks));
    [linear, pieces, levels].into_iter().flatten().collect()
}

/// From winsorised values, so that a few wild ones do not flatten the rest.
fn linear(sorted: &[f64]) -> Option<Basis> {
    let (count, last) = (sorted.len() as f64, sorted.len() - 1);
    let within = |tail: usize| {
        let values = || sorted.iter().map(|it| it.clamp(sorted[tail], sorted[last - tail]));
        let (mean, unit) =
            (values().map(|it| it / count).sum::<f64>(), sorted[last - tail] - sorted[tail]);
        let squares = values().map(|it| ((it - mean) / unit).powi(2)).sum::<f64>();
        let deviation = unit * (squares / count).sqrt();
        deviation.is_normal().then_some(Basis::Linear { mean, deviation })
    };
    within(sorted.len() / 200).or_else(|| within(0))
}

fn levels(sorted: &[f64], most: usize, least: impl Fn(f64) -> usize) -> Option<Basis> {
    let runs = sorted.chunk_by(|a, b| a.to_bits() == b.to_bits());
    let runs = runs.filter(|run| run.len() >= least(run[0]) && run.len() < sorted.len());
    let known = most_frequent(runs.map(|run| (run[0], run.len())).collect(), most);
    (!known.is_empty()).then_some(Basis::Levels(known))
}

fn of_terms(terms: usize, all: &[Vec<(u32, f64)>], rows: &[usize], most: usize) -> Basis {
    let documents = || rows.iter().map(|&row| all[row].iter().map(|&(term, _)| term));
    let mut counts = vec![0; terms];
    documents().flatten().for_each(|term| counts[term as usize] += 1);
    let counted = (0..).zip(counts).filter(|&(_, count)| count >= LEAST_ROWS).collect();
    Basis::Terms { tf_idf: TfIdf::fit(terms, documents()), kept: most_frequent(counted, most) }
}

/// They keep their order.
fn most_frequent<T: Copy>(counted: Vec<(T, usize)>, most: usize) -> Vec<T> {
    let mut places = Vec::from_iter(0..counted.len());
    if places.len() > most {
        sort::by_key(&mut places, |&at| Reverse(counted[at].1));
        places.truncate(most);
        sort::indices(&mut places);
    }
    places.into_iter().map(|at| counted[at].0).collect()
}

#[cfg(test)]
mod tests {
    use mercer_linalg::MatrixView;

    use super::*;
    use crate::table::Column;

    #[test]
    fn hat_functions_interpolate_the_value_and_held_out_rows_fit_nothing() {
        let values = Vec::from_iter((0..50).map(|it| f64::from(it * it)).chain([1e9]));
        let (x, rows) = (MatrixView::dense(&values, 51, 1).unwrap(), Vec::from_iter(0..51));
        let frame = Frame::new(x, &rows, &Column::numbers(1));
        let encoding = Encoding::fit(&frame, &rows[..50], 7, 9, &Monitor::default()).unwrap();
        let [(_, Basis::Linear { .. }), (_, Basis::Pieces(ranks))] = &encoding.blocks[..] else {
            panic!("{encoding:?}")
        };
        let lookups = encoding.look_up(&frame, &rows);
        for (row, value) in values.iter().enumerate() {
            let terms = lookups.row(row)[1..].iter();
            let sum: f64 = terms.map(|it| ranks.knots()[it.0 as usize - 1] * f64::from(it.1)).sum();
            assert!((sum - value.min(49.0 * 49.0)).abs() < 1e-3, "{row}: {sum}");
        }
    }

    #[test]
    fn a_category_takes_one_lookup_among_any_number() {
        let (starts, rows) = (Vec::from_iter(0..=200_000), Vec::from_iter(0..200_000));
        let (codes, ones) = (Vec::from_iter((0..200_000).map(|it| it / 2)), vec![1.0; 200_000]);
        let x = MatrixView::sparse(&starts, &codes, &ones, 100_000).unwrap();
        let frame = Frame::new(x, &rows, &[Column::Category(0..100_000)]);
        let monitor = &Monitor::default();
        let encoding = Encoding::fit(&frame, &rows[1..], 7, usize::MAX, monitor).unwrap();
        let lookups = encoding.try_look_up(&frame, &rows, monitor).unwrap();
        // The first was seen only once.
        assert_eq!((lookups.row(1), lookups.stored()), (&[][..], 199_998));
        assert_eq!(lookups.row(199_999), [(99_998, 1.0)]);
    }
}
