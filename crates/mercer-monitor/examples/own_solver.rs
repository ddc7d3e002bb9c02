//! A solver of one's own that can be watched, cancelled and timed, and says why it stopped.

use std::ops::ControlFlow;
use std::time::Duration;

use mercer_monitor::{Limits, Monitor, Progress, Status};

/// The best root of `square` so far, by Heron's method.
fn root(square: f64, monitor: &Monitor<'_>) -> (f64, Status) {
    let mut root = square;
    loop {
        root = (root + square / root) / 2.0;
        let violation = (root * root / square - 1.0).abs();
        if violation < 1e-12 {
            return (root, Status::Optimal);
        } else if let Err(status) = monitor.advance(1, violation) {
            return (root, status);
        }
    }
}

fn main() {
    let print = |progress: &Progress| {
        println!("step {}: off by {:.1e}", progress.iterations, progress.violation);
        ControlFlow::Continue(())
    };
    let limits = Limits { time: Some(Duration::from_secs(1)), ..Limits::default() };
    let (root, status) = root(2.0, &Monitor::new(limits, Some(&print), 1));
    println!("{root} is {status}");
}
