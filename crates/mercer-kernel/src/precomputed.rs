//! A kernel whose values the user has computed.

use mercer_linalg::threads::try_par_map;
use mercer_linalg::{MatrixView, Real};
use mercer_optim::smo::{Entries, Gram};

use crate::Error;
use crate::stored::Stored;

/// How far it may be from symmetric: what computing it in `f32` leaves.
const ASYMMETRY: f64 = 1e-6;
/// Rows that are compared with their mirror together, so that a column is read in long pieces.
const BAND: usize = 128;

/// `x` as the solver sees it, if it is square and symmetric.
pub(crate) fn gram(x: MatrixView<'_>) -> Result<Box<dyn Gram<f64> + '_>, Error> {
    let order = x.rows();
    if x.cols() != order {
        return Err(Error::PrecomputedWidth { expected: order, found: x.cols() });
    }
    let diagonal = Vec::from_iter((0..order).map(|row| x.row(row).get(row).abs()));
    match (x.dense_values::<f64>(), x.dense_values::<f32>()) {
        (Some(values), _) => dense(values, &diagonal),
        (_, Some(values)) => dense(values, &diagonal),
        _ => {
            try_par_map(0..order, |row| {
                x.row(row).entries().try_for_each(|(column, value)| {
                    check(&diagonal, [row, column], value, x.row(column).get(row))
                })
            })?;
            Ok(Box::new(Entries::new(order, move |i, j| x.row(i).get(j))))
        }
    }
}

fn dense<'a, E: Real>(values: &'a [E], diagonal: &[f64]) -> Result<Box<dyn Gram<f64> + 'a>, Error> {
    let order = diagonal.len();
    try_par_map((0..order).step_by(BAND), |start| {
        let band = &values[start * order..order.min(start + BAND) * order];
        for (column, mirrors) in values.chunks_exact(order).enumerate().skip(start) {
            for ((row, own), &mirror) in
                (start..).zip(band.chunks_exact(order)).zip(&mirrors[start..])
            {
                check(diagonal, [row, column], own[column].into(), mirror.into())?;
            }
        }
        Ok::<_, Error>(())
    })?;
    Ok(Box::new(Stored { values, order, stride: order, places: None }))
}

#[inline(always)]
fn check(
    diagonal: &[f64],
    [row, column]: [usize; 2],
    value: f64,
    mirror: f64,
) -> Result<(), Error> {
    let scale = value.abs() + diagonal[row] + diagonal[column];
    let is_off = (value - mirror).abs() > ASYMMETRY * scale;
    if is_off { Err(Error::NotSymmetric { row, column }) } else { Ok(()) }
}
