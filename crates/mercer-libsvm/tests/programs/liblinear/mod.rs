mod models;
mod train;

/// Two overlapping classes, and the first row's is not the lowest.
const PAIR: &str = "\
7 1:1 2:0.5\n3 1:-1 3:0.2\n7 1:0.8 3:-0.4\n3 1:-0.6 2:-0.5\n7 1:-0.2 2:0.9\n3 1:0.3 2:-0.8\n\
7 1:-0.5 2:-0.1\n3 1:0.4 3:0.1\n";

/// Each class has a feature of its own.
const THREE: &str = "5 1:1\n-2 2:1\n9 3:1\n5 1:2\n-2 2:2\n9 3:2\n";

/// The numbers after the line `w`.
fn weights(model: &str) -> Vec<f64> {
    let (_, weights) = model.split_once("\nw\n").unwrap();
    weights.split_whitespace().map(|word| word.parse().unwrap()).collect()
}
