//! A class for each pixel of a grid.

use mercer_nn::Tensor;

/// In place of a class, where a pixel has none.
pub(super) const VOID: u8 = u8::MAX;

/// Each pixel's place in the [`Classes`](super::Classes).
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "mask")]
pub struct Labelling {
    size: [usize; 2],
    classes: Vec<u8>,
}

impl Labelling {
    pub(super) fn new(size: [usize; 2], classes: Vec<u8>) -> Self {
        Self { size, classes }
    }

    /// Rows and columns.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Row after row.
    pub fn classes(&self) -> &[u8] {
        &self.classes
    }

    pub(super) fn mapped(mut self, change: impl Fn(u8) -> u8) -> Self {
        self.classes.iter_mut().for_each(|class| *class = change(*class));
        self
    }

    /// The classes on a grid of `size`, whose cells' centres `locate(axis, share)` takes from a share
    /// of that grid to a share of this one. What falls outside is void.
    pub(super) fn sampled(&self, size: [usize; 2], locate: impl Fn(usize, f64) -> f64) -> Self {
        let [rows, columns] = [0, 1].map(|axis| {
            let shares =
                (0..size[axis]).map(|cell| locate(axis, (cell as f64 + 0.5) / size[axis] as f64));
            let pixel = |share| {
                (0.0..1.0).contains(&share).then_some((share * self.size[axis] as f64) as usize)
            };
            shares.map(pixel).collect::<Vec<_>>()
        });
        let at = |(row, column)| self.classes[row * self.size[1] + column];
        let line = |&row: &Option<usize>| columns.iter().map(move |&column| row.zip(column));
        let classes = rows.iter().flat_map(line).map(|cell| cell.map_or(VOID, at));
        Self { size, classes: classes.collect() }
    }

    pub(super) fn resized(&self, size: [usize; 2]) -> Self {
        self.sampled(size, |_, share| share)
    }

    /// The best class of each pixel, once `scores`, [1, row, column, class], are enlarged to `size`.
    pub(super) fn of_scores(scores: &Tensor, size: [usize; 2]) -> Result<Self, mercer_nn::Error> {
        // A few classes at a time, since a large image has no room for all its scores at once.
        let (count, pixels) = (scores.shape()[3], size[0] * size[1]);
        let (mut best, mut classes) = (vec![f32::NEG_INFINITY; pixels], vec![0; pixels]);
        let group = ((1 << 22) / pixels).clamp(1, count);
        for first in (0..count).step_by(group) {
            let some = scores.slice(3, first..count.min(first + group))?.resize_bilinear(size)?;
            let each = some.values().chunks(some.shape()[3]);
            for (scores, (best, class)) in each.zip(best.iter_mut().zip(&mut classes)) {
                for (other, &score) in (first..).zip(scores) {
                    if score > *best {
                        (*best, *class) = (score, other as u8);
                    }
                }
            }
        }
        Ok(Self { size, classes })
    }

    /// At each place of a grid, the class that these have there most often.
    pub(super) fn commonest<'a>(
        all: impl Iterator<Item = &'a Self>,
        size: [usize; 2],
        count: usize,
    ) -> Self {
        let mut votes = vec![0_u32; size[0] * size[1] * count];
        for labelling in all {
            for (votes, class) in votes.chunks_mut(count).zip(labelling.resized(size).classes) {
                votes.get_mut(usize::from(class)).into_iter().for_each(|votes| *votes += 1);
            }
        }
        let winner =
            |votes: &[u32]| (0..count).rev().max_by_key(|&class| votes[class]).unwrap_or(0) as u8;
        Self { size, classes: votes.chunks(count).map(winner).collect() }
    }
}
