//! The perceptron, as a caller sees it.

mod known_answers;
mod limits;
mod naive;
mod properties;
mod refusals;
mod weighted;

/// (3, 3) and (4, 3) are positive, and (1, 1) is negative.
const TEXTBOOK: ([[f64; 2]; 3], [i32; 3]) = ([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]], [1, 1, -1]);
const XOR: ([[f64; 2]; 4], [i32; 4]) =
    ([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [-1, 1, 1, -1]);
