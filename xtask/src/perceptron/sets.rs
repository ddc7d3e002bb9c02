//! The benchmark's rows: dense and sparse, narrow and wide, two classes and many.

use anyhow::Result;
use mercer_linalg::Matrix;

use crate::data::Data;
use crate::rows::{Rows, Split};

const IMAGES: usize = 10_000;

pub(super) struct Set {
    pub(super) name: &'static str,
    read: fn(&Data) -> Result<Split>,
}

impl Set {
    /// With the training rows in one random order, since several files are sorted by class.
    pub(super) fn load(&self, data: &Data) -> Result<Split> {
        let Split { train, test } = (self.read)(data)?;
        Ok(Split { train: train.sample(usize::MAX), test })
    }
}

pub(super) fn all() -> Vec<Set> {
    vec![
        Set { name: "perceptron-letter", read: |data| dense(data.svm("letter.scale")?) },
        Set { name: "perceptron-ijcnn1", read: |data| dense(data.svm("ijcnn1.val")?) },
        Set { name: "perceptron-a9a", read: |data| data.svm("a9a") },
        Set { name: "perceptron-w7a", read: |data| data.svm("w7a") },
        Set { name: "perceptron-reuters", read: |data| data.svm("reuters-acq") },
        Set { name: "perceptron-sector", read: |data| data.svm("sector.scale") },
        Set { name: "perceptron-fashion", read: images },
        Set { name: "perceptron-shirts", read: |data| images(data).map(shirts) },
    ]
}

fn images(data: &Data) -> Result<Split> {
    data.fashion_mnist()?.read(IMAGES)
}

/// Shirts against all else.
fn shirts(mut split: Split) -> Split {
    split.train.y.iter_mut().chain(&mut split.test.y).for_each(|y| *y = f64::from(*y == 6.0));
    split
}

fn dense(Split { train, test }: Split) -> Result<Split> {
    let cols = train.cols();
    let convert = |rows: Rows| {
        let values = (0..rows.len()).flat_map(|row| rows.dense_row(row, cols)).collect();
        Matrix::dense(values, rows.len(), cols).map(|x| Rows { x, y: rows.y })
    };
    Ok(Split { train: convert(train)?, test: convert(test)? })
}
