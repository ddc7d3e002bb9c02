use std::time::Duration;

use mercer_perceptron::{Limits, Linear, Perceptron, Report, Status};

use crate::{XOR, cancel_after};

/// Both forms on XOR, where only a limit can end them.
fn endless(limits: Limits, passes_to_watch: u64) -> [Report; 2] {
    let observer = cancel_after(passes_to_watch);
    let primal = Perceptron::primal().passes(u64::MAX).limits(limits).observer(observer.clone());
    let dual = Perceptron::dual(Linear).passes(u64::MAX).limits(limits).observer(observer);
    [primal.fit(&XOR.0, &XOR.1).unwrap().report, dual.fit(&XOR.0, &XOR.1).unwrap().report]
}

#[test]
fn each_limit_ends_the_fit_with_its_own_status() {
    for report in endless(Limits { iterations: Some(3), ..Limits::default() }, u64::MAX) {
        assert_eq!((report.status, report.passes), (Status::IterationLimit, 3));
    }
    let time = Some(Duration::from_millis(20));
    for report in endless(Limits { time, ..Limits::default() }, u64::MAX) {
        assert_eq!(report.status, Status::TimeLimit);
    }
    for report in endless(Limits::default(), 5) {
        assert_eq!((report.status, report.passes), (Status::Cancelled, 5));
    }
}

#[test]
fn threads_do_not_change_a_bit() {
    let x: Vec<[f64; 2]> = (0..3000).map(f64::from).map(|t| [t.sin(), (0.7 * t).cos()]).collect();
    let labels: Vec<i32> = x.iter().map(|[a, b]| (5.0 * (a + b)) as i32).collect();
    let scores = |threads| {
        let fit = || Perceptron::primal().passes(3).shuffled(1).averaged(true).fit(&x, &labels);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fit().unwrap().model.scores(&x).unwrap())
    };
    assert_eq!(scores(1), scores(3));
}
