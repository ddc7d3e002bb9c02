use linfa::prelude::{Dataset, Fit as _, Predict as _};
use mercer_svm::{IntoMatrix, Linfa, MatrixView, Rbf, Svc};
use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Array2, ShapeBuilder, s};
use sprs::TriMat;

use crate::points;

fn svc() -> Svc<Rbf, bool> {
    Svc::new(Rbf::new(0.5)).c(10.0).tolerance(1e-9)
}

fn objective<'a>(x: impl IntoMatrix<'a>, labels: &[bool]) -> f64 {
    svc().fit(x, labels).unwrap().report.certificate.dual_objective
}

#[test]
fn every_layout_gives_the_same_objective() {
    let (rows, labels) = points(60);
    let (entry, flat) = (|(row, column): (usize, usize)| rows[row][column], rows.concat());
    let mut triplets = TriMat::new((60, 3));
    flat.iter().enumerate().for_each(|(at, &value)| triplets.add_triplet(at / 3, at % 3, value));
    let padded = Array2::from_shape_fn((60, 6), |(row, column)| entry((row, column / 2)));

    let expected = objective(MatrixView::dense(&flat, 60, 3).unwrap(), &labels);
    for (layout, found) in [
        ("nested", objective(&rows, &labels)),
        ("C order", objective(&Array2::from_shape_fn((60, 3), entry), &labels)),
        ("Fortran order", objective(&Array2::from_shape_fn((60, 3).f(), entry), &labels)),
        ("strided", objective(padded.slice(s![.., ..;2]), &labels)),
        ("nalgebra", objective(DMatrix::from_row_slice(60, 3, &flat), &labels)),
        ("CSR", objective(&triplets.to_csr::<usize>(), &labels)),
        ("CSC", objective(&triplets.to_csc::<usize>(), &labels)),
    ] {
        assert!((found / expected - 1.0).abs() < 1e-9, "{layout}: {found}, not {expected}");
    }
    // What a slice in the wrong order would give.
    let by_columns = DMatrix::from_row_slice(60, 3, &flat);
    let scrambled = objective(MatrixView::dense(by_columns.as_slice(), 60, 3).unwrap(), &labels);
    assert!((scrambled / expected - 1.0).abs() > 0.1);
}

#[test]
fn labels_and_single_rows_come_from_any_vector() {
    let (rows, labels) = points(60);
    let model = svc().fit(&rows, &labels).unwrap().model;
    let reversed = Array1::from_iter(labels.iter().rev().copied());
    let from_ndarray = svc().fit(&rows, &reversed.slice(s![..;-1])).unwrap().model;
    let from_nalgebra = svc().fit(&rows, &DVector::from_vec(labels.clone())).unwrap().model;
    let scores = model.scores(&rows).unwrap();
    assert_eq!(from_ndarray.scores(&rows).unwrap(), scores);
    assert_eq!(from_nalgebra.scores(&rows).unwrap(), scores);
    for (row, label) in rows.iter().zip(model.predict(&rows).unwrap()) {
        assert_eq!(model.predict(row).unwrap(), [label]);
        assert_eq!(model.predict(&Array1::from(row.clone())).unwrap(), [label]);
    }
}

#[test]
fn a_linfa_dataset_gives_the_same_model_with_its_weights() {
    let (rows, labels) = points(60);
    let records = ndarray_16::Array2::from_shape_vec((60, 3), rows.concat()).unwrap();
    let weights = Vec::from_iter((0..60).map(|row| f64::from(row % 3) / 64.0));
    let data = Dataset::new(records, ndarray_16::Array1::from(labels.clone()))
        .with_weights(weights.iter().map(|&weight| weight as f32).collect());
    let fitted = Linfa(svc()).fit(&data).unwrap();
    let direct = svc().fit_weighted(&rows, &labels, &weights).unwrap();
    assert_eq!(fitted.0.report.certificate, direct.report.certificate);
    assert_eq!(fitted.predict(&data).to_vec(), direct.model.predict(&rows).unwrap());
}
