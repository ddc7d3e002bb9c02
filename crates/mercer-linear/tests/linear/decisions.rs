//! Which side of a boundary a row is said to be on.

use mercer_linear::*;

/// In [0, 1).
fn noise(row: usize, column: usize) -> f64 {
    ((row * row * 31 + row * column * 17 + column * column * 7 + row) % 997) as f64 / 997.0
}

#[test]
fn at_most_a_fraction_nu_of_the_training_rows_are_outliers() {
    let spread: Vec<[f64; 4]> = (0..500).map(|row| [1, 2, 3, 4].map(|at| noise(row, at))).collect();
    let few_values = spread.iter().map(|row| row.map(|value| 1.0 + value.round())).collect();
    let centred = spread.iter().map(|row| row.map(|value| value - 0.5)).collect();
    for x in [vec![[0.7; 4]; 5], vec![[0.0; 4]; 5], few_values, centred, spread] {
        for nu in [1e-6, 0.02, 0.5] {
            let inside = OneClass::new(nu).fit(&x).unwrap().model.predict(&x).unwrap();
            let outliers = inside.into_iter().filter(|inside| !inside).count();
            assert!(outliers as f64 <= nu * x.len() as f64, "{outliers} of {} at {nu}", x.len());
        }
    }
}

#[test]
fn crammer_and_singer_reach_the_optimum_on_columns_of_any_size() {
    let labels: Vec<usize> = (0..150).map(|row| row % 3).collect();
    let row = |row: usize| {
        let [first, second] = [1, 2].map(|class| 2.0 * f64::from(labels[row] == class));
        let [a, b, c, d] = [1, 2, 3, 4].map(|at| noise(row, at));
        [13.0 + first + a / 2.0, second + b / 2.0, 700.0 + 900.0 * c, 100.0 + 30.0 * d]
    };
    let x: Vec<[f64; 4]> = (0..150).map(row).collect();
    for iterations in [None, Some(1000)] {
        let limits = Limits { iterations, ..Limits::default() };
        let fit = Classifier::new(Loss::CrammerSinger).limits(limits).fit(&x, &labels).unwrap();
        assert_eq!(fit.report.status, Status::Optimal);
        assert!(fit.model.certify(&x, &labels).unwrap().relative_gap() <= 1.01e-4);
        let said = fit.model.predict(&x).unwrap();
        assert!(said.iter().zip(&labels).filter(|(said, label)| said == label).count() >= 145);
    }
}
