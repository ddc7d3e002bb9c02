//! The perceptron, as a caller sees it.

mod known_answers;
mod limits;
mod naive;
mod properties;
mod refusals;
mod weighted;

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use mercer_perceptron::{Observer, Progress};

/// (3, 3) and (4, 3) are positive, and (1, 1) is negative.
const TEXTBOOK: ([[f64; 2]; 3], [i32; 3]) = ([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]], [1, 1, -1]);
const XOR: ([[f64; 2]; 4], [i32; 4]) =
    ([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [-1, 1, 1, -1]);

fn cancel_after(passes: u64) -> Arc<dyn Observer> {
    Arc::new(move |at: &Progress| if at.iterations > passes { Break(()) } else { Continue(()) })
}
