//! The user's columns, and the features that each became.

use std::collections::BTreeMap;

use mercer_linalg::{MatrixView, sort};
use mercer_pipeline::{Contents, Encoder, Source};

/// Those whose values differ among the rows of `x`, the ones that vary most first.
pub(super) fn varying(encoder: &Encoder, x: MatrixView<'_>) -> Vec<Source> {
    let variances = variances(x);
    let columns = match encoder.columns() {
        Some(table) => table.sources(),
        None => variances.keys().copied().map(numbered).collect(),
    };
    let with_variance = |column: Source| {
        let parts = variances.range(column.features.clone()).map(|part| *part.1);
        Some((parts.reduce(|a, b| a + b)?, column))
    };
    let mut columns: Vec<_> = columns.into_iter().filter_map(with_variance).collect();
    sort::by_key(&mut columns, |it| -it.0);
    columns.into_iter().map(|column| column.1).collect()
}

/// The columns of a model that has just two, if each is one number or date.
pub(super) fn pair(encoder: &Encoder) -> Option<[Source; 2]> {
    let mut columns = match encoder.columns() {
        Some(table) => table.sources(),
        None => encoder.features()?.take(3).map(numbered).collect(),
    };
    columns.retain(|column| column.contents != Contents::Nothing);
    let mut pair: [Source; 2] = columns.try_into().ok()?;
    for column in &mut pair {
        let is_number = column.contents == Contents::Numbers && column.values().len() == 1;
        (is_number || column.contents == Contents::Dates).then_some(())?;
        // The feature may be the column's rank.
        if let Some(table) = encoder.columns() {
            column.name = table.feature_names().swap_remove(column.features.start);
        }
    }
    Some(pair)
}

/// A column of a matrix, which has no names.
fn numbered(feature: usize) -> Source {
    let (name, features) = (format!("feature {feature}"), feature..feature + 1);
    Source {
        name,
        features,
        indicator: None,
        contents: Contents::Numbers,
        description: String::new(),
    }
}

/// That of each feature that is not the same in every row.
fn variances(x: MatrixView<'_>) -> BTreeMap<usize, f64> {
    let mut non_zeros = BTreeMap::<usize, Vec<f64>>::new();
    for row in 0..x.rows() {
        for (feature, value) in x.row(row).entries().filter(|entry| entry.1 != 0.0) {
            non_zeros.entry(feature).or_default().push(value);
        }
    }
    non_zeros.retain(|_, values| values.len() < x.rows() || values.iter().any(|&v| v != values[0]));
    let variance = |values: Vec<f64>| {
        let (zeros, rows) = ((x.rows() - values.len()) as f64, x.rows() as f64);
        let mean = values.iter().sum::<f64>() / rows;
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() + zeros * mean * mean)
            / rows
    };
    non_zeros.into_iter().map(|(feature, values)| (feature, variance(values))).collect()
}
