//! Dense layers with ReLU between them, on the columns that training used.

use mercer_linalg::MatrixView;
use mercer_nn::{Activation, Dense, Init, Layer, Module, Sequential, Tensor, rebuild};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

/// The most numbers in a layer at once, in prediction.
const BATCH_VALUES: usize = 1 << 20;

pub(super) struct Network {
    /// The input's columns, rising. Any other is ignored.
    pub(super) columns: Vec<usize>,
    /// The width of each layer's output.
    pub(super) widths: Vec<usize>,
    pub(super) layers: Sequential,
}

/// The columns in which any of `rows` is not 0. With none, there is still one.
pub(super) fn used_columns(x: MatrixView<'_>, rows: &[usize]) -> Vec<usize> {
    if !x.is_sparse() {
        let is_used = |&column: &usize| rows.iter().any(|&row| x.row(row).get(column) != 0.0);
        return (0..x.cols().max(1)).filter(|column| *column == 0 || is_used(column)).collect();
    }
    let entries = rows.iter().flat_map(|&row| x.row(row).entries());
    let used: std::collections::BTreeSet<_> =
        entries.filter(|entry| entry.1 != 0.0).map(|entry| entry.0).collect();
    if used.is_empty() { vec![0] } else { used.into_iter().collect() }
}

/// The weights and biases of layers of these widths.
pub(super) fn weight_count(inputs: usize, widths: &[usize]) -> usize {
    let layers = [inputs].into_iter().chain(widths.iter().copied()).zip(widths);
    layers
        .map(|(inputs, outputs)| inputs.saturating_add(1).saturating_mul(*outputs))
        .fold(0, usize::saturating_add)
}

pub(super) fn layers(
    mut inputs: usize,
    widths: &[usize],
    init: &mut Init,
) -> Result<Sequential, mercer_nn::Error> {
    let mut layers = Sequential::new();
    for (number, &width) in widths.iter().enumerate() {
        if number > 0 {
            layers = layers.then(Activation::Relu);
        }
        layers = layers.then(Dense::new(std::mem::replace(&mut inputs, width), width, init)?);
    }
    Ok(layers)
}

/// Some rows of `x`, dense and in `f32`.
pub(super) fn gather(
    x: MatrixView<'_>,
    columns: &[usize],
    rows: &[usize],
) -> Result<Tensor, mercer_nn::Error> {
    Ok(Tensor::build(&[rows.len(), columns.len()], |values| {
        values.fill(0.0);
        for (values, &row) in values.chunks_mut(columns.len()).zip(rows) {
            // The next place is the usual one.
            let mut place = 0;
            x.row(row).for_each(|column, value| {
                if columns.get(place) != Some(&column) {
                    place += columns[place..].partition_point(|&used| used < column);
                }
                if columns.get(place) == Some(&column) {
                    values[place] = value as f32;
                    place += 1;
                }
            });
        }
    })?)
}

impl Network {
    pub(super) fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    pub(super) fn batch_size(&self) -> usize {
        (BATCH_VALUES
            / self.widths.iter().fold(self.columns.len(), |widest, &width| widest.max(width)))
        .max(1)
    }

    /// The outputs, row after row.
    pub(super) fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let mut scores = Vec::with_capacity(x.rows() * self.outputs());
        for rows in (0..x.rows()).collect::<Vec<_>>().chunks(self.batch_size()) {
            let batch = self.layers.predict(&gather(x, &self.columns, rows)?)?;
            scores.extend(batch.values().iter().map(|&score| f64::from(score)));
        }
        let overflow = scores.iter().position(|score| !score.is_finite());
        overflow.map_or(Ok(scores), |place| Err(Error::Overflow { row: place / self.outputs() }))
    }
}

impl Serialize for Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.columns, &self.widths, self.layers.snapshot()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (columns, widths, weights): (Vec<usize>, Vec<usize>, Vec<Tensor>) =
            Deserialize::deserialize(deserializer)?;
        let is_sound = columns.is_sorted_by(|a, b| a < b)
            && !(columns.is_empty() || widths.is_empty() || widths.contains(&0));
        let rebuilt = || rebuild(&weights, |init| layers(columns.len(), &widths, init)).ok();
        let layers = is_sound.then(rebuilt).flatten();
        let layers =
            layers.ok_or_else(|| serde::de::Error::custom("the weights do not fit the layers"))?;
        Ok(Self { columns, widths, layers })
    }
}
