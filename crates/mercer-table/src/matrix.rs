//! Writes typed columns out as rows of features.

use mercer_linalg::threads::{job_size, par_map};

use crate::basis::Basis;
use crate::terms::Counter;
use crate::transform::Transform;
use crate::typed::Parsed;
use crate::{Encoding, Error, Matrix, Result, Typed};

/// One column, and the features that it is written to.
enum Writer<'a> {
    Numeric {
        values: &'a [f64],
        feature: usize,
        mean: f64,
        basis: &'a Basis,
        indicator: Option<usize>,
    },
    Text {
        counter: Counter<'a>,
        feature: usize,
    },
    OneHot {
        codes: &'a [u32],
        features: Vec<Option<usize>>,
        missing_at: usize,
    },
}

impl Writer<'_> {
    /// Calls `put` with each feature of `row` that may not be 0, in rising order.
    #[inline]
    fn write(&self, row: usize, mut put: impl FnMut(usize, f64)) {
        match *self {
            Self::Numeric { values, feature, mean, basis, indicator } => {
                let is_missing = values[row].is_nan();
                let value = if is_missing { mean } else { values[row] };
                basis.write(value, is_missing, |at, value| put(feature + at, value));
                if is_missing && let Some(indicator) = indicator {
                    put(indicator, 1.0);
                }
            }
            Self::Text { ref counter, feature } => {
                counter
                    .row(row)
                    .into_iter()
                    .for_each(|(at, value)| put(feature + at as usize, value));
            }
            Self::OneHot { codes, ref features, missing_at } => {
                if let Some(feature) =
                    *features.get(codes[row] as usize).unwrap_or(&Some(missing_at))
                {
                    put(feature, 1.0);
                }
            }
        }
    }
}

impl Encoding {
    /// The features of `table`, which is the one that this was fitted to, or from an
    /// [`Schema`](crate::Schema). The matrix is sparse where most features are one-hot, or terms.
    pub fn matrix(&self, table: &Typed) -> Result<Matrix> {
        let writers = self.writers(table)?;
        let (rows, width) = (table.rows, self.width());
        let entries = writers.iter().map(|writer| match writer {
            Writer::Numeric { basis, .. } => basis.width(),
            _ => 1,
        });
        let is_sparse = width > 32 && width > 4 * entries.sum::<usize>();
        let matrix = if is_sparse { sparse } else { dense }(&writers, rows, width);
        matrix.map_err(|_| Error::OtherTable)
    }

    fn writers<'a>(&'a self, table: &'a Typed) -> Result<Vec<Writer<'a>>> {
        if table.columns.len() != self.transforms.len() {
            return Err(Error::OtherTable);
        }
        let (mut writers, mut feature) = (Vec::new(), 0);
        for (transform, column) in self.transforms.iter().zip(&table.columns) {
            match (transform, column) {
                (&Transform::Numeric { mean, missing, ref basis, .. }, Parsed::Numeric(found)) => {
                    let (values, indicator) =
                        (&found.values, (missing > 0).then(|| feature + basis.width()));
                    writers.push(Writer::Numeric { values, feature, mean, basis, indicator });
                }
                (Transform::Text(terms), Parsed::Text(documents)) => {
                    writers.push(Writer::Text { counter: terms.counter(documents), feature });
                }
                (&Transform::OneHot { ref known, mode, missing }, Parsed::Categorical(found)) => {
                    let find = |name: &String| self.find(known, name).map(|at| feature + at);
                    let features = found.names.iter().map(find).collect();
                    let missing_at = feature + if missing > 0 { known.names().len() } else { mode };
                    writers.push(Writer::OneHot { codes: &found.codes, features, missing_at });
                }
                _ if transform.width() == 0 => {}
                _ => return Err(Error::OtherTable),
            }
            feature += transform.width();
        }
        Ok(writers)
    }
}

type Built = Result<Matrix, mercer_linalg::ShapeError>;

fn dense(writers: &[Writer<'_>], rows: usize, width: usize) -> Built {
    // A band of rows stays in the cache while each column is written into it.
    const BAND: usize = 64;
    let mut values = vec![0.0; rows * width];
    let job = job_size(rows, width).next_multiple_of(BAND);
    par_map(values.chunks_mut(job * width.max(1)).enumerate(), |(number, values)| {
        for (first, values) in (number * job..).step_by(BAND).zip(values.chunks_mut(BAND * width)) {
            for writer in writers {
                for (row, features) in (first..).zip(values.chunks_mut(width)) {
                    writer.write(row, |feature, value| features[feature] = value);
                }
            }
        }
    });
    Matrix::dense(values, rows, width)
}

fn sparse(writers: &[Writer<'_>], rows: usize, width: usize) -> Built {
    let (mut starts, mut features, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in 0..rows {
        for writer in writers {
            writer.write(row, |feature, value| {
                if value != 0.0 {
                    features.push(feature as u32);
                    values.push(value);
                }
            });
        }
        starts.push(values.len());
    }
    Matrix::sparse(starts, features, values, width)
}
