//! Rows as points: a number's z-score and rank, and dummies, each times a scale.

use std::ops::Range;

use mercer_data::Ranks;
use mercer_linalg::{Matrix, MatrixView};
use mercer_monitor::{Monitor, Status};
use mercer_nn::table::{Basis, Encoding, Frame, Variable};
use serde::{Deserialize, Serialize};

/// The quantiles that ranks are interpolated between.
const PIECES: usize = 32;
/// The most dummies of a category.
pub(super) const MOST_LEVELS: usize = 32;
/// A feature is dropped if its part in the distance between rows is under this share of the mean.
const NEGLIGIBLE: f64 = 1e-3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Features {
    encoding: Encoding,
    /// The features that are kept, each with its scale.
    kept: Vec<(usize, f64)>,
}

impl Features {
    /// Every feature, unscaled. Text, and a number's recurring values, are left to the other families.
    /// A date's trend is no feature either: later dates would be near no landmark.
    pub(super) fn new(
        frame: &Frame,
        rows: &[usize],
        monitor: &Monitor<'_>,
    ) -> Result<Self, Status> {
        let mut encoding = Encoding::fit(frame, rows, PIECES, MOST_LEVELS, monitor)?;
        encoding.blocks.retain_mut(|(at, basis)| match (basis, &frame.variables()[*at]) {
            (Basis::Terms { .. }, _) => false,
            (Basis::Linear { .. } | Basis::Pieces(_), _) if frame.dates().contains(at) => false,
            (Basis::Levels(values), Variable::Numbers(_)) => {
                values.retain(|value| value.is_nan());
                !values.is_empty()
            }
            _ => true,
        });
        let width = encoding.blocks.iter().map(|(_, basis)| width(basis)).sum();
        Ok(Self { encoding, kept: (0..width).map(|at| (at, 1.0)).collect() })
    }

    pub(super) fn width(&self) -> usize {
        self.kept.len()
    }

    /// The features of each basis, before any is dropped.
    pub(super) fn groups(&self) -> Vec<Range<usize>> {
        let range = |end: &mut usize, (_, basis): &(usize, Basis)| {
            *end += width(basis);
            Some(*end - width(basis)..*end)
        };
        self.encoding.blocks.iter().scan(0, range).collect()
    }

    /// Scales the features, whose unscaled points are `x`, and drops the negligible ones.
    pub(super) fn scaled(self, x: MatrixView<'_>, scales: &[f64]) -> Self {
        let part = |(at, scale): (usize, &f64)| {
            let values = || (0..x.rows()).map(|row| scale * x.row(row).get(at));
            let mean = values().sum::<f64>() / x.rows() as f64;
            values().map(|value| (value - mean).powi(2)).sum::<f64>()
        };
        let parts = Vec::from_iter(scales.iter().enumerate().map(part));
        let least = NEGLIGIBLE * parts.iter().sum::<f64>() / parts.len() as f64;
        let kept = scales.iter().copied().enumerate().filter(|&(at, _)| parts[at] >= least);
        Self { kept: kept.collect(), ..self }
    }

    pub(super) fn points(&self, frame: &Frame, rows: &[usize]) -> Matrix {
        let groups = self.groups();
        let mut all = vec![0.0; groups.last().map_or(0, |it| it.end)];
        let mut values = Vec::with_capacity(rows.len() * self.width());
        for &row in rows {
            all.fill(0.0);
            for ((at, basis), group) in self.encoding.blocks.iter().zip(&groups) {
                let own = &mut all[group.clone()];
                match (basis, frame.variables().get(*at)) {
                    (Basis::Pieces(ranks), Some(Variable::Numbers(numbers))) => {
                        own[0] = centred_rank(ranks, numbers[row]);
                    }
                    (Basis::Pieces(_), _) | (_, None) => {}
                    (_, Some(variable)) => basis.look_up(variable, row, |slot, it| own[slot] = it),
                }
            }
            let scaled = |&(at, scale): &(usize, f64)| (all.get(at).unwrap_or(&0.0) * scale) as f32;
            values.extend(self.kept.iter().map(scaled));
        }
        Matrix::dense(values, rows.len(), self.width()).expect("each row has that width")
    }
}

/// Hat functions make way for one feature, the rank.
fn width(basis: &Basis) -> usize {
    if let Basis::Pieces(_) = basis { 1 } else { basis.slots() }
}

fn centred_rank(ranks: &Ranks, value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { ranks.rank(value) - 0.5 }
}
