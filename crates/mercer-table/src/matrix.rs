//! Writes typed columns out as rows of features.

use mercer_linalg::threads::{job_size, par_map};

use crate::encoding::Transform;
use crate::typed::Parsed;
use crate::{Encoding, Error, Matrix, Result, Typed};

/// One column, and the features that it is written to.
enum Writer<'a> {
    Numeric { values: &'a [f64], feature: usize, mean: f64, has_indicator: bool },
    OneHot { codes: &'a [u32], features: Vec<Option<usize>>, missing_at: usize },
}

impl Writer<'_> {
    /// Calls `put` with each feature of `row` that may not be 0, in rising order.
    #[inline]
    fn write(&self, row: usize, mut put: impl FnMut(usize, f64)) {
        match *self {
            Self::Numeric { values, feature, mean, has_indicator } => {
                let is_missing = values[row].is_nan();
                put(feature, if is_missing { mean } else { values[row] });
                if is_missing && has_indicator {
                    put(feature + 1, 1.0);
                }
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
    /// [`Schema`](crate::Schema). The matrix is sparse where most features are one-hot.
    pub fn matrix(&self, table: &Typed) -> Result<Matrix> {
        let writers = self.writers(table)?;
        let (rows, width) = (table.rows, self.width());
        let is_sparse = width > 32 && width > 4 * writers.len();
        let matrix = if is_sparse { sparse } else { dense }(&writers, rows, width);
        matrix.map_err(|_| Error::OtherTable)
    }

    fn writers<'a>(&self, table: &'a Typed) -> Result<Vec<Writer<'a>>> {
        if table.columns.len() != self.transforms.len() {
            return Err(Error::OtherTable);
        }
        let (mut writers, mut feature) = (Vec::new(), 0);
        for (transform, column) in self.transforms.iter().zip(&table.columns) {
            match (transform, column) {
                (&Transform::Numeric { mean, missing, .. }, Parsed::Numeric(found)) => {
                    let (values, has_indicator) = (&found.values, missing > 0);
                    writers.push(Writer::Numeric { values, feature, mean, has_indicator });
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
