//! Which map each column gets.
//!
//! Standardising divides by the deviation, and so inflates a column that is nearly
//! constant: a corner pixel, or a rare category. The automatic rules never do that.

use super::slots::Slots;
use super::summary::{Column, FeatureSummary};
use super::{Affine, Method, Scaler, Scaling};

pub(super) fn scaler(summary: &FeatureSummary, scaling: Scaling) -> Scaler {
    let columns = &summary.columns;
    let is_kept = |column: &Column| column.is_scaled && scaling == Scaling::Auto;
    let is_small = |column: &Column| is_kept(column) || column.peak() <= 1.0;
    let method = match scaling {
        Scaling::None => Method::None,
        Scaling::MinMax => Method::MinMax,
        Scaling::Standard => Method::Standard,
        Scaling::Auto if columns.iter().all(is_small) => Method::None,
        Scaling::Auto if summary.has_one_hot => Method::ByColumn,
        Scaling::Auto => shared_peak(columns).map_or(Method::ByColumn, Method::Shared),
    };
    // Shifting a column stores a value in every row, which must not more than double the matrix.
    let fills = columns.iter().map(|column| column.fill).filter(|&fill| fill > 0.0);
    let may_shift_all = !summary.is_sparse || fills.map(|fill| fill - 0.5).sum::<f64>() >= 0.0;
    let stretched = |column: &Column, shift, divisor| match column {
        _ if column.range() == 0.0 => constant(column),
        _ if column.is_mostly_zero() && !may_shift_all => Affine::dividing(divisor),
        _ => Affine { shift, divisor },
    };
    let map = |column: &Column| match method {
        Method::None => Affine::IDENTITY,
        _ if is_kept(column) => Affine::IDENTITY,
        Method::MinMax => stretched(column, column.min, column.range()),
        Method::Standard => stretched(column, column.mean, column.deviation),
        Method::Shared(peak) if !is_category(column) => Affine::dividing(peak),
        Method::Shared(_) | Method::ByColumn | Method::Learnt => {
            by_spread(column, summary.has_one_hot)
        }
    };
    if method == Method::None {
        // It keeps only the width of dense data, to check later data against.
        let width = if summary.is_sparse { 0 } else { summary.slots.len() };
        return Scaler { method, slots: Slots::Direct(width), maps: Vec::new() };
    }
    Scaler { method, slots: summary.slots.clone(), maps: columns.iter().map(map).collect() }
}

/// The largest magnitude, if so many columns come near it that they must be in one unit. Their
/// relative sizes then carry meaning, and one divisor keeps it.
fn shared_peak(columns: &[Column]) -> Option<f64> {
    const FEWEST: usize = 16;
    let varying = columns.iter().filter(|column| column.range() > 0.0);
    let peak = varying.clone().map(Column::peak).fold(0.0, f64::max);
    let near = varying.clone().filter(|column| column.peak() >= 0.9 * peak).count();
    (near >= FEWEST && 3 * near >= varying.count()).then_some(peak)
}

/// Whether this is a 0/1 column in real use, and not a pixel that was once barely lit.
fn is_category(column: &Column) -> bool {
    (column.min, column.max) == (0.0, 1.0) && column.is_two_valued() && column.fill >= 0.01
}

/// Gives every kind of column a spread near 1, so that none dominates the others.
fn by_spread(column: &Column, is_beside_one_hot: bool) -> Affine {
    let divisor = match column {
        _ if column.range() == 0.0 => return constant(column),
        _ if column.is_two_valued() => column.range(),
        // One-hot rows of different categories are √2 apart, as rows are on average in a column of
        // variance 1. The floor keeps rare values within 16 of the rest.
        _ if is_beside_one_hot => column.deviation.max(column.range() / 16.0),
        _ if column.is_mostly_zero() => column.peak(),
        // √12 deviations span a uniform column. The floor keeps rare values within 4 of the rest.
        _ => (12f64.sqrt() * column.deviation).max(column.range() / 4.0),
    };
    let centre = if column.is_two_valued() { column.min } else { column.mean };
    Affine { shift: if column.is_mostly_zero() { 0.0 } else { centre }, divisor }
}

/// A constant column becomes zero. Another value in later data counts in proportion to it.
fn constant(column: &Column) -> Affine {
    Affine { shift: column.min, divisor: column.peak().max(1.0) }
}
