//! Estimates a density as a weighted sum of Gaussians, which the micro-kernel adds up without storing.

use mercer_linalg::{Curve, Formula, Panel, Points, Product};

fn main() {
    let on_a_line = |places: Vec<f32>| Points::dense(1, places.clone(), vec![0.0; places.len()]);
    let sample = on_a_line(vec![1.0, 1.5, 2.0, 6.0, 6.5]);
    let grid = on_a_line((0..16).map(|step| step as f32 / 2.0).collect());

    // 2^(−‖x − z‖²)
    let rbf = Formula { product: Product::SquaredDistance, slope: -1.0, curve: Curve::Exp2 };
    let (rows, mut density) = (Vec::from_iter(0..16), [0.0; 16]);
    Panel::pack(rbf, &sample, &[0, 1, 2, 3, 4]).add_sums(&[0.2; 5], &grid, &rows, &mut density);

    for (row, height) in rows.iter().zip(density) {
        println!("{:3.1} {}", f64::from(*row) / 2.0, "#".repeat((80.0 * height) as usize));
    }
}
