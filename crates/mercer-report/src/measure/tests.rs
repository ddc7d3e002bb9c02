use mercer_linalg::Matrix;
use mercer_pipeline::{
    Examples, Features, KernelKind, Metric, Origin, Pipeline, Plan, Scaling, Settings,
};

use super::{Importance, Plane, Regions};

fn linear_svm(features: Features, labels: &[String], scaling: Scaling) -> (Plan, Pipeline) {
    let mut settings = Settings { scaling, ..Settings::default() };
    (settings.options.kernel, settings.options.c) = (Some(KernelKind::Linear), Some(1e3));
    let plan = Plan::new(&settings, Examples::new(features, labels.iter().collect())).unwrap();
    let pipeline = plan.fit(Default::default(), None).unwrap();
    (plan, pipeline)
}

#[test]
fn the_textbook_margins_come_out_in_the_users_units() {
    // Scaled to [0, 1] on both axes alike, the widest margin runs from x + y = 2 to x + y = 6.
    let points =
        [[3.0, 3.0], [4.0, 4.0], [1.0, 1.0], [0.0, 0.0]].map(|[x, y]| [10.0 * x, y + 500.0]);
    let features = Features::array(Matrix::dense(points.concat(), 4, 2).unwrap());
    let (plan, svm) =
        linear_svm(features, &["b", "b", "a", "a"].map(String::from), Scaling::MinMax);
    let plane = Plane::of(&svm, plan.examples(), true, 0).unwrap().unwrap();

    let runs_along = |regions: &Regions, label, sum: f64| {
        let inside = |share: f64| (0.0..=1.0).contains(&share);
        let outline =
            regions[&label].concat().into_iter().filter(|at| inside(at.0) && inside(at.1));
        let sums =
            outline.map(|(x, y)| plane.axes[0].value(x) / 10.0 + plane.axes[1].value(y) - 500.0);
        let sums: Vec<_> = sums.collect();
        sums.len() > 50 && sums.iter().all(|found| (found - sum).abs() < 0.01)
    };
    let beyond = plane.beyond_margins.as_ref().unwrap();
    assert!(runs_along(&plane.regions, 0, 4.0) && runs_along(&plane.regions, 1, 4.0));
    assert!(runs_along(beyond, 0, 2.0) && runs_along(beyond, 1, 6.0));
    let support = plane.points.iter().filter(|point| point.is_support).map(|point| point.at);
    assert_eq!(Vec::from_iter(support), [(30.0, 503.0), (10.0, 501.0)]);
}

#[test]
fn shuffling_a_term_of_a_sum_costs_twice_its_variance() {
    // y = 3a + b, where a and b are 0 or 1. The third column is idle, and the fourth constant.
    let bit = |row: usize, place: usize| (row >> place & 1) as f64;
    let rows: Vec<_> = (0..800).map(|row| [bit(row, 0), bit(row, 1), bit(row, 2), 1.0]).collect();
    let labels: Vec<_> = rows.iter().map(|row| (3.0 * row[0] + row[1] + 0.5).to_string()).collect();
    let (mut starts, mut columns) = (vec![0], Vec::new());
    for row in &rows {
        columns.extend((0..4).filter(|&column| row[column as usize] == 1.0));
        starts.push(columns.len());
    }
    let sparse = Matrix::sparse(starts, columns.clone(), vec![1.0; columns.len()], 4).unwrap();
    let indexed = Origin::Indexed { has_index_zero: true };
    let dense = Features::array(Matrix::dense(rows.concat(), 800, 4).unwrap());
    for features in [dense, Features::Matrix(sparse, indexed)] {
        let (plan, svm) = linear_svm(features, &labels, Scaling::None);
        let weights = svm.decisions().next().unwrap().hyperplane.unwrap().weights;
        let measure = |seed| Importance::of(&svm, plan.examples(), Metric::Mse, seed).unwrap();
        let losses = measure(0).unwrap().losses;
        let names: Vec<_> = losses.iter().map(|loss| loss.column.as_str()).collect();
        assert_eq!(names, ["feature 0", "feature 1", "feature 2"]);
        for (term, truth) in [3.0, 1.0].into_iter().enumerate() {
            let expected = 2.0 * 0.25 * truth * weights[term].1;
            assert!((losses[term].mean() / expected - 1.0).abs() < 0.06, "{}", losses[term].mean());
        }
        assert!(losses[2].mean().abs() < 1e-3);
        let first = |seed| measure(seed).unwrap().losses[0].by_shuffle[0];
        assert!(first(0) == losses[0].by_shuffle[0] && first(1) != first(0));
    }
}
