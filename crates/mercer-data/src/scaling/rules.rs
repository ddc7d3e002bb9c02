//! Which map each column gets.
//!
//! Standardising divides by the deviation, and so makes a giant of a column that is nearly
//! constant: a corner pixel, or a rare category. The automatic rules never do that.

use super::slots::Slots;
use super::summary::{Column, FeatureSummary};
use super::{Affine, Method, Scaler, Scaling};

pub(super) fn scaler(summary: &FeatureSummary, scaling: Scaling) -> Scaler {
    let columns = &summary.columns;
    let method = match scaling {
        Scaling::None => Method::None,
        Scaling::MinMax => Method::MinMax,
        Scaling::Standard => Method::Standard,
        Scaling::Auto if columns.iter().all(|column| column.peak() <= 1.0) => Method::None,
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
        Method::None | Method::Centred => Affine::IDENTITY,
        Method::MinMax => stretched(column, column.min, column.range()),
        Method::Standard => stretched(column, column.mean, column.deviation),
        Method::Shared(peak) if !is_category(column) => Affine::dividing(peak),
        Method::Shared(_) | Method::ByColumn => by_spread(column),
    };
    match method {
        Method::None => unchanged(summary),
        _ => Scaler::new(method, summary.slots.clone(), columns.iter().map(map).collect()),
    }
}

/// It keeps only the width of dense data, to check later data against.
fn unchanged(summary: &FeatureSummary) -> Scaler {
    let width = if summary.is_sparse { 0 } else { summary.slots.len() };
    Scaler::new(Method::None, Slots::Direct(width), Vec::new())
}

/// Products of large values that are much alike lose their differences to rounding. Values within
/// a factor of 2 of one another lose nothing when their mean is subtracted.
pub(super) fn centring(summary: &FeatureSummary) -> Option<Scaler> {
    const FAR: f64 = 1e4;
    let is_far = |column: &Column| column.peak() >= FAR.max(2.0 * column.range());
    let map =
        |column| Affine { shift: if is_far(column) { column.mean } else { 0.0 }, divisor: 1.0 };
    let maps = || summary.columns.iter().map(map).collect();
    let is_needed = summary.columns.iter().any(is_far);
    is_needed.then(|| Scaler::new(Method::Centred, summary.slots.clone(), maps()))
}

/// Two rows of different categories are √2 apart in their dummies. So are two rows, on average, in
/// a column of variance 1: each column of the table then has about the same say.
pub(super) fn beside_dummies(summary: &FeatureSummary) -> Scaler {
    let columns = &summary.columns;
    if columns.iter().all(|column| column.peak() <= 1.0) {
        return unchanged(summary);
    }
    let map = |column: &Column| {
        // The floor keeps rare values within 16 of the rest.
        let divisor = column.deviation.max(column.range() / 16.0);
        match column {
            _ if column.range() == 0.0 => constant(column),
            _ if column.is_two_valued() => Affine { shift: column.min, divisor: column.range() },
            _ if column.is_mostly_zero() => Affine::dividing(divisor),
            _ => Affine { shift: column.mean, divisor },
        }
    };
    Scaler::new(Method::ByColumn, summary.slots.clone(), columns.iter().map(map).collect())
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

/// Gives every kind of column a spread near 1, so that none drowns the others.
fn by_spread(column: &Column) -> Affine {
    if column.range() == 0.0 {
        constant(column)
    } else if column.is_mostly_zero() {
        Affine::dividing(column.peak())
    } else if column.is_two_valued() {
        Affine { shift: column.min, divisor: column.range() }
    } else {
        // √12 deviations span a uniform column. The floor keeps rare values within 4 of the rest.
        let divisor = (12f64.sqrt() * column.deviation).max(column.range() / 4.0);
        Affine { shift: column.mean, divisor }
    }
}

/// A constant column becomes zero. Another value in later data counts in proportion to it.
fn constant(column: &Column) -> Affine {
    Affine { shift: column.min, divisor: column.peak().max(1.0) }
}
